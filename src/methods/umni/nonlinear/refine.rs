//! Improves the unmixing under the fitted curves, by a Gauss–Newton step on the likelihood.

use nalgebra::{DMatrix, DVector};

use super::mechanisms::{Mechanism, Regressions};
use crate::graph::Nodes;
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
                reach += slopes.tr_mul(&slopes) / mechanism.variance;
                slopes.column_iter_mut().for_each(|mut column| column.component_mul_assign(&noise));
                gradient += slopes.tr_mul(latents) / mechanism.variance;
            }
            // Refitting the curve absorbs whatever a step adds from the parents themselves.
            let (covariance, parents) =
                (regressions.covariance(group), Vec::from_iter(mechanism.parents.iter()));
            let shared = covariance.select_columns(&parents);
            let left = &covariance - transformed(&inverse(&shared.select_rows(&parents))?, &shared);
            curvature += left.kronecker(&reach);
        }
    }
    // The scales are free, so the diagonal stays as it is. The rest adds the log-determinant's part.
    let moved: Vec<usize> = (0..size * size).filter(|at| at / size != at % size).collect();
    for &at in &moved {
        curvature[(at, at)] += DAMPING * rows;
        curvature[(at, at % size * size + at / size)] += rows;
    }
    let curvature = curvature.select_rows(&moved).select_columns(&moved);
    let pull = DVector::from_iterator(moved.len(), moved.iter().map(|&at| gradient[at]));
    let step = curvature.cholesky()?.solve(&pull);
    let mut turn = DMatrix::zeros(size, size);
    moved.iter().zip(&step).for_each(|(&at, step)| turn[at] = -step);
    Some(&turn / (turn.amax() / LARGEST_STEP).max(1.0))
}

/// The latent's own noise in each row, and how that moves with each latent.
fn noise_and_slopes(
    regressions: &Regressions,
    latents: &DMatrix<f64>,
    latent: usize,
    mechanism: &Mechanism,
) -> (DVector<f64>, DMatrix<f64>) {
    let (mut noise, mut slopes) =
        (DVector::from(latents.column(latent)), DMatrix::zeros(latents.nrows(), latents.ncols()));
    slopes.column_mut(latent).fill(1.0);
    for &(at, coefficient) in &mechanism.terms {
        noise.axpy(-coefficient, &DVector::from_vec(regressions.features[at].values(latents)), 1.0);
        regressions.features[at].add_slopes(latents, -coefficient, &mut slopes);
    }
    (noise, slopes)
}
