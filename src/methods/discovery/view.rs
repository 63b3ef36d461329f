//! What every graph method shows while it works.

use serde::Serialize;
use tsify::Tsify;

use super::EdgeMechanism;
use crate::graph::{Claim, FoundEdge};
use crate::numbers::Numbers;

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct GraphView {
    pub variables: Vec<String>,
    /// The graph as it stands.
    pub edges: Vec<FoundEdge>,
    pub claim: Claim,
    /// What the method is doing, in a short sentence.
    pub stage: String,
    /// The causal order so far, earliest first. Empty unless the method searches for one.
    pub order: Vec<String>,
    /// Each possible edge's strength, as `[from][to]`. Empty unless the method learns those.
    pub strengths: Vec<Numbers>,
    /// The latest edges that a test has removed, oldest first.
    pub removals: Vec<Removal>,
    pub traces: Vec<Trace>,
    /// One for each edge, once a method that fits mechanisms is done.
    pub mechanisms: Vec<EdgeMechanism>,
}

impl GraphView {
    /// A view with no edges yet.
    pub fn new(variables: &[String], claim: Claim) -> Self {
        Self {
            variables: variables.to_vec(),
            edges: Vec::new(),
            claim,
            stage: "Not started.".into(),
            order: Vec::new(),
            strengths: Vec::new(),
            removals: Vec::new(),
            traces: Vec::new(),
            mechanisms: Vec::new(),
        }
    }
}

/// Two variables that tested as independent, given some others.
#[derive(Clone, Debug, Serialize, Tsify)]
pub struct Removal {
    pub between: [String; 2],
    pub given: Vec<String>,
    pub p: f64,
}

/// A number that the method drives up or down, such as its score, at each round so far.
#[derive(Clone, Debug, Serialize, Tsify)]
pub struct Trace {
    pub label: String,
    pub values: Numbers,
    /// Whether it is best drawn on a logarithmic axis.
    pub logarithmic: bool,
}
