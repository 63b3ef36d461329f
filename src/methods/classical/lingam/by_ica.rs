//! ICA-LiNGAM (Shimizu et al., 2006): the unmixing matrix is triangular in the causal order.

use super::edges::Model;
use super::{Problem, cheapest, eligible};
use crate::graph::Nodes;
use crate::methods::ica::FixedPoint;

pub async fn by_ica(problem: Problem, iterations: u32, seed: u32) {
    let (size, board) = (problem.data.size(), &problem.board);
    let (mut ica, notice) = FixedPoint::new(&problem.data, seed);
    notice.into_iter().for_each(|notice| board.notify(notice));
    ica.converge(iterations, &problem.pace, &|ica| board.show(|view| ica.describe(view))).await;

    // Each variable's own noise is the source that keeps the diagonal furthest from zero.
    let unmixing = ica.unmixing();
    let costs = unmixing.iter().map(|weight| (weight.abs() + f64::EPSILON).recip()).collect();
    let (_, noises) = lsap::solve(size, size, &costs, false).expect("finite costs have an assignment");
    // An entry's error is in proportion to the length of its column.
    let lengths: Vec<f64> = unmixing.column_iter().map(|column| column.norm()).collect();
    let effect = |from: usize, to: usize| unmixing[(noises[to], from)].abs() / lengths[from];

    let (mut model, mut left) = (Model::new(&problem), Nodes::below(size));
    while !left.is_empty() {
        let inflow = |to| left.without(to).iter().map(|from| effect(from, to)).fold(0.0, f64::max);
        let first = cheapest(eligible(&problem, left), inflow);
        left = left.without(first);
        model.append(first).await;
    }
    model.conclude(ica.doubt().filter(|_| !ica.has_converged)).await;
}
