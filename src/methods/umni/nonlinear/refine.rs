//! Improves the unmixing under the fitted curves, by a Gauss–Newton step on the likelihood.

use nalgebra::DMatrix;

use super::mechanisms::{Mechanism, Regressions};
use crate::graph::Nodes;
use crate::methods::matrices::{across, mapped, matrix, picked, picked_rows, plus, scaled};
use crate::stats::symmetric::{inverse, transformed};

/// Per row. Above 1 it outweighs the log-determinant, whose curvature can be negative.
const DAMPING: f64 = 1.02;
const LARGEST_STEP: f64 = 0.3;

/// U, such that z + Uz are better latents. `mechanisms` has each latent's, spared and hit.
pub fn turn(
    regressions: &Regressions,
    mechanisms: &[[Mechanism; 2]],
    hits: &[Nodes],
) -> Option<DMatrix<f64>> {
    let (size, environments) = (mechanisms.len(), Nodes::below(regressions.latents.len()));
    let rows = regressions.rows(environments);
    let (mut gradient, mut curvature) =
        (DMatrix::zeros(size, size), DMatrix::zeros(size * size, size * size));
    for (latent, pair) in mechanisms.iter().enumerate() {
        for (mechanism, group) in pair.iter().zip([environments - hits[latent], hits[latent]]) {
            let mut reach = DMatrix::zeros(size, size);
            for latents in group.iter().map(|at| &regressions.latents[at]) {
                let (noise, mut slopes) = noise_and_slopes(regressions, latents, latent, mechanism);
                reach = plus(&reach, &across(&slopes, &slopes), mechanism.variance.recip());
                for column in slopes.as_mut_slice().chunks_mut(noise.len().max(1)) {
                    column.iter_mut().zip(&noise).for_each(|(slope, noise)| *slope *= noise);
                }
                gradient = plus(&gradient, &across(&slopes, latents), mechanism.variance.recip());
            }
            // Refitting the curve absorbs whatever a step adds from the parents themselves.
            let (covariance, parents) =
                (regressions.covariance(group), Vec::from_iter(mechanism.parents.iter()));
            let shared = picked_rows(&covariance, &parents).transpose();
            let left =
                plus(&covariance, &transformed(&inverse(&picked_rows(&shared, &parents))?, &shared), -1.0);
            curvature = mapped(&curvature, &|a, b, entry| {
                entry + left[(a / size, b / size)] * reach[(a % size, b % size)]
            });
        }
    }
    // The scales are free, so the diagonal stays as it is. The rest adds the log-determinant's part.
    let moved: Vec<usize> = (0..size * size).filter(|at| at / size != at % size).collect();
    for &at in &moved {
        curvature[(at, at)] += DAMPING * rows;
        curvature[(at, at % size * size + at / size)] += rows;
    }
    let step = &inverse(&picked(&curvature, &moved, &moved))?
        * &matrix(moved.len(), 1, &|at, _| gradient[moved[at]]);
    let mut turn = DMatrix::zeros(size, size);
    (0..moved.len()).for_each(|at| turn[moved[at]] = -step[at]);
    Some(scaled(&turn, (LARGEST_STEP / turn.amax()).min(1.0)))
}

/// The latent's own noise in each row, and how that moves with each latent.
fn noise_and_slopes(
    regressions: &Regressions,
    latents: &DMatrix<f64>,
    latent: usize,
    mechanism: &Mechanism,
) -> (Vec<f64>, DMatrix<f64>) {
    let (mut noise, mut slopes) =
        (regressions.features[latent].values(latents), DMatrix::zeros(latents.nrows(), latents.ncols()));
    regressions.features[latent].add_slopes(latents, 1.0, &mut slopes);
    for &(at, coefficient) in &mechanism.terms {
        noise
            .iter_mut()
            .zip(regressions.features[at].values(latents))
            .for_each(|(noise, value)| *noise -= coefficient * value);
        regressions.features[at].add_slopes(latents, -coefficient, &mut slopes);
    }
    (noise, slopes)
}
