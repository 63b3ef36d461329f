//! Levenberg–Marquardt, one iteration at a time.

use nalgebra::{DMatrix, DVector};

const TRIES: usize = 8;
const NUDGE: f64 = 1e-6;

/// A cost that is a sum of squared residuals r.
pub trait LeastSquares {
    fn cost(&self, at: &[f64]) -> f64;
    /// JᵀJ and Jᵀr, for the Jacobian J of the residuals.
    fn linearise(&self, at: &[f64]) -> (DMatrix<f64>, DVector<f64>);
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
        let (curvature, slope) = problem.linearise(&self.at);
        for _ in 0..TRIES {
            let damped = &curvature + DMatrix::from_diagonal_element(slope.len(), slope.len(), self.damping);
            if let Some(factor) = damped.cholesky() {
                let trial: Vec<f64> =
                    self.at.iter().zip(&factor.solve(&slope)).map(|(at, back)| at - back).collect();
                let cost = problem.cost(&trial);
                if cost < self.cost {
                    self.at = trial;
                    self.damping = (self.damping / 3.0).max(self.least_damping);
                    return std::mem::replace(&mut self.cost, cost) - cost;
                }
            }
            self.damping *= 4.0;
        }
        0.0
    }
}

/// A function that is cheap enough to differentiate by finite differences.
pub struct Residuals<'a>(pub &'a dyn Fn(&[f64]) -> Vec<f64>);

impl Residuals<'_> {
    /// `[residual][parameter]`
    pub fn jacobian(&self, at: &[f64]) -> DMatrix<f64> {
        let (here, mut nudged, mut slopes) = (self.0(at), at.to_vec(), Vec::new());
        for parameter in 0..at.len() {
            nudged[parameter] += NUDGE;
            slopes.extend(self.0(&nudged).iter().zip(&here).map(|(there, here)| (there - here) / NUDGE));
            nudged[parameter] = at[parameter];
        }
        DMatrix::from_vec(here.len(), at.len(), slopes)
    }
}

impl LeastSquares for Residuals<'_> {
    fn cost(&self, at: &[f64]) -> f64 {
        self.0(at).iter().map(|residual| residual * residual).sum()
    }

    fn linearise(&self, at: &[f64]) -> (DMatrix<f64>, DVector<f64>) {
        let jacobian = self.jacobian(at);
        (jacobian.transpose() * &jacobian, jacobian.transpose() * DVector::from(self.0(at)))
    }
}
