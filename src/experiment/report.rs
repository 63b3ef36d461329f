//! What a run found, and how that compares with the truth.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::{RecoveryScore, SourcesScore, UnmixingScore};
use crate::compute::Placement;
use crate::graph::GraphScore;
use crate::methods::{Answer, Check, Findings, Method};
use crate::simulate::Truth;
use crate::theory::{Guarantee, SpuriousFamily, Theory};

/// The result of an experiment. It holds no timings.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, Tsify)]
#[non_exhaustive]
pub struct Report {
    /// The release of Unmix that made it.
    pub release: String,
    /// The method with all its options filled in.
    pub method: Method,
    pub seed: u32,
    pub backend: Placement,
    /// Optimiser steps taken, over all models.
    pub steps: u32,
    #[serde(flatten)]
    pub findings: Findings,
    /// Present for generated data.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub score: Option<Score>,
    /// What the design makes identifiable. Present for a method that recovers latents.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub theory: Option<Theory>,
    /// Wrong solutions that fit a generated world as well as the truth, if any are known.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub spurious: Option<SpuriousFamily>,
    /// The method's assumptions, held against the data. Empty before the last step.
    pub checks: Vec<Check>,
    /// One for each of the experiment's queries.
    pub answers: Vec<Answer>,
    /// A hash of the fitted numbers. On the CPU, one release gives the same one everywhere.
    pub digest: String,
}

/// The verdict, held against the truth.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, Tsify)]
pub struct Score {
    /// Present for a pair.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub truth: Option<Truth>,
    /// Present for a world of latents.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub recovery: Option<RecoveryScore>,
    /// Present if both the method and the generator have a graph.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub graph: Option<GraphScore>,
    /// Present for latents under unknown interventions.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub unmixing: Option<UnmixingScore>,
    /// Present for a generated mixture of sources.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub sources: Option<SourcesScore>,
    pub outcome: Outcome,
    /// All that, in a sentence or two.
    pub summary: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Tsify, strum::IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Outcome {
    /// For latents: they are recovered as far as theory promises.
    Right,
    Wrong,
    /// There was a cause, and the method did not commit to one. For latents: theory promises too
    /// little to judge by, or the fit is not done.
    Undecided,
}

impl Score {
    /// A score with no details yet.
    pub(super) fn new(outcome: Outcome, summary: String) -> Self {
        Self { truth: None, recovery: None, graph: None, unmixing: None, sources: None, outcome, summary }
    }

    pub(super) fn of_latents(recovery: RecoveryScore, theory: &Theory) -> Self {
        let (outcome, judgement) = match &recovery.dependence {
            None => (Outcome::Undecided, "The fit is not done"),
            Some(measured) if measured.agrees.contains(&false) => {
                (Outcome::Wrong, "Short of what theory allows")
            }
            Some(_) if theory.verdict >= Guarantee::NoKnownResult => {
                (Outcome::Undecided, "Theory promises no full recovery")
            }
            Some(_) => (Outcome::Right, "As theory predicts"),
        };
        let RecoveryScore { mcc, spearman_mcc, log_likelihood, true_log_likelihood, .. } = recovery;
        let gap = true_log_likelihood - log_likelihood;
        let summary = format!(
            "{judgement}: MCC {mcc:.3} (Spearman {spearman_mcc:.3}), with a likelihood {:.2} nats per row {} the truth’s.",
            gap.abs(),
            if gap < 0.0 { "above" } else { "below" }
        );
        Self { recovery: Some(recovery), ..Self::new(outcome, summary) }
    }
}
