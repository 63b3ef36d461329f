//! Puts a fitted unmixing into words and figures.

use nalgebra::{DMatrix, DVector};
use ndarray::{Array2, Axis};

use super::problem::Problem;
use super::unmixing::Unmixing;
use super::{ComponentsFindings, LatentModel, MechanismSummary, Mechanisms};
use crate::flows::latent::{Family, Mechanism};
use crate::methods::Findings;
use crate::notice::{Notice, NoticeCode};
use crate::numbers::Numbers;
use crate::stats::{RankCosines, dependence, standard_deviation};

/// The [`dependence`] between two noise terms past which a fit is called poor: beyond chance, and
/// per row. The latter is about that of a correlation of 0.08.
const MISFIT: (f64, f64) = (24.0, 0.006);

pub fn findings(problem: &Problem, model: &Unmixing, restart_losses: &[f64]) -> Findings {
    let names = problem.design.graph.names();
    let latents = model.encode(problem.observations.view());
    let likelihood = |loss: &f64| -loss - problem.log_volume();
    let (family, words) = match model.candidate.family {
        Family::Linear => (Mechanisms::LinearGaussian, "linear-Gaussian"),
        Family::LocationScale => (Mechanisms::LocationScale, "location-scale"),
        Family::Nonparametric => (Mechanisms::Nonparametric, "nonparametric"),
    };
    let misfit = misfit(problem, &model.held_out_noise());
    let doubt = if misfit.is_some() { ", but the model does not fit the data well" } else { "" };
    Findings {
        verdict: format!("Unmixed {} columns into latents with {words} mechanisms{doubt}.", names.len()),
        variables: problem.variables.clone(),
        rows: latents.nrows() as u32,
        components: Some(ComponentsFindings {
            log_likelihood: likelihood(&model.candidate.loss()),
            family,
            mechanisms: problem
                .wiring
                .mechanisms
                .iter()
                .map(|mechanism| summary(problem, mechanism, &latents))
                .collect(),
            restarts: restart_losses.iter().map(likelihood).collect(),
        }),
        latents: Some(names.iter().cloned().zip(Numbers::columns(&latents)).collect()),
        notices: problem.notices.iter().cloned().chain(misfit).collect(),
        ..Findings::default()
    }
}

/// Under the model, the latents' noise terms are independent. Faults can cancel between
/// environments, so each is also looked at alone.
fn misfit(problem: &Problem, noise: &Array2<f64>) -> Option<Notice> {
    let rows_in = |environment: u32| {
        let rows = (0..noise.nrows())
            .filter(|&row| problem.environments[problem.held_out[row] as usize] == environment);
        noise.select(Axis(0), &rows.collect::<Vec<_>>())
    };
    let mut samples = [noise.clone()].into_iter().chain((0..problem.labels.len() as u32).map(rows_in));
    let [a, b] = samples
        .find_map(|sample| dependent_pair(&sample))?
        .map(|latent| &problem.design.graph.names()[latent]);
    Some(NoticeCode::Misfit.says(format!(
        "The noise terms of {a} and {b} depend on each other in held-out rows. The graph or the targets may be wrong, or the fit may need more effort."
    )))
}

fn dependent_pair(noise: &Array2<f64>) -> Option<[usize; 2]> {
    let cosines: Vec<RankCosines> =
        Numbers::columns(noise).iter().map(|values| RankCosines::of(values)).collect();
    let threshold = MISFIT.0 + MISFIT.1 * noise.nrows() as f64;
    let mut pairs = (0..cosines.len()).flat_map(|b| (0..b).map(move |a| [a, b]));
    // The threshold is not calibrated for a handful of rows.
    pairs.find(|&[a, b]| noise.nrows() >= 50 && dependence(&cosines[a], &cosines[b]) > threshold)
}

/// Regresses the latent on its parents, in the rows where the mechanism applies.
fn summary(problem: &Problem, mechanism: &Mechanism, latents: &Array2<f64>) -> MechanismSummary {
    let applies = |row: &usize| mechanism.environments.contains(&(problem.environments[*row] as usize));
    let rows: Vec<usize> = (0..latents.nrows()).filter(applies).collect();
    let (values, count) = (latents.select(Axis(0), &rows), mechanism.parents.len());
    let features = DMatrix::from_fn(rows.len(), count + 1, |row, at| {
        mechanism.parents.get(at).map_or(1.0, |&parent| values[[row, parent]])
    });
    let targets = DVector::from_iterator(rows.len(), values.column(mechanism.node).iter().copied());
    let gram = features.tr_mul(&features) + DMatrix::identity(count + 1, count + 1) * 1e-9;
    let solution =
        gram.cholesky().map_or(DVector::zeros(count + 1), |factor| factor.solve(&features.tr_mul(&targets)));
    let names = problem.design.graph.names();
    MechanismSummary {
        latent: names[mechanism.node].clone(),
        environment: problem.labels[mechanism.environments[0]].clone(),
        parents: mechanism.parents.iter().map(|&parent| names[parent].clone()).collect(),
        weights: Numbers(solution.as_slice()[..count].to_vec()),
        intercept: solution[count],
        spread: standard_deviation((targets - features * &solution).as_slice()),
    }
}
