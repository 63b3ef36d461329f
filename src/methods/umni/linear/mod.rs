//! The linear Gaussian model, fitted to the environments' covariances alone.

mod model;
mod peel;
mod reading;
mod residuals;
mod split;

pub use model::Model;
pub use reading::Reading;
pub use residuals::Residuals;

use super::reduce::Reduced;
use crate::methods::routine::Pace;

/// How many splits and how many histories each further search keeps.
pub const SEARCHES: [(usize, usize); 4] = [(4, 1), (32, 1), (32, 4), (64, 16)];
const REFINED: usize = 3;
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
    for history in peel::peel(reduced, splits, histories, pace).await.iter().take(REFINED) {
        let Some(mut model) = Model::start(reduced, history) else { continue };
        model.refine(reduced, pace).await;
        while model.reassign_targets(reduced) {
            model.refine(reduced, pace).await;
        }
        if best.as_ref().is_none_or(|best| model.deviance < best.deviance) {
            best = Some(model);
        }
    }
    best
}
