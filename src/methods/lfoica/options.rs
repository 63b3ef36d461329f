//! The settings of the three estimators that work through characteristic functions.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::fit::SourcesFit;
use super::problem::{MAX_FACTOR, Problem, Request};
use crate::error::{Result, check_range};
use crate::methods::{Estimator, Fit};
use crate::table::Dataset;

/// What the sources are taken to be.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum SourcesTask {
    /// Independent signals, mixed by any matrix.
    #[default]
    Overcomplete,
    /// The noises of a cause and its effect, and any hidden causes of both.
    CommonCause,
    /// The shocks of a linear graph, and each sensor's noise.
    MeasurementError,
    /// The shocks of a linear series, at the seen steps and those between.
    Subsampled,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Tsify)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct LfoicaOptions {
    /// From one to four times the number of columns, and at most 24. Default: counts are compared.
    pub sources: Option<u32>,
    /// Whether to read two columns as a cause and its effect, and report the effects that hidden
    /// common causes leave possible. Default false.
    pub common_cause: bool,
    /// Random starts, from 1 to 64. Default 8.
    pub restarts: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Tsify)]
#[serde(default, deny_unknown_fields)]
pub struct MeasurementErrorOptions {
    /// Random starts for each number of nodes with children, from 1 to 64. Default 2.
    pub restarts: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Tsify)]
#[serde(default, deny_unknown_fields)]
pub struct SubsampledOptions {
    /// Causal steps from one row to the next, from 1 to 8. Default: 1 to 5 are compared.
    pub factor: Option<i32>,
    /// Starts for each factor, from 1 to 64. Default 20.
    pub restarts: u32,
}

impl Default for LfoicaOptions {
    fn default() -> Self {
        Self { sources: None, common_cause: false, restarts: 8 }
    }
}

impl Default for MeasurementErrorOptions {
    fn default() -> Self {
        Self { restarts: 2 }
    }
}

impl Default for SubsampledOptions {
    fn default() -> Self {
        Self { factor: None, restarts: 20 }
    }
}

impl SourcesTask {
    pub(super) fn default_restarts(self) -> u32 {
        match self {
            Self::Overcomplete | Self::CommonCause => LfoicaOptions::default().restarts,
            Self::MeasurementError => MeasurementErrorOptions::default().restarts,
            Self::Subsampled => SubsampledOptions::default().restarts,
        }
    }
}

pub(super) fn check_factor(factor: Option<i32>) -> Result<()> {
    factor.map_or(Ok(()), |factor| check_range("factor", factor, 1..=MAX_FACTOR))
}

fn check_restarts(restarts: u32) -> Result<()> {
    check_range("restarts", restarts, 1..=64)
}

fn start(request: Request, data: &Dataset, seed: u32) -> Result<Box<dyn Fit>> {
    Ok(Box::new(SourcesFit::new(Problem::new(request, data, seed)?)))
}

impl Estimator for LfoicaOptions {
    fn validate(&self) -> Result<()> {
        check_restarts(self.restarts)
    }

    fn start(&self, data: &Dataset, seed: u32) -> Result<Box<dyn Fit>> {
        let task = if self.common_cause { SourcesTask::CommonCause } else { SourcesTask::Overcomplete };
        let count = self.sources.map(|sources| sources as usize);
        start(Request { method: "lfoica", task, count, restarts: self.restarts }, data, seed)
    }
}

impl Estimator for MeasurementErrorOptions {
    fn validate(&self) -> Result<()> {
        check_restarts(self.restarts)
    }

    fn start(&self, data: &Dataset, seed: u32) -> Result<Box<dyn Fit>> {
        let (method, task) = ("lfoica-measurement-error", SourcesTask::MeasurementError);
        start(Request { method, task, count: None, restarts: self.restarts }, data, seed)
    }
}

impl Estimator for SubsampledOptions {
    fn validate(&self) -> Result<()> {
        check_factor(self.factor)?;
        check_restarts(self.restarts)
    }

    fn start(&self, data: &Dataset, seed: u32) -> Result<Box<dyn Fit>> {
        let (task, count) = (SourcesTask::Subsampled, self.factor.map(|factor| factor as usize));
        start(Request { method: "lfoica-subsampled", task, count, restarts: self.restarts }, data, seed)
    }
}
