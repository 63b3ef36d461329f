//! What there is to draw: the method's view, and what theory and the truth say about it.

use schemars::JsonSchema;
use serde::Serialize;
use tsify::Tsify;

use super::{TrueGraph, TrueLatents, TrueSources};
use crate::methods::View;
use crate::numbers::Numbers;
use crate::theory::Theory;

#[derive(Clone, Debug, Serialize, Tsify)]
#[tsify(type = "View & Assessment")]
pub struct Snapshot {
    #[serde(flatten)]
    pub view: View,
    #[serde(flatten)]
    pub assessment: Assessment,
}

#[derive(Clone, Debug, Default, Serialize, Tsify)]
pub struct Assessment {
    /// Present from the start for a method that recovers latents.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub theory: Option<Theory>,
    /// Present if the true latents are known.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub recovery: Option<Recovery>,
    /// Present if a method for unknown interventions runs on generated data.
    #[serde(rename = "trueLatents", skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub true_latents: Option<TrueLatents>,
    /// Present if a method of sources runs on a generated mixture.
    #[serde(rename = "trueSources", skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub true_sources: Option<TrueSources>,
    /// Present if a graph method runs on data with a known graph.
    #[serde(rename = "trueGraph", skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub true_graph: Option<TrueGraph>,
}

/// The recovered latents beside the true ones.
#[derive(Clone, Debug, Serialize, Tsify)]
pub struct Recovery {
    /// The true values of the view's rows, by latent.
    pub truth: Vec<Numbers>,
    /// One for each edge of the true graph, in the observational environment.
    pub mechanisms: Vec<MechanismCurve>,
    /// The truth's mean log density on all held-out rows, which the restarts' curves climb towards.
    pub ceiling: f64,
    /// From the view's rows while the fit runs, and the report's own once it is done.
    #[serde(flatten)]
    pub score: RecoveryScore,
}

/// How well the latents are recovered, on held-out rows from all environments.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct RecoveryScore {
    /// The true latents' names.
    pub latents: Vec<String>,
    /// For each true latent, the position of the recovered one that is matched with it.
    pub matching: Vec<usize>,
    /// Pearson correlations with their signs, as `[recovered][true]`.
    pub correlations: Vec<Numbers>,
    /// The mean absolute Pearson correlation under the best matching.
    pub mcc: f64,
    /// The same for Spearman's, which forgives the monotone distortions that theory allows.
    pub spearman_mcc: f64,
    /// The mean log density under the fit, in nats per row.
    pub log_likelihood: f64,
    /// That of the same rows under the truth, which no fit beats except by chance.
    pub true_log_likelihood: f64,
    /// Present once the fit is done.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub dependence: Option<MeasuredDependence>,
}

/// What each recovered latent is a function of. Its rows line up with those of the theory's `dependence`.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, Tsify)]
pub struct MeasuredDependence {
    /// The position of the recovered latent in each row. Only interchangeable ones move.
    pub order: Vec<usize>,
    /// What each true latent explains and no other can, as a share of its row's total: `[row][true]`.
    pub shares: Vec<Numbers>,
    /// Each row's held-out nonlinear R² from the true latents that theory allows it.
    pub explained: Numbers,
    /// Whether each row's R² is high enough to count as what theory predicts.
    pub agrees: Vec<bool>,
}

/// A latent against one parent, with any others at their medians, in the true latents' units.
#[derive(Clone, Debug, Serialize, Tsify)]
pub struct MechanismCurve {
    pub latent: String,
    pub parent: String,
    /// The parent's values.
    pub at: Numbers,
    pub truth: MechanismBand,
    pub learned: MechanismBand,
}

/// The 16th, 50th and 84th percentiles.
#[derive(Clone, Debug, Serialize, Tsify)]
pub struct MechanismBand {
    pub low: Numbers,
    pub median: Numbers,
    pub high: Numbers,
}
