//! RealNVP stacks whose order of variables is fixed, beside the usual one that alternates.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::neural::{Duration, Setup};
use crate::error::{Result, check_range};
use crate::flows::{Architecture, Base};
use crate::methods::{Estimator, Fit};
use crate::table::Dataset;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Tsify)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct RealNvpOptions {
    /// Coupling layers in each stack, from 1 to 12. Default 6.
    pub layers: u32,
    /// Units in each of a network's two hidden layers, from 1 to 64. Default 16.
    pub width: u32,
    /// Default Laplace.
    pub base: Base,
    /// Adam steps per stack, from 1 to 20,000. Default 600.
    pub steps: u32,
    /// The most rows per step, from 8 to 2,048. Default 128.
    pub batch: u32,
    /// Adam's peak rate, from 0.00001 to 10. Default 0.005.
    pub learning_rate: f64,
}

impl Default for RealNvpOptions {
    fn default() -> Self {
        Self { layers: 6, width: 16, base: Base::Laplace, steps: 600, batch: 128, learning_rate: 0.005 }
    }
}

impl RealNvpOptions {
    fn setup(&self) -> Setup {
        let (layers, width) = (self.layers as usize, self.width as usize);
        Setup {
            architecture: Architecture {
                layers,
                depth: 2,
                width,
                bounded: true,
                maps_source: false,
                base: self.base,
            },
            with_alternating: true,
            duration: Duration::Annealed { steps: self.steps },
            batch: self.batch,
            learning_rate: self.learning_rate,
        }
    }
}

impl Estimator for RealNvpOptions {
    fn validate(&self) -> Result<()> {
        check_range("steps", self.steps, 1..=20_000)?;
        self.setup().validate()
    }

    fn start(&self, data: &Dataset, seed: u32) -> Result<Box<dyn Fit>> {
        self.setup().start(data, seed)
    }
}
