//! One experiment over many seeds, with up to two of its settings varied.

mod axis;
mod measures;
mod plan;
mod settings;
mod summary;

pub use axis::Axis;
pub use measures::{Measure, RowError, SweepRow};
pub use plan::{SweepPlan, sweep};
pub use summary::{CellSummary, Spread, SweepSummary};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tsify::Tsify;

use self::settings::{Base, Change};
use super::Experiment;
use crate::error::{Error, Result, check_range};
use crate::json;

const MAX_AXES: u32 = 2;
const MAX_CELLS: u32 = 1000;
const MAX_RUNS: u32 = 100_000;

/// What to vary in an experiment.
///
/// A cell is one value of each axis, and the last axis changes fastest. Run `n` is in cell
/// `n % cells`, with the experiment's seed plus `n / cells`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(default, deny_unknown_fields)]
pub struct Sweep {
    /// At most two axes. Default none, so that only the seed varies.
    pub vary: Vec<Axis>,
    /// How many seeds each cell gets, from the experiment's own upward. Default 10.
    pub seeds: u32,
    /// The measure to show first. Left out, it is the most telling one that the runs have.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub measure: Option<String>,
}

impl Default for Sweep {
    fn default() -> Self {
        Self { vary: Vec::new(), seeds: 10, measure: None }
    }
}

impl Sweep {
    /// # Errors
    ///
    /// [`Error::InvalidSweep`], or [`Error::OutOfRange`] for too many axes, cells or runs.
    pub fn from_value(value: Value) -> Result<Self> {
        let sweep: Self = json::read(&value).map_err(Error::InvalidSweep)?;
        sweep.check_shape().map(|()| sweep)
    }

    pub fn cells(&self) -> u32 {
        self.vary.iter().fold(1, |cells: u32, axis| cells.saturating_mul(axis.values.len() as u32))
    }

    pub fn runs(&self) -> u32 {
        self.cells().saturating_mul(self.seeds)
    }

    /// What a table calls each axis's column.
    pub fn names(&self) -> Vec<String> {
        let mut names: Vec<String> = self.vary.iter().map(|axis| axis.name().into()).collect();
        if let [first, second] = &mut names[..]
            && first == second
        {
            second.push('2');
        }
        names
    }

    /// The label that each axis has in a run's cell.
    pub fn labels(&self, run: u32) -> Vec<String> {
        self.place(run).into_iter().map(|(axis, at)| axis.label(at)).collect()
    }

    /// Builds every cell's experiment, so that a bad one is refused before any run. It reads no file.
    pub(super) fn check(&self, experiment: &Experiment) -> Result<()> {
        self.check_shape()?;
        self.vary.iter().try_for_each(Axis::check)?;
        let base = Base::of(experiment)?;
        (0..self.cells()).try_for_each(|cell| self.cell(&base, cell).map(drop))
    }

    /// The experiment of one run. Where the back end is left to `auto`, it is the CPU.
    pub(crate) fn experiment(&self, experiment: &Experiment, run: u32) -> Result<Experiment> {
        let base = Base::of(experiment)?;
        let cell = self.cell(&base, run)?;
        Ok(base.finish(cell, experiment.seed.wrapping_add(run / self.cells())))
    }

    fn check_shape(&self) -> Result<()> {
        check_range("the number of settings to vary", self.vary.len() as u32, 0..=MAX_AXES)?;
        if let Some(axis) = self.vary.iter().find(|axis| axis.values.is_empty()) {
            return Err(Error::InvalidSweep(format!("{} has no values", axis.name())));
        }
        check_range("the number of combinations of values", self.cells(), 1..=MAX_CELLS)?;
        check_range("seeds", self.seeds, 1..=MAX_RUNS / self.cells())?;
        self.measure.as_deref().map_or(Ok(()), measures::check_known)
    }

    /// Each axis, and which of its values a run has.
    fn place(&self, run: u32) -> Vec<(&Axis, usize)> {
        let (mut stride, mut place) = (self.cells() as usize, Vec::new());
        for axis in &self.vary {
            stride /= axis.values.len();
            place.push((axis, run as usize / stride % axis.values.len()));
        }
        place
    }

    fn cell(&self, base: &Base, run: u32) -> Result<Experiment> {
        let place = self.place(run);
        let changes: Vec<Change> = place.iter().flat_map(|&(axis, at)| axis.changes(at)).collect();
        base.with(&changes).map_err(|problem| {
            let values: Vec<String> =
                place.iter().map(|&(axis, at)| format!("{} = {}", axis.name(), axis.label(at))).collect();
            Error::InvalidSweep(format!("with {}: {}", values.join(" and "), problem.trim_end_matches('.')))
        })
    }
}
