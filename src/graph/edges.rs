//! The graphs that methods report, and what each kind of graph claims.

use nalgebra::DMatrix;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::Nodes;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Tsify)]
pub struct FoundEdge {
    pub from: String,
    pub to: String,
    pub kind: EdgeKind,
    /// The change in `to` for a unit change in `from`, in the user's units.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub weight: Option<f64>,
}

impl FoundEdge {
    pub fn new(from: &str, to: &str, kind: EdgeKind) -> Self {
        Self { from: from.into(), to: to.into(), kind, weight: None }
    }

    /// Directed edges, from each node's parents.
    pub fn from_parents(names: &[String], parents: &[Nodes]) -> Vec<Self> {
        let into = |to: usize| {
            parents[to].iter().map(move |from| Self::new(&names[from], &names[to], EdgeKind::Directed))
        };
        (0..parents.len()).flat_map(into).collect()
    }

    /// The entries of `[to][from]` that are not 0.
    pub fn of_matrix(names: &[String], weights: &DMatrix<f64>) -> Vec<Self> {
        let pairs = (0..weights.ncols()).flat_map(|from| (0..weights.nrows()).map(move |to| (to, from)));
        let edge = |(to, from): (usize, usize)| Self::weighted(&names[from], &names[to], weights[(to, from)]);
        pairs.filter(|&at| weights[at] != 0.0).map(edge).collect()
    }

    pub fn weighted(from: &str, to: &str, weight: f64) -> Self {
        Self { weight: Some(weight), ..Self::new(from, to, EdgeKind::Directed) }
    }
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, Tsify, strum::IntoStaticStr,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum EdgeKind {
    /// from → to
    Directed,
    /// from — to: one causes the other, and the data do not say which.
    Undirected,
    /// from ↔ to: they share a hidden cause, and neither causes the other.
    Bidirected,
    /// from o→ to: `to` does not cause `from`.
    PartlyDirected,
    /// from o—o to: either causes the other, or they share a hidden cause.
    Unresolved,
    /// from —o to: `from` causes `to`, or helps to decide which rows were recorded.
    PartlyUndirected,
}

impl EdgeKind {
    /// Whether swapping the ends says the same.
    pub fn is_symmetric(self) -> bool {
        !matches!(self, Self::Directed | Self::PartlyDirected | Self::PartlyUndirected)
    }

    pub fn symbol(self) -> &'static str {
        match self {
            Self::Directed => "→",
            Self::Undirected => "—",
            Self::Bidirected => "↔",
            Self::PartlyDirected => "o→",
            Self::Unresolved => "o—o",
            Self::PartlyUndirected => "—o",
        }
    }
}

/// How a report's edges are to be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, Tsify)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Claim {
    /// Each edge is a direct cause.
    Dag,
    /// The same, but an undirected edge could point either way.
    EquivalenceClass,
    /// A partial ancestral graph, which allows for hidden causes.
    AncestralGraph,
    /// Each edge is a cause, direct or not.
    TransitiveClosure,
    /// `from` at one step acts on `to` at the next.
    Lagged,
    /// The method found no graph that it would stand by, so the lack of an edge means nothing.
    Undecided,
}
