//! Improves the unmixing under the fitted curves, by a Gauss–Newton step on the likelihood.

use nalgebra::{DMatrix, DVector};

use super::mechanisms::{Mechanism, Regressions};
use crate::graph::Nodes;
use crate::stats::symmetric::inverse;

/// Per row. It holds still the directions that soft interventions leave open.
const DAMPING: f64 = 0.05;
const LARGEST_STEP: f64 = 0.3;

/// U, such that z + Uz are better latents. `mechanisms` has each latent's, spared and hit.
pub fn turn(
    regressions: &Regressions,
    mechanisms: &[[Mechanism; 2]],
    hits: &[Nodes],
) -> Option<DMatrix<f64>> {
    let size = mechanisms.len();
    let (mut gradient, mut curvature, mut rows) =
        (DMatrix::zeros(size, size), DMatrix::zeros(size * size, size * size), 0.0);
    for (environment, latents) in regressions.latents.iter().enumerate() {
        let count = latents.nrows() as f64;
        let mean = latents.row_mean();
        let covariance = latents.transpose() * latents / count - mean.transpose() * mean;
        rows += count;
        for (latent, pair) in mechanisms.iter().enumerate() {
            let Mechanism { parents, terms, variance, .. } =
                &pair[usize::from(hits[latent].has(environment))];
            // The latent's own noise in each row, and how that moves with each latent.
            let (mut noise, mut slopes) =
                (DVector::from(latents.column(latent)), DMatrix::zeros(latents.nrows(), size));
            slopes.column_mut(latent).fill(1.0);
            for &(at, coefficient) in terms {
                noise.axpy(-coefficient, &DVector::from_vec(regressions.features[at].values(latents)), 1.0);
                regressions.features[at].add_slopes(latents, -coefficient, &mut slopes);
            }
            let reach = slopes.tr_mul(&slopes) / *variance;
            slopes.column_iter_mut().for_each(|mut column| column.component_mul_assign(&noise));
            gradient += slopes.tr_mul(latents) / *variance;

            // Refitting the curve absorbs whatever a step adds from the parents themselves.
            let parents: Vec<usize> = parents.iter().collect();
            let shared = covariance.select_columns(&parents);
            let left = &covariance - &shared * inverse(&shared.select_rows(&parents))? * shared.transpose();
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
    // Far from the optimum it may be indefinite, and more damping cures that.
    let damped = |extra: f64| {
        inverse(&(&curvature + DMatrix::from_diagonal_element(moved.len(), moved.len(), extra * rows)))
    };
    let step = [0.0, 0.3, 1.0].into_iter().find_map(damped)? * pull;
    let mut turn = DMatrix::zeros(size, size);
    moved.iter().zip(&step).for_each(|(&at, step)| turn[at] = -step);
    Some(&turn / (turn.amax() / LARGEST_STEP).max(1.0))
}
