//! The kernel of the MMD. It undoes the correlation between sampling errors at nearby frequencies,
//! so that a squared distance reads roughly as a chi-square.

use nalgebra::DMatrix;

use super::lanes::{self, Lanes};
use crate::methods::matrices::across;

const RIDGE: f64 = 0.0003;

/// For the real and for the imaginary parts, the inverse of the errors' Cholesky factor.
/// It is triangular, so the leading rows serve the leading frequencies.
pub struct Weighting([Vec<Lanes>; 2]);

impl Weighting {
    /// For this many rows of white data with rather heavy tails, at frequencies given as `[variable][frequency]`.
    /// A far-out row has an unrelated phase at each frequency, so such rows add to the diagonal.
    pub fn new(frequencies: &DMatrix<f64>, rows: f64, far_share: f64) -> Self {
        let products = across(frequencies, frequencies);
        let typical = |squared: f64| {
            let base = 1.0 + squared / 6.0;
            1.0 / (base * base * base)
        };
        Self([true, false].map(|is_real| {
            let covariance = |a: usize, b: usize| {
                let (first, second, cross) = (products[(a, a)], products[(b, b)], 2.0 * products[(b, a)]);
                let (apart, together) = (typical(first + second - cross), typical(first + second + cross));
                let rest =
                    if is_real { 0.5 * together - typical(first) * typical(second) } else { -0.5 * together };
                (0.5 * apart + rest) / rows
            };
            let lower: Vec<Lanes> =
                (0..products.nrows()).map(|a| lanes::from_fn(a + 1, &|b| covariance(a, b))).collect();
            lanes::whitener(&lower, (RIDGE + 0.5 * far_share) / rows)
        }))
    }

    /// Weighs rows of real parts and rows of imaginary parts, and joins each pair.
    pub fn apply(&self, parts: &[Vec<Lanes>; 2]) -> Vec<Lanes> {
        let vectors = parts[0][0].len();
        let mut weighed: Vec<Lanes> = parts[0].iter().map(|_| Vec::with_capacity(2 * vectors)).collect();
        for (rows, factor) in parts.iter().zip(&self.0) {
            lanes::append_products(&mut weighed, rows, &factor[..4 * vectors], false);
        }
        weighed
    }
}
