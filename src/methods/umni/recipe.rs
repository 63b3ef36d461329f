//! The default method: fit the linear model, check it, and either read it or turn to curves.

use super::fit::Bench;
use super::linear::{self, Model, Reading, Residuals, SEARCHES};
use super::nonlinear;
use super::solution::{Doubt, Solution};
use crate::error::{Error, Result, counted};
use crate::graph::{Hardness, Nodes};
use crate::notice::{Notice, NoticeCode};

/// Deviance per row that is put down to imperfect data, however many rows show it.
const TOLERATED: f64 = 2e-4;
/// The bend that skewed noise may show under a right linear model, for each unit of extra dispersion.
const SKEW_BEND: f64 = 0.03;

pub async fn solve(bench: Bench) -> Result<()> {
    let Bench { reduced, pace, .. } = &bench;
    let freedom = Model::freedom(reduced);
    let by_chance = |sigmas: f64| freedom + sigmas * (2.0 * freedom).sqrt();

    let (model, residuals) = best_model(&bench, by_chance(3.0)).await.ok_or(Error::NoFit)?;
    let misfit = model.deviance / (by_chance(5.0) * residuals.dispersion + TOLERATED * reduced.rows());
    let mut solution = Solution {
        hits: model.hits.clone(),
        misfit: Some(misfit),
        ..Solution::new(model.total_effects(0.0) * &model.observational)
    };
    let account = format!(
        "Along a last latent’s direction the precision takes only two values, which shows who intervenes on it. \
         Peeling latents off this way and refining gives a deviance of {:.0}, where chance alone gives about {freedom:.0}.",
        model.deviance
    );
    bench.show("Peel and refine", account, &solution, &[]).await;
    pace.reached(0.8);

    // Skewed noises look a little bent through any error in the unmixing, and through sensor noise.
    let is_bent = residuals.bend
        > if misfit > 1.0 { 0.0 } else { SKEW_BEND * (residuals.dispersion - 1.0) + residuals.blur };
    if is_bent && reduced.size() <= nonlinear::MOST_LATENTS {
        solution = nonlinear::solve(&bench, solution).await;
    } else if misfit <= 1.0 && !is_bent {
        // Only an excess that chance cannot explain widens the errors.
        let dispersion = (model.deviance / by_chance(3.0)).max(1.0);
        read_graph(&bench, &mut solution, model, dispersion).await.ok_or(Error::NoFit)?;
    }

    let doubt = doubt(&solution, is_bent, reduced.changing);
    let account = doubt.as_ref().map_or_else(
        || {
            "The model fits every environment, and the targets are diverse enough to tell all latents apart."
                .into()
        },
        |notice| notice.message.clone(),
    );
    solution.parents = solution.parents.filter(|_| doubt.is_none());
    solution.doubt = doubt.map(|notice| Doubt { notice, shows_attempt: false });
    bench.show("Check", account, &solution, &[]).await;
    Ok(())
}

/// Searches ever more widely, until a model's deviance is as low as chance allows.
async fn best_model(Bench { reduced, pace, .. }: &Bench, by_chance: f64) -> Option<(Model, Residuals)> {
    let mut best: Option<(Model, Residuals)> = None;
    for done in 0..SEARCHES.len() + 2 {
        pace.reached(0.6 + 0.03 * done as f64);
        let found = match SEARCHES.get(done) {
            Some(&search) => linear::search(reduced, search, pace).await,
            None => linear::peel_again(&best.as_ref()?.0, reduced, pace).await,
        };
        let lowest = best.as_ref().map_or(f64::INFINITY, |(model, _)| model.deviance);
        if let Some(model) = found.filter(|found| found.deviance < lowest - 1.0) {
            let residuals = Residuals::of(&model, reduced);
            if model.deviance < by_chance * residuals.dispersion {
                return Some((model, residuals));
            }
            best = Some((model, residuals));
        } else if done == SEARCHES.len() {
            break;
        }
    }
    best
}

async fn read_graph(bench: &Bench, solution: &mut Solution, model: Model, dispersion: f64) -> Option<()> {
    let Bench { reduced, pace, .. } = bench;
    let full = Reading::new(model, reduced, dispersion, pace).await?;
    let (full, tie) = linear::best_neighbour(full, reduced, bench.hardness, dispersion, pace).await;
    let ancestors = full.ancestors();
    let mut model = full.restricted(&ancestors, reduced);
    model.refine(reduced, f64::INFINITY, pace).await;
    let reading = Reading::new(model, reduced, dispersion, pace).await?;

    let kept = reading.sparsest_share(bench.hardness, pace).await;
    let pairs = counted(ancestors.iter().map(|ancestors| ancestors.len()).sum(), "such pair");
    solution.encoder = reading.encoder(kept);
    solution.hits = full.clear_hits(reduced.environments.len());
    (solution.parents, solution.tie) = (Some(ancestors), tie);
    let account = format!(
        "Intervening on a latent changes how it follows its ancestors’ noises, and no others. That gives {pairs}."
    );
    bench.show("Ancestors", account, solution, &[]).await;

    if bench.hardness == Hardness::Hard {
        solution.parents = Some(reading.parents());
        let account = "A hard intervention cuts a latent loose, which fixes it up to scale. \
                       An ancestor stays a parent only if its direct effect stands clear of its standard error.";
        bench.show("Edges", account.into(), solution, &[]).await;
    }
    Some(())
}

fn doubt(solution: &Solution, is_bent: bool, changing: usize) -> Option<Notice> {
    let (size, rank) = (solution.encoder.nrows(), Nodes::rank(&solution.hits));
    if changing > size {
        return Some(NoticeCode::Misfit.says(format!(
            "The model does not fit these data: the environments differ in {changing} dimensions, and latentCount is {size}. \
             There may be more latents, or the mixture may be nonlinear."
        )));
    }
    if is_bent && !solution.is_nonlinear {
        return Some(NoticeCode::Misfit.says(format!(
            "The linear model does not fit, since the mechanisms bend. Nonlinear ones are fitted for at most {} latents.",
            nonlinear::MOST_LATENTS
        )));
    }
    if solution.misfit.is_some_and(|misfit| misfit > 1.0) {
        return Some(NoticeCode::Misfit.says(
            "The model does not fit these data. The mixture may be nonlinear, the number of latents may be wrong, \
             or a latent may be changed in more than one way.",
        ));
    }
    (rank < size).then(|| {
        NoticeCode::NotIdentifiable.says(format!(
            "The targets are not diverse enough: the environment-by-target matrix has rank {rank}, and {size} latents \
             need rank {size}. Some latents are never changed measurably, or only ever together."
        ))
    })
}
