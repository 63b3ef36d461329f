//! The settings of `cauca`.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::fit::Cauca;
use crate::error::{Result, check_range};
use crate::graph::{Edge, Intervention};
use crate::methods::{Estimator, Fit};
use crate::table::Dataset;

const MAX_LATENTS: u32 = 10;
const MAX_INTERVENTIONS: u32 = 64;

/// Generated data bring their own `latents`, `graph` and `interventions`, which apply when
/// `latents` is left out here.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Tsify)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct CaucaOptions {
    /// The latents' names, from 1 to 10 of them.
    pub latents: Vec<String>,
    /// The edges between them. With none, this is nonlinear ICA.
    pub graph: Vec<Edge>,
    /// What was done in each environment but the observational one, by its label.
    #[tsify(type = "Record<string, Intervention>")]
    pub interventions: IndexMap<String, Intervention>,
    pub encoder: Encoder,
    pub mechanisms: Mechanisms,
    pub baseline: Baseline,
    /// Scales the number of training steps, from 0.02 to 20. Default 1.
    pub effort: f64,
    /// Independent starts, from 1 to 32. Default 4.
    pub restarts: u32,
    /// The size of the `published` encoder. The others ignore it.
    pub published: PublishedSize,
}

/// The paper has 12 layers, width 128, 3 blocks, batch 4,096, rate 0.0005 and 19,600 steps.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Tsify)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct PublishedSize {
    /// Spline layers, from 1 to 24. Default 4.
    pub layers: u32,
    /// Units in each conditioner layer, from 4 to 256. Default 24.
    pub width: u32,
    /// Residual blocks in each conditioner, from 0 to 4. Default 1.
    pub blocks: u32,
    /// Rows per step, from 16 to 4,096. Default 256.
    pub batch: u32,
    /// Adam's starting rate, from 0.00001 to 10. Default 0.005.
    pub learning_rate: f64,
    /// Adam steps per restart, from 1 to 100,000. Default 2,000.
    pub steps: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum Encoder {
    /// A small stack of affine maps and splines, trained by natural gradient.
    #[default]
    Fast,
    /// Autoregressive spline layers with conditioner networks, trained by Adam.
    Published,
    /// One affine map: a baseline.
    Linear,
}

/// The family of each latent's distribution given its parents.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Serialize, Deserialize, JsonSchema, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum Mechanisms {
    /// Linear-Gaussian, unless a richer family does clearly better on held-out rows.
    #[default]
    Auto,
    LinearGaussian,
    LocationScale,
    Nonparametric,
}

/// Knowledge to withhold from the fit, to see what it was worth.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum Baseline {
    #[default]
    None,
    GraphIgnored,
    EnvironmentsIgnored,
}

impl Default for CaucaOptions {
    fn default() -> Self {
        Self {
            latents: Vec::new(),
            graph: Vec::new(),
            interventions: IndexMap::new(),
            encoder: Encoder::default(),
            mechanisms: Mechanisms::default(),
            baseline: Baseline::default(),
            effort: 1.0,
            restarts: 4,
            published: PublishedSize::default(),
        }
    }
}

impl Default for PublishedSize {
    fn default() -> Self {
        Self { layers: 4, width: 24, blocks: 1, batch: 256, learning_rate: 0.005, steps: 2000 }
    }
}

impl Estimator for CaucaOptions {
    fn validate(&self) -> Result<()> {
        check_range("effort", self.effort, 0.02..=20.0)?;
        check_range("restarts", self.restarts, 1..=32)?;
        check_range("the number of latents", self.latents.len() as u32, 0..=MAX_LATENTS)?;
        check_range("the number of interventions", self.interventions.len() as u32, 0..=MAX_INTERVENTIONS)?;
        let size = &self.published;
        check_range("published.layers", size.layers, 1..=24)?;
        check_range("published.width", size.width, 4..=256)?;
        check_range("published.blocks", size.blocks, 0..=4)?;
        check_range("published.batch", size.batch, 16..=4096)?;
        check_range("published.learningRate", size.learning_rate, 1e-5..=10.0)?;
        check_range("published.steps", size.steps, 1..=100_000)?;
        // Every restart is kept in memory, several times over.
        let weights = f64::from(size.layers * size.width * (2 * size.blocks * size.width + 240))
            * f64::from(self.restarts);
        check_range("restarts × the published encoder's weights", weights, 0.0..=2e7)
    }

    fn start(&self, data: &Dataset, seed: u32) -> Result<Box<dyn Fit>> {
        Ok(Box::new(Cauca::new(self, data, seed)?))
    }
}
