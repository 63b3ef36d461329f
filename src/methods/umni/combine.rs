//! Weighted sums of score differences, which are how the published method isolates one intervention.

use nalgebra::DMatrix;
use serde::Serialize;
use tsify::Tsify;

use super::reduce::Reduced;
use super::solution::Solution;
use crate::error::{Error, Result, check_range};
use crate::methods::matrices::{mapped, plus, scaled};
use crate::numbers::Numbers;
use crate::sorting::Arrange;
use crate::stats::symmetric::{Spectrum, transformed, whitener};

/// A Gaussian's score is −Θx, with Θ its inverse covariance. This is Δ = Σ wₘ(Θₘ − Θ₀).
#[derive(Clone, Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Combination {
    /// Δ over the standardised variables.
    pub observed: Vec<Numbers>,
    /// Δ over the latents as found so far. Empty while only some are found.
    pub latent: Vec<Numbers>,
    /// The sizes of Δ's eigenvalues, largest first, in units of what sampling alone could give.
    pub strengths: Numbers,
    /// How many of those are above 1.
    pub rank: u32,
    /// For each latent, the sum of the weights of the environments found to intervene on it.
    pub net_targets: Numbers,
}

/// There is a weight for each environment but the observational one.
pub fn combine(reduced: &Reduced, solution: &Solution, weights: &[f64]) -> Result<Combination> {
    let (size, environments) = (reduced.size(), &reduced.environments);
    if weights.len() != environments.len() - 1 {
        let needed = environments.len() - 1;
        return Err(Error::InvalidQuery(format!("it needs {needed} weights, one for each intervention")));
    }
    weights.iter().try_for_each(|&weight| check_range("a weight", weight, -1e6..=1e6))?;
    let weights: Vec<f64> =
        [-weights.iter().sum::<f64>()].into_iter().chain(weights.iter().copied()).collect();
    let (mut difference, mut errors) = (DMatrix::zeros(size, size), DMatrix::zeros(size, size));
    for (environment, &weight) in environments.iter().zip(&weights) {
        difference = plus(&difference, &environment.precision, weight);
        // The error in an inverse covariance grows with it, and falls with the root of the rows.
        errors = plus(&errors, &environment.precision, weight.abs() / environment.rows.sqrt());
    }
    let reach = 2.0 * (size as f64).sqrt() + 2.0;
    let relative = whitener(&scaled(&errors, reach))
        .map_or(DMatrix::zeros(size, size), |map| transformed(&difference, &map));
    let mut strengths: Numbers = Spectrum::of(&relative).values.iter().map(|value| value.abs()).collect();
    strengths.0.arrange_by(|a, b| b.total_cmp(a));

    let over = |map: DMatrix<f64>| Numbers::rows_of(&transformed(&difference, &map.transpose()));
    let decoder = solution.decoder(reduced);
    let standard_projection =
        mapped(&reduced.projection, &|_, variable, weight| weight * reduced.spreads[variable]);
    Ok(Combination {
        observed: over(standard_projection),
        latent: decoder.map_or(Vec::new(), over),
        rank: strengths.iter().filter(|&&strength| strength > 1.0).count() as u32,
        net_targets: solution
            .hits
            .iter()
            .map(|hits| hits.iter().map(|at| weights[at]).sum::<f64>() + 0.0)
            .collect(),
        strengths,
    })
}
