//! A linear series of which only every k-th state is recorded.

use nalgebra::DMatrix;
use rand::RngExt;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::shapes::{check_shapes, cycled, draw_sources};
use super::{MAX_VARIABLES, SeriesKey, SourceShape, SourcesKey};
use crate::error::{Result, check_range};
use crate::random::{Purpose, stream};
use crate::simulate::check_rows;
use crate::stats::spectral_radius;
use crate::table::Dataset;

const BURN_IN: usize = 200;
const MOST_RADIUS: f64 = 0.9;
const KEPT_STATES: usize = 60;

/// xₜ = C·xₜ₋₁ + eₜ, for a random stable C with a positive diagonal.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Tsify)]
#[serde(default, deny_unknown_fields)]
pub struct Subsampled {
    /// From 2 to 10. Default 3.
    pub nodes: u32,
    /// Steps from one row to the next, from 1 to 8. Default 2.
    pub factor: i32,
    /// The shocks take these in turn. Default: Laplace, exponential, uniform, bimodal.
    pub shapes: Vec<SourceShape>,
    /// From 10 to 100,000. Default 5,000.
    pub rows: u32,
}

impl Default for Subsampled {
    fn default() -> Self {
        Self { nodes: 3, factor: 2, shapes: SourceShape::mixed(), rows: 5000 }
    }
}

impl Subsampled {
    pub(crate) fn validate(&self) -> Result<()> {
        check_rows(self.rows)?;
        check_range("nodes", self.nodes, 2..=MAX_VARIABLES)?;
        check_range("factor", self.factor, 1..=8)?;
        check_shapes(&self.shapes)
    }

    pub(crate) fn generate(&self, seed: u32) -> (Dataset, SourcesKey) {
        let (size, factor, rows) = (self.nodes as usize, self.factor as usize, self.rows as usize);
        let mut random = stream(seed, Purpose::Mechanism);
        let mut weights = DMatrix::from_fn(size, size, |to, from| {
            random.random_range(if to == from { 0.2..0.7 } else { -0.5..0.5 })
        });
        weights *= (MOST_RADIUS / spectral_radius(&weights)).min(1.0);

        let shapes = cycled(&self.shapes, size);
        let mut states = draw_sources(&shapes, BURN_IN + rows * factor, seed, Purpose::Data);
        for step in 1..states.ncols() {
            for to in 0..size {
                states[(to, step)] +=
                    (0..size).map(|from| weights[(to, from)] * states[(from, step - 1)]).sum::<f64>();
            }
        }
        let values = DMatrix::from_fn(size, rows, |variable, row| states[(variable, BURN_IN + row * factor)]);
        let series = Some(SeriesKey {
            factor,
            states: states.columns(BURN_IN, KEPT_STATES.min(rows * factor)).into(),
        });
        SourcesKey { weights, series, ..SourcesKey::new(size, shapes) }.with_data(&values)
    }
}
