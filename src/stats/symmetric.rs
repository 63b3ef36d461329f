//! Covariances and other symmetric matrices.

use nalgebra::{DMatrix, DVector};

use super::order;

/// Eigenvalues from the largest down, with their unit eigenvectors as columns.
#[derive(Clone, Debug)]
pub struct Spectrum {
    pub values: DVector<f64>,
    pub vectors: DMatrix<f64>,
}

impl Spectrum {
    /// Takes a finite matrix with at least one row.
    pub fn of(matrix: &DMatrix<f64>) -> Self {
        let eigen = matrix.clone().symmetric_eigen();
        let mut descending = order(eigen.eigenvalues.as_slice());
        descending.reverse();
        Self {
            values: eigen.eigenvalues.select_rows(&descending),
            vectors: eigen.eigenvectors.select_columns(&descending),
        }
    }

    pub fn count_above(&self, threshold: f64) -> usize {
        self.values.iter().take_while(|&&value| value > threshold).count()
    }

    /// The first `count` eigenvectors as columns, each times its eigenvalue to this power.
    pub fn scaled(&self, count: usize, power: f64) -> DMatrix<f64> {
        let factors = self.values.rows(0, count).map(|value| libm::pow(value, power));
        self.vectors.columns(0, count) * DMatrix::from_diagonal(&factors)
    }

    /// The matrix with these eigenvectors and changed eigenvalues.
    pub fn rebuilt(&self, change: impl Fn(f64) -> f64) -> DMatrix<f64> {
        transformed(&DMatrix::from_diagonal(&self.values.map(change)), &self.vectors)
    }
}

/// The covariance of `map · x`, from that of `x`.
pub fn transformed(covariance: &DMatrix<f64>, map: &DMatrix<f64>) -> DMatrix<f64> {
    map * covariance * map.transpose()
}

/// Nothing, unless the matrix is positive definite.
pub fn inverse(matrix: &DMatrix<f64>) -> Option<DMatrix<f64>> {
    Some(matrix.clone().cholesky()?.inverse())
}

/// Nothing, unless the matrix is positive definite.
pub fn log_determinant(matrix: &DMatrix<f64>) -> Option<f64> {
    Some(matrix.clone().cholesky()?.l_dirty().diagonal().iter().map(|&root| 2.0 * libm::log(root)).sum())
}

/// The lower triangular map that makes variables with this covariance uncorrelated, with variance 1.
pub fn whitener(covariance: &DMatrix<f64>) -> Option<DMatrix<f64>> {
    let size = covariance.nrows();
    covariance.clone().cholesky()?.l_dirty().solve_lower_triangular(&DMatrix::identity(size, size))
}

/// Orthonormal columns that span all directions at right angles to these independent rows.
pub fn complement(rows: &DMatrix<f64>) -> DMatrix<f64> {
    let (count, size) = rows.shape();
    Spectrum::of(&rows.tr_mul(rows)).vectors.columns(count, size - count).into()
}
