//! Graphs worth fitting: those that could give a mixing matrix, and a graph's neighbours.

use nalgebra::DMatrix;

use super::network::{Network, Noise};
use crate::graph::Nodes;
use crate::methods::lfoica::engine::{Model, Shape};
use crate::methods::matrices::{block, picked, picked_rows};
use crate::stats::symmetric::whitener;
use crate::stats::{Matching, order};

/// In standard units. A start leaves out smaller weights, and [`widened`] gives them another chance.
const FAINT: f64 = 0.04;
/// Of a node's own variance, what a fresh start leaves to its sensor.
const SENSOR_SHARE: f64 = 0.35;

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
    let shared = block(mixing, 0..size, 0..inner.len());
    let square = picked_rows(&shared, &inner);
    let unmixing = square.try_inverse().filter(|unmixing| unmixing.iter().all(|entry| entry.abs() < 1e6))?;
    // The matching adds up sizes, so on logarithms, kept positive, it makes the diagonal's product largest.
    let sizes =
        |source: usize| (0..inner.len()).map(|at| libm::log1p(1e9 * unmixing[(source, at)].abs())).collect();
    let source_of = Matching::best(&(0..inner.len()).map(sizes).collect::<Vec<_>>()).rows;
    let regressed = &shared * &unmixing;
    for (column, &from) in inner.iter().enumerate() {
        (0..size).for_each(|to| network.weights[(to, from)] = regressed[(to, column)]);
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

/// Starts for the graphs around this one: itself widened and afresh, each leaf as a parent of its siblings,
/// and each edge turned round. Most start with flat shocks, which turn peaked more easily than the reverse.
pub fn neighbours(network: &Network) -> Vec<Network> {
    let (size, flat) = (network.size(), Shape::flat());
    let parents: Vec<Nodes> = (0..size).map(|node| network.parents(node)).collect();
    let mut starts = vec![widened(network)];
    starts.extend(afresh(network));
    let mut add = |parents: &[Nodes], doubted| starts.extend(regressed(network, parents, doubted, &flat));
    for leaf in (0..size).filter(|&node| network.shocks[node].is_none()) {
        let mut relayed = parents.clone();
        for (node, own) in relayed.iter_mut().enumerate() {
            if !(*own & parents[leaf]).is_empty() && !network.reach(Nodes::one(node)).has(leaf) {
                *own = (*own | parents[leaf]).with(leaf);
            }
        }
        if relayed != parents {
            // Too small a shock in the shared parents can stand in for what the leaf passes on.
            add(&relayed, parents[leaf]);
        }
    }
    for (from, to) in network.edges() {
        if !network.reach(network.children(from).without(to)).has(to) {
            // The two ends share their parents, which keeps the covariance.
            let (mut turned, shared) = (parents.clone(), (parents[from] | parents[to]).without(from));
            (turned[to], turned[from]) = (shared, shared.with(to));
            add(&turned, Nodes::NONE);
        }
    }
    starts
}

/// The same graph with all its shocks flat, and with all of them peaked.
pub fn afresh(network: &Network) -> Vec<Network> {
    let parents: Vec<Nodes> = (0..network.size()).map(|node| network.parents(node)).collect();
    let shapes = [Shape::flat(), Shape::default()];
    shapes.iter().filter_map(|shape| regressed(network, &parents, Nodes::NONE, shape)).collect()
}

/// The graph with these parents that keeps most of the network's covariance, with fresh shapes.
///
/// A fit can settle with a sliver of a node's shock and huge weights, which then carry a child's noise. So a
/// sensor that has most of its node's own variance hands much of that back, and a `doubted` one half of the rest.
fn regressed(network: &Network, parents: &[Nodes], doubted: Nodes, shape: &Shape) -> Option<Network> {
    let (mut covariance, mut moved) = (network.covariance(), network.clone());
    for (node, sensor) in moved.sensors.iter_mut().enumerate() {
        let noise = sensor.variance();
        let own = noise + network.shocks[node].as_ref().map_or(0.0, Noise::variance);
        let kept = if noise > 0.5 * own { SENSOR_SHARE * own } else { noise };
        *sensor = Noise::new(if doubted.has(node) { 0.5 * kept } else { kept }, Shape::near_gaussian());
        covariance[(node, node)] += noise - sensor.variance();
    }
    moved.weights.fill(0.0);
    for (node, parents) in parents.iter().enumerate() {
        // The last row of the whitener is the regression on the others, over the spread that it leaves.
        let (family, last) = (parents.iter().chain([node]).collect::<Vec<_>>(), parents.len());
        let map = whitener(&picked(&covariance, &family, &family))?;
        (0..last).for_each(|at| moved.weights[(node, family[at])] = -map[(last, at)] / map[(last, last)]);
        moved.shocks[node] = Some(Noise::new(map[(last, last)].powi(-2), shape.clone()));
    }
    Some(without_faint_edges(moved))
}

/// The graph with every edge that one of its causal orders permits, from the nodes that have children.
fn widened(network: &Network) -> Network {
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
