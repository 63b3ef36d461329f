//! What the latents' own noises, as a linear model gives them, say about that model.

use nalgebra::DMatrix;

use super::Model;
use crate::methods::umni::reduce::Reduced;
use crate::stats::symmetric::transformed;

/// Over all environments.
const ROWS: usize = 36_000;

pub struct Residuals {
    /// How much more a variance varies between samples than a Gaussian's would. It is at least 1.
    pub dispersion: f64,
    /// The largest share of one noise's variance that a bend in another explains beyond chance.
    pub bend: f64,
    /// The largest variance of the sensor noise, over that of a latent's own.
    pub blur: f64,
}

impl Residuals {
    pub fn of(model: &Model, reduced: &Reduced) -> Self {
        let (size, environments) = (reduced.size(), reduced.environments.len());
        let (mut dispersion, mut most_bend, mut blur) = (0.0, 0.0_f64, 0.0_f64);
        for (at, sample) in reduced.sample(ROWS / environments).into_iter().enumerate() {
            let map = model.change_in(at) * &model.observational;
            let (rows, noises) = (sample.nrows() as f64, standardised(sample * map.transpose()));
            blur = blur.max(transformed(&reduced.noise, &map).max());
            dispersion +=
                (noises.map(|noise| noise * noise * noise * noise).mean() - 1.0) / 2.0 / environments as f64;
            // One even and one odd bend of each noise, without their straight parts.
            for bend in [f64::abs, |noise: f64| noise.clamp(-0.5, 0.5)] {
                let bent = standardised(noises.map(bend));
                let straight = DMatrix::from_diagonal(&bent.component_mul(&noises).row_mean_tr());
                let correlations = noises.transpose() * standardised(bent - &noises * straight) / rows;
                let chance = 2.0 * libm::log(1e5 * (environments * size * size) as f64) / rows;
                most_bend = most_bend.max(correlations.amax().powi(2) - chance);
            }
        }
        Self { dispersion: dispersion.max(1.0), bend: most_bend, blur }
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
