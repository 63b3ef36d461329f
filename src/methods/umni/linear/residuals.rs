//! What the latents' own noises, as a linear model gives them, say about that model.

use nalgebra::DMatrix;

use super::Model;
use crate::methods::umni::reduce::Reduced;

/// Over all environments.
const ROWS: usize = 9000;
/// A bend that explains less than this share of a noise's variance is not worth a nonlinear fit.
const LEAST_BEND: f64 = 0.005;

pub struct Residuals {
    /// How much more a variance varies between samples than a Gaussian's would. It is at least 1.
    pub dispersion: f64,
    /// Whether some noise follows another along a curve.
    pub is_bent: bool,
}

impl Residuals {
    pub fn of(model: &Model, reduced: &Reduced) -> Self {
        let (size, environments) = (reduced.size(), reduced.environments.len());
        let (mut dispersion, mut is_bent) = (0.0, false);
        for (at, sample) in reduced.sample(ROWS / environments).into_iter().enumerate() {
            let (rows, noises) = (
                sample.nrows() as f64,
                standardised(sample * (model.change_in(at) * &model.observational).transpose()),
            );
            dispersion +=
                (noises.map(|noise| noise * noise * noise * noise).mean() - 1.0) / 2.0 / environments as f64;
            // One even and one odd bend of each noise, without their straight parts.
            for bend in [f64::abs, |noise: f64| noise.clamp(-0.5, 0.5)] {
                let bent = standardised(noises.map(bend));
                let straight = DMatrix::from_diagonal(&bent.component_mul(&noises).row_mean_tr());
                let correlations = noises.transpose() * standardised(bent - &noises * straight) / rows;
                let chance = 2.0 * libm::log(1e5 * (environments * size * size) as f64) / rows;
                is_bent |=
                    correlations.iter().any(|correlation| correlation * correlation > chance.max(LEAST_BEND));
            }
        }
        Self { dispersion: dispersion.max(1.0), is_bent }
    }
}

/// A constant column becomes zeros.
fn standardised(mut columns: DMatrix<f64>) -> DMatrix<f64> {
    for mut column in columns.column_iter_mut() {
        column.add_scalar_mut(-column.mean());
        column /= (column.norm_squared() / column.len() as f64).sqrt().max(1e-9);
    }
    columns
}
