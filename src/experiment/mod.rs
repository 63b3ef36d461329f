//! The one way in and out: experiments, runs, reports and links.

mod assessor;
mod curves;
mod data;
mod link;
mod presets;
mod recovery;
mod report;
mod run;
mod scoring;
mod snapshot;
mod stability;
mod sweep;
mod tables;
mod threads;

pub(crate) use data::Loaded;
pub use data::{Data, Drawn};
pub use link::{Link, LinkOptions, Theme};
pub use presets::{Preset, presets};
pub use report::{Outcome, Report, Score};
pub use run::Run;
pub use scoring::{MatchedLatents, SourcesScore, TrueGraph, TrueLatents, TrueSources, UnmixingScore};
pub use snapshot::{
    Assessment, MeasuredDependence, MechanismBand, MechanismCurve, Recovery, RecoveryScore, Snapshot,
};
pub use stability::{
    EdgeSupport, Gist, LatentSupport, Refit, Stability, StabilityOptions, StabilityPlan, Tally, Vary,
    stability, stability_with,
};
pub use sweep::{
    Axis, CellSummary, Measure, RowError, Spread, Sweep, SweepPlan, SweepRow, SweepSummary, sweep,
};
pub use tables::{CsvData, TableData};
pub use threads::{fit_with, run, run_with};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tsify::Tsify;

use crate::compute::BackendChoice;
use crate::error::{Error, Result, check_range};
use crate::json;
use crate::methods::{Method, Query};

/// The version of the experiment format, which links share.
pub const VERSION: u32 = 1;
/// The release of Unmix. Digests are equal within one release.
pub const RELEASE: &str = env!("CARGO_PKG_VERSION");
const MAX_QUERIES: u32 = 200;

/// Everything that determines a result.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Tsify)]
#[serde(deny_unknown_fields, expecting = "an object with version, data and method")]
pub struct Experiment {
    #[tsify(type = "1")]
    pub version: u32,
    /// Fixes generated data, the split, the starting weights and the batch order. Default 0.
    #[serde(default)]
    pub seed: u32,
    #[serde(default)]
    pub backend: BackendChoice,
    pub data: Data,
    pub method: Method,
    /// What-if questions for the fitted model. The report answers them in order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub queries: Vec<Query>,
}

impl Experiment {
    pub fn new(data: Data, method: Method) -> Self {
        Self { version: VERSION, seed: 0, backend: BackendChoice::Auto, data, method, queries: Vec::new() }
    }

    /// Reads an experiment, fills in its defaults and checks it.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidExperiment`] for a misspelt or mistyped field, and those of [`Self::validate`].
    pub fn from_json(json: &str) -> Result<Self> {
        Self::from_value(
            serde_json::from_str(json).map_err(|error| Error::InvalidExperiment(error.to_string()))?,
        )
    }

    /// The same as [`Self::from_json`], for JSON that is already parsed.
    pub fn from_value(value: Value) -> Result<Self> {
        // A later version may have fields that would get a less helpful message.
        value["version"].as_u64().map(check_version).transpose()?;
        let mut experiment: Self = json::read(&value).map_err(Error::InvalidExperiment)?;
        experiment.validate()?;
        if let Data::World(world) = &mut experiment.data {
            world.fill_defaults();
        }
        if let Data::Graph(graph) = &mut experiment.data {
            graph.fill_defaults();
        }
        Ok(experiment)
    }

    /// # Errors
    ///
    /// [`Error::UnsupportedVersion`], or [`Error::OutOfRange`] for a setting past its limits.
    pub fn validate(&self) -> Result<()> {
        check_version(self.version.into())?;
        check_range("the number of queries", self.queries.len() as u32, 0..=MAX_QUERIES)?;
        self.data.validate()?;
        self.method.validate()
    }
}

fn check_version(version: u64) -> Result<()> {
    if version == u64::from(VERSION) { Ok(()) } else { Err(Error::UnsupportedVersion(version)) }
}
