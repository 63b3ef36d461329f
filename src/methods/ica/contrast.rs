//! How far a sample is from Gaussian, by the approximation of negentropy in Hyvärinen (1998).

use std::f64::consts::LN_2;

use wide::f32x4;

use crate::compute::sum;
use crate::stats::lanes::{Column, dot};

/// A Gaussian sample gathers this many nats of evidence against being one about once in 200.
pub const LEAST_EVIDENCE: f64 = 5.3;
/// Few enough for a product of factors up to 2 to stay within single precision.
const BLOCK: usize = 64;

/// Values with mean 0 and variance 1, padded with zeros, which add nothing to the contrast.
pub struct Packed {
    vectors: Column,
    count: usize,
}

impl Packed {
    /// Takes `count` values with mean 0.
    pub fn new(mut vectors: Column, count: usize) -> Self {
        let gain = f32x4::splat((count as f64 / dot(&vectors, &vectors)).sqrt() as f32);
        vectors.iter_mut().for_each(|four| *four *= gain);
        Self { vectors, count }
    }

    pub fn negentropy(&self) -> f64 {
        self.residual_negentropy(self, 0.0)
    }

    /// That of what `other` leaves unexplained, given the correlation of the two.
    pub fn residual_negentropy(&self, other: &Self, correlation: f64) -> f64 {
        let gain = (1.0 - correlation * correlation).sqrt().recip();
        let [own, share] = [gain, gain * correlation].map(|weight| f32x4::splat(weight as f32));
        let (mut even, mut odd) = (-LN_2 * (4 * self.vectors.len()) as f64, 0.0);
        for (block, others) in self.vectors.chunks(BLOCK).zip(other.vectors.chunks(BLOCK)) {
            let (mut sizes, mut factors, mut skews) = (f32x4::ZERO, f32x4::ONE, f32x4::ZERO);
            for (&value, &other) in block.iter().zip(others) {
                let u = own * value - share * other;
                let bounded = u.abs().fast_min(f32x4::splat(10.0));
                // ln cosh u = |u| + ln(1 + e^−2|u|) − ln 2, with one logarithm for the whole block.
                sizes += u.abs();
                factors *= (-2.0 * bounded).exp() + 1.0;
                skews += u * (-0.5 * bounded * bounded).exp();
            }
            even += f64::from(sum(sizes + factors.ln()));
            odd += f64::from(sum(skews));
        }
        let (even, odd) = (even / self.count as f64 - 0.37457, odd / self.count as f64);
        79.047 * even * even + 7.4129 * odd * odd
    }

    /// Whether Gaussian data could look like this, were it the least Gaussian of e^`log_tries` samples.
    /// For one Gaussian sample, the count times the negentropy is about exponential with mean 1.
    pub fn looks_gaussian(&self, log_tries: f64) -> bool {
        self.count as f64 * self.negentropy() < LEAST_EVIDENCE + log_tries
    }
}
