//! Reads the rows into the latents' subspace, and takes each environment's covariance there.

mod factors;
mod pass;
mod pilot;
mod subspace;

pub use pilot::Pilot;

use std::rc::Rc;

use nalgebra::{DMatrix, DVector};
use wide::f64x4;

use self::pass::read;
use self::subspace::Subspace;
use crate::compute::{Moments, Seat};
use crate::error::{Error, Result};
use crate::methods::fitted::{Affine, Linear};
use crate::methods::matrices::mapped;
use crate::methods::routine::Pace;
use crate::numbers::Numbers;
use crate::stats::symmetric::{Spectrum, inverse, transformed, whitener};
use crate::table::Dataset;

pub const MOST_LATENTS: usize = 20;
/// Where noise hides a direction, it is taken to have this share of the variance that is seen there.
const LEAST_SIGNAL: f64 = 0.01;

/// The data in as many coordinates as there are latents, uncorrelated over all environments.
pub struct Reduced {
    pub labels: Vec<String>,
    /// From the variables to the coordinates, in the user's units, and back.
    pub projection: DMatrix<f64>,
    pub loadings: DMatrix<f64>,
    pub spreads: DVector<f64>,
    pub environments: Vec<Environment>,
    /// The covariance of the sensor noise, which is the same in every environment.
    pub noise: DMatrix<f64>,
    pub noise_share: f64,
    /// More than the number of latents only if that was given, and is too small.
    pub changing: usize,
    /// Each row's coordinates, less its environment's `offsets`, one row after another.
    points: Vec<f32>,
    offsets: Vec<DVector<f64>>,
    /// What is taken from a row before it is projected.
    origin: DVector<f64>,
    data: Rc<Dataset>,
}

pub struct Environment {
    pub rows: f64,
    /// Measured from the observational one.
    pub mean: DVector<f64>,
    pub covariance: DMatrix<f64>,
    /// The covariance without the sensor noise, and its inverse.
    pub signal: DMatrix<f64>,
    pub precision: DMatrix<f64>,
}

impl Reduced {
    pub async fn new(pilot: &Pilot, seat: &Seat, pace: &Pace) -> Result<Self> {
        let Subspace { projection, loadings, noise, noise_share, changing } =
            Subspace::find(pilot, seat, pace).await?;
        let mut points = Vec::with_capacity(pilot.rows.count() * projection.nrows());
        let moments = read(pilot, &projection, Some(&mut points), seat, pace).await?;

        let centre = |at: usize| &projection * (&pilot.centres[at] - &pilot.centres[0]) - moments[0].mean();
        let offsets: Vec<DVector<f64>> = (0..moments.len()).map(centre).collect();
        let environment = |((moments, offset), label): ((&Moments, &DVector<f64>), &String)| {
            Environment::new(moments, offset, &noise)
                .ok_or_else(|| Error::FlatEnvironment { label: label.clone() })
        };
        let environments =
            moments.iter().zip(&offsets).zip(pilot.labels()).map(environment).collect::<Result<_>>()?;
        let (labels, spreads, data) =
            (pilot.labels().to_vec(), pilot.spreads.clone(), pilot.rows.dataset.clone());
        Ok(Self {
            labels,
            projection,
            loadings,
            spreads,
            environments,
            noise,
            noise_share,
            changing,
            points,
            offsets,
            origin: pilot.centres[0].clone(),
            data,
        })
    }

    pub fn size(&self) -> usize {
        self.projection.nrows()
    }

    pub fn rows(&self) -> f64 {
        self.environments.iter().map(|environment| environment.rows).sum()
    }

    /// The loadings on the standardised variables.
    pub fn standard_loadings(&self) -> DMatrix<f64> {
        mapped(&self.loadings, &|variable, _, loading| loading / self.spreads[variable])
    }

    /// At most this many evenly spaced rows from each environment, as `[row][coordinate]`.
    pub fn sample(&self, most: usize) -> Vec<DMatrix<f64>> {
        let mut samples = vec![Vec::new(); self.environments.len()];
        let mut owed = vec![0.0; samples.len()];
        for (point, at) in self.points() {
            owed[at] += most as f64 / self.environments[at].rows;
            if owed[at] >= 1.0 {
                owed[at] -= 1.0;
                samples[at].extend(
                    point.iter().zip(&self.offsets[at]).map(|(&value, offset)| f64::from(value) + offset),
                );
            }
        }
        samples
            .iter()
            .map(|cells| {
                DMatrix::from_column_slice(self.size(), cells.len() / self.size(), cells).transpose()
            })
            .collect()
    }

    /// Each latent's expected value in the first `rows` rows, given the row and its environment.
    pub fn latents(&self, encoder: &DMatrix<f64>, rows: usize) -> Vec<Numbers> {
        let filters: Vec<_> =
            (0..self.environments.len()).map(|at| self.packed_filter(encoder, at)).collect();
        let (size, rows) = (self.size(), rows.min(self.points.len() / self.size()));
        let mut latents: Vec<Numbers> = (0..encoder.nrows()).map(|_| Numbers(vec![0.0; rows])).collect();
        for (row, (point, at)) in self.points().take(rows).enumerate() {
            for first in (0..latents.len()).step_by(4) {
                let weights = &filters[at][first / 4 * (size + 1)..][..size + 1];
                let mut sums = weights[size];
                for coordinate in 0..size {
                    sums += weights[coordinate] * f64::from(point[coordinate]);
                }
                for latent in first..latents.len().min(first + 4) {
                    latents[latent].0[row] = sums.as_array()[latent % 4];
                }
            }
        }
        latents
    }

    /// For four latents at a time, their weights on each coordinate and then their shifts.
    fn packed_filter(&self, encoder: &DMatrix<f64>, at: usize) -> Vec<f64x4> {
        let ((map, shift), size) = (self.filter(encoder, at), self.size());
        let mut packed = vec![f64x4::ZERO; map.nrows().div_ceil(4) * (size + 1)];
        for latent in 0..map.nrows() {
            for (column, weights) in packed[latent / 4 * (size + 1)..][..size + 1].iter_mut().enumerate() {
                weights.as_mut_array()[latent % 4] =
                    if column < size { map[(latent, column)] } else { shift[latent] };
            }
        }
        packed
    }

    /// The same for any row, in the user's units.
    pub fn unmixing(&self, encoder: &DMatrix<f64>) -> Linear {
        let affine = |at: usize| {
            let (map, shift) = self.filter(encoder, at);
            let intercepts = shift + &map * (&self.offsets[0] - &self.offsets[at]);
            Affine::new(&(map * &self.projection), intercepts.data.into())
        };
        // Without sensor noise, every environment has the same filter.
        let labels = self.labels.iter().filter(|_| self.noise_share > 0.0).cloned();
        let by_environment = labels.zip((0..).map(affine)).collect();
        Linear { by_environment, ..Linear::new(self.origin.as_slice().to_vec(), affine(0)) }
    }

    /// The map and the shift that take an environment's points to their expected latents.
    fn filter(&self, encoder: &DMatrix<f64>, at: usize) -> (DMatrix<f64>, DVector<f64>) {
        let Environment { mean, covariance, signal, .. } = &self.environments[at];
        let map = encoder * signal * inverse(covariance).expect("flat environments were refused");
        let shift = encoder * mean + &map * (&self.offsets[at] - mean);
        (map, shift)
    }

    fn points(&self) -> impl Iterator<Item = (&[f32], usize)> {
        let of_row = self.data.environments.as_ref().map_or(&[][..], |environments| &environments.of_row);
        self.points.chunks_exact(self.size()).zip(of_row.iter().map(|&at| at as usize))
    }
}

impl Environment {
    /// Nothing, if some direction does not vary.
    fn new(moments: &Moments, offset: &DVector<f64>, noise: &DMatrix<f64>) -> Option<Self> {
        let covariance = moments.covariance();
        let map = whitener(&covariance).filter(|_| Spectrum::of(&covariance).values.min() > 1e-6)?;
        let shares = Spectrum::of(&transformed(noise, &map));
        let precision =
            transformed(&shares.rebuilt(|noise| (1.0 - noise).max(LEAST_SIGNAL).recip()), &map.transpose());
        let (rows, mean) = (moments.rows() as f64, moments.mean() + offset);
        Some(Self { rows, mean, covariance, signal: inverse(&precision)?, precision })
    }
}
