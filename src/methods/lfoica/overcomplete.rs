//! The search for a free mixing matrix, and for the number of its columns.

use nalgebra::DMatrix;
use rand::RngExt;

use super::engine::{Model, Shape, Structure};
use super::problem::most_sources;
use super::search::{Effort, Fitted, MATCHED, Search, TIE};
use crate::random::{Stream, normal};
use crate::stats::symmetric::whitener;

/// The cost that one shape for all sources may add, for each shape that it saves.
const SHARING_ALLOWANCE: f64 = 3.0;
const MOST_REUSES: u32 = 3;

pub async fn run(search: &Search) {
    let best = match search.problem.request.count {
        Some(sources) => {
            let best = best_of(search, fresh_starts(search, sources, 0), 0.3).await;
            reuse_spare_source(search, best).await
        }
        None => suggest_sources(search).await,
    };
    search.announce("Trying one shape for all sources.".into(), 0.9);
    let best = share_shape(search, best).await;
    search.board.borrow_mut().uncertainties = uncertainties(search, &best);
    search.conclude(best);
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
    let sources = starts[0].shapes.len();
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

fn white_columns(search: &Search, model: &Model) -> DMatrix<f64> {
    DMatrix::from_column_slice(
        search.problem.size(),
        model.values.len() / search.problem.size(),
        &model.values,
    )
}

/// A misfit, or a source that adds little, may be a local minimum: the weakest source is tried elsewhere.
async fn reuse_spare_source(search: &Search, mut best: Fitted) -> Fitted {
    if best.model.shapes.len() == search.problem.size() {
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
                starts.extend(fresh_starts(search, best.model.shapes.len(), round + 1));
            }
            let other = best_of(search, starts, 0.8).await;
            has_moved = other.cost < best.cost - 2.0;
            if other.cost < best.cost {
                best = other;
            }
        }
        search.board.borrow_mut().has_spare_source = smaller.cost < best.cost + TIE * dispersion;
        if !has_moved {
            break;
        }
    }
    best
}

/// Merges the source that another can best stand in for into that one, which gets a richer shape.
fn without_weakest(search: &Search, model: &Model) -> Model {
    let columns = white_columns(search, model);
    let (size, sources) = columns.shape();
    let overlap =
        |a: usize, b: usize| columns.column(a).normalize().dot(&columns.column(b).normalize()).powi(2);
    let variance = |source: usize| (columns.column(source).norm() * model.shape(source).spread()).powi(2);
    let pairs = (0..sources).flat_map(|a| (0..sources).filter(move |&b| b != a).map(move |b| (a, b)));
    let loss = |&(spare, heir): &(usize, usize)| variance(spare) * (1.0 - overlap(spare, heir));
    let (spare, heir) = pairs.min_by(|a, b| loss(a).total_cmp(&loss(b))).expect("there are two sources");

    let mut merged = model.clone();
    let growth = (1.0 + overlap(spare, heir) * variance(spare) / variance(heir)).sqrt();
    merged.values[heir * size..][..size].iter_mut().for_each(|entry| *entry *= growth);
    merged.shapes[heir].enrich();
    merged.values.drain(spare * size..(spare + 1) * size);
    merged.shapes.remove(spare);
    merged
}

/// Sources of one kind pin their shape down together, which halves the error of their directions.
async fn share_shape(search: &Search, apart: Fitted) -> Fitted {
    let (size, sources) = (search.problem.size(), apart.model.shapes.len());
    let mut model = apart.model.clone();
    for (column, shape) in model.values.chunks_mut(size).zip(&apart.model.shapes) {
        let factor = if shape.leans_left() { -shape.spread() } else { shape.spread() };
        column.iter_mut().for_each(|entry| *entry *= factor);
    }
    model.shapes = vec![Shape::default()];
    if apart.model.shapes.iter().any(Shape::is_rich) {
        model.shapes[0].enrich();
    }
    let bar = apart.cost + SHARING_ALLOWANCE * (sources - 1) as f64;
    Some(search.fit_below(model, Effort::Fine, bar).await).filter(|shared| shared.cost < bar).unwrap_or(apart)
}

/// Each column's standard error of direction among the whitened data, in degrees.
fn uncertainties(search: &Search, Fitted { model, misfit, .. }: &Fitted) -> Vec<f64> {
    let (columns, size) = (white_columns(search, model), search.problem.size());
    let covariance = search.objective(model, Effort::Fine).covariance(model.values.len()) * misfit.max(1.0);
    let uncertainty = |source: usize| {
        let block: DMatrix<f64> = covariance.view((source * size, source * size), (size, size)).into();
        let along = columns.column(source).normalize();
        let across = (block.trace() - along.dot(&(&block * &along))).max(0.0);
        libm::atan2(across.sqrt(), columns.column(source).norm()).to_degrees()
    };
    (0..columns.ncols()).map(uncertainty).collect()
}
