//! Finds how many latents there are, and the subspace of the variables that they span.

use nalgebra::DMatrix;

use super::factors::Factors;
use super::{Pilot, read};
use crate::compute::{Moments, Seat};
use crate::error::Result;
use crate::methods::matrices::{mapped, matrix, plus};
use crate::methods::routine::Pace;
use crate::stats::symmetric::{Spectrum, transformed, whitener};

pub struct Subspace {
    /// From the variables to uncorrelated coordinates, in the user's units, and back.
    pub projection: DMatrix<f64>,
    pub loadings: DMatrix<f64>,
    /// The sensor noise's covariance in those coordinates.
    pub noise: DMatrix<f64>,
    pub noise_share: f64,
    /// In how many directions the environments clearly differ, or 0 if that was not measured.
    pub changing: usize,
}

impl Subspace {
    pub async fn find(pilot: &Pilot, seat: &Seat, pace: &Pace) -> Result<Self> {
        let variables = pilot.spreads.len();
        let noiseless = |count: usize| Self::new(&pilot.spectrum, count, pilot.spreads.as_slice());
        if let Some(count) = pilot.exact_rank.or(pilot.latent_count.filter(|&count| count == variables)) {
            return Ok(noiseless(count));
        }

        // A faint latent stands out from the noise only in all the rows.
        let moments = read(pilot, &noiseless(variables).projection, None, seat, pace).await?;
        let rows = pilot.rows.count() as f64;
        let add = |sum, moments: &Moments| plus(&sum, &moments.covariance(), moments.rows() as f64 / rows);
        let pooled = moments.iter().fold(DMatrix::zeros(variables, variables), add);
        let covariance = transformed(&pooled, &pilot.spectrum.scaled(variables, 0.5));
        let changing = changing_dimensions(&moments, &pooled);
        let count = match pilot.latent_count {
            Some(count) => count,
            None => match Factors::fewest(&covariance, rows, pace).await {
                Some(count) => count.max(changing),
                None if variables < moments.len() || changing == 0 => variables,
                None => changing,
            },
        };
        pilot.check_latents(count)?;
        if count == variables {
            return Ok(noiseless(count));
        }

        let Factors { count, noise, spectrum } = Factors::fit(&covariance, count, pace).await;
        let units: Vec<f64> = (0..variables).map(|at| noise[at].sqrt() * pilot.spreads[at]).collect();
        Ok(Self {
            noise: matrix(count, count, &|a, b| f64::from(a == b) / spectrum.values[a]),
            noise_share: noise.iter().sum::<f64>() / covariance.trace(),
            changing,
            ..Self::new(&spectrum, count, &units)
        })
    }

    /// The leading eigenvectors of the variables' covariance, where each is measured in its `units`.
    fn new(spectrum: &Spectrum, count: usize, units: &[f64]) -> Self {
        Self {
            projection: mapped(&spectrum.scaled(count, -0.5), &|at, _, weight| weight / units[at])
                .transpose(),
            loadings: mapped(&spectrum.scaled(count, 0.5), &|at, _, loading| loading * units[at]),
            noise: DMatrix::zeros(count, count),
            noise_share: 0.0,
            changing: 0,
        }
    }
}

/// In how many directions the environments' covariances clearly differ. Sensor noise does not.
fn changing_dimensions(moments: &[Moments], pooled: &DMatrix<f64>) -> usize {
    let (size, Some(map)) = (pooled.nrows(), whitener(pooled)) else { return 0 };
    let add = |sum, moments: &Moments| {
        let change = plus(&transformed(&moments.covariance(), &map), &DMatrix::identity(size, size), -1.0);
        plus(&sum, &(&change * &change), moments.rows() as f64)
    };
    let by_chance = (size + 1) as f64 * (1.0 + (moments.len() as f64).sqrt()).powi(2);
    Spectrum::of(&moments.iter().fold(DMatrix::zeros(size, size), add)).count_above(3.0 * by_chance)
}
