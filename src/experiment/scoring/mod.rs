//! Holds a method's findings against a generator's answer key, with a file for each kind of key.

mod graph;
mod interventions;
mod pair;
mod sources;
mod true_sources;

pub use graph::TrueGraph;
pub use interventions::{MatchedLatents, TrueLatents, UnmixingScore};
pub use sources::SourcesScore;
pub use true_sources::TrueSources;

use super::{Assessment, Score};
use crate::methods::{Findings, View};
use crate::simulate::AnswerKey;

/// Nothing, if the method says nothing about what the key holds.
pub fn score(key: &AnswerKey, findings: &Findings) -> Option<Score> {
    match key {
        AnswerKey::Interventions(key) => interventions::score(key, findings),
        AnswerKey::Pair(truth) => Some(pair::score(truth, findings.direction.as_ref()?)),
        AnswerKey::Sources(key) => sources::score(key, findings),
        AnswerKey::Graph(key) if findings.direction.is_some() => {
            Some(pair::score(&pair::truth_of(key), findings.direction.as_ref()?))
        }
        AnswerKey::Graph(key) => Some(graph::score(key, findings.edges.as_ref()?, findings.claim?)),
    }
}

/// What to draw of the truth beside a view.
pub fn assess(key: &AnswerKey, view: &View) -> Assessment {
    match (key, view) {
        (AnswerKey::Interventions(key), View::Interventions(view)) => {
            Assessment { true_latents: Some(interventions::assess(key, view)), ..Assessment::default() }
        }
        (AnswerKey::Graph(key), View::Graph(view)) => {
            Assessment { true_graph: Some(graph::assess(key, view)), ..Assessment::default() }
        }
        (AnswerKey::Sources(key), View::Sources(view)) => {
            Assessment { true_sources: Some(true_sources::assess(key, view)), ..Assessment::default() }
        }
        _ => Assessment::default(),
    }
}
