//! Linear models with non-Gaussian noise: two ways to find the causal order, and one to find the edges.

mod by_ica;
mod direct;
mod edges;

pub use by_ica::by_ica;
pub use direct::direct;

use super::problem::Problem;
use crate::graph::Nodes;

/// The nodes among `left` that background knowledge lets come next.
fn eligible(problem: &Problem, left: Nodes) -> Nodes {
    left.iter().filter(|&node| !left.iter().any(|other| problem.constraints.precedes(other, node))).collect()
}

/// The first of the nodes with the least cost.
fn cheapest(nodes: Nodes, cost: impl Fn(usize) -> f64) -> usize {
    nodes.iter().min_by(|&a, &b| cost(a).total_cmp(&cost(b))).expect("consistent knowledge leaves a node")
}
