//! Finds the latents from the last to the first, by removing one sink at a time.

use nalgebra::DMatrix;

use super::split::{Pool, best_splits};
use crate::graph::Nodes;
use crate::methods::routine::Pace;
use crate::methods::umni::reduce::Reduced;
use crate::sorting::Arrange;
use crate::stats::symmetric::{complement, transformed};

/// The sinks removed so far.
pub struct History {
    /// The last `hits.len()` rows are the sinks', and the others span what is left.
    pub basis: DMatrix<f64>,
    /// The environments that intervene on each of those sinks, in the rows' order.
    pub hits: Vec<Nodes>,
    cost: f64,
}

/// The cheapest complete histories that differ in their targets.
pub async fn peel(
    reduced: &Reduced,
    start: History,
    (splits, histories): (usize, usize),
    pace: &Pace,
) -> Vec<History> {
    let unpeeled = reduced.size() - start.hits.len();
    let mut kept = vec![start];
    for left in (1..=unpeeled).rev() {
        let mut grown = Vec::new();
        for history in &kept {
            let rest: DMatrix<f64> = history.basis.rows(0, left).into();
            let pools = reduced
                .environments
                .iter()
                .map(|environment| Pool::new(environment.rows, &transformed(&environment.signal, &rest)));
            let Some(pools) = pools.collect::<Option<Vec<_>>>() else { continue };
            for split in best_splits(&pools, splits, pace).await.iter().flatten().take(histories) {
                let (sink, mut basis) =
                    (DMatrix::from_row_slice(1, left, split.direction.as_slice()), history.basis.clone());
                basis.rows_mut(0, left - 1).copy_from(&complement(&sink).tr_mul(&rest));
                basis.rows_mut(left - 1, 1).copy_from(&(sink * &rest));
                let hits = [&[split.hit], &history.hits[..]].concat();
                grown.push(History { basis, hits, cost: history.cost + split.cost });
            }
        }
        grown.arrange_by(|a, b| a.cost.total_cmp(&b.cost));
        kept.clear();
        for history in grown {
            if kept.len() < histories && !kept.iter().any(|other| history.has_targets_of(other)) {
                kept.push(history);
            }
        }
    }
    kept
}

impl History {
    pub fn new(basis: DMatrix<f64>, hits: &[Nodes]) -> Self {
        Self { basis, hits: hits.to_vec(), cost: 0.0 }
    }

    fn has_targets_of(&self, other: &Self) -> bool {
        let count = |hits: &[Nodes], hit: &Nodes| hits.iter().filter(|&other| other == hit).count();
        self.hits.iter().all(|hit| count(&self.hits, hit) == count(&other.hits, hit))
    }
}
