//! What a `cauca` fit shows, reports and answers.

use schemars::JsonSchema;
use serde::Serialize;
use tsify::Tsify;

use super::Mechanisms;
use crate::methods::LossCurve;
use crate::numbers::Numbers;

/// A snapshot of the restart that leads so far, on up to 1,000 held-out rows.
#[derive(Clone, Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ComponentsView {
    pub variables: Vec<String>,
    pub latents: Vec<String>,
    /// The environments' labels, with the observational one first.
    pub environments: Vec<String>,
    /// Each shown row's position in `environments`.
    pub environment: Numbers,
    /// The shown rows, by variable.
    pub observed: Vec<Numbers>,
    /// The same rows, by latent.
    pub recovered: Vec<Numbers>,
    /// What the fit is doing now, in a few words.
    pub stage: String,
    pub restarts: Vec<Restart>,
}

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct Restart {
    /// Only `validation` is filled.
    pub losses: LossCurve,
    /// Whether it is the one on show.
    pub leads: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ComponentsFindings {
    /// The mean log density of held-out rows, in nats, in the user's units.
    pub log_likelihood: f64,
    /// The family that was fitted.
    pub family: Mechanisms,
    pub mechanisms: Vec<MechanismSummary>,
    /// Each restart's last held-out log-likelihood.
    pub restarts: Numbers,
}

/// One learned mechanism, by its best linear approximation: latent ≈ intercept + Σ weight · parent ± spread.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, Tsify)]
pub struct MechanismSummary {
    pub latent: String,
    /// The environment that brought it in. The observational one's holds wherever no other does.
    pub environment: String,
    pub parents: Vec<String>,
    pub weights: Numbers,
    pub intercept: f64,
    pub spread: f64,
}

/// Samples from the fitted model with one latent set, beside samples with nothing set.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, Tsify)]
pub struct LatentAnswer {
    /// Predicted observations by variable, in the user's units.
    pub observations: Vec<Numbers>,
    /// The latents behind them.
    pub latents: Vec<Numbers>,
    /// The observations that the same noise gives with nothing set.
    pub baseline: Vec<Numbers>,
    /// Each variable's mean under the intervention, less its mean without.
    pub shifts: Numbers,
    /// Whether the value lies beyond the recovered latent's range.
    pub extrapolated: bool,
}
