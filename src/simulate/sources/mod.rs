//! Linear mixtures of independent sources: free ones, and those that causal systems give rise to.

mod common_cause;
mod measurement;
mod overcomplete;
mod shapes;
mod subsampled;

use std::cell::OnceCell;

pub use common_cause::CommonCause;
pub use measurement::{MeasurementError, SensorGraph};
use nalgebra::DMatrix;
pub use overcomplete::Overcomplete;
pub use shapes::SourceShape;
pub use subsampled::Subsampled;

use crate::numbers::Numbers;
use crate::random::Purpose;
use crate::stats::total_effects;
use crate::table::Dataset;

const MAX_VARIABLES: u32 = 10;

/// What lies behind such data.
pub struct SourcesKey {
    pub variables: Vec<String>,
    /// Those of the mixing matrix's sources, or of the variables' shocks.
    pub shapes: Vec<SourceShape>,
    /// `[variable][source]`, for sources of variance 1. It has no columns where a graph is the answer.
    pub mixing: DMatrix<f64>,
    /// The direct effects, as `[to][from]`. Empty for a free mixture.
    pub weights: DMatrix<f64>,
    /// Present for a series.
    pub series: Option<SeriesKey>,
    /// Those of the mixing matrix's sources, made when they are first drawn.
    pub histograms: OnceCell<Vec<Numbers>>,
}

pub struct SeriesKey {
    pub factor: usize,
    /// `[variable][step]`: the first states, seen and unseen. Step 0 is the first row.
    pub states: DMatrix<f64>,
}

impl SourcesKey {
    /// A key with no details yet.
    fn new(variables: usize, shapes: Vec<SourceShape>) -> Self {
        Self {
            variables: (1..=variables).map(|number| format!("x{number}")).collect(),
            shapes,
            mixing: DMatrix::zeros(variables, 0),
            weights: DMatrix::zeros(0, 0),
            series: None,
            histograms: OnceCell::new(),
        }
    }

    /// As `[latent][row]`: the sources, or else the variables before their sensors. A series has none.
    pub(crate) fn latents(&self, rows: usize, seed: u32) -> Option<DMatrix<f64>> {
        let sources =
            self.series.is_none().then(|| shapes::draw_sources(&self.shapes, rows, seed, Purpose::Data))?;
        Some(if self.mixing.is_empty() { total_effects(&self.weights) * sources } else { sources })
    }

    /// Takes `[variable][row]`.
    fn with_data(self, values: &DMatrix<f64>) -> (Dataset, Self) {
        let columns = values.row_iter().map(|variable| variable.iter().copied().collect()).collect();
        (Dataset { names: self.variables.clone(), columns, ..Dataset::default() }, self)
    }
}
