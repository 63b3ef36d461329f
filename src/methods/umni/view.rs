//! What the methods for unknown interventions show and report.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Serialize;
use tsify::Tsify;

use crate::graph::{Claim, FoundEdge};
use crate::notice::Notice;
use crate::numbers::Numbers;

#[derive(Clone, Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct InterventionsView {
    pub variables: Vec<String>,
    /// The labels, the observational one first.
    pub environments: Vec<String>,
    /// The eigenvalues of the variables' correlations, largest first. Each latent makes one stand out.
    pub spectrum: Numbers,
    /// Those finished so far. The first one reduces the data, after which weights can be combined.
    pub stages: Vec<Stage>,
    /// The classifier's loss in each round, if the scores are learned.
    pub score_losses: Numbers,
}

/// Where the algorithm stood after one of its stages.
#[derive(Clone, Debug, Serialize, Tsify)]
pub struct Stage {
    pub title: String,
    /// What it did and found, in a sentence or two.
    pub account: String,
    /// Those found so far, causes first.
    pub latents: Vec<String>,
    /// Each latent's weights on the variables.
    pub unmixing: Vec<Numbers>,
    /// Each latent's effect on the variables, per standard deviation. Empty until all are found.
    pub mixing: Vec<Numbers>,
    pub edges: Vec<FoundEdge>,
    /// "undecided" until there is a graph.
    pub claim: Claim,
    /// By environment. Empty until they are known.
    #[tsify(type = "Record<string, string[]>")]
    pub targets: IndexMap<String, Vec<String>>,
    /// The weight on each environment's score that the stage settled on, if it looked for some.
    pub weights: Vec<i32>,
    /// Why its result is not to be trusted.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub doubt: Option<Notice>,
}

/// The parts of a report that are particular to unknown interventions.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct UnmixingFindings {
    /// The estimated sensor noise, as a share of the standardised variables' variance.
    pub sensor_noise: f64,
    /// Whether the mechanisms were fitted as nonlinear.
    pub nonlinear: bool,
    /// The rank of the found environment-by-target matrix. It must equal the number of latents.
    pub target_rank: u32,
    /// The deviance over the most that sampling would explain. Above 1 the model does not fit.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub misfit: Option<f64>,
}
