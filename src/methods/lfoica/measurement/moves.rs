//! Graphs worth fitting: those that could give a mixing matrix, and a graph's neighbours.

use nalgebra::DMatrix;

use super::network::{Network, Noise};
use crate::graph::Nodes;
use crate::methods::lfoica::engine::{Model, Shape};
use crate::stats::{Matching, order};

/// In standard units. A start leaves out smaller weights, and [`widened`] gives them another chance.
const FAINT: f64 = 0.04;

/// The sparsest graphs that give the model's mixing matrix, over all choices of which nodes have children.
pub fn readings(model: &Model, count: usize) -> Vec<Network> {
    let mixing = model.mixing();
    let (size, shocks) = (mixing.nrows(), mixing.ncols() - mixing.nrows());
    let networks: Vec<Network> =
        Nodes::below(size).subsets(shocks).filter_map(|inner| reading(model, &mixing, inner)).collect();
    let density =
        |network: &Network| network.weights.iter().map(|weight| libm::log1p((weight / 0.1).powi(2))).sum();
    let sparsest = order(&networks.iter().map(density).collect::<Vec<f64>>()).into_iter().take(count);
    let tidy = |at: usize| {
        let mut network = networks[at].clone();
        network.break_cycles();
        without_faint_edges(network)
    };
    sparsest.map(tidy).collect()
}

/// The rows of the `inner` nodes are a square mixing matrix, which gives their graph as in ICA-LiNGAM.
/// The other nodes are leaves, and are regressed on them.
fn reading(model: &Model, mixing: &DMatrix<f64>, inner: Nodes) -> Option<Network> {
    let (size, inner) = (mixing.nrows(), inner.iter().collect::<Vec<_>>());
    let mut network = Network {
        weights: DMatrix::zeros(size, size),
        shocks: vec![None; size],
        sensors: Network::sensors_of(model, size),
        stray: model.stray,
    };
    if inner.is_empty() {
        return Some(network);
    }
    let square = DMatrix::from_fn(inner.len(), inner.len(), |row, source| mixing[(inner[row], source)]);
    let unmixing = square.try_inverse().filter(|unmixing| unmixing.iter().all(|entry| entry.abs() < 1e6))?;
    // The matching adds up sizes, so on logarithms, kept positive, it makes the diagonal's product largest.
    let sizes =
        |source: usize| unmixing.row(source).iter().map(|entry| libm::log1p(1e9 * entry.abs())).collect();
    let source_of = Matching::best(&(0..inner.len()).map(sizes).collect::<Vec<_>>()).rows;
    let regressed = DMatrix::from(mixing.columns(0, inner.len())) * &unmixing;
    for (column, &from) in inner.iter().enumerate() {
        network.weights.set_column(from, &regressed.column(column));
    }
    for (row, (&node, &source)) in inner.iter().zip(&source_of).enumerate() {
        let scale = 1.0 / unmixing[(source, row)];
        for (column, &from) in inner.iter().enumerate() {
            network.weights[(node, from)] =
                if from == node { 0.0 } else { -unmixing[(source, column)] * scale };
        }
        network.shocks[node] = Some(Noise { scale, shape: model.shapes[source].clone() });
    }
    network.weights.iter().all(|weight| weight.is_finite()).then_some(network)
}

/// The graph with one edge turned round. Its two ends share their parents, which keeps the covariance.
pub fn reversed(network: &Network, (from, to): (usize, usize)) -> Option<Network> {
    if network.reach(network.children(from).without(to)).has(to) {
        return None;
    }
    let (covariance, mut turned) = (network.covariance(), network.clone());
    let shared = (network.parents(from) | network.parents(to)).without(from);
    if network.shocks[to].is_none() {
        turned.sensors[to].scale *= std::f64::consts::FRAC_1_SQRT_2;
    }
    for (node, parents) in [(to, shared), (from, shared.with(to))] {
        let parents: Vec<usize> = parents.iter().collect();
        let block = |columns: &[usize]| {
            DMatrix::from_fn(parents.len(), columns.len(), |a, b| covariance[(parents[a], columns[b])])
        };
        let weights = block(&parents).cholesky()?.solve(&block(&[node]));
        turned.weights.row_mut(node).fill(0.0);
        parents.iter().zip(&weights).for_each(|(&parent, &weight)| turned.weights[(node, parent)] = weight);
        let variance = covariance[(node, node)] - weights.dot(&block(&[node]));
        turned.shocks[node] = Some(Noise { scale: variance.max(1e-4).sqrt(), shape: Shape::default() });
    }
    Some(without_faint_edges(turned))
}

/// The graph with most of a node's own variance taken as its shock, if less than half is. A fit can
/// settle with a sliver there and huge weights, which then carry a child's noise instead of the node.
pub fn strengthened(network: &Network, node: usize) -> Option<Network> {
    let (weak, noise) = (network.shocks[node].as_ref()?.variance(), network.sensors[node].variance());
    if weak > noise {
        return None;
    }
    let fresh = |variance: f64| Noise { scale: variance.sqrt(), shape: Shape::default() };
    let (strong, mut moved) = (0.65 * (weak + noise), network.clone());
    (moved.shocks[node], moved.sensors[node]) = (Some(fresh(strong)), fresh(weak + noise - strong));
    // The children keep their covariances and their variances.
    for child in network.children(node).iter() {
        let (weight, released) = (network.weights[(child, node)], 1.0 - weak / strong);
        moved.weights[(child, node)] -= released * weight;
        for parent in network.parents(node).iter() {
            moved.weights[(child, parent)] += released * weight * network.weights[(node, parent)];
        }
        let own = moved.shocks[child].as_mut().unwrap_or(&mut moved.sensors[child]);
        *own = fresh(own.variance() + released * weight * weight * weak);
    }
    Some(without_faint_edges(moved))
}

/// The graphs in which a node reaches its other children only through one that was a leaf. A sliver of
/// the node's shock can stand in for that child's own, so each is then [`strengthened`].
pub fn relayed(network: &Network, node: usize) -> Vec<Network> {
    let children = network.children(node);
    let through = |relay: usize| {
        let mut moved = network.clone();
        moved.shocks[relay] = Some(Noise { scale: 0.0, shape: Shape::default() });
        for child in children.without(relay).iter() {
            let weight = network.weights[(child, node)] / network.weights[(relay, node)];
            moved.weights.set_row(child, &(network.weights.row(child) - network.weights.row(relay) * weight));
            moved.weights[(child, relay)] = weight;
        }
        moved.break_cycles();
        strengthened(&without_faint_edges(moved), node)
    };
    children
        .iter()
        .filter(|&relay| children.len() > 1 && network.shocks[relay].is_none())
        .filter_map(through)
        .collect()
}

/// The graph with every edge that one of its causal orders permits, from the nodes that have children.
pub fn widened(network: &Network) -> Network {
    let mut wide = network.clone();
    for from in (0..network.size()).filter(|&node| network.shocks[node].is_some()) {
        for to in 0..network.size() {
            if wide.weights[(to, from)] == 0.0 && !wide.reach(Nodes::one(to)).has(from) {
                wide.weights[(to, from)] = 1e-3;
            }
        }
    }
    wide
}

pub fn without_faint_edges(mut network: Network) -> Network {
    network.weights.iter_mut().filter(|weight| weight.abs() < FAINT).for_each(|weight| *weight = 0.0);
    network
}
