//! Finds the latents from the last to the first, by removing one sink at a time.

use nalgebra::DMatrix;

use super::split::{Pool, Split, best_splits};
use crate::graph::Nodes;
use crate::methods::matrices::{block, matrix};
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
            let Some(pools) = pools(reduced, &history.basis, left) else { continue };
            for split in best_splits(&pools, splits, pace).await.iter().flatten().take(histories) {
                let basis = without_sink(&history.basis, split);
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

/// Turns the first `hits.len()` rows of the basis so that those latents have these targets.
pub fn peel_as_told(reduced: &Reduced, mut basis: DMatrix<f64>, hits: &[Nodes]) -> Option<DMatrix<f64>> {
    for left in (2..=hits.len()).rev() {
        basis = without_sink(&basis, &Split::new(&pools(reduced, &basis, left)?, hits[left - 1])?);
    }
    Some(basis)
}

/// Each environment, along the first `left` rows of the basis.
fn pools(reduced: &Reduced, basis: &DMatrix<f64>, left: usize) -> Option<Vec<Pool>> {
    let (rest, mut pools) = (block(basis, 0..left, 0..basis.ncols()), Vec::new());
    for environment in &reduced.environments {
        pools.push(Pool::new(environment.rows, &transformed(&environment.signal, &rest))?);
    }
    Some(pools)
}

/// Turns the rows that the split was found along, so that the last of them is its sink's.
fn without_sink(basis: &DMatrix<f64>, Split { direction, .. }: &Split) -> DMatrix<f64> {
    let (left, others) = (direction.len(), complement(&direction.transpose()));
    let turn = |row: usize, column: usize| match (row.max(column) < left, row + 1 < left) {
        (true, true) => others[(column, row)],
        (true, false) => direction[column],
        (false, _) => f64::from(row == column),
    };
    matrix(basis.nrows(), basis.nrows(), &turn) * basis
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
