//! A cause x1 and its effect x2, both driven by a hidden variable.

use nalgebra::DMatrix;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::shapes::{check_shapes, cycled, draw_sources};
use super::{SourceShape, SourcesKey};
use crate::error::{Result, check_range};
use crate::random::Purpose;
use crate::simulate::check_rows;
use crate::table::Dataset;

/// x1 = e₁ + h, and x2 = effect·x1 + confounding·h + e₂.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Tsify)]
#[serde(default, deny_unknown_fields)]
pub struct CommonCause {
    /// From −3 to 3. Default 0.5.
    pub effect: f64,
    /// From −3 to 3. Default −1.5.
    pub confounding: f64,
    /// Those of e₁, e₂ and h, in turn. Default: exponential, uniform, Laplace.
    pub shapes: Vec<SourceShape>,
    /// From 10 to 100,000. Default 50,000.
    pub rows: u32,
}

impl Default for CommonCause {
    fn default() -> Self {
        let shapes = vec![SourceShape::Exponential, SourceShape::Uniform, SourceShape::Laplace];
        Self { effect: 0.5, confounding: -1.5, shapes, rows: 50_000 }
    }
}

impl CommonCause {
    pub(crate) fn validate(&self) -> Result<()> {
        check_rows(self.rows)?;
        check_range("effect", self.effect, -3.0..=3.0)?;
        check_range("confounding", self.confounding, -3.0..=3.0)?;
        check_shapes(&self.shapes)
    }

    pub(crate) fn generate(&self, seed: u32) -> (Dataset, SourcesKey) {
        let shapes = cycled(&self.shapes, 3);
        let mixing =
            DMatrix::from_vec(2, 3, vec![1.0, self.effect, 0.0, 1.0, 1.0, self.effect + self.confounding]);
        let values = &mixing * draw_sources(&shapes, self.rows as usize, seed, Purpose::Data);
        let weights = DMatrix::from_vec(2, 2, vec![0.0, self.effect, 0.0, 0.0]);
        SourcesKey { mixing, weights, ..SourcesKey::new(2, shapes) }.with_data(&values)
    }
}
