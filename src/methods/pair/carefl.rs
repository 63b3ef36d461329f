//! CAREFL, from *Causal Autoregressive Flows* (Khemakhem, Monti, Leech and Hyvärinen, 2021).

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
pub struct CareflOptions {
    /// Affine layers in each flow, from 1 to 12. Default 2.
    pub layers: u32,
    /// Units in each network's one hidden layer, from 1 to 64. Default 10.
    pub width: u32,
    /// Default Laplace.
    pub base: Base,
    /// The most passes over the training rows, from 1 to 2,000. Default 200.
    pub epochs: u32,
    /// The most rows per step, from 8 to 2,048. Default 128.
    pub batch: u32,
    /// Adam's starting rate, from 0.00001 to 10. Default 0.001.
    pub learning_rate: f64,
}

impl Default for CareflOptions {
    fn default() -> Self {
        Self { layers: 2, width: 10, base: Base::Laplace, epochs: 200, batch: 128, learning_rate: 0.001 }
    }
}

impl CareflOptions {
    fn setup(&self) -> Setup {
        let (layers, width) = (self.layers as usize, self.width as usize);
        Setup {
            architecture: Architecture {
                layers,
                depth: 1,
                width,
                bounded: false,
                maps_source: true,
                base: self.base,
            },
            with_alternating: false,
            duration: Duration::UntilStalled { epochs: self.epochs },
            batch: self.batch,
            learning_rate: self.learning_rate,
        }
    }
}

impl Estimator for CareflOptions {
    fn validate(&self) -> Result<()> {
        check_range("epochs", self.epochs, 1..=2000)?;
        self.setup().validate()
    }

    fn start(&self, data: &Dataset, seed: u32) -> Result<Box<dyn Fit>> {
        self.setup().start(data, seed)
    }
}
