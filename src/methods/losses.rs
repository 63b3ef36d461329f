//! The record of a fit's losses, for drawing.

use serde::Serialize;
use tsify::Tsify;

use crate::numbers::Numbers;

/// Mean negative log-likelihoods in nats per row, by optimiser step.
#[derive(Clone, Debug, Default, Serialize, Tsify)]
pub struct LossCurve {
    pub steps: Numbers,
    /// Empty if only held-out rows are measured.
    pub training: Numbers,
    /// Empty if no rows are held out.
    pub validation: Numbers,
}

impl LossCurve {
    pub fn push(&mut self, step: u32, training: Option<f64>, validation: Option<f64>) {
        self.steps.0.push(step.into());
        self.training.0.extend(training);
        self.validation.0.extend(validation);
    }
}
