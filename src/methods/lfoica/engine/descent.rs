//! Levenberg–Marquardt, one iteration at a time.

use super::lanes::{self, Lanes};

const TRIES: usize = 8;
const NUDGE: f64 = 1e-6;

/// A cost that is a sum of squared residuals r.
pub trait LeastSquares {
    fn cost(&self, at: &[f64]) -> f64;
    /// The lower triangle of JᵀJ, and Jᵀr as one more row, for the Jacobian J of the residuals.
    fn linearise(&self, at: &[f64]) -> Vec<Lanes>;
}

pub struct Descent {
    pub at: Vec<f64>,
    pub cost: f64,
    damping: f64,
    least_damping: f64,
}

impl Descent {
    /// `curvature` is roughly the size of JᵀJ.
    pub fn new(problem: &dyn LeastSquares, at: Vec<f64>, curvature: f64) -> Self {
        Self { cost: problem.cost(&at), at, damping: 0.01 * curvature, least_damping: 1e-7 * curvature }
    }

    /// Gives by how much the cost fell.
    pub fn step(&mut self, problem: &dyn LeastSquares) -> f64 {
        let mut curvature = problem.linearise(&self.at);
        let slope = curvature.pop().expect("the last row");
        for _ in 0..TRIES {
            let back = lanes::solve(&lanes::whitener(&curvature, self.damping), &slope);
            let mut trial = self.at.clone();
            (0..trial.len()).for_each(|at| trial[at] -= f64::from(lanes::get(&back, at)));
            let cost = problem.cost(&trial);
            if cost < self.cost {
                self.at = trial;
                self.damping = (self.damping / 3.0).max(self.least_damping);
                return std::mem::replace(&mut self.cost, cost) - cost;
            }
            self.damping *= 4.0;
        }
        0.0
    }
}

/// A function that is cheap enough to differentiate by finite differences.
pub struct Residuals<'a>(pub &'a dyn Fn(&[f64]) -> Vec<f64>);

impl Residuals<'_> {
    /// A row of derivatives for each parameter, then the residuals.
    pub fn derivatives(&self, at: &[f64]) -> Vec<Lanes> {
        let (here, mut nudged, mut rows) = (self.0(at), at.to_vec(), Vec::new());
        for parameter in 0..at.len() {
            nudged[parameter] += NUDGE;
            let there = self.0(&nudged);
            rows.push(lanes::from_fn(here.len(), &|at| (there[at] - here[at]) / NUDGE));
            nudged[parameter] = at[parameter];
        }
        rows.push(lanes::from_fn(here.len(), &|at| here[at]));
        rows
    }
}

impl LeastSquares for Residuals<'_> {
    fn cost(&self, at: &[f64]) -> f64 {
        self.0(at).iter().map(|residual| residual * residual).sum()
    }

    fn linearise(&self, at: &[f64]) -> Vec<Lanes> {
        lanes::gram(&self.derivatives(at))
    }
}
