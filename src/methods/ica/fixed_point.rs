//! Symmetric FastICA with the log-cosh contrast (Hyvärinen, 1999).

use nalgebra::DMatrix;
use ndarray::linalg::general_mat_mul;
use ndarray::{Array2, Axis};
use wide::f32x4;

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
/// One less the cosine of the largest turn of a component.
const TOLERANCE: f64 = 1e-5;
/// An iteration that has not settled by now probably swings between two points, which shorter steps stop.
const FULL_STEPS: usize = 30;

pub struct FixedPoint {
    /// From standard units to uncorrelated ones. Its rows do not depend on the order of the columns.
    whitening: DMatrix<f64>,
    /// The whitened rows, as `[axis][row]`, padded with zeros.
    tiles: Vec<Array2<f32>>,
    rows: usize,
    rotation: DMatrix<f64>,
    /// The largest turn in each iteration so far.
    pub turns: Vec<f64>,
}

impl FixedPoint {
    /// Comes with a notice if it keeps only some of the rows.
    pub fn new(data: &Standard, seed: u32) -> (Self, Option<Notice>) {
        let size = data.size();
        let eigen = data.correlation.clone().symmetric_eigen();
        let axes = order(eigen.eigenvalues.as_slice());
        let whitening = DMatrix::from_fn(size, size, |axis, column| {
            eigen.eigenvectors[(column, axes[axis])] / eigen.eigenvalues[axes[axis]].sqrt()
        });
        let (values, notice) = data.at_most((MAX_WORK / (size * size)).min(MAX_ROWS), seed);
        let (matrix, mut skews) = (to_array(&whitening), vec![0.0; size]);
        let mut whiten = |rows| {
            let white: Array2<f64> = matrix.dot(&rows);
            let mut tile = Array2::zeros((size, white.ncols().next_multiple_of(4)));
            for ((mut slots, white), skew) in tile.rows_mut().into_iter().zip(white.rows()).zip(&mut skews) {
                slots.iter_mut().zip(white).for_each(|(slot, &value)| *slot = value as f32);
                *skew += white.fold(0.0, |total, value| total + value * value * value);
            }
            tile
        };
        let tiles = values.axis_chunks_iter(Axis(1), TILE_ROWS).map(&mut whiten).collect();
        // An eigenvector's sign is arbitrary, so the start follows one that the data fix.
        let mut random = stream(seed, Purpose::Rotations);
        let start = DMatrix::from_fn(size, size, |_, axis| normal(&mut random) * skews[axis].signum());
        let rotation = orthonormal(&start).unwrap_or_else(|| DMatrix::identity(size, size));
        (Self { whitening, tiles, rows: values.ncols(), rotation, turns: Vec::new() }, notice)
    }

    /// From standard units to sources of variance 1, as `(source, column)`.
    pub fn unmixing(&self) -> DMatrix<f64> {
        &self.rotation * &self.whitening
    }

    pub fn has_converged(&self) -> bool {
        self.turns.last().is_some_and(|&turn| turn < TOLERANCE)
    }

    /// w ← E[z·tanh(w·z)] − E[1 − tanh²(w·z)]·w for every component, then back to a rotation.
    pub async fn iterate(&mut self, pace: &Pace) {
        let size = self.rotation.nrows();
        let weights = to_array(&self.rotation).mapv(|weight| weight as f32);
        let (mut pulls, mut squares) = (Array2::<f32>::zeros((size, size)), vec![0.0; size]);
        for tile in &self.tiles {
            let mut slopes = weights.dot(tile);
            for (mut slopes, total) in slopes.rows_mut().into_iter().zip(&mut squares) {
                let mut square = f32x4::ZERO;
                for four in slopes.as_slice_mut().expect("rows are contiguous").as_chunks_mut().0 {
                    let slope = tanh(f32x4::from_array(*four));
                    (*four, square) = (slope.to_array(), square + slope * slope);
                }
                *total += f64::from(sum(square));
            }
            general_mat_mul(1.0, &slopes, &tile.t(), 1.0, &mut pulls);
            pace.spend(tile.len() * (size + 5)).await;
        }
        let rows = self.rows as f64;
        let update = DMatrix::from_fn(size, size, |source, axis| {
            f64::from(pulls[[source, axis]]) - (rows - squares[source]) * self.rotation[(source, axis)]
        });
        let Some(mut next) = orthonormal(&update) else { return self.turns.push(1.0) };
        let mut turn: f64 = 0.0;
        for (mut new, old) in next.row_iter_mut().zip(self.rotation.row_iter()) {
            let cosine = new.dot(&old);
            new *= cosine.signum();
            turn = turn.max(1.0 - cosine.abs());
        }
        self.turns.push(turn);
        let is_damped = self.turns.len() > FULL_STEPS;
        self.rotation = is_damped.then(|| orthonormal(&(&next + &self.rotation))).flatten().unwrap_or(next);
    }
}

/// (MMᵀ)^−½·M, the nearest matrix with orthonormal rows, unless M is singular.
fn orthonormal(matrix: &DMatrix<f64>) -> Option<DMatrix<f64>> {
    let mut eigen = (matrix * matrix.transpose()).symmetric_eigen();
    (eigen.eigenvalues.min() > 1e-14 * eigen.eigenvalues.max()).then(|| {
        eigen.eigenvalues.apply(|value| *value = value.sqrt().recip());
        eigen.recompose() * matrix
    })
}

pub fn to_array(matrix: &DMatrix<f64>) -> Array2<f64> {
    Array2::from_shape_fn(matrix.shape(), |place| matrix[place])
}
