//! The options of `umni` and `umni-paper`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::fit::Umni;
use super::reduce::{MOST_LATENTS, Pilot};
use super::{paper, recipe};
use crate::error::{Result, check_range};
use crate::graph::Hardness;
use crate::methods::{Fit, StreamingEstimator};
use crate::table::Rows;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Tsify)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct UmniOptions {
    /// What the interventions are known to be. Default "soft", which assumes and claims less.
    pub interventions: Hardness,
    /// From 1 to 20. Default: estimated from the data.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub latent_count: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Tsify)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct UmniPaperOptions {
    /// What the interventions are known to be. Default "soft", which assumes and claims less.
    pub interventions: Hardness,
    /// From 1 to 20. Default: estimated from the data.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub latent_count: Option<u32>,
    pub scores: ScoreSource,
    /// An eigenvalue above this counts towards a rank. It depends on the data's units. From 1e-9 to 1e9. Default 0.05.
    pub threshold: f64,
}

/// Where the differences between the environments' scores ∇ log p come from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum ScoreSource {
    /// From the inverse covariances, which is exact for linear Gaussian latents.
    #[default]
    Gaussian,
    /// From the gradients of a network that learns to tell the environments apart.
    Learned,
    /// From a generator that has a `scoreSnr`.
    Given,
}

impl Default for UmniPaperOptions {
    fn default() -> Self {
        Self {
            interventions: Hardness::default(),
            latent_count: None,
            scores: ScoreSource::default(),
            threshold: 0.05,
        }
    }
}

fn check_latent_count(count: Option<u32>) -> Result<()> {
    count.map_or(Ok(()), |count| check_range("latentCount", count, 1..=MOST_LATENTS as u32))
}

impl StreamingEstimator for UmniOptions {
    fn validate(&self) -> Result<()> {
        check_latent_count(self.latent_count)
    }

    fn start(&self, rows: &Rows, _seed: u32) -> Result<Box<dyn Fit>> {
        Ok(Box::new(Umni::new(Pilot::new(rows, self.latent_count)?, self.interventions, recipe::solve)))
    }
}

impl StreamingEstimator for UmniPaperOptions {
    fn validate(&self) -> Result<()> {
        check_latent_count(self.latent_count)?;
        check_range("threshold", self.threshold, 1e-9..=1e9)
    }

    fn start(&self, rows: &Rows, seed: u32) -> Result<Box<dyn Fit>> {
        let pilot = Pilot::new(rows, self.latent_count)?;
        let plan = paper::Plan::new(self, rows, pilot.labels().len(), seed)?;
        Ok(Box::new(Umni::new(pilot, self.interventions, move |bench| plan.solve(bench))))
    }
}
