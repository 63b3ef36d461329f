//! A pair's location-scale equation, as two tabulated curves.

use serde::{Deserialize, Serialize};

use crate::stats::Scale;

/// `effect = location(cause) + scale(cause) · noise`, in standard units.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Curves {
    pub scales: [Scale; 2],
    /// The position of the cause in the pair.
    pub cause: usize,
    /// As `[cause, location, scale]` in ascending order, joined by lines that go on past both ends.
    pub corners: Vec<[f64; 3]>,
}

impl Curves {
    pub(super) fn is_sound(&self) -> bool {
        self.cause < 2 && self.corners.len() >= 2
    }

    pub(super) fn apply(&self, row: &[f64]) -> Vec<f64> {
        let mut noise: Vec<f64> = (0..2).map(|at| self.scales[at].standardise(row[at])).collect();
        let cause = noise[self.cause];
        let above = self.corners.partition_point(|corner| corner[0] < cause).clamp(1, self.corners.len() - 1);
        let (low, high) = (self.corners[above - 1], self.corners[above]);
        let share = (cause - low[0]) / (high[0] - low[0]);
        let [location, scale] = [1, 2].map(|curve| low[curve] + share * (high[curve] - low[curve]));
        noise[1 - self.cause] = (noise[1 - self.cause] - location) / scale;
        noise
    }
}
