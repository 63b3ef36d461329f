//! A local search among models that all fit. With few rows or faint interventions, a cause can trade places
//! with its effect, or take on its effect's targets, for a deviance that chance would explain.

use super::peel::peel_as_told;
use super::{Model, Reading};
use crate::graph::{Hardness, Nodes};
use crate::methods::matrices::picked_rows;
use crate::methods::routine::Pace;
use crate::methods::umni::reduce::Reduced;

/// Within this much deviance, one model is not even 20 times as likely as another.
const TIE: f64 = 6.0;
/// Once every latent's spread changes with this squared score, wrong models are far from fitting.
const CLEAR_CHANGE: f64 = 3000.0;
/// How much deviance a start may have beyond the leader's, for each parameter that refining moves.
const START_EXCESS: f64 = 10.0;
/// A refined model with this much more deviance is no rival, however sparse its graph.
const RIVAL_EXCESS: f64 = 30.0;
/// Operations, or about a second.
const MOST_WORK: usize = 1_500_000_000;

/// Moves to ever better neighbours. It also gives two latents whose roles the data leave open, if it meets any.
pub async fn best_neighbour(
    mut leader: Reading,
    reduced: &Reduced,
    hardness: Hardness,
    dispersion: f64,
    pace: &Pace,
) -> (Reading, Option<[usize; 2]>) {
    if leader.faintest_change() > CLEAR_CHANGE {
        return (leader, None);
    }
    let (size, mut work) = (reduced.size(), 0);
    let (parameters, start_work) =
        (size * size + leader.model.free.len(), 8 * reduced.environments.len() * size.pow(4));
    'leaders: loop {
        let (ancestors, score, mut tie) =
            (leader.ancestors(), leader.score(leader.sparsest_share(hardness, pace).await), None);
        for change in changes(&leader.model.hits, &ancestors) {
            work += start_work;
            let bar = leader.model.deviance + START_EXCESS * parameters as f64;
            let Some(mut model) = change.start(&leader.model, &ancestors, reduced) else { continue };
            pace.spend(start_work).await;
            if work > MOST_WORK {
                return (leader, tie);
            } else if model.deviance > bar {
                continue;
            }
            work += 3 * parameters.pow(3);
            let bar = leader.model.deviance + RIVAL_EXCESS * dispersion;
            model.refine(reduced, bar, pace).await;
            if model.deviance > bar {
                continue;
            }
            model.settle(reduced, pace).await;
            let Some(rival) = Reading::new(model, reduced, dispersion, pace).await else { continue };
            let gap = rival.score(rival.sparsest_share(hardness, pace).await) - score;
            if gap < -1.0 {
                leader = rival;
                continue 'leaders;
            } else if gap < change.tie() && !leader.agrees_with(&rival) {
                tie = Some(change.pair);
            }
        }
        return (leader, tie);
    }
}

struct Change {
    /// A latent and one of its descendants.
    pair: [usize; 2],
    /// Whether they trade places. Otherwise the first gains or loses the second's targets.
    is_swap: bool,
}

fn changes(hits: &[Nodes], ancestors: &[Nodes]) -> Vec<Change> {
    let mut changes = Vec::new();
    for (effect, causes) in ancestors.iter().enumerate() {
        for cause in causes.iter() {
            let (pair, shared) = ([cause, effect], hits[cause] & hits[effect]);
            if !causes.iter().any(|between| ancestors[between].has(cause)) {
                changes.push(Change { pair, is_swap: true });
            }
            if shared.is_empty() || shared == hits[effect] {
                changes.push(Change { pair, is_swap: false });
            }
        }
    }
    changes
}

impl Change {
    /// Targets that nearly fit may be halfway to others that fit better, such as when they belong to another cause.
    fn tie(&self) -> f64 {
        if self.is_swap { TIE } else { 2.0 * TIE }
    }

    /// Moves the descendant's ancestry to the front, and peels only that again.
    fn start(&self, model: &Model, ancestors: &[Nodes], reduced: &Reduced) -> Option<Model> {
        let ([cause, effect], size, mut hits) = (self.pair, reduced.size(), model.hits.clone());
        let front = ancestors[effect].with(effect);
        let mut order: Vec<usize> = front.iter().collect();
        if self.is_swap {
            order.retain(|&latent| latent != cause);
            order.push(cause);
        } else {
            hits[cause] = (hits[cause] | hits[effect]) - (hits[cause] & hits[effect]);
        }
        order.extend((Nodes::below(size) - front).iter());
        let hits: Vec<Nodes> = order.iter().map(|&latent| hits[latent]).collect();
        let basis = picked_rows(&model.observational, &order);
        Model::start(reduced, &peel_as_told(reduced, basis, &hits[..front.len()])?, &hits)
    }
}
