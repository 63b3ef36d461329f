//! Fits candidate graphs, prunes them, and ranks all that it has seen.

use super::network::Network;
use crate::graph::Nodes;
use crate::methods::lfoica::engine::parents_of;
use crate::methods::lfoica::search::{Effort, Fitted, Search};
use crate::methods::matrices::mapped;
use crate::stats::order;

#[derive(Clone)]
pub struct Candidate {
    pub fit: Fitted,
    pub network: Network,
    /// The cost with a price for the graph's size. Lower is better.
    pub score: f64,
}

pub struct Pool<'a> {
    search: &'a Search,
    effort: Effort,
    /// A misfit that no graph removes. It makes differences in cost count for less.
    dispersion: f64,
    /// One for each graph, with the best first.
    pub ranked: Vec<Candidate>,
}

impl<'a> Pool<'a> {
    pub fn new(search: &'a Search, effort: Effort, misfit: f64) -> Self {
        Self { search, effort, dispersion: misfit.max(1.0), ranked: Vec::new() }
    }

    /// Fits a graph, and then again without the edges that the data do not call for, until all are.
    pub async fn settle(&mut self, mut network: Network) {
        loop {
            // Pruning can bring a graph's price down to the leader's, but cannot lower its cost.
            let slack = 3.0 * self.search.log_rows() * self.dispersion;
            let bar = self.ranked.first().map_or(f64::INFINITY, |best| best.fit.cost + slack);
            let fit = self.search.fit_below(network.model(), self.effort, bar).await;
            let pruned = (fit.cost < bar).then(|| self.pruned(&fit)).flatten();
            self.record(fit);
            match pruned {
                Some(pruned) if !self.knows(&pruned) => network = pruned,
                _ => return,
            }
        }
    }

    /// Whether this graph is the leader already.
    fn knows(&self, network: &Network) -> bool {
        self.ranked[0].network.edges() == network.edges()
    }

    fn record(&mut self, fit: Fitted) {
        let network = Network::of(&fit.model);
        let edges = network.edges();
        // Paths that nearly cancel let a wrong graph be as sparse as the true one, but with more ancestry.
        let ancestry: usize = (0..network.size()).map(|node| network.reach(Nodes::one(node)).len() - 1).sum();
        let size = (edges.len() + parents_of(&edges).len()) as f64 + 0.5 * ancestry as f64;
        let score = fit.cost / self.dispersion + size * self.search.log_rows();
        let is_same = |other: &Candidate| other.network.edges() == edges;
        if !self.ranked.iter().any(|other| is_same(other) && other.score <= score) {
            self.ranked.retain(|other| !is_same(other));
            let place = self.ranked.partition_point(|other| other.score <= score);
            self.ranked.insert(place, Candidate { fit, network, score });
        }
    }

    /// Drops edges by Wald's test, the least certain first. Nothing, if all pass.
    fn pruned(&self, fit: &Fitted) -> Option<Network> {
        let mut network = Network::of(&fit.model);
        let edges = network.edges();
        let mut covariance = self.search.objective(&fit.model, self.effort).covariance(edges.len());
        let mut weights = fit.model.values[..edges.len()].to_vec();
        let mut kept: Vec<usize> = (0..edges.len()).collect();
        loop {
            let evidence: Vec<f64> = kept
                .iter()
                .map(|&edge| weights[edge].powi(2) / covariance[(edge, edge)] / self.dispersion)
                .collect();
            let Some(&weakest) =
                order(&evidence).first().filter(|&&at| evidence[at] < self.search.log_rows())
            else {
                break;
            };
            // The other weights move as they would if this one were known to be 0.
            let edge = kept.remove(weakest);
            let (weight, variance) = (weights[edge], covariance[(edge, edge)]);
            (0..edges.len())
                .for_each(|other| weights[other] -= weight * covariance[(other, edge)] / variance);
            covariance = mapped(&covariance, &|a, b, entry| {
                entry - covariance[(a, edge)] * covariance[(b, edge)] / variance
            });
        }
        for (edge, &(from, to)) in edges.iter().enumerate() {
            network.weights[(to, from)] = if kept.contains(&edge) { weights[edge] } else { 0.0 };
        }
        (kept.len() < edges.len()).then_some(network)
    }
}
