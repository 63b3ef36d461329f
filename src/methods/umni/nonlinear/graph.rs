//! Searches the orders of the latents for the graph with the most evidence.

use std::collections::HashMap;

use super::mechanisms::Regressions;
use crate::graph::Nodes;
use crate::methods::routine::Pace;

const MOST_PARENTS: usize = 7;
/// In nats per row. Broken lines only come near a curve, and a wrong parent can make up a little of the rest.
const EDGE_CHARGE_PER_ROW: f64 = 2e-4;
const EDGE_CHARGE: f64 = 5.0;

pub struct Search<'a> {
    regressions: &'a Regressions,
    hits: &'a [Nodes],
    pace: &'a Pace,
    charge: f64,
    scores: HashMap<(usize, Nodes), f64>,
}

impl<'a> Search<'a> {
    pub fn new(regressions: &'a Regressions, hits: &'a [Nodes], pace: &'a Pace) -> Self {
        let rows: usize = regressions.latents.iter().map(|sample| sample.nrows()).sum();
        let charge = EDGE_CHARGE + EDGE_CHARGE_PER_ROW * rows as f64;
        Self { regressions, hits, pace, charge, scores: HashMap::new() }
    }

    /// Moves one latent at a time while that gains, and gives each one's parents.
    pub async fn improve(&mut self, order: &mut Vec<usize>) -> Vec<Nodes> {
        let (size, mut best) = (order.len(), self.graph(order).await);
        'moved: loop {
            for (from, to) in (0..size * size).map(|at| (at / size, at % size)) {
                let mut other = order.clone();
                let latent = other.remove(from);
                other.insert(to, latent);
                let graph = self.graph(&other).await;
                if graph.1 > best.1 + 0.01 {
                    (*order, best) = (other, graph);
                    continue 'moved;
                }
            }
            return best.0;
        }
    }

    async fn graph(&mut self, order: &[usize]) -> (Vec<Nodes>, f64) {
        let (mut graph, mut total) = (vec![Nodes::NONE; order.len()], 0.0);
        for (place, &latent) in order.iter().enumerate() {
            let earlier: Nodes = order[..place].iter().copied().collect();
            let mut best = (Nodes::NONE, self.score(latent, Nodes::NONE).await);
            loop {
                let start = best.0;
                for other in earlier.iter() {
                    let parents = if start.has(other) { start.without(other) } else { start.with(other) };
                    let score = self.score(latent, parents).await;
                    best = if score > best.1 { (parents, score) } else { best };
                }
                if best.0 == start {
                    break;
                }
            }
            (graph[latent], total) = (best.0, total + best.1);
        }
        (graph, total)
    }

    async fn score(&mut self, latent: usize, parents: Nodes) -> f64 {
        if parents.len() > MOST_PARENTS {
            return f64::NEG_INFINITY;
        }
        if let Some(&score) = self.scores.get(&(latent, parents)) {
            return score;
        }
        let [spared, hit] = self.regressions.mechanisms(latent, parents, self.hits[latent]);
        let score = spared.evidence + hit.evidence - self.charge * parents.len() as f64;
        self.scores.insert((latent, parents), score);
        self.pace.spend(spared.terms.len().pow(2) * (spared.terms.len() + 40)).await;
        score
    }
}
