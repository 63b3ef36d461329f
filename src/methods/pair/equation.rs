//! A fitted structural equation, whichever flow it came from.

use crate::flows::Base;
use crate::stats::Sorted;

/// The shares of the distribution below the median and the edges of the 50% and 90% bands.
pub const BAND_SHARES: [f64; 5] = [0.05, 0.25, 0.5, 0.75, 0.95];

/// `effect = location(cause) + scale(cause) · noise`, in standard units.
pub trait Equation {
    /// The position of the cause in the pair.
    fn cause(&self) -> usize;

    /// The location and scale at each of these values of the cause.
    fn location_scale(&self, causes: &[f64]) -> Vec<[f64; 2]>;

    fn noise(&self) -> Noise;

    /// The noise that the equation needs to explain each point.
    fn residuals(&self, causes: &[f64], effects: &[f64]) -> Vec<f64> {
        self.location_scale(causes)
            .iter()
            .zip(effects)
            .map(|([location, scale], effect)| (effect - location) / scale)
            .collect()
    }
}

pub enum Noise {
    Assumed(Base),
    Measured(Sorted),
}

impl Noise {
    pub fn quantile(&self, share: f64) -> f64 {
        match self {
            Self::Measured(sample) => sample.quantile(share),
            Self::Assumed(base) => {
                let halve = |[low, high]: [f64; 2], _| {
                    let middle = (low + high) / 2.0;
                    if base.cdf(middle) < share { [middle, high] } else { [low, middle] }
                };
                (0..50).fold([-20.0, 20.0], halve)[0]
            }
        }
    }

    /// The probability of a value below `z`. A sample is smoothed by Silverman's rule.
    pub fn cdf(&self, z: f64) -> f64 {
        match self {
            Self::Assumed(base) => base.cdf(z),
            Self::Measured(sample) => {
                let count = sample.len() as f64;
                let spread = (sample.quantile(0.75) - sample.quantile(0.25)) / 1.34;
                let bandwidth = (0.9 * spread * libm::pow(count, -0.2)).max(1e-9);
                sample.iter().map(|value| Base::Gaussian.cdf((z - value) / bandwidth)).sum::<f64>() / count
            }
        }
    }
}
