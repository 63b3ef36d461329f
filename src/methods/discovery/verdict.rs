//! A found graph in words: what it holds, and what that claims.

use crate::error::counted;
use crate::graph::{Claim, EdgeKind, FoundEdge};

/// A graph with no more edges than this is spelt out.
const LISTED: usize = 3;

pub fn verdict(edges: &[FoundEdge], claim: Claim) -> String {
    let count = |kind: EdgeKind| edges.iter().filter(|edge| edge.kind == kind).count();
    let contents = match edges.len() {
        0 if claim == Claim::Undecided => return "Undecided: the method found no graph to stand by.".into(),
        0 => return "No edges: the method found no dependence between the variables.".into(),
        1..=LISTED => {
            let named = |edge: &FoundEdge| format!("{} {} {}", edge.from, edge.kind.symbol(), edge.to);
            edges.iter().map(named).collect::<Vec<_>>().join(", ")
        }
        many => format!("{many} edges"),
    };
    match (claim, count(EdgeKind::Undirected), count(EdgeKind::Bidirected)) {
        (Claim::AncestralGraph, _, shared) => {
            let hidden = if shared > 0 { " ↔ marks a hidden common cause." } else { "" };
            format!(
                "A partial ancestral graph with {contents}. An arrowhead rules out a cause in the other \
                 direction, and a circle leaves that open.{hidden}"
            )
        }
        (Claim::EquivalenceClass, 0, _) => {
            format!(
                "An equivalence class with {contents}. Every arrow is settled, and claims a direct cause."
            )
        }
        (Claim::EquivalenceClass, open, _) => {
            let open = counted(open, "edge");
            format!("An equivalence class with {contents}. The direction of {open} is undecided.")
        }
        _ => format!("A DAG with {contents}. Each arrow claims a direct cause."),
    }
}
