//! The kernel of the MMD. It undoes the correlation between sampling errors at nearby frequencies,
//! so that a squared distance reads roughly as a chi-square.

use nalgebra::DMatrix;
use ndarray::linalg::general_mat_mul;
use ndarray::{Array2, ArrayView2, s};

use crate::methods::routine::Pace;
use crate::stats::symmetric::whitener;

/// Frequencies come in whole blocks.
const BLOCK: usize = 32;
const RIDGE: f64 = 0.0003;

/// For the real and for the imaginary parts, the transposed inverse of the errors' Cholesky factor.
/// It is triangular, so a leading block serves the leading frequencies.
pub struct Weighting([Array2<f32>; 2]);

impl Weighting {
    /// For white data with rather heavy tails, at frequencies given as `[variable][frequency]`.
    /// A far-out row has an unrelated phase at each frequency, so such rows add to the diagonal.
    pub async fn new(frequencies: &Array2<f64>, far_share: f64, pace: &Pace) -> Self {
        let products = frequencies.t().dot(frequencies);
        let typical = |squared: f64| (1.0 + squared / 6.0).powi(-3);
        let covariance = |is_real: bool| {
            Array2::from_shape_fn(products.dim(), |(a, b)| {
                let (first, second, cross) = (products[[a, a]], products[[b, b]], 2.0 * products[[a, b]]);
                let (apart, together) = (typical(first + second - cross), typical(first + second + cross));
                let rest =
                    if is_real { 0.5 * together - typical(first) * typical(second) } else { -0.5 * together };
                0.5 * apart + rest + if a == b { RIDGE + 0.5 * far_share } else { 0.0 }
            })
        };
        Self([decorrelator(covariance(true), pace).await, decorrelator(covariance(false), pace).await])
    }

    /// Weighs rows that hold real parts in their first half, and imaginary parts in their second.
    pub fn apply(&self, rows: ArrayView2<f32>) -> Array2<f32> {
        let (mut weighed, count) = (Array2::zeros(rows.dim()), rows.ncols() / 2);
        for (factor, first) in self.0.iter().zip([0, count]) {
            for start in (0..count).step_by(4 * BLOCK) {
                let end = count.min(start + 4 * BLOCK);
                let (rows, factor) =
                    (rows.slice(s![.., first..first + end]), factor.slice(s![..end, start..end]));
                general_mat_mul(
                    1.0,
                    &rows,
                    &factor,
                    0.0,
                    &mut weighed.slice_mut(s![.., first + start..first + end]),
                );
            }
        }
        weighed
    }
}

/// The upper triangular U with UᵀSU = I, a block of columns at a time so that it runs as matrix products.
async fn decorrelator(covariance: Array2<f64>, pace: &Pace) -> Array2<f32> {
    let mut factor = Array2::<f64>::zeros(covariance.dim());
    for start in (0..covariance.nrows()).step_by(BLOCK) {
        let end = start + BLOCK;
        let earlier = factor.slice(s![..start, ..start]);
        let shared = earlier.t().dot(&covariance.slice(s![..start, start..end]));
        let fresh = &covariance.slice(s![start..end, start..end]) - &shared.t().dot(&shared);
        let inverse = whitener(&DMatrix::from_fn(BLOCK, BLOCK, |a, b| fresh[[a, b]]))
            .expect("the ridge keeps a covariance positive");
        let corner =
            Array2::from_shape_fn((BLOCK, BLOCK), |(a, b)| if a <= b { inverse[(b, a)] } else { 0.0 });
        let above = -earlier.dot(&shared.dot(&corner));
        factor.slice_mut(s![..start, start..end]).assign(&above);
        factor.slice_mut(s![start..end, start..end]).assign(&corner);
        pace.spend(4 * start * start * BLOCK).await;
    }
    factor.mapv(|value| value as f32)
}
