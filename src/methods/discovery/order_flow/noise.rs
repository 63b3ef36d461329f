//! The flow's last layer: a monotone broken line between a mechanism's noise and a standard Gaussian.

use std::f64::consts::SQRT_2;

use libm::{cbrt, erfc, log};

use crate::stats::{Sorted, standard_deviation};

/// In standard deviations of the noise. It keeps the map invertible at a sharp edge.
const LEAST_SLOPE: f64 = 0.02;

/// Its corners, as `[gaussian, noise]`. Both ends go straight on.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct NoiseMap(Vec<[f64; 2]>);

impl NoiseMap {
    /// A straight line for Gaussian noise, and otherwise one through the noise's quantiles.
    pub fn new(noise: &[f64], is_gaussian: bool) -> Self {
        let spread = standard_deviation(noise).max(1e-9);
        if is_gaussian {
            return Self(vec![[0.0, 0.0], [1.0, spread]]);
        }
        let (sorted, rows) = (Sorted::new(noise), noise.len() as f64);
        // About where a Gaussian sample of this size has its fifth largest value, and its largest.
        let [inner, outer] = [rows / 12.0, rows].map(|count| 0.85 * (2.0 * log(count)).sqrt());
        let pieces = (1.2 * cbrt(rows)) as usize;
        let mut corners = vec![[-outer, sorted[0]]];
        for gaussian in (0..=pieces).map(|at| inner * (2.0 * at as f64 / pieces as f64 - 1.0)) {
            corners.push([gaussian, sorted.quantile(0.5 * erfc(-gaussian / SQRT_2))]);
        }
        corners.push([outer, sorted[sorted.len() - 1]]);
        for at in 1..corners.len() {
            let [[before, lower], [gaussian, value]] = [corners[at - 1], corners[at]];
            corners[at][1] = value.max(lower + LEAST_SLOPE * spread * (gaussian - before));
        }
        Self(corners)
    }

    pub fn is_sound(&self) -> bool {
        self.0.len() >= 2
    }

    pub fn to_noise(&self, gaussian: f64) -> f64 {
        self.cross(0, gaussian).0
    }

    /// Also gives the map's slope there.
    pub fn to_gaussian(&self, noise: f64) -> (f64, f64) {
        self.cross(1, noise)
    }

    fn cross(&self, side: usize, value: f64) -> (f64, f64) {
        let above = self.0.partition_point(|corner| corner[side] < value).clamp(1, self.0.len() - 1);
        let (low, high) = (self.0[above - 1], self.0[above]);
        let slope = (high[1 - side] - low[1 - side]) / (high[side] - low[side]);
        (low[1 - side] + slope * (value - low[side]), slope)
    }
}
