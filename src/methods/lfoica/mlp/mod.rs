//! LFOICA as published: a network per source turns Gaussian noise into that source, a matrix mixes
//! them, and Adam lowers the MMD between a generated batch and the data.

mod fit;
mod generators;
mod mixture;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::SourcesTask;
use super::options::check_factor;
use super::problem::{Problem, Request};
use crate::error::{Error, Result, check_range};
use crate::methods::{Estimator, Fit};
use crate::table::Dataset;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum MlpStart {
    /// The answer through characteristic functions.
    #[default]
    Lfoica,
    /// Random weights. It needs thousands of steps, and `sources` or `factor` where they apply.
    Random,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Tsify)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct LfoicaMlpOptions {
    /// Default overcomplete.
    pub task: SourcesTask,
    /// As for `lfoica`. Only for the tasks overcomplete and common-cause.
    pub sources: Option<u32>,
    /// As for `lfoica-subsampled`. Only for that task.
    pub factor: Option<i32>,
    /// Default lfoica.
    pub start: MlpStart,
    /// Hidden units in each source's network, from 4 to 64. Default 24.
    pub width: u32,
    /// From 1 to 50,000. Default 200.
    pub steps: u32,
    /// Generated rows per step, from 32 to 4,096. Default 2,000.
    pub batch: u32,
    /// Adam's highest rate, from 0.00001 to 1. The mixing moves at a tenth of it. Default 0.01.
    pub learning_rate: f64,
}

impl Default for LfoicaMlpOptions {
    fn default() -> Self {
        Self {
            task: SourcesTask::default(),
            sources: None,
            factor: None,
            start: MlpStart::default(),
            width: 24,
            steps: 200,
            batch: 2000,
            learning_rate: 0.01,
        }
    }
}

impl LfoicaMlpOptions {
    /// The option that sets this task's size, if one does.
    fn count_option(&self) -> Option<&'static str> {
        match self.task {
            SourcesTask::Overcomplete | SourcesTask::CommonCause => Some("sources"),
            SourcesTask::Subsampled => Some("factor"),
            SourcesTask::MeasurementError => None,
        }
    }
}

impl Estimator for LfoicaMlpOptions {
    fn validate(&self) -> Result<()> {
        check_factor(self.factor)?;
        check_range("width", self.width, 4..=64)?;
        check_range("steps", self.steps, 1..=50_000)?;
        check_range("batch", self.batch, 32..=4096)?;
        check_range("learningRate", self.learning_rate, 1e-5..=1.0)?;
        for (option, is_given) in [("sources", self.sources.is_some()), ("factor", self.factor.is_some())] {
            let applies = self.count_option() == Some(option);
            if is_given && !applies {
                return Err(Error::InvalidExperiment(format!(
                    "method: {option} is not an option of this task"
                )));
            }
            if applies && !is_given && self.start == MlpStart::Random {
                return Err(Error::InvalidExperiment(format!("method: a random start needs {option}")));
            }
        }
        Ok(())
    }

    fn start(&self, data: &Dataset, seed: u32) -> Result<Box<dyn Fit>> {
        let count = self.sources.or(self.factor.map(i32::unsigned_abs)).map(|count| count as usize);
        let request =
            Request { method: "lfoica-mlp", task: self.task, count, restarts: self.task.default_restarts() };
        Ok(Box::new(fit::MlpFit::new(Problem::new(request, data, seed)?, self.clone())))
    }
}
