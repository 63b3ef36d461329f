//! Holds a found graph against the true one.

use schemars::JsonSchema;
use serde::Serialize;
use tsify::Tsify;

use super::{Claim, FoundEdge};

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct GraphScore {
    /// The structural Hamming distance: how many edges are not marked right.
    pub shd: u32,
    /// That of a graph with no edges, which any method should beat.
    pub empty_shd: u32,
    /// The share of found edges that are right. It is 1 if there are none.
    pub precision: f64,
    /// The share of true edges that are found and right. It is 1 if there are none.
    pub recall: f64,
    /// The found edges, then the missing ones.
    pub edges: Vec<MarkedEdge>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, Tsify)]
pub struct MarkedEdge {
    #[serde(flatten)]
    pub edge: FoundEdge,
    pub mark: EdgeMark,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum EdgeMark {
    Right,
    Reversed,
    /// The two nodes are joined in truth too, by another kind of edge.
    OtherKind,
    Extra,
    Missing,
}

impl GraphScore {
    /// `truth` is the best answer of the kind that `claim` names, such as the true equivalence class.
    pub fn new(found: &[FoundEdge], truth: &[FoundEdge], claim: Claim) -> Self {
        let is_aligned = |a: &FoundEdge, b: &FoundEdge| a.from == b.from && a.to == b.to;
        // Across time, a → b and b → a are two edges.
        let joins_same = |a: &FoundEdge, b: &FoundEdge| {
            is_aligned(a, b) || (claim != Claim::Lagged && a.from == b.to && a.to == b.from)
        };
        let mark = |edge: &FoundEdge| match truth.iter().find(|other| joins_same(edge, other)) {
            None => EdgeMark::Extra,
            Some(other) if other.kind != edge.kind => EdgeMark::OtherKind,
            Some(other) if edge.kind.is_symmetric() || is_aligned(edge, other) => EdgeMark::Right,
            Some(_) => EdgeMark::Reversed,
        };
        let missing = truth.iter().filter(|edge| !found.iter().any(|other| joins_same(edge, other)));
        let edges: Vec<MarkedEdge> = (found.iter().map(|edge| (edge, mark(edge))))
            .chain(missing.map(|edge| (edge, EdgeMark::Missing)))
            .map(|(edge, mark)| MarkedEdge { edge: edge.clone(), mark })
            .collect();

        let right = edges.iter().filter(|edge| edge.mark == EdgeMark::Right).count();
        let share_of = |all: &[FoundEdge]| if all.is_empty() { 1.0 } else { right as f64 / all.len() as f64 };
        Self {
            shd: (edges.len() - right) as u32,
            empty_shd: truth.len() as u32,
            precision: share_of(found),
            recall: share_of(truth),
            edges,
        }
    }
}
