//! Finds how many latents there are, and the subspace of the variables that they span.

use nalgebra::DMatrix;

use super::factors::Factors;
use super::{Pilot, read};
use crate::compute::{Moments, Seat};
use crate::error::Result;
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
        let pooled: DMatrix<f64> =
            moments.iter().map(|moments| moments.covariance() * (moments.rows() as f64 / rows)).sum();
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
        let units = noise.map(f64::sqrt).component_mul(&pilot.spreads);
        Ok(Self {
            noise: DMatrix::from_diagonal(&spectrum.values.rows(0, count).map(f64::recip)),
            noise_share: noise.sum() / covariance.trace(),
            changing,
            ..Self::new(&spectrum, count, units.as_slice())
        })
    }

    /// The leading eigenvectors of the variables' covariance, where each is measured in its `units`.
    fn new(spectrum: &Spectrum, count: usize, units: &[f64]) -> Self {
        Self {
            projection: spectrum
                .scaled(count, -0.5)
                .map_with_location(|at, _, weight| weight / units[at])
                .transpose(),
            loadings: spectrum.scaled(count, 0.5).map_with_location(|at, _, loading| loading * units[at]),
            noise: DMatrix::zeros(count, count),
            noise_share: 0.0,
            changing: 0,
        }
    }
}

/// In how many directions the environments' covariances clearly differ. Sensor noise does not.
fn changing_dimensions(moments: &[Moments], pooled: &DMatrix<f64>) -> usize {
    let (size, Some(map)) = (pooled.nrows(), whitener(pooled)) else { return 0 };
    let change = |moments: &Moments| {
        let change = transformed(&moments.covariance(), &map) - DMatrix::identity(size, size);
        &change * &change * moments.rows() as f64
    };
    let by_chance = (size + 1) as f64 * (1.0 + (moments.len() as f64).sqrt()).powi(2);
    Spectrum::of(&moments.iter().map(change).sum()).count_above(3.0 * by_chance)
}
