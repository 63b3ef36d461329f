//! The search for a linear graph behind noisy sensors.
//!
//! The data mix each node's shock and each sensor's noise, so x = [(I − B)⁻¹, I]·s. A free fit of that
//! form suggests graphs, and a local search among graphs corrects what it got wrong.

mod moves;
mod network;
mod pool;

pub use network::Network;
use pool::Pool;

use super::engine::{Model, Shape, Structure};
use super::search::{Effort, Fitted, Search, TIE, are_distinct};
use crate::random::normal;
use crate::stats::order;

const MOST_ROUNDS: u32 = 6;
const MOST_FINALISTS: usize = 5;

pub async fn run(search: &Search) {
    let free = free_fits(search).await;
    let mut pool = Pool::new(search, Effort::Rough, free[0].misfit);
    search.announce("Reading graphs off the mixing matrix.".into(), 0.5);
    for (fit, count) in free.iter().zip([3, 2]) {
        for network in moves::readings(&fit.model, count) {
            pool.settle(network).await;
        }
    }
    climb(search, &mut pool).await;

    search.announce("Refining the best graphs.".into(), 0.9);
    let leader = &pool.ranked[0];
    let mut finals = Pool::new(search, Effort::Fine, leader.fit.misfit);
    for finalist in
        pool.ranked.iter().take(MOST_FINALISTS).filter(|other| other.score < leader.score + 3.0 * TIE)
    {
        finals.settle(finalist.network.clone()).await;
    }
    // Only the leader has had fresh starts so far, so a runner-up may trail by its shapes alone.
    let runners_up: Vec<Network> =
        finals.ranked.iter().skip(1).take(2).flat_map(|other| moves::afresh(&other.network)).collect();
    for network in runners_up {
        finals.settle(network).await;
    }
    let best = finals.ranked.remove(0);
    // The best graph with an idle edge added always fits as well, and is no rival unless that moves a weight.
    let differs = |other: &Network| {
        are_distinct(&best.network.weights, &other.weights)
            || best.network.edges().iter().any(|edge| !other.edges().contains(edge))
    };
    let rivals =
        finals.ranked.into_iter().filter(|other| other.score < best.score + TIE && differs(&other.network));
    search.board.borrow_mut().rivals =
        rivals.map(|other| (other.network.weights, other.score - best.score)).collect();
    search.conclude(best.fit);
}

/// A model in which all edges were open, without the faint ones and those that close cycles.
pub fn acyclic(model: &Model) -> Model {
    let mut network = Network::of(model);
    network.break_cycles();
    moves::without_faint_edges(network).model()
}

/// Fits `[W, diag(u)]` with ever more columns in W, and gives the fits with the most promising first.
async fn free_fits(search: &Search) -> Vec<Fitted> {
    let size = search.problem.size();
    let mut fits =
        vec![search.fit(Model::new(Structure::Noisy(size), vec![1.0; size], size), Effort::Rough).await];
    let ranking = |fits: &[Fitted]| {
        let price = 0.5 * size as f64 * search.log_rows();
        order(&(0..fits.len()).map(|shocks| fits[shocks].cost + price * shocks as f64).collect::<Vec<_>>())
    };
    for shocks in 1..size {
        search.announce(format!("Fitting shared sources: {shocks}."), 0.5 * shocks as f64 / size as f64);
        let starts = grown(search, &fits[shocks - 1].model, 0);
        fits.push(search.race(starts).await.swap_remove(0));
        if ranking(&fits)[0] < shocks && fits[shocks].misfit < 1.5 {
            break;
        }
    }
    let mut best = Vec::new();
    for at in ranking(&fits).into_iter().take(2) {
        best.push(search.enrich(fits[at].clone(), Effort::Rough).await);
    }
    best
}

/// Starts for a free fit with one more column, drawn at random.
fn grown(search: &Search, smaller: &Model, round: u32) -> Vec<Model> {
    let start = |index: u32| {
        let (mut random, mut model) =
            (search.random(smaller.shapes.len(), 100 * round + index), smaller.clone());
        model.values.splice(..0, (0..search.problem.size()).map(|_| 0.3 * normal(&mut random)));
        model.shapes.insert(0, if index.is_multiple_of(2) { Shape::default() } else { Shape::flat() });
        model
    };
    (0..search.problem.request.restarts).map(start).collect()
}

/// Frees the leader's mixing matrix, with and without one more column, and reads graphs off what fits clearly better.
async fn release(search: &Search, pool: &mut Pool<'_>, leader: &Fitted, round: u32) {
    let (size, mut free) = (search.problem.size(), leader.model.clone());
    let shocks = free.shapes.len() - size;
    free.values.splice(
        ..free.values.len() - size,
        leader.model.mixing().as_slice()[..size * shocks].iter().copied(),
    );
    free.structure = Structure::Noisy(size);
    let same = search.fit(free, Effort::Rough).await;
    let starts = if shocks + 1 < size { grown(search, &same.model, round + 1) } else { Vec::new() };
    for fit in search.race(starts).await.into_iter().take(1).chain([same]) {
        // Each value that it adds lowers the cost by about 1 even if the leader is right.
        let added = fit.model.values.len().saturating_sub(leader.model.values.len());
        if fit.cost < leader.cost - added as f64 {
            for network in moves::readings(&fit.model, 3) {
                pool.settle(network).await;
            }
        }
    }
}

/// Tries the leader's neighbours until none takes its place.
async fn climb(search: &Search, pool: &mut Pool<'_>) {
    for round in 0..MOST_ROUNDS {
        search.announce("Trying neighbouring graphs.".into(), 0.6 + 0.05 * f64::from(round));
        let leader = pool.ranked[0].clone();
        let edges = leader.network.edges();
        let mut starts = moves::neighbours(&leader.network);
        starts
            .extend(moves::readings(&leader.fit.model, 4).into_iter().filter(|other| other.edges() != edges));
        for network in starts {
            pool.settle(network).await;
        }
        let is_stuck = |pool: &Pool| {
            pool.ranked[0].network.edges() == edges && pool.ranked[0].score > leader.score - TIE
        };
        if is_stuck(pool) {
            release(search, pool, &leader.fit, round).await;
        }
        if is_stuck(pool) {
            break;
        }
    }
}
