//! Means and covariances of a stream of rows, on either back end.

use nalgebra::{DMatrix, DVector};
use ndarray::Array2;

use super::{Objective, Parameters, Seat, Trainer};

/// Single precision sums no more than this many numbers before double precision takes over.
const CHUNK_CELLS: usize = 1 << 17;

/// The rows pass through single precision, so the caller first brings them near mean 0 and variance 1.
pub struct Moments {
    width: usize,
    waiting: Vec<f32>,
    rows: usize,
    /// The sums of each row's products with itself, and in one more column, of the row.
    sums: DMatrix<f64>,
}

impl Moments {
    pub fn new(width: usize) -> Self {
        Self { width, waiting: Vec::new(), rows: 0, sums: DMatrix::zeros(width, width + 1) }
    }

    pub fn push(&mut self, row: &[f32]) {
        self.waiting.extend_from_slice(row);
    }

    /// Whether it is time to call [`Moments::add_up`].
    pub fn is_full(&self) -> bool {
        self.waiting.len() >= CHUNK_CELLS
    }

    /// Takes in the rows that were pushed since the last call.
    pub async fn add_up(&mut self, seat: &Seat) {
        let (width, rows) = (self.width, self.waiting.len() / self.width);
        if rows == 0 {
            return;
        }
        let chunk = Array2::from_shape_vec((rows, width), std::mem::take(&mut self.waiting))
            .expect("every row has the same width");
        let mut parameters = Parameters::default();
        let layout = parameters.zero_dense(width, width);
        let mut trainer = Trainer::new(Objective::moments(width), chunk.into_shared(), parameters, rows);
        seat.admit(&mut trainer);
        let (_, means) = trainer.gradient(&Vec::from_iter(0..rows as u32)).await;
        self.sums += layout.read(means) * rows as f64;
        self.rows += rows;
    }

    pub fn rows(&self) -> usize {
        self.rows
    }

    pub fn mean(&self) -> DVector<f64> {
        self.sums.column(self.width) / self.rows as f64
    }

    pub fn covariance(&self) -> DMatrix<f64> {
        let (mean, products) = (self.mean(), self.sums.columns(0, self.width) / self.rows as f64);
        (&products + products.transpose()) / 2.0 - &mean * mean.transpose()
    }
}
