//! The shape that every fit has: it advances in short steps, and can be looked at in between.

use std::rc::Rc;

use async_trait::async_trait;
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Serialize;
use tsify::Tsify;

use super::cauca::{ComponentsFindings, ComponentsView, LatentModel};
use super::discovery::{Flow, GraphView};
use super::fitted::RowMap;
use super::lfoica::{SourcesFindings, SourcesView};
use super::pair::{Direction, PairEvidence, PairView};
use super::umni::{Combination, InterventionsView, UnmixingFindings};
use super::{Answer, Query};
use crate::compute::{Seat, Trainer};
use crate::digest::Digest;
use crate::error::{Error, Result};
use crate::graph::{Claim, FoundEdge};
use crate::notice::Notice;
use crate::numbers::Numbers;

/// A few of a latent's values pin down its model, and hashing all of them can take longer than the fit.
const HASHED_ROWS: usize = 2000;
/// No digest or score looks at a later row.
pub const BRIEF_ROWS: usize = 100_000;

#[async_trait(?Send)]
pub trait Fit {
    /// Does a few tens of milliseconds of work at most. How much never depends on a clock.
    async fn step(&mut self) -> Result<()>;

    fn progress(&self) -> Progress;

    /// What there is to draw now.
    fn view(&self) -> View;

    /// The conclusions from the fit as it stands.
    fn findings(&self) -> Findings;

    /// The same, but the latents may stop after the first [`BRIEF_ROWS`] rows.
    fn brief_findings(&self) -> Findings {
        self.findings()
    }

    /// The names that a what-if question may set.
    fn settable(&self) -> &[String] {
        &[]
    }

    /// Answers a what-if question on the assumption that `findings` are right.
    fn answer(&self, _findings: &Findings, query: &Query) -> Result<Answer> {
        unreachable!("\"{}\" is not settable, so the question was refused", query.set)
    }

    /// Sums the environments' score differences with these weights.
    fn combine(&self, _weights: &[f64]) -> Result<Combination> {
        Err(Error::InvalidQuery("this method compares no scores".into()))
    }

    /// The models that could train on a GPU.
    fn trainers(&mut self) -> Vec<&mut Trainer> {
        Vec::new()
    }

    /// Where the trainers that a routine holds are to run.
    fn seat(&self) -> Option<&Seat> {
        None
    }

    /// The unmixing as it stands, if this method learns one.
    fn latent_model(&self) -> Option<&dyn LatentModel> {
        None
    }

    /// The joint density as it stands, if this method has fitted one.
    fn flow(&self) -> Option<Rc<Flow>> {
        None
    }

    /// What the fit does to a new row, if that does not follow from its findings.
    fn row_map(&self) -> Option<RowMap> {
        None
    }

    /// The restarts or other parts that copies of this fit could work on at once.
    fn parts(&self) -> u32 {
        1
    }

    /// Before the first step, tells this copy which parts are its own.
    fn divide(&mut self, _share: Share) {}

    /// This copy's results, if it can go no further without the others'.
    fn handover(&self) -> Option<Vec<u8>> {
        None
    }

    /// Takes every copy's [`Fit::handover`], its own included.
    fn take_over(&mut self, _handovers: &[Vec<u8>]) {}
}

/// One of `count` copies of a run. The result does not depend on `count`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Share {
    pub index: u32,
    pub count: u32,
}

/// How far a fit has come, in optimiser steps. The total falls if it converges early.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Tsify)]
pub struct Progress {
    pub step: u32,
    pub total: u32,
}

impl Progress {
    pub fn is_done(self) -> bool {
        self.step >= self.total
    }
}

/// A snapshot for drawing, with a variant for each lab.
#[derive(Clone, Debug, Serialize, Tsify)]
#[serde(tag = "lab", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum View {
    Pair(PairView),
    Components(ComponentsView),
    Interventions(InterventionsView),
    Sources(Box<SourcesView>),
    Graph(GraphView),
}

/// The part of a report that comes from the method.
#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema, Tsify)]
#[non_exhaustive]
pub struct Findings {
    /// The result in a sentence or two, with the columns' names.
    pub verdict: String,
    /// The fitted columns' names, in order.
    pub variables: Vec<String>,
    /// How many rows were used.
    pub rows: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub direction: Option<Direction>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub evidence: Option<PairEvidence>,
    /// The graph, by name.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub edges: Option<Vec<FoundEdge>>,
    /// How the edges are to be read.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub claim: Option<Claim>,
    /// Each source's column of the mixing matrix, in the order of `variables`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional, type = "Record<string, Numbers>")]
    pub mixing: Option<IndexMap<String, Numbers>>,
    /// Each latent's value in every fitted row, in the input's order.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional, type = "Record<string, Numbers>")]
    pub latents: Option<IndexMap<String, Numbers>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub components: Option<ComponentsFindings>,
    /// For each environment, the latents that it was found to intervene on.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional, type = "Record<string, string[]>")]
    pub targets: Option<IndexMap<String, Vec<String>>>,
    /// How well a model of unknown interventions fits.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub unmixing: Option<UnmixingFindings>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub sources: Option<SourcesFindings>,
    /// Dropped rows and columns, misfit, and anything else to know before trusting the result.
    pub notices: Vec<Notice>,
}

impl Findings {
    /// A hash of the numbers and edges that identify this result.
    pub(crate) fn digest(&self) -> String {
        let mut digest = Digest::default();
        digest.add_numbers([self.rows.into()]);
        digest.add_numbers(self.evidence.iter().flat_map(PairEvidence::numbers));
        for values in self.latents.iter().chain(&self.mixing).flat_map(IndexMap::values) {
            digest.add_numbers(values.iter().copied().take(HASHED_ROWS));
        }
        for FoundEdge { from, to, kind, weight } in self.edges.iter().flatten() {
            [from, kind.symbol(), to].into_iter().for_each(|text| digest.add_text(text));
            digest.add_numbers(*weight);
        }
        digest.finish()
    }
}
