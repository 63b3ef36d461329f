//! The truth behind a mixture of sources, to draw beside a fit.

use serde::Serialize;
use tsify::Tsify;

use super::sources::{SourceMatch, matches, true_edges};
use crate::graph::{Claim, FoundEdge, GraphScore};
use crate::methods::lfoica::{SourcesView, density_grid};
use crate::numbers::Numbers;
use crate::random::{Purpose, stream};
use crate::simulate::sources::{SourceShape, SourcesKey};

const HISTOGRAM_DRAWS: u32 = 30_000;

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct TrueSources {
    /// Each source's column.
    pub mixing: Vec<Numbers>,
    /// Each source's histogram, with a bin around each point of the findings' grid.
    pub densities: Vec<Numbers>,
    /// One for each source, once there is a fit.
    pub matches: Vec<SourceMatch>,
    pub edges: Vec<FoundEdge>,
    /// The fit's graph against the true one, then each rival's.
    pub graphs: Vec<GraphScore>,
    /// A series' first states by variable, seen and unseen. Every `factor`-th is a row of the data.
    pub states: Vec<Numbers>,
    pub factor: usize,
}

pub fn assess(key: &SourcesKey, view: &SourcesView) -> TrueSources {
    let (findings, edges) = (&view.findings, true_edges(key));
    let rivals = findings.sources.iter().flat_map(|details| &details.rivals).map(|rival| &rival.edges);
    let claim = if key.series.is_some() { Claim::Lagged } else { Claim::Dag };
    let states = key.series.iter().flat_map(|series| series.states.row_iter());
    let histograms = || key.shapes[..key.mixing.ncols()].iter().map(|&shape| histogram(shape)).collect();
    TrueSources {
        mixing: key.mixing.column_iter().map(|column| column.iter().copied().collect()).collect(),
        densities: key.histograms.get_or_init(histograms).clone(),
        matches: matches(key, findings),
        graphs: findings
            .edges
            .iter()
            .chain(rivals)
            .map(|found| GraphScore::new(found, &edges, claim))
            .collect(),
        states: states.map(|variable| variable.iter().copied().collect()).collect(),
        factor: key.series.as_ref().map_or(1, |series| series.factor),
        edges,
    }
}

fn histogram(shape: SourceShape) -> Numbers {
    let (grid, mut random) = (density_grid(), stream(0, Purpose::Samples));
    let (mut heights, width) = (vec![0.0; grid.len()], grid[1] - grid[0]);
    for _ in 0..HISTOGRAM_DRAWS {
        let bin = ((shape.draw(&mut random) - grid[0]) / width).round();
        if let Some(height) = heights.get_mut(bin as usize).filter(|_| bin >= 0.0) {
            *height += 1.0 / (width * f64::from(HISTOGRAM_DRAWS));
        }
    }
    Numbers(heights)
}
