//! Differential entropy: the cost, in nats per value, of describing a sample.

use std::f64::consts::{E, TAU};

use libm::log;

use super::{Sorted, standard_deviation};

/// Keeps the entropy of tied values finite. Samples are in standard units.
const RESOLUTION: f64 = 1e-9;

/// A sample's entropy under each of several assumptions about its shape.
#[derive(Clone, Copy, Debug)]
pub struct Entropies {
    pub gaussian: f64,
    pub laplace: f64,
    pub uniform: f64,
    /// With no assumption: the m-spacing estimate of Vasicek (1976), m = √n/2.
    pub free: f64,
    /// What the free form must gain to be preferred: more than it gains by chance on Gaussian samples.
    free_penalty: f64,
}

impl Entropies {
    pub fn of(values: &[f64]) -> Self {
        let sorted = Sorted::new(values);
        let (count, last) = (sorted.len() as f64, sorted.len() - 1);
        let reach = (count.sqrt() / 2.0).round() as usize;
        let spacing = |index: usize| {
            let (low, high) = (index.saturating_sub(reach), (index + reach).min(last));
            log(count * (sorted[high] - sorted[low] + RESOLUTION) / (high - low) as f64)
        };
        let median = sorted.quantile(0.5);
        let distance = values.iter().map(|value| (value - median).abs()).sum::<f64>() / count;
        Self {
            gaussian: log((TAU * E).sqrt() * standard_deviation(values) + RESOLUTION),
            laplace: log(2.0 * E * distance + RESOLUTION),
            uniform: log(sorted[last] - sorted[0] + RESOLUTION),
            free: (0..=last).map(spacing).sum::<f64>() / count,
            free_penalty: 1.2 / count.sqrt(),
        }
    }

    /// The cheapest of the Gaussian, Laplace and penalised free-form descriptions.
    pub fn best(self) -> f64 {
        self.gaussian.min(self.laplace).min(self.free + self.free_penalty)
    }

    /// Whether a Gaussian or Laplace density describes the sample well enough.
    pub fn is_simple(self) -> bool {
        self.best() < self.free + self.free_penalty
    }
}
