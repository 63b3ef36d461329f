//! The noise that a flow turns into data.

use std::f64::consts::{FRAC_1_SQRT_2, SQRT_2, TAU};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::compute::Value;
use crate::random::{self, Stream};

/// A density with mean 0 and variance 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Base {
    Gaussian,
    Laplace,
}

impl Base {
    pub fn negative_log_density(self, z: Value) -> Value {
        match self {
            Self::Gaussian => z * z * 0.5 + (0.5 * libm::log(TAU)) as f32,
            Self::Laplace => z.abs() * SQRT_2 as f32 + libm::log(SQRT_2) as f32,
        }
    }

    pub fn sample(self, random: &mut Stream) -> f64 {
        match self {
            Self::Gaussian => random::normal(random),
            Self::Laplace => random::laplace(random) * FRAC_1_SQRT_2,
        }
    }

    /// The probability of a value below `z`.
    pub fn cdf(self, z: f64) -> f64 {
        match self {
            Self::Gaussian => 0.5 * libm::erfc(-z * FRAC_1_SQRT_2),
            Self::Laplace => 0.5 - 0.5 * z.signum() * libm::expm1(-SQRT_2 * z.abs()),
        }
    }
}
