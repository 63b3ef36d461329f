//! Symmetric FastICA with the log-cosh contrast (Hyvärinen, 1999).

use nalgebra::DMatrix;
use ndarray::ArrayView2;
use wide::f32x4;

use super::contrast::LEAST_EVIDENCE;
use crate::methods::routine::Pace;
use crate::methods::standard::Standard;
use crate::notice::Notice;
use crate::random::{Purpose, normal, stream};
use crate::stats::bulk;
use crate::stats::lanes::{Column, add_mix, column, cross, total};
use crate::stats::symmetric::Spectrum;

/// Keeps a tile and its projections in the cache.
const TILE_ROWS: usize = 512;
/// The most rows × columns² that one iteration may take.
const MAX_WORK: usize = 100_000_000;
const MAX_ROWS: usize = 200_000;
/// This many rows for each column bring the rotation close, at a fraction of the cost.
const WARM_UP_ROWS: usize = 128;
/// One less the cosine of the largest turn of a source.
const TOLERANCE: f64 = 1e-4;
const WARM_UP_TOLERANCE: f64 = 1e-3;
const WARM_UP_STEPS: usize = 15;
/// An iteration that has not settled by now probably swings between two points, which shorter steps stop.
const FULL_STEPS: usize = 40;
/// The variance of u·tanh u − tanh′ u in a standardised Gaussian sample, where its mean is 0.
const GAUSSIAN_VARIANCE: f64 = 0.1249;
/// The part of tanh u that is proportional to u. It is known to pull along w, since the rows as a whole
/// are white; measuring it on some of them would only add noise.
const LINEAR_PART: f32 = 0.6;

/// A run of rows.
pub struct Tile {
    columns: Vec<Column>,
    pub rows: usize,
}

impl Tile {
    /// Takes `[column][row]`.
    pub fn all(values: ArrayView2<f64>) -> impl Iterator<Item = Self> {
        let (count, cells) = (values.ncols(), values.to_slice().expect("the values are contiguous"));
        (0..count).step_by(TILE_ROWS).map(move |start| {
            let rows = TILE_ROWS.min(count - start);
            Self { columns: cells.chunks(count).map(|cells| column(&cells[start..][..rows])).collect(), rows }
        })
    }

    /// The sum of its columns, each times its weight.
    pub fn mix(&self, weights: &[f64]) -> Column {
        let mut sums = vec![f32x4::ZERO; self.rows.div_ceil(4)];
        add_mix(&mut sums, &self.columns, weights);
        sums
    }
}

pub struct FixedPoint {
    /// From standard units to uncorrelated ones. Its rows do not depend on the order of the columns.
    whitening: DMatrix<f64>,
    /// The rows in standard units.
    tiles: Vec<Tile>,
    /// Above 1 during the warm-up, which skips tiles.
    stride: usize,
    rotation: DMatrix<f64>,
    /// The largest turn in each iteration so far.
    pub turns: Vec<f64>,
    pub has_converged: bool,
    /// How many sources could be the least Gaussian directions of Gaussian data.
    pub gaussian_sources: usize,
}

impl FixedPoint {
    /// Comes with a notice if it keeps only some of the rows.
    pub fn new(data: &Standard, seed: u32) -> (Self, Option<Notice>) {
        let size = data.size();
        let (values, notice) = data.at_most((MAX_WORK / (size * size)).min(MAX_ROWS), seed);
        let mut random = stream(seed, Purpose::Rotations);
        let start = DMatrix::from_fn(size, size, |_, _| normal(&mut random));
        let ica = Self {
            whitening: whitening(data),
            tiles: Tile::all(values.view()).collect(),
            stride: (values.ncols() / (WARM_UP_ROWS * size)).max(1),
            rotation: orthonormal(&start).unwrap_or_else(|| DMatrix::identity(size, size)),
            turns: Vec::new(),
            has_converged: false,
            gaussian_sources: 0,
        };
        (ica, notice)
    }

    /// From standard units to sources of variance 1, as `(source, column)`.
    pub fn unmixing(&self) -> DMatrix<f64> {
        &self.rotation * &self.whitening
    }

    /// Replaces each source's direction by its update, and goes back to the nearest rotation.
    pub async fn iterate(&mut self, pace: &Pace) {
        let (update, rows) = self.update(pace).await;
        let Some(mut next) = orthonormal(&update) else { return self.turns.push(1.0) };
        let (size, mut turn) = (next.nrows(), 0.0);
        self.gaussian_sources = 0;
        for (source, old) in self.rotation.row_iter().enumerate() {
            let cosine = next.row(source).dot(&old);
            next.row_mut(source).scale_mut(cosine.signum());
            turn = f64::max(turn, 1.0 - cosine.abs());
            let stretch = update.row(source).dot(&old);
            let evidence = rows * stretch * stretch / (2.0 * GAUSSIAN_VARIANCE);
            self.gaussian_sources += usize::from(evidence < LEAST_EVIDENCE + size as f64);
        }
        self.turns.push(turn);
        self.has_converged = self.stride == 1 && turn < TOLERANCE;
        if turn < WARM_UP_TOLERANCE || self.turns.len() >= WARM_UP_STEPS {
            self.stride = 1;
        }
        let is_damped = self.turns.len() > FULL_STEPS;
        self.rotation = is_damped.then(|| orthonormal(&(&next + &self.rotation))).flatten().unwrap_or(next);
    }

    /// E[z·tanh(w·z)] − E[tanh′(w·z)]·w for each direction w, and over how many whitened rows z.
    async fn update(&self, pace: &Pace) -> (DMatrix<f64>, f64) {
        let (size, weights) = (self.rotation.nrows(), self.unmixing().transpose());
        let (mut pulls, mut squares, mut rows) = (DMatrix::<f64>::zeros(size, size), vec![0.0; size], 0.0);
        for tile in self.tiles.iter().step_by(self.stride) {
            let mut slopes = Vec::with_capacity(size);
            for (weights, total) in weights.as_slice().chunks(size).zip(&mut squares) {
                let mut source = tile.mix(weights);
                *total += squash(&mut source);
                slopes.push(source);
            }
            // Column by column, as nalgebra stores them.
            let products = cross(&tile.columns, &slopes);
            pulls.as_mut_slice().iter_mut().zip(products).for_each(|(total, pull)| *total += pull);
            rows += tile.rows as f64;
            pace.spend(tile.rows * size * (size + 5)).await;
        }
        let mut update = pulls * self.whitening.transpose() / rows;
        for (source, square) in squares.into_iter().enumerate() {
            (0..size).for_each(|axis| {
                update[(source, axis)] -=
                    (1.0 - square / rows - f64::from(LINEAR_PART)) * self.rotation[(source, axis)]
            });
        }
        (update, rows)
    }
}

/// Applies tanh less its linear part, and returns the sum of tanh². Any odd curve leaves independent
/// sources fixed, so Lambert's continued fraction, good to 0.0014, stands in for tanh.
#[inline(never)]
fn squash(values: &mut [f32x4]) -> f64 {
    let (reach, mut squares) = (f32x4::splat(3.65), f32x4::ZERO);
    for value in values {
        let u = value.fast_max(-reach).fast_min(reach);
        let square = u * u;
        let slope = u * ((square + 105.0) * square + 945.0) / ((15.0 * square + 420.0) * square + 945.0);
        (*value, squares) = (slope - LINEAR_PART * *value, squares + slope * slope);
    }
    total(squares)
}

/// The principal axes over their spreads, by size. Their signs follow the columns' skews.
fn whitening(data: &Standard) -> DMatrix<f64> {
    let mut axes = Spectrum::of(&data.correlation).scaled(data.size(), -0.5);
    let skew = |column: usize| bulk::sum_of(data.column(column), |four| four * four * four);
    let skews: Vec<f64> = (0..data.size()).map(skew).collect();
    for axis in axes.as_mut_slice().chunks_mut(data.size()) {
        let sign = bulk::dot(axis, &skews).signum();
        axis.iter_mut().for_each(|entry| *entry *= sign);
    }
    axes.transpose()
}

/// (MMᵀ)^−½·M, the nearest matrix with orthonormal rows, unless M is singular.
fn orthonormal(matrix: &DMatrix<f64>) -> Option<DMatrix<f64>> {
    let spectrum = Spectrum::of(&(matrix * matrix.transpose()));
    let is_regular = spectrum.count_above(1e-14 * spectrum.values[0]) == matrix.nrows();
    is_regular.then(|| spectrum.rebuilt(|value| value.sqrt().recip()) * matrix)
}
