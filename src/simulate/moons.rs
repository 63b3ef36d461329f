//! Two interleaved half circles: dependence without a cause.

use std::f64::consts::PI;

use rand::RngExt;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::{Truth, check_rows, plane};
use crate::error::{Result, check_range};
use crate::random::{Purpose, normal, stream};
use crate::table::Dataset;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Tsify)]
#[serde(default, deny_unknown_fields)]
pub struct Moons {
    /// From 10 to 100,000. Default 1,000.
    pub rows: u32,
    /// The standard deviation of the blur, from 0.01 to 1. Default 0.07.
    pub noise: f64,
}

impl Default for Moons {
    fn default() -> Self {
        Self { rows: 1000, noise: 0.07 }
    }
}

impl Moons {
    pub(crate) fn validate(&self) -> Result<()> {
        check_rows(self.rows)?;
        check_range("noise", self.noise, 0.01..=1.0)
    }

    pub(crate) fn generate(&self, seed: u32) -> (Dataset, Truth) {
        let mut random = stream(seed, Purpose::Data);
        let point = |row: u32| {
            let (sin, cos) = libm::sincos(random.random_range(0.0..PI));
            let on_arc = if row.is_multiple_of(2) { [cos, sin] } else { [1.0 - cos, 0.5 - sin] };
            on_arc.map(|coordinate| coordinate + self.noise * normal(&mut random))
        };
        (plane((0..self.rows).map(point)), Truth { cause: None })
    }
}
