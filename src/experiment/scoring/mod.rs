//! Holds a method's findings against a generator's answer key, with a file for each kind of key.

mod graph;
mod interventions;
mod pair;
mod sources;
mod true_sources;

use std::rc::Rc;

pub use graph::TrueGraph;
pub use interventions::{MatchedLatents, TrueLatents, UnmixingScore};
pub use sources::SourcesScore;
pub use true_sources::TrueSources;

use super::{Assessment, Score};
use crate::deferred::deferred;
use crate::error::Result;
use crate::methods::{Findings, Fit, View};
use crate::simulate::sources::SourcesKey;
use crate::simulate::{AnswerKey, GraphKey, MultiNodeKey, Truth};
use crate::theory::{Spurious, Theory};

/// Holds a fit against what is known of its data.
pub trait Judge {
    /// Nothing, if the method says nothing about what is known.
    fn score(&self, fit: &dyn Fit, findings: &Findings) -> Option<Score>;

    /// What to draw of the truth beside a view.
    fn assess(&self, _fit: &dyn Fit, _view: &View) -> Option<Assessment> {
        None
    }

    fn theory(&self) -> Option<&Theory> {
        None
    }

    fn spurious(&self) -> Option<Spurious> {
        None
    }
}

pub async fn judge(key: AnswerKey) -> Result<Box<dyn Judge>> {
    type Boxed = Result<Box<dyn Judge>>;
    match key {
        AnswerKey::Pair(truth) => Ok(Box::new(truth)),
        AnswerKey::Graph(key) => deferred!(graph, |key: GraphKey| -> Boxed { Ok(Box::new(key)) }),
        AnswerKey::Sources(key) => deferred!(sources, |key: SourcesKey| -> Boxed { Ok(Box::new(key)) }),
        AnswerKey::Interventions(key) => {
            deferred!(interventions, |key: Rc<MultiNodeKey>| -> Boxed { Ok(Box::new(key)) })
        }
    }
}

impl Judge for Truth {
    fn score(&self, _: &dyn Fit, findings: &Findings) -> Option<Score> {
        Some(pair::score(self, findings.direction.as_ref()?))
    }
}

impl Judge for GraphKey {
    fn score(&self, _: &dyn Fit, findings: &Findings) -> Option<Score> {
        Some(match &findings.direction {
            Some(direction) => pair::score(&pair::truth_of(self), direction),
            None => graph::score(self, findings.edges.as_ref()?, findings.claim?),
        })
    }

    fn assess(&self, _: &dyn Fit, view: &View) -> Option<Assessment> {
        let View::Graph(view) = view else { return None };
        Some(Assessment { true_graph: Some(graph::assess(self, view)), ..Assessment::default() })
    }
}

impl Judge for SourcesKey {
    fn score(&self, _: &dyn Fit, findings: &Findings) -> Option<Score> {
        sources::score(self, findings)
    }

    fn assess(&self, _: &dyn Fit, view: &View) -> Option<Assessment> {
        let View::Sources(view) = view else { return None };
        Some(Assessment { true_sources: Some(true_sources::assess(self, view)), ..Assessment::default() })
    }
}

impl Judge for Rc<MultiNodeKey> {
    fn score(&self, _: &dyn Fit, findings: &Findings) -> Option<Score> {
        interventions::score(self, findings)
    }

    fn assess(&self, _: &dyn Fit, view: &View) -> Option<Assessment> {
        let View::Interventions(view) = view else { return None };
        Some(Assessment { true_latents: Some(interventions::assess(self, view)), ..Assessment::default() })
    }
}
