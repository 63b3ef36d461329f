//! Symmetric FastICA with the log-cosh contrast (Hyvärinen, 1999).

use nalgebra::DMatrix;
use ndarray::{Array2, ArrayView2, Axis};
use wide::f32x4;

use super::contrast::LEAST_EVIDENCE;
use crate::compute::{sum, tanh};
use crate::methods::routine::Pace;
use crate::methods::standard::Standard;
use crate::notice::Notice;
use crate::random::{Purpose, normal, stream};
use crate::stats::order;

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

pub struct FixedPoint {
    /// From standard units to uncorrelated ones. Its rows do not depend on the order of the columns.
    whitening: DMatrix<f64>,
    /// The rows in standard units, as `[column][row]`.
    tiles: Vec<Array2<f32>>,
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
        let tile = |rows: ArrayView2<f64>| {
            let mut tile = Vec::with_capacity(rows.len());
            for column in rows.rows() {
                tile.extend(
                    column.as_slice().expect("rows are contiguous").iter().map(|&value| value as f32),
                );
            }
            Array2::from_shape_vec(rows.dim(), tile).expect("the shape is the same")
        };
        let mut random = stream(seed, Purpose::Rotations);
        let start = DMatrix::from_fn(size, size, |_, _| normal(&mut random));
        let ica = Self {
            whitening: whitening(data),
            tiles: values.axis_chunks_iter(Axis(1), TILE_ROWS).map(tile).collect(),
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
        let (size, unmixing) = (self.rotation.nrows(), self.unmixing());
        let weights = Array2::from_shape_fn((size, size), |place| unmixing[place] as f32);
        let (mut pulls, mut squares, mut rows) = (DMatrix::<f64>::zeros(size, size), vec![0.0; size], 0.0);
        for tile in self.tiles.iter().step_by(self.stride) {
            let mut slopes = weights.dot(tile);
            for (mut slopes, total) in slopes.rows_mut().into_iter().zip(&mut squares) {
                *total += f64::from(squash(slopes.as_slice_mut().expect("rows are contiguous")));
            }
            // Column by column, as nalgebra stores them.
            pulls.iter_mut().zip(&tile.dot(&slopes.t())).for_each(|(total, &pull)| *total += f64::from(pull));
            rows += tile.ncols() as f64;
            pace.spend(tile.len() * (size + 5)).await;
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

/// Applies tanh less its linear part, and returns the sum of tanh².
fn squash(values: &mut [f32]) -> f32 {
    let (fours, rest) = values.as_chunks_mut();
    let mut last = [0.0; 4];
    last[..rest.len()].copy_from_slice(rest);
    let mut squares = f32x4::ZERO;
    for part in [fours, std::slice::from_mut(&mut last)] {
        for four in part {
            let value = f32x4::from_array(*four);
            let slope = tanh(value);
            (*four, squares) = ((slope - LINEAR_PART * value).to_array(), squares + slope * slope);
        }
    }
    rest.copy_from_slice(&last[..rest.len()]);
    sum(squares)
}

/// The principal axes over their spreads, by size. Their signs follow the columns' skews.
fn whitening(data: &Standard) -> DMatrix<f64> {
    let eigen = data.correlation.clone().symmetric_eigen();
    let skews = data
        .values
        .rows()
        .into_iter()
        .map(|column| column.fold(0.0, |total, value| total + value * value * value));
    let leanings = eigen.eigenvectors.tr_mul(&DMatrix::from_iterator(data.size(), 1, skews));
    let axes = order(eigen.eigenvalues.as_slice());
    DMatrix::from_fn(data.size(), data.size(), |at, column| {
        let axis = axes[at];
        leanings[axis].signum() * eigen.eigenvectors[(column, axis)] / eigen.eigenvalues[axis].sqrt()
    })
}

/// (MMᵀ)^−½·M, the nearest matrix with orthonormal rows, unless M is singular.
fn orthonormal(matrix: &DMatrix<f64>) -> Option<DMatrix<f64>> {
    let mut eigen = (matrix * matrix.transpose()).symmetric_eigen();
    (eigen.eigenvalues.min() > 1e-14 * eigen.eigenvalues.max()).then(|| {
        eigen.eigenvalues.apply(|value| *value = value.sqrt().recip());
        eigen.recompose() * matrix
    })
}
