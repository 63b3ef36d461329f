//! Numerical checks that a world's interventions differ enough from each other.
//!
//! With ℓ the log ratio of an environment's density to a reference's, every condition says that
//! some derivatives of ℓ, with one row for each environment, have full column rank.

use nalgebra::DMatrix;

use crate::simulate::WorldTruth;
use crate::simulate::world::CausalModel;

const PROBES: usize = 64;
/// "Almost everywhere" allows a few probes to land next to a point where the rank drops.
const ALLOWED_MISSES: usize = 3;
const STEP: f64 = 1e-3;
/// Well above the error of the finite differences.
const TOLERANCE: f64 = 1e-6;

/// Environments are positions in a [`CausalModel`].
pub(super) struct Condition<'a> {
    pub reference: usize,
    pub environments: &'a [usize],
    /// ℓ is differentiated by each of these.
    pub nodes: &'a [usize],
    /// Whether second derivatives count too.
    pub has_curvature: bool,
}

impl Condition<'_> {
    /// Whether there are enough environments for it to be possible.
    pub fn is_possible(&self) -> bool {
        self.environments.len() >= self.columns()
    }

    pub fn holds(&self, truth: &WorldTruth) -> bool {
        let probes = truth.typical.iter().take(PROBES);
        let mut misses = probes.filter(|point| !self.has_full_rank(&truth.model, point));
        self.is_possible() && misses.nth(ALLOWED_MISSES).is_none()
    }

    fn columns(&self) -> usize {
        self.nodes.len() * if self.has_curvature { 2 } else { 1 }
    }

    fn has_full_rank(&self, model: &CausalModel, point: &[f64]) -> bool {
        let derivatives = DMatrix::from_fn(self.environments.len(), self.columns(), |row, column| {
            let [below, at, above] = [-STEP, 0.0, STEP].map(|step| {
                let mut point = point.to_vec();
                point[self.nodes[column % self.nodes.len()]] += step;
                self.log_ratio(model, self.environments[row], &point)
            });
            if column < self.nodes.len() {
                (above - below) / (2.0 * STEP)
            } else {
                (above - 2.0 * at + below) / (STEP * STEP)
            }
        });
        let floor = TOLERANCE * derivatives.amax().max(1.0);
        let pivots = derivatives.full_piv_lu().u();
        (0..self.columns()).all(|at| pivots[(at, at)].abs() > floor)
    }

    fn log_ratio(&self, model: &CausalModel, environment: usize, point: &[f64]) -> f64 {
        let pairs = model.mechanisms[environment].iter().zip(&model.mechanisms[self.reference]);
        let changed = pairs.zip(point).filter(|((new, old), _)| new != old);
        changed
            .map(|((new, old), &value)| new.log_density(point, value) - old.log_density(point, value))
            .sum()
    }
}
