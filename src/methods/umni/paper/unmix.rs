//! The published stages for hard interventions, and the targets that an answer implies.

use nalgebra::DMatrix;

use crate::graph::Nodes;
use crate::methods::matrices::{across, picked, picked_rows, plus, quadratic};
use crate::methods::umni::reduce::{Environment, Reduced};
use crate::stats::symmetric::{inverse, transformed};

/// The published distance between two environments' coefficients that shows an intervention.
const LEAST_CHANGE: f64 = 0.1;
/// The normal quantile for the published test level of 0.05.
const CRITICAL: f64 = 1.96;
/// Divergence in nats per row. Errors in the unmixing move every mechanism a little.
const LEAST_DIVERGENCE: f64 = 0.03;

/// One latent's coefficients on some others, and its residual variance.
fn regress(covariance: &DMatrix<f64>, latent: usize, others: &[usize]) -> Option<(DMatrix<f64>, f64)> {
    let (pull, precision) =
        (picked(covariance, others, &[latent]), inverse(&picked(covariance, others, others))?);
    Some((&precision * &pull, covariance[(latent, latent)] - quadratic(&precision, &pull)))
}

/// Takes the ancestors out of each latent, in an environment that seems to cut it loose from them.
pub fn unmix(reduced: &Reduced, encoder: &mut DMatrix<f64>, ancestors: &[Nodes], weights: &[Vec<i32>]) {
    for (latent, ancestors) in ancestors.iter().enumerate() {
        let ancestors: Vec<usize> = ancestors.iter().collect();
        let coefficients = |at: usize| {
            Some(regress(&transformed(&reduced.environments[at].covariance, encoder), latent, &ancestors)?.0)
        };
        let Some(usual) = coefficients(0) else { continue };
        let weighted = (1..).zip(&weights[latent]).filter(|&(_, &weight)| weight != 0);
        if let Some(loose) = weighted
            .filter_map(|(at, _)| coefficients(at))
            .find(|other| plus(other, &usual, -1.0).norm() > LEAST_CHANGE)
        {
            let mixed = across(&loose, &picked_rows(encoder, &ancestors));
            (0..mixed.len()).for_each(|at| encoder[(latent, at)] -= mixed[at]);
        }
    }
}

/// The ancestors that stay correlated with each latent, given its other ancestors.
pub fn prune(observational: &Environment, encoder: &DMatrix<f64>, ancestors: &[Nodes]) -> Vec<Nodes> {
    let covariance = transformed(&observational.covariance, encoder);
    let parents = |(latent, ancestors): (usize, &Nodes)| {
        let family: Vec<usize> = [latent].into_iter().chain(ancestors.iter()).collect();
        let Some(precision) = inverse(&picked(&covariance, &family, &family)) else {
            return *ancestors;
        };
        let is_tied = |&at: &usize| {
            let partial = precision[(0, at)] / (precision[(0, 0)] * precision[(at, at)]).sqrt();
            libm::atanh(partial).abs() * (observational.rows - family.len() as f64 - 1.0).sqrt() > CRITICAL
        };
        (1..family.len()).filter(is_tied).map(|at| family[at]).collect()
    };
    ancestors.iter().enumerate().map(parents).collect()
}

/// The environments in which each latent follows its ancestors otherwise than in the observational one.
pub fn hits(reduced: &Reduced, encoder: &DMatrix<f64>, ancestors: &[Nodes]) -> Vec<Nodes> {
    let covariances: Vec<_> = reduced
        .environments
        .iter()
        .map(|environment| transformed(&environment.covariance, encoder))
        .collect();
    let hits = |(latent, ancestors): (usize, &Nodes)| {
        let ancestors: Vec<usize> = ancestors.iter().collect();
        let divergence = |at: usize| {
            let (usual, usual_variance) = regress(&covariances[0], latent, &ancestors)?;
            let (own, variance) = regress(&covariances[at], latent, &ancestors)?;
            let missed =
                quadratic(&picked(&covariances[at], &ancestors, &ancestors), &plus(&own, &usual, -1.0));
            Some(((variance + missed) / usual_variance - libm::log(variance / usual_variance) - 1.0) / 2.0)
        };
        let by_chance = |at: usize| {
            (ancestors.len() + 10) as f64 / reduced.environments[at].rows.min(reduced.environments[0].rows)
        };
        (1..covariances.len())
            .filter(|&at| divergence(at).is_some_and(|nats| nats > LEAST_DIVERGENCE + by_chance(at)))
            .collect()
    };
    ancestors.iter().enumerate().map(hits).collect()
}
