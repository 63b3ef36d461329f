//! The part of a fit's findings that is compared with another's.

use serde::{Deserialize, Serialize};

use super::Resample;
use crate::graph::{Claim, EdgeKind, FoundEdge};
use crate::methods::Findings;

/// Enough to settle a correlation to about two decimals.
const COMPARED_ROWS: u64 = 2000;

/// What a [`Tally`](super::Tally) needs of a run. It is small however long the table is.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Gist {
    /// For a pair, its one edge, even if that is only a guess.
    pub(super) edges: Option<Vec<FoundEdge>>,
    /// Absent for a pair.
    pub(super) claim: Option<Claim>,
    pub(super) is_undecided: bool,
    /// The latents or sources.
    pub(super) names: Vec<String>,
    /// For each of those, its values in `rows`, or its mixing column if `rows` is empty.
    pub(super) vectors: Vec<Vec<f64>>,
    /// Positions in the whole dataset, in ascending order.
    pub(super) rows: Vec<usize>,
}

impl Gist {
    pub(crate) fn new(findings: &Findings, resample: Option<&Resample>) -> Self {
        let mut gist = Self {
            edges: findings.edges.clone(),
            claim: findings.claim,
            is_undecided: findings.claim == Some(Claim::Undecided),
            ..Self::default()
        };
        // A series gets every edge in every fit, so only an edge's sign can fail to come back.
        for edge in gist.edges.iter_mut().flatten() {
            edge.weight = edge.weight.filter(|_| findings.claim == Some(Claim::Lagged)).map(f64::signum);
        }
        if let Some(direction) = &findings.direction {
            gist.edges = Some(vec![FoundEdge::new(&direction.cause, &direction.effect, EdgeKind::Directed)]);
            gist.is_undecided = !direction.decided;
        }
        // Causal latents are dependent, so their values tell them apart better than mixing columns do.
        let is_causal = findings.components.is_some() || findings.unmixing.is_some();
        let Some(vectors) = (if is_causal { &findings.latents } else { &findings.mixing }) else {
            return gist;
        };
        let mut picked: Vec<usize> = (0..vectors.first().map_or(0, |(_, values)| values.len())).collect();
        if is_causal {
            let (original, count) = (|row: usize| resample.map_or(row, |half| half.kept[row]), picked.len());
            picked.retain(|&row| is_compared(original(row), count));
            gist.rows = picked.iter().map(|&row| original(row)).collect();
        }
        let finite = |value: f64| if value.is_finite() { value } else { 0.0 };
        gist.names = vectors.keys().cloned().collect();
        gist.vectors =
            vectors.values().map(|values| picked.iter().map(|&at| finite(values[at])).collect()).collect();
        gist
    }
}

/// It goes by a hash of the row's position in the whole dataset, so that two fits pick many of the same.
fn is_compared(position: usize, rows: usize) -> bool {
    let hash = (position as u32).wrapping_mul(0x9E37_79B1);
    u64::from(hash) * (rows as u64) < COMPARED_ROWS << 32
}
