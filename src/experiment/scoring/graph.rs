//! How close is a found graph to the true one?

use serde::Serialize;
use tsify::Tsify;

use crate::error::counted;
use crate::experiment::{Outcome, Score};
use crate::graph::{Claim, EdgeMark, FoundEdge, GraphScore};
use crate::methods::discovery::GraphView;
use crate::simulate::GraphKey;

/// The graph behind generated data, and the view's graph held against it.
#[derive(Clone, Debug, Serialize, Tsify)]
pub struct TrueGraph {
    /// The nodes that have no column.
    pub hidden: Vec<String>,
    /// Every true edge, those of hidden nodes included.
    pub edges: Vec<FoundEdge>,
    /// Against the best answer of the kind that the view claims.
    pub score: GraphScore,
}

pub fn assess(key: &GraphKey, view: &GraphView) -> TrueGraph {
    TrueGraph {
        hidden: key.hidden().to_vec(),
        edges: key.edges(),
        score: compare(key, &view.edges, view.claim),
    }
}

pub fn score(key: &GraphKey, found: &[FoundEdge], claim: Claim) -> Score {
    let graph = compare(key, found, claim);
    let truth = match claim {
        Claim::EquivalenceClass => "the true equivalence class",
        Claim::AncestralGraph => "the true partial ancestral graph",
        _ => "the true graph",
    };
    let GraphScore { shd, empty_shd, .. } = graph;
    let (outcome, mut summary) = if claim == Claim::Undecided {
        (Outcome::Undecided, format!("The true graph has {}.", counted(empty_shd as usize, "edge")))
    } else if shd == 0 {
        (Outcome::Right, format!("Right: it matches {truth}."))
    } else {
        let counts = counts(&graph);
        (
            Outcome::Wrong,
            format!("Against {truth}: {counts}. The SHD is {shd}, and the empty graph’s is {empty_shd}."),
        )
    };
    if !key.hidden().is_empty() && claim != Claim::AncestralGraph {
        summary += " This method assumes that no variable is hidden, and here some are.";
    }
    Score { graph: Some(graph), ..Score::new(outcome, summary) }
}

fn compare(key: &GraphKey, found: &[FoundEdge], claim: Claim) -> GraphScore {
    GraphScore::new(found, &key.best_answer(claim, found), claim)
}

pub(super) fn counts(score: &GraphScore) -> String {
    use EdgeMark::*;
    let kinds = [
        (Right, "right"),
        (Reversed, "reversed"),
        (OtherKind, "of another kind"),
        (Missing, "missing"),
        (Extra, "extra"),
    ];
    let counted = kinds.into_iter().filter_map(|(mark, words)| {
        let count = score.edges.iter().filter(|edge| edge.mark == mark).count();
        (count > 0).then(|| format!("{count} {words}"))
    });
    counted.collect::<Vec<_>>().join(", ")
}
