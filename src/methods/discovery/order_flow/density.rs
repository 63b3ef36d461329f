//! The flow from the variables to their Gaussians. It holds no rows, so it can be saved.

use std::f64::consts::TAU;

use libm::log;
use serde::{Deserialize, Serialize};

use super::basis::{Basis, FEATURES};
use super::mechanism::Mechanism;
use crate::stats::Scale;

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Density {
    /// Where each of the user's columns is in the lists below.
    pub(super) places: Vec<usize>,
    pub(super) scales: Vec<Scale>,
    pub(super) bases: Vec<Basis>,
    pub(super) mechanisms: Vec<Mechanism>,
}

impl Density {
    /// Each variable's Gaussian and the log density, for a row in the user's order and units.
    pub(crate) fn explain(&self, values: impl Iterator<Item = f64>) -> (Vec<f64>, f64) {
        let encoded = self.encode(&self.standardise(values));
        let constant: f64 = self.scales.iter().map(|scale| log(scale.spread) + 0.5 * log(TAU)).sum();
        let sum: f64 =
            encoded.iter().map(|(gaussian, log_slope)| log_slope - 0.5 * gaussian * gaussian).sum();
        // Only an overflow, absurdly far from the data, gives NaN.
        let log_density = if sum.is_nan() { f64::NEG_INFINITY } else { sum - constant };
        (self.places.iter().map(|&at| encoded[at].0).collect(), log_density)
    }

    /// Whether one that was read from a file can be evaluated on this many variables.
    pub(crate) fn is_sound(&self, size: usize) -> bool {
        [self.places.len(), self.scales.len(), self.bases.len(), self.mechanisms.len()] == [size; 4]
            && self.places.iter().all(|&at| at < size)
            && self.bases.iter().all(|basis| basis.ends[0] <= basis.ends[1])
            && self.mechanisms.iter().all(|mechanism| mechanism.is_sound(size))
    }

    /// Takes a row in the user's order and units.
    pub(super) fn standardise(&self, values: impl Iterator<Item = f64>) -> Vec<f64> {
        let mut row = vec![0.0; self.places.len()];
        self.places.iter().zip(values).for_each(|(&at, value)| row[at] = self.scales[at].standardise(value));
        row
    }

    pub(super) fn features(&self, row: &[f64]) -> Vec<[f64; FEATURES]> {
        self.bases.iter().zip(row).map(|(basis, &value)| basis.features(value)).collect()
    }

    /// Each variable's Gaussian, and the logarithm of its slope.
    pub(super) fn encode(&self, row: &[f64]) -> Vec<(f64, f64)> {
        let features = self.features(row);
        self.mechanisms
            .iter()
            .zip(row)
            .map(|(mechanism, &value)| mechanism.encode(value, &features))
            .collect()
    }
}
