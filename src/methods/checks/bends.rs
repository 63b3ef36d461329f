//! Looks for relations that a straight line misses.

use super::feature::{Bar, Feature, likewise, strongest};
use super::sample::Sample;
use crate::graph::{Nodes, PartialGraph};
use crate::stats::order;

/// Only this many edges, the most correlated ones, are looked at, which bounds the time on a dense graph.
const MOST_EDGES: usize = 200;
/// The least correlation between a residual and a curve that is worth a warning.
const LEAST_BEND: f64 = 0.15;
/// The same for two columns that are not correlated.
const LEAST_HIDDEN_BEND: f64 = 0.2;

pub fn doubt(sample: &Sample, graph: &PartialGraph) -> Option<String> {
    let (columns, correlation) = (sample.columns(), sample.correlation());
    let curves: Vec<[Feature; 2]> = columns.iter().map(Feature::curves).collect();
    let edges = graph.pairs();
    let bar = Bar::new(2 * edges.len(), LEAST_BEND);

    // With non-Gaussian noise, even a linear effect bends when it is regressed the wrong way round.
    // So an edge counts only if it bends from both ends, whichever neighbours are taken for parents.
    let along_edge = |(a, b): (usize, usize)| {
        let size_at = |(child, parent): (usize, usize)| {
            let known = graph.parents(child).with(parent);
            let size = |given| bar.best(&[sample.residual(child, given)], &curves[parent]);
            Some(size(known)?.min(size(known | graph.undecided(child))?))
        };
        let (parent, child) = if graph.parents(a).has(b) { (b, a) } else { (a, b) };
        Some((size_at((child, parent))?.max(size_at((parent, child))?), (a, b)))
    };
    let weakness: Vec<f64> = edges.iter().map(|&pair| -correlation[pair].abs()).collect();
    let bent_edges = order(&weakness).into_iter().take(MOST_EDGES).map(|at| edges[at]).filter_map(along_edge);

    // In a linear model, uncorrelated columns are independent, unless paths between them cancel.
    let origins = |node| Nodes::one(node).spread(|at| graph.parents(at) | graph.undecided(at));
    let bar = Bar::new(2 * columns.len() * columns.len(), LEAST_HIDDEN_BEND);
    let is_unrelated = |&(a, b): &(usize, usize)| {
        correlation[(a, b)].abs() < 3.0 / (sample.positions.len() as f64).sqrt()
            && (origins(a) & origins(b)).is_empty()
    };
    let unseen = |(a, b): (usize, usize)| {
        let size_at = |child: usize, parent: usize| bar.best(&columns[child..=child], &curves[parent]);
        Some((size_at(a, b).or(size_at(b, a))?, (a, b)))
    };
    let bent_pairs = Nodes::below(columns.len()).pairs().filter(is_unrelated).filter_map(unseen);

    let ((a, b), others) = strongest(bent_edges.chain(bent_pairs))?;
    Some(format!(
        "The relation between {} and {} is not a straight line{}. This method assumes linear effects, so it \
         may miss edges or invent them. order-flow allows for curves. A hidden cause of both can also bend it.",
        sample.names[a],
        sample.names[b],
        likewise(others, "pair")
    ))
}
