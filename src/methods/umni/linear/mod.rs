//! The linear Gaussian model, fitted to the environments' covariances alone.

mod model;
mod peel;
mod reading;
mod residuals;
mod rivals;
mod split;

pub use model::Model;
pub use reading::Reading;
pub use residuals::Residuals;
pub use rivals::best_neighbour;

use nalgebra::DMatrix;

use self::peel::{History, peel};
use super::reduce::Reduced;
use crate::methods::routine::Pace;

/// How many splits and how many histories each further search keeps.
pub const SEARCHES: [(usize, usize); 4] = [(4, 1), (32, 1), (32, 4), (64, 16)];
const REFINED: usize = 3;
const MOST_PEELED_AGAIN: usize = 7;
/// Operations, or about two seconds. A search that would take more is not tried.
const MOST_WORK: usize = 3_000_000_000;

/// The best refined model that one search leads to, if it can be afforded.
pub async fn search(reduced: &Reduced, (splits, histories): (usize, usize), pace: &Pace) -> Option<Model> {
    let (size, environments) = (reduced.size(), reduced.environments.len());
    if (splits, histories) != SEARCHES[0]
        && splits * histories * environments * size * split::work(size) / 2 > MOST_WORK
    {
        return None;
    }
    let mut best: Option<Model> = None;
    let start = History::new(DMatrix::identity(size, size), &[]);
    for history in peel(reduced, start, (splits, histories), pace).await.iter().take(REFINED) {
        keep_better(&mut best, reduced, history, pace).await;
    }
    best
}

/// Peels the earlier latents again, from where this model puts them. Small errors in the later ones
/// can drown a faint intervention on the first pass.
pub async fn peel_again(model: &Model, reduced: &Reduced, pace: &Pace) -> Option<Model> {
    let mut best = None;
    for left in (2..reduced.size().min(MOST_PEELED_AGAIN)).rev() {
        let start = History::new(model.observational.clone(), &model.hits[left..]);
        for history in peel(reduced, start, (16, 4), pace).await.iter().take(REFINED) {
            keep_better(&mut best, reduced, history, pace).await;
        }
    }
    best
}

async fn keep_better(best: &mut Option<Model>, reduced: &Reduced, history: &History, pace: &Pace) {
    let Some(mut model) = Model::start(reduced, &history.basis, &history.hits) else { return };
    model.settle(reduced, pace).await;
    if best.as_ref().is_none_or(|best| model.deviance < best.deviance) {
        *best = Some(model);
    }
}
