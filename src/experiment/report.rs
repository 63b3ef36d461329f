//! What a run found, and how that compares with the truth.

use schemars::JsonSchema;
use serde::Serialize;
use tsify::Tsify;

use crate::compute::Placement;
use crate::methods::pair::Direction;
use crate::methods::{Answer, Findings, Method};
use crate::simulate::Truth;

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
    /// One for each of the experiment's queries.
    pub answers: Vec<Answer>,
    /// A hash of the fitted numbers. On the CPU, one release gives the same one everywhere.
    pub digest: String,
}

/// The verdict, held against the truth.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, Tsify)]
pub struct Score {
    pub truth: Truth,
    pub outcome: Outcome,
    /// Both, as a sentence.
    pub summary: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Right,
    Wrong,
    /// There was a cause, and the method did not commit to one.
    Undecided,
}

impl Score {
    pub(super) fn new(truth: &Truth, direction: &Direction) -> Self {
        let claimed = direction.decided.then_some(&direction.cause);
        let (outcome, summary) = match (&truth.cause, claimed) {
            (None, None) => (Outcome::Right, "Right: in truth neither variable causes the other.".into()),
            (None, Some(_)) => (Outcome::Wrong, "Wrong: in truth neither variable causes the other.".into()),
            (Some(cause), None) => (Outcome::Undecided, format!("In truth the cause is {cause}.")),
            (Some(cause), Some(claimed)) if cause == claimed => {
                (Outcome::Right, format!("Right: in truth the cause is {cause}."))
            }
            (Some(cause), Some(_)) => (Outcome::Wrong, format!("Wrong: in truth the cause is {cause}.")),
        };
        Self { truth: truth.clone(), outcome, summary }
    }
}
