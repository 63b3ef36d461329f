//! The second moments of the score differences, from which those of any weighted sum follow.

use nalgebra::DMatrix;

use crate::methods::matrices::{across, matrix, scaled};
use crate::methods::umni::reduce::Reduced;
use crate::stats::symmetric::{inverse, transformed};

/// The mean of dₘ·dₖᵀ over observational points, for each two interventional environments, where dₘ
/// is the difference between the score of m and the observational one.
pub struct Differences {
    /// The blocks lie `size` rows and columns apart.
    products: DMatrix<f64>,
    size: usize,
}

impl Differences {
    /// A Gaussian's score is −Θx. As published, sensor noise is not taken out.
    pub fn gaussian(reduced: &Reduced) -> Option<Self> {
        let (size, mut precisions) = (reduced.size(), Vec::new());
        for environment in &reduced.environments {
            precisions.push(inverse(&environment.covariance)?);
        }
        let stacked = matrix(size * (precisions.len() - 1), size, &|row, column| {
            precisions[row / size + 1][(row % size, column)] - precisions[0][(row % size, column)]
        });
        Some(Self { products: transformed(&reduced.environments[0].covariance, &stacked), size })
    }

    /// From each environment's differences side by side, as `[point][environment and coordinate]`.
    pub fn at_points(differences: &DMatrix<f64>, size: usize) -> Self {
        Self { products: scaled(&across(differences, differences), 1.0 / differences.nrows() as f64), size }
    }

    /// The number of interventional environments.
    pub fn count(&self) -> usize {
        self.products.nrows() / self.size
    }

    pub fn is_finite(&self) -> bool {
        self.products.iter().all(|product| product.is_finite())
    }

    /// The same for the differences times `map`, which may have fewer rows than columns.
    pub fn mapped(&self, map: &DMatrix<f64>) -> Self {
        let (rows, columns) = map.shape();
        let blocks = matrix(self.count() * rows, self.count() * columns, &|row, column| {
            if row / rows == column / columns { map[(row % rows, column % columns)] } else { 0.0 }
        });
        Self { products: transformed(&self.products, &blocks), size: map.nrows() }
    }

    /// R, the second moment of Σ wₘdₘ.
    pub fn combined(&self, weights: &[i32]) -> DMatrix<f64> {
        matrix(self.size, self.size, &|a, b| self.entry(weights, a, b))
    }

    /// One entry of R.
    pub fn entry(&self, weights: &[i32], a: usize, b: usize) -> f64 {
        let columns = self.products.as_slice().chunks_exact(self.products.nrows()).skip(b).step_by(self.size);
        let pull = |column: &[f64]| {
            weights
                .iter()
                .zip(column.chunks_exact(self.size))
                .map(|(&weight, block)| f64::from(weight) * block[a])
                .sum::<f64>()
        };
        weights
            .iter()
            .zip(columns)
            .filter(|(weight, _)| **weight != 0)
            .map(|(&weight, column)| f64::from(weight) * pull(column))
            .sum()
    }

    /// Those of one coordinate whose square is the trace of R.
    pub fn trace(&self) -> Self {
        let trace = |m: usize, k: usize| {
            (0..self.size).map(|at| self.products[(m * self.size + at, k * self.size + at)]).sum()
        };
        Self { products: matrix(self.count(), self.count(), &trace), size: 1 }
    }
}
