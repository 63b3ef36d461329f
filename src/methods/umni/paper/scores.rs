//! The second moments of the score differences, from which those of any weighted sum follow.

use nalgebra::DMatrix;

use crate::methods::umni::reduce::Reduced;
use crate::stats::symmetric::transformed;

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
        let precision = |at: usize| crate::stats::symmetric::inverse(&reduced.environments[at].covariance);
        let (size, count) = (reduced.size(), reduced.environments.len() - 1);
        let mut stacked = DMatrix::zeros(size * count, size);
        for at in 0..count {
            stacked.rows_mut(at * size, size).copy_from(&(precision(at + 1)? - precision(0)?));
        }
        Some(Self { products: transformed(&reduced.environments[0].covariance, &stacked), size })
    }

    /// From each environment's differences side by side, as `[point][environment and coordinate]`.
    pub fn at_points(differences: &DMatrix<f64>, size: usize) -> Self {
        Self { products: differences.transpose() * differences / differences.nrows() as f64, size }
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
        let blocks = DMatrix::identity(self.count(), self.count()).kronecker(map);
        Self { products: transformed(&self.products, &blocks), size: map.nrows() }
    }

    /// R, the second moment of Σ wₘdₘ.
    pub fn combined(&self, weights: &[i32]) -> DMatrix<f64> {
        DMatrix::from_fn(self.size, self.size, |a, b| self.entry(weights, a, b))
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
            self.products.view((m * self.size, k * self.size), (self.size, self.size)).trace()
        };
        Self { products: DMatrix::from_fn(self.count(), self.count(), trace), size: 1 }
    }
}
