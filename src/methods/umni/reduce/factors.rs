//! Factor analysis: tells the latents' subspace from noise of its own size on each sensor.

use nalgebra::DMatrix;

use super::MOST_LATENTS;
use crate::methods::matrices::mapped;
use crate::methods::routine::Pace;
use crate::stats::symmetric::{Spectrum, inverse};

const MOST_ROUNDS: usize = 40;
const SETTLED: f64 = 1e-4;
const LEAST_NOISE: f64 = 1e-13;

pub struct Factors {
    pub count: usize,
    /// Each variable's noise variance.
    pub noise: Vec<f64>,
    /// That of the covariance in units of the noise. Past the factors, its values are near 1.
    pub spectrum: Spectrum,
}

impl Factors {
    /// The maximum-likelihood fit. With too few variables to tell their noises apart, all get the same.
    pub async fn fit(covariance: &DMatrix<f64>, count: usize, pace: &Pace) -> Self {
        let size = covariance.nrows();
        let is_alike = !Self::can_be_told_apart(count, size);
        let mut factors =
            Self::with_noise(covariance, count, if is_alike { None } else { unexplained(covariance) });
        for _ in 0..MOST_ROUNDS {
            let Spectrum { values, vectors } = &factors.spectrum;
            // What each variable has outside the factors, over what its noise would give it.
            let excess = |variable: usize| {
                let (mut seen, mut expected) = (0.0, f64::MIN_POSITIVE);
                for at in count..size {
                    let share = if is_alike { 1.0 } else { vectors[(variable, at)].powi(2) };
                    (seen, expected) = (seen + share * values[at], expected + share);
                }
                seen / expected
            };
            let is_settled = (0..size).all(|variable| (excess(variable) - 1.0).abs() < SETTLED);
            let noise = (0..size)
                .map(|variable| (factors.noise[variable] * excess(variable)).max(LEAST_NOISE))
                .collect();
            factors = Self::with_noise(covariance, count, Some(noise));
            pace.spend(20 * size.pow(3)).await;
            if is_settled {
                break;
            }
        }
        factors
    }

    /// The fewest factors that leave nothing but sampling error, if the variables are enough to show that.
    pub async fn fewest(covariance: &DMatrix<f64>, rows: f64, pace: &Pace) -> Option<usize> {
        let size = covariance.nrows();
        // The edge of the Marchenko–Pastur law, with room for its fluctuation.
        let edge = (1.0 + ((size as f64).sqrt() + 2.0) / rows.sqrt()).powi(2);
        let surely =
            Self::with_noise(covariance, 0, unexplained(covariance)).spectrum.count_above(2.0 * edge);
        for count in (surely.max(1)..size).take_while(|&count| Self::can_be_told_apart(count, size)) {
            if count > MOST_LATENTS || Self::fit(covariance, count, pace).await.spectrum.values[count] < edge
            {
                return Some(count);
            }
        }
        None
    }

    /// Whether the model has fewer parameters than the covariance has entries.
    fn can_be_told_apart(count: usize, size: usize) -> bool {
        (size - count).pow(2) > size + count
    }

    fn with_noise(covariance: &DMatrix<f64>, count: usize, noise: Option<Vec<f64>>) -> Self {
        let noise = noise.unwrap_or_else(|| vec![1.0; covariance.nrows()]);
        let scaled = mapped(covariance, &|a, b, entry| entry / (noise[a] * noise[b]).sqrt());
        Self { count, spectrum: Spectrum::of(&scaled), noise }
    }
}

/// What the other variables leave unexplained of each, which is at least its noise.
fn unexplained(covariance: &DMatrix<f64>) -> Option<Vec<f64>> {
    let precision = inverse(covariance)?;
    Some((0..precision.nrows()).map(|at| precision[(at, at)].recip()).collect())
}
