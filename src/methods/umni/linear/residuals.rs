//! What the latents' own noises, as a linear model gives them, say about that model.

use nalgebra::DMatrix;

use super::Model;
use crate::methods::matrices::{across, scaled};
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
            let (rows, noises) = (sample.nrows() as f64, standardised(&sample * &map.transpose()));
            blur =
                transformed(&reduced.noise, &map).as_slice().iter().fold(blur, |top, &entry| top.max(entry));
            let fourth: f64 = noises.as_slice().iter().map(|noise| (noise * noise) * (noise * noise)).sum();
            dispersion += (fourth / noises.len() as f64 - 1.0) / 2.0 / environments as f64;
            // One even and one odd bend of each noise, without their straight parts.
            for bend in [f64::abs, |noise: f64| noise.clamp(-0.5, 0.5)] {
                let mut bent = noises.clone();
                for (bent, noise) in columns(&mut bent).zip(noises.as_slice().chunks(sample.nrows().max(1))) {
                    bent.iter_mut().for_each(|value| *value = bend(*value));
                    let slope = bent.iter().zip(noise).map(|(bent, noise)| bent * noise).sum::<f64>() / rows;
                    bent.iter_mut().zip(noise).for_each(|(bent, noise)| *bent -= slope * noise);
                }
                let correlations = scaled(&across(&noises, &standardised(bent)), rows.recip());
                let chance = 2.0 * libm::log(1e5 * (environments * size * size) as f64) / rows;
                most_bend = most_bend.max(correlations.amax().powi(2) - chance);
            }
        }
        Self { dispersion: dispersion.max(1.0), bend: most_bend, blur }
    }
}

fn columns(table: &mut DMatrix<f64>) -> impl Iterator<Item = &mut [f64]> {
    let rows = table.nrows().max(1);
    table.as_mut_slice().chunks_mut(rows)
}

/// A constant column becomes zeros.
fn standardised(mut table: DMatrix<f64>) -> DMatrix<f64> {
    for column in columns(&mut table) {
        let mean = crate::stats::mean(column);
        let squares: f64 = column.iter().map(|value| (value - mean) * (value - mean)).sum();
        let factor = (squares / column.len() as f64).sqrt().max(1e-9).recip();
        column.iter_mut().for_each(|value| *value = (*value - mean) * factor);
    }
    table
}
