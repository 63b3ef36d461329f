//! Decides which of a found graph's arrows the data support.

use super::parents::Chooser;
use crate::graph::{Constraints, Nodes, PartialGraph};

/// In nats: what an edge's direction must gain over its reverse to count as found.
const DECISIVE: f64 = 3.0;
/// Rounding is an error of measurement, which can favour either direction. It is allowed this many nats
/// per row, times the cube of its size in standard units.
const ROUNDING_BIAS: f64 = 1.5;
/// A larger error, that of steps of 0.7 standard deviations, also brings false edges and colliders.
const COARSE_ROUNDING: f64 = 0.2;

/// The variables that are rounded too coarsely for the graph's shape around them to be trusted.
pub fn coarse(roundings: &[f64]) -> Nodes {
    (0..roundings.len()).filter(|&variable| roundings[variable] > COARSE_ROUNDING).collect()
}

/// Keeps the directions that the equivalence class compels, those that fit clearly better than
/// their reverse, and what follows from both. Given the same other parents, the two directions of a
/// linear Gaussian edge score exactly alike.
pub async fn supported(dag: &PartialGraph, known: &Constraints, chooser: &mut Chooser) -> PartialGraph {
    let (compelled, mut class) = (dag.equivalence_class(Some(known)), dag.skeleton());
    let (roundings, rows) = (chooser.sheet.roundings.clone(), chooser.sheet.regimes[0].rows);
    let coarse = coarse(&roundings);
    let bias = |at: usize| ROUNDING_BIAS * rows * roundings[at] * roundings[at] * roundings[at];
    for to in 0..dag.size() {
        let is_fine = (dag.parents(to).with(to) & coarse).is_empty();
        for from in dag.parents(to).iter() {
            let others = (dag.parents(to) | dag.parents(from)).without(from);
            let mut gain = |from, to| chooser.score(to, others.with(from)) - chooser.score(to, others);
            if !known.allows(to, from)
                || is_fine && compelled.parents(to).has(from)
                || gain(from, to) - gain(to, from) > DECISIVE + bias(from) + bias(to)
            {
                class.direct(from, to);
            }
            chooser.rest().await;
        }
    }
    class.propagate(&|a, middle, c| !(coarse.has(a) || coarse.has(middle) || coarse.has(c)));
    class
}
