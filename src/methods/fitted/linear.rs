//! A linear map of a row.

use std::f64::consts::TAU;

use indexmap::IndexMap;
use nalgebra::DMatrix;
use serde::{Deserialize, Serialize};

/// `intercepts + weights · (row − centres)`
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Linear {
    pub centres: Vec<f64>,
    pub usual: Affine,
    /// What takes the usual one's place in an environment, by its label.
    pub by_environment: IndexMap<String, Affine>,
    /// If the outputs are independent Gaussian residuals, their spreads. A log density then follows.
    pub noise_spreads: Vec<f64>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Affine {
    /// As `[output][variable]`.
    weights: Vec<Vec<f64>>,
    intercepts: Vec<f64>,
}

impl Affine {
    pub fn new(weights: &DMatrix<f64>, intercepts: Vec<f64>) -> Self {
        Self { weights: weights.row_iter().map(|row| row.iter().copied().collect()).collect(), intercepts }
    }
}

impl Linear {
    pub fn new(centres: Vec<f64>, usual: Affine) -> Self {
        Self { centres, usual, by_environment: IndexMap::new(), noise_spreads: Vec::new() }
    }

    pub(super) fn outputs(&self, variables: usize) -> Option<usize> {
        let count = self.usual.intercepts.len();
        let fits = |Affine { weights, intercepts }: &Affine| {
            [weights.len(), intercepts.len()] == [count; 2]
                && weights.iter().all(|row| row.len() == variables)
        };
        let is_sound = self.centres.len() == variables
            && self.by_environment.values().chain([&self.usual]).all(fits)
            && [0, count].contains(&self.noise_spreads.len());
        is_sound.then_some(count + usize::from(!self.noise_spreads.is_empty()))
    }

    pub(super) fn apply(&self, row: &[f64], environment: Option<usize>) -> Vec<f64> {
        let Affine { weights, intercepts } = environment.map_or(&self.usual, |at| &self.by_environment[at]);
        let output = |(weights, intercept): (&Vec<f64>, &f64)| {
            let terms = weights.iter().zip(row).zip(&self.centres);
            terms.fold(*intercept, |sum, ((weight, value), centre)| sum + weight * (value - centre))
        };
        let mut outputs: Vec<f64> = weights.iter().zip(intercepts).map(output).collect();
        if !self.noise_spreads.is_empty() {
            let cost = |(residual, spread): (&f64, &f64)| {
                0.5 * (residual / spread) * (residual / spread) + libm::log(spread * TAU.sqrt())
            };
            outputs.push(-outputs.iter().zip(&self.noise_spreads).map(cost).sum::<f64>());
        }
        outputs
    }
}
