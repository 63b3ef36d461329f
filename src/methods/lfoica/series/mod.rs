//! The search for the transition of a series of which only every k-th state is seen.
//!
//! The regression of one row on the last gives Cᵏ, which has many roots. Its residuals mix the shocks
//! of k steps through I, C, …, Cᵏ⁻¹, and that tells the roots apart.

mod var;

use std::rc::Rc;

use nalgebra::DMatrix;
use rand::RngExt;
pub use var::{Var, blame_drift};

use super::engine::{Model, Scatter, Structure};
use super::search::{Effort, Fitted, Search, TIE, are_distinct, insert_by_cost};
use crate::random::Stream;

const MOST_COMPARED: usize = 5;
/// Wider than a usual tie, because a chance skew in long-tailed shocks can favour either sign.
const RIVAL_GAP: f64 = 2.0 * TIE;

pub async fn run(search: &Search, var: &Rc<Var>) {
    let factors = search.problem.request.count.map_or(1..=MOST_COMPARED, |factor| factor..=factor);
    let mut fields = Vec::new();
    for factor in factors.clone() {
        let share_done = (fields.len() as f64 + 0.5) / factors.clone().count() as f64;
        search.announce(format!("Fitting a transition for factor {factor}."), share_done);
        fields.push(fit_factor(search, var, factor).await);
    }
    // Every factor has as many parameters, but a large one can imitate a small one.
    let priced: Vec<_> =
        factors.zip(&fields).map(|(factor, field)| (factor, factor as f64, &field[0])).collect();
    let chosen = if priced.len() > 1 { search.compare(&priced) } else { 0 };

    let mut field = fields.swap_remove(chosen);
    let (least, dispersion) = (field[0].cost, field[0].misfit.max(1.0));
    field.retain(|fit| fit.cost < least + RIVAL_GAP * dispersion);
    // Of transitions that tie, such as C and −C under symmetric shocks, the most persistent is the usual one.
    let traces: Vec<f64> = field.iter().map(|fit| -fit.model.weights().trace()).collect();
    let best = field.remove(crate::stats::order(&traces)[0]);
    let rival = |fit: &Fitted| (fit.model.weights(), (fit.cost - best.cost) / dispersion);
    search.board.borrow_mut().rivals = field.iter().map(rival).collect();
    search.conclude(search.enrich(best, Effort::Fine).await);
}

pub fn random_transition(size: usize, random: &mut Stream) -> DMatrix<f64> {
    DMatrix::from_fn(size, size, |to, from| {
        random.random_range(if to == from { 0.0..0.8 } else { -0.5..0.5 })
    })
}

pub fn start(var: &Rc<Var>, factor: usize, transition: &DMatrix<f64>, residuals: &Scatter) -> Model {
    let scales = (0..var.size()).map(|variable| 0.8 * residuals.spread(variable));
    let values = transition.iter().copied().chain(scales).collect();
    Model::new(Structure::Series { var: var.clone(), factor }, values, var.size())
}

/// Distinct transitions, with the lowest cost first.
async fn fit_factor(search: &Search, var: &Rc<Var>, factor: usize) -> Vec<Fitted> {
    let (size, scatter) = (var.size(), &search.sketch.scatter);
    let transition = |index: u32| match index {
        0 => var.root(factor).clone(),
        1 => DMatrix::from_diagonal_element(size, size, 0.5),
        _ => random_transition(size, &mut search.random(factor, index)),
    };
    let restarts = if factor == 1 { 1 } else { search.problem.request.restarts };
    let starts = (0..restarts).map(|index| start(var, factor, &transition(index), scatter));
    let mut field = distinct(search.race(starts.collect()).await);
    field.truncate(3);
    let mut field = search.polish(field).await;
    if factor.is_multiple_of(2) {
        let mut mirrored = field[0].model.clone();
        mirrored.values[..size * size].iter_mut().for_each(|entry| *entry = -*entry);
        let fitted = search.fit_below(mirrored, Effort::Fine, field[0].cost + RIVAL_GAP).await;
        insert_by_cost(&mut field, fitted);
    }
    distinct(field)
}

fn distinct(field: Vec<Fitted>) -> Vec<Fitted> {
    let mut kept: Vec<Fitted> = Vec::new();
    for fit in field {
        if kept.iter().all(|other| are_distinct(&other.model.weights(), &fit.model.weights())) {
            kept.push(fit);
        }
    }
    kept
}
