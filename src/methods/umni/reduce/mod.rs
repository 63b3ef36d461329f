//! Reads the rows into the latents' subspace, and takes each environment's covariance there.

mod factors;
mod pilot;
mod subspace;

pub use pilot::Pilot;

use std::rc::Rc;

use nalgebra::{DMatrix, DVector};

use self::subspace::Subspace;
use crate::compute::{Moments, Seat};
use crate::error::{Error, Result};
use crate::methods::fitted::{Affine, Linear};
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
        self.loadings.map_with_location(|variable, _, loading| loading / self.spreads[variable])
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
            .map(|cells| DMatrix::from_row_slice(cells.len() / self.size(), self.size(), cells))
            .collect()
    }

    /// Each latent's expected value in the first `rows` rows, given the row and its environment.
    pub fn latents(&self, encoder: &DMatrix<f64>, rows: usize) -> Vec<Numbers> {
        let filters = (0..self.environments.len()).map(|at| self.filter(encoder, at));
        let filters: Vec<_> = filters.map(|(map, shift)| (map.transpose(), shift)).collect();
        let rows = rows.min(self.points.len() / self.size());
        let mut latents: Vec<Vec<f64>> = (0..encoder.nrows()).map(|_| Vec::with_capacity(rows)).collect();
        for (point, at) in self.points().take(rows) {
            let (map, shift) = &filters[at];
            for ((values, weights), shift) in
                latents.iter_mut().zip(map.as_slice().chunks_exact(point.len())).zip(shift.as_slice())
            {
                values.push(
                    weights
                        .iter()
                        .zip(point)
                        .fold(*shift, |sum, (weight, &value)| sum + weight * f64::from(value)),
                );
            }
        }
        latents.into_iter().map(Numbers).collect()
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

/// One pass over the rows, which gives each environment's moments about the pilot's centre for it.
async fn read(
    pilot: &Pilot,
    projection: &DMatrix<f64>,
    mut points: Option<&mut Vec<f32>>,
    seat: &Seat,
    pace: &Pace,
) -> Result<Vec<Moments>> {
    let (rows, size, origin) = (&pilot.rows, projection.nrows(), &pilot.centres[0]);
    let shifts: Vec<DVector<f64>> =
        pilot.centres.iter().map(|centre| projection * (centre - origin)).collect();
    let mut moments: Vec<Moments> = shifts.iter().map(|_| Moments::new(size)).collect();
    let (weights, mut point) = (projection.transpose(), vec![0.0; size]);
    for at in 0..rows.blocks() {
        let mut block = rows.block(at);
        block.column_iter_mut().zip(origin).for_each(|(mut column, centre)| column.add_scalar_mut(-centre));
        let projected = &block * &weights;
        for (row, &environment) in pilot.environments().of_row[rows.range(at)].iter().enumerate() {
            let values = projected.as_slice()[row..].iter().step_by(block.nrows());
            for ((slot, value), shift) in
                point.iter_mut().zip(values).zip(shifts[environment as usize].as_slice())
            {
                *slot = (value - shift) as f32;
            }
            moments[environment as usize].push(&point);
            points.iter_mut().for_each(|points| points.extend_from_slice(&point));
        }
        for moments in moments.iter_mut().filter(|moments| moments.is_full() || at + 1 == rows.blocks()) {
            moments.add_up(seat).await;
        }
        pace.reached(0.6 * at as f64 / rows.blocks() as f64);
        pace.spend(block.len() * (size + 4)).await;
    }
    let is_finite = |moments: &Moments| moments.covariance().iter().all(|entry| entry.is_finite());
    let overflow = || Error::InvalidTable("some values lie too far from the others to be squared".into());
    moments.iter().all(is_finite).then_some(moments).ok_or_else(overflow)
}
