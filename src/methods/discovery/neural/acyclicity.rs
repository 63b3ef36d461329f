//! The smooth measure of a weighted graph's cycles, and the augmented Lagrangian that drives it to zero.

use nalgebra::DMatrix;

use crate::graph::Constraints;

/// A graph whose measure is below this counts as acyclic.
pub const TOLERANCE: f64 = 1e-8;
/// Past this, the penalty cannot be told from a hard constraint.
pub const MOST_PENALTY: f64 = 1e16;

/// `penalty · h²/2 + multiplier · h`
pub struct Lagrangian {
    pub penalty: f64,
    pub multiplier: f64,
}

impl Lagrangian {
    pub fn value(&self, cycles: f64) -> f64 {
        (0.5 * self.penalty * cycles + self.multiplier) * cycles
    }

    pub fn slope(&self, cycles: f64) -> f64 {
        self.penalty * cycles + self.multiplier
    }
}

/// `h = tr exp(A) − d` (Zheng et al., 2018) and its gradient, for strengths `A` as `(from, to)`.
/// A required edge counts in full however weak it is, so that no path can come back round it.
pub fn cycles(strengths: &DMatrix<f64>, known: &Constraints) -> (f64, DMatrix<f64>) {
    let size = strengths.nrows();
    let graph = strengths
        .map_with_location(|from, to, strength| strength + f64::from(u8::from(known.requires(from, to))));
    // Scaling and squaring on exp(A) − I. No entry is negative, so nothing cancels, even in a tiny h.
    let norm = graph.column_iter().map(|column| column.sum()).fold(0.0, f64::max);
    let squarings = libm::log2(8.0 * norm).ceil().clamp(0.0, 60.0) as i32;
    let scaled = graph * libm::scalbn(1.0, -squarings);
    let (mut walks, mut product) = (DMatrix::zeros(size, size), scaled.clone());
    for power in (1..=6).rev() {
        product.copy_from(&scaled);
        product.gemm(1.0 / f64::from(power), &scaled, &walks, 1.0 / f64::from(power));
        std::mem::swap(&mut walks, &mut product);
    }
    for _ in 0..squarings {
        product.copy_from(&walks);
        product.gemm(1.0, &walks, &walks, 2.0);
        std::mem::swap(&mut walks, &mut product);
    }
    (walks.trace(), walks.transpose() + DMatrix::identity(size, size))
}
