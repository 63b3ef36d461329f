//! The search for a free mixing matrix, and for the number of its columns.

use nalgebra::DMatrix;
use rand::RngExt;

use super::engine::{Model, Shape, Structure};
use super::problem::most_sources;
use super::search::{Effort, Fitted, MATCHED, Search, TIE};
use super::sharing::{allowance, separated, share, shared};
use crate::random::{Stream, normal};
use crate::stats::symmetric::whitener;

const MOST_REUSES: u32 = 3;
/// A first rough fit is of little worth, so one shape for all is pursued if it costs up to this many times as much.
const ALIKE: f64 = 2.0;

pub async fn run(search: &Search) {
    let mut best = match search.problem.request.count {
        None => suggest_sources(search).await,
        Some(sources) => match fit_alike(search, sources).await {
            Some(best) => best,
            None => {
                reuse_spare_source(search, best_of(search, fresh_starts(search, sources, 0), 0.3).await).await
            }
        },
    };
    if best.model.shapes.len() > 1 {
        search.announce("Trying one shape for all sources.".into(), 0.9);
        best = share(search, &best.model, Effort::Fine, best.cost + allowance(&best.model))
            .await
            .unwrap_or(best);
    }
    search.board.borrow_mut().uncertainties = uncertainties(search, &best);
    search.conclude(best);
}

/// The whole search with one shape for all sources, unless they turn out to differ.
async fn fit_alike(search: &Search, sources: usize) -> Option<Fitted> {
    search.announce("Trying one shape for all sources.".into(), 0.1);
    let mut starts = fresh_starts(search, sources, 0);
    let first = search.fit(starts[0].clone(), Effort::Rough).await;
    let trial = share(search, &first.model, Effort::Rough, ALIKE * first.cost).await?;
    starts.iter_mut().for_each(|start| *start = shared(start, trial.model.shape(0)));
    starts[0] = trial.model;
    let best = Some(best_of(search, starts, 0.3).await).filter(|best| best.misfit < MATCHED)?;
    let best = reuse_spare_source(search, best).await;
    let bar = best.cost - allowance(&best.model);
    (search.fit_below(separated(&best.model), Effort::Fine, bar).await.cost > bar).then_some(best)
}

/// Random columns whose mixture is white, with anything from none to all of the sources flat.
pub fn random_start(colouring: &DMatrix<f64>, sources: usize, random: &mut Stream) -> Model {
    let columns = DMatrix::from_fn(colouring.nrows(), sources, |_, _| normal(random));
    let factor = whitener(&(&columns * columns.transpose()));
    let white = factor.map_or_else(|| columns.clone(), |factor| factor * &columns);
    let mut model = Model::new(Structure::Free(colouring.clone()), white.as_slice().to_vec(), sources);
    let flat_share: f64 = random.random_range(-0.3..1.0);
    model
        .shapes
        .iter_mut()
        .filter(|_| random.random::<f64>() < flat_share)
        .for_each(|shape| *shape = Shape::flat());
    model
}

fn fresh_starts(search: &Search, sources: usize, round: u32) -> Vec<Model> {
    let start = |index| {
        random_start(
            &search.sketch.scatter.colouring,
            sources,
            &mut search.random(sources, 100 * round + index),
        )
    };
    (0..search.problem.request.restarts).map(start).collect()
}

async fn best_of(search: &Search, starts: Vec<Model>, share_done: f64) -> Fitted {
    let sources = starts[0].sources();
    search.announce(format!("Fitting {sources} sources from several starts."), share_done);
    let field = search.race(starts).await;
    search.announce(format!("Refining the best fits of {sources} sources."), share_done.max(0.6));
    let best = search.polish(field.into_iter().take(2)).await.swap_remove(0);
    search.enrich(best, Effort::Fine).await
}

/// Starts with one more source. A missed source usually hides in a neighbour's column, so each is split in turn.
fn splits(search: &Search, smaller: &Model, round: u32) -> Vec<Model> {
    let (size, sources) = (search.problem.size(), smaller.shapes.len());
    let mut random = search.random(sources, 900 + round);
    let split = |source: usize| {
        let mut model = smaller.clone();
        for at in source * size..(source + 1) * size {
            let (half, nudge) = (0.7 * model.values[at], 0.15 * normal(&mut random));
            model.values[at] = half + nudge;
            model.values.push(half - nudge);
        }
        model.shapes.push(model.shapes[source].clone());
        model
    };
    (0..sources).map(split).collect()
}

/// Adds sources until the last one or two have not paid for themselves.
async fn suggest_sources(search: &Search) -> Fitted {
    let (size, mut fits, mut best) = (search.problem.size(), Vec::<Fitted>::new(), 0);
    for sources in size..=most_sources(size) {
        let mut starts = fits.last().map_or_else(Vec::new, |smaller| splits(search, &smaller.model, 0));
        starts.extend(fresh_starts(search, sources, 0).into_iter().step_by(2));
        let fit = best_of(search, starts, sources as f64 / (sources + 2) as f64).await;
        // A second column along an earlier one only refines that source's shape.
        let is_matched = fits.get(best).is_some_and(|best| best.misfit < MATCHED);
        if is_matched && search.sketch.parallel_pair(&fit.model.mixing()).is_some() {
            break;
        }
        fits.push(fit);
        let priced = (size..).zip(&fits).map(|(count, fit)| (count, count as f64 * price(search), fit));
        best = search.compare(&priced.collect::<Vec<_>>());
        if fits.len() - 1 - best >= if fits[best].misfit < 1.5 { 1 } else { 2 } {
            break;
        }
    }
    fits.swap_remove(best)
}

/// By how much one more source must lower the cost.
fn price(search: &Search) -> f64 {
    0.5 * search.problem.size() as f64 * search.log_rows()
}

/// A misfit, or a source that adds little, may be a local minimum: the weakest source is tried elsewhere.
async fn reuse_spare_source(search: &Search, mut best: Fitted) -> Fitted {
    let sources = best.model.sources();
    if sources == search.problem.size() {
        return best;
    }
    for round in 0..MOST_REUSES {
        search.announce("Checking that every source is needed.".into(), 0.75);
        let dispersion = best.misfit.max(1.0);
        let bar = best.cost + 5.0 * price(search) * dispersion;
        let smaller = search.fit_below(without_weakest(search, &best.model), Effort::Fine, bar).await;
        let mut has_moved = false;
        if smaller.cost < bar || best.misfit > MATCHED {
            let mut starts = splits(search, &smaller.model, round);
            if best.misfit > MATCHED {
                starts.extend(fresh_starts(search, sources, round + 1));
            }
            if let [common] = &best.model.shapes[..] {
                starts.iter_mut().for_each(|start| *start = shared(start, common));
            }
            let other = best_of(search, starts, 0.8).await;
            has_moved = other.cost < best.cost - 2.0;
            if other.cost < best.cost {
                best = other;
            }
        }
        // The smaller model has a shape for each source, and pays for those if the best has only one.
        let shapes = if best.model.shapes.len() == 1 { allowance(&smaller.model) } else { 0.0 };
        search.board.borrow_mut().has_spare_source = smaller.cost + shapes < best.cost + TIE * dispersion;
        if !has_moved {
            break;
        }
    }
    best
}

/// Merges the source that another can best stand in for into that one, which gets a richer shape.
fn without_weakest(search: &Search, model: &Model) -> Model {
    let (size, mixing, mut merged) = (search.problem.size(), model.mixing(), separated(model));
    let (cosines, lengths) = (search.sketch.cosines(&mixing, &mixing), search.sketch.directions(&mixing).1);
    let overlap = |a: usize, b: usize| cosines[(a, b)].powi(2);
    let variance = |source: usize| (lengths[source] * model.shape(source).spread()).powi(2);
    let (mut least, mut spare, mut heir) = (f64::INFINITY, 0, 1);
    for a in 0..lengths.len() {
        for b in 0..lengths.len() {
            let loss = variance(a) * (1.0 - overlap(a, b));
            if a != b && loss < least {
                (least, spare, heir) = (loss, a, b);
            }
        }
    }

    let growth = (1.0 + overlap(spare, heir) * variance(spare) / variance(heir)).sqrt();
    merged.values[heir * size..][..size].iter_mut().for_each(|entry| *entry *= growth);
    merged.shapes[heir].enrich();
    merged.values.drain(spare * size..(spare + 1) * size);
    merged.shapes.remove(spare);
    merged
}

/// Each column's standard error of direction among the whitened data, in degrees.
fn uncertainties(search: &Search, Fitted { model, misfit, .. }: &Fitted) -> Vec<f64> {
    let size = search.problem.size();
    let (columns, lengths) = search.sketch.directions(&model.mixing());
    let covariance = search.objective(model, Effort::Fine).covariance(model.values.len());
    let uncertainty = |source: usize| {
        let mut across = 0.0;
        for (a, b) in (0..size * size).map(|at| (at / size, at % size)) {
            let projection = f64::from(a == b) - columns[(a, source)] * columns[(b, source)];
            across += projection * covariance[(source * size + a, source * size + b)];
        }
        libm::atan2((across.max(0.0) * misfit.max(1.0)).sqrt(), lengths[source]).to_degrees()
    };
    (0..lengths.len()).map(uncertainty).collect()
}
