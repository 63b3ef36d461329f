//! A linear causal graph whose variables are read by noisy sensors.

use nalgebra::DMatrix;
use rand::RngExt;
use rand::seq::SliceRandom;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::shapes::{check_shapes, cycled, draw_sources};
use super::{MAX_VARIABLES, SourceShape, SourcesKey};
use crate::error::{Result, check_range};
use crate::graph::Nodes;
use crate::random::{Purpose, Stream, stream};
use crate::simulate::check_rows;
use crate::stats::total_effects;
use crate::table::Dataset;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum SensorGraph {
    /// Random, among the graphs that noisy sensors leave identifiable.
    #[default]
    Identifiable,
    /// Each variable causes the next. The last two can trade places without changing the data.
    Chain,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Tsify)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct MeasurementError {
    /// From 3 to 10. Default 5.
    pub nodes: u32,
    pub graph: SensorGraph,
    /// The shocks take these in turn. Default: Laplace, exponential, uniform, bimodal.
    pub shapes: Vec<SourceShape>,
    /// The sensors' mean standard deviation, from 0 to 3, where a shock's is 1. Default 0.7.
    pub noise: f64,
    /// Default Gaussian.
    pub noise_shape: SourceShape,
    /// From 10 to 100,000. Default 50,000.
    pub rows: u32,
}

impl Default for MeasurementError {
    fn default() -> Self {
        Self {
            nodes: 5,
            graph: SensorGraph::default(),
            shapes: SourceShape::mixed(),
            noise: 0.7,
            noise_shape: SourceShape::Gaussian,
            rows: 50_000,
        }
    }
}

impl MeasurementError {
    pub(crate) fn validate(&self) -> Result<()> {
        check_rows(self.rows)?;
        check_range("nodes", self.nodes, 3..=MAX_VARIABLES)?;
        check_range("noise", self.noise, 0.0..=3.0)?;
        check_shapes(&self.shapes)
    }

    pub(crate) fn generate(&self, seed: u32) -> (Dataset, SourcesKey) {
        let (size, rows, mut random) =
            (self.nodes as usize, self.rows as usize, stream(seed, Purpose::Mechanism));
        // The columns' order must not give the causal order away.
        let mut column_of: Vec<usize> = (0..size).collect();
        column_of.shuffle(&mut random);
        let mut weights = DMatrix::zeros(size, size);
        for (to, parents) in self.parents(&mut random).into_iter().enumerate() {
            for from in parents.iter() {
                let sign = if random.random() { 1.0 } else { -1.0 };
                weights[(column_of[to], column_of[from])] = sign * random.random_range(0.5..1.0);
            }
        }
        let shapes = cycled(&self.shapes, size);
        let mut noises = draw_sources(&vec![self.noise_shape; size], rows, seed, Purpose::SensorNoise);
        noises.row_iter_mut().for_each(|mut noise| noise *= self.noise * random.random_range(0.7..1.3));
        let values = total_effects(&weights) * draw_sources(&shapes, rows, seed, Purpose::Data) + noises;
        SourcesKey { weights, ..SourcesKey::new(size, shapes) }.with_data(&values)
    }

    /// Each node's, in causal order.
    fn parents(&self, random: &mut Stream) -> Vec<Nodes> {
        let size = self.nodes as usize;
        if self.graph == SensorGraph::Chain {
            return (0..size).map(|node| node.checked_sub(1).into_iter().collect()).collect();
        }
        let chance = (2.2 / (size - 1) as f64).min(0.7);
        loop {
            let parents: Vec<Nodes> =
                (0..size).map(|node| (0..node).filter(|_| random.random_bool(chance)).collect()).collect();
            if is_identifiable(&parents) {
                return parents;
            }
        }
    }
}

/// Every leaf has parents, none of which descends from all its others.
fn is_identifiable(parents: &[Nodes]) -> bool {
    let inner = parents.iter().fold(Nodes::NONE, |inner, &more| inner | more);
    let lineage = |node: usize| Nodes::one(node).spread(|other| parents[other]);
    (Nodes::below(parents.len()) - inner).iter().map(|leaf| parents[leaf]).all(|parents| {
        !parents.is_empty() && parents.iter().all(|parent| !parents.is_within(lineage(parent)))
    })
}
