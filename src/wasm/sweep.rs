//! Sweeps. A sweep and its rows go from one worker to another as JSON.

use wasm_bindgen::prelude::*;

use super::{JsResult, Plan, Run, parse, to_json};
use crate::deferred::deferred;
use crate::experiment::{Experiment, Sweep, SweepPlan, SweepRow};
use crate::{Error, export, json};

fn read_sweep(json: &str) -> crate::Result<Sweep> {
    Sweep::from_value(parse(json)?)
}

/// A line at a time, so that a long sweep is never all held as untyped JSON.
fn read_rows(lines: &str) -> crate::Result<Vec<SweepRow>> {
    lines.lines().map(|line| json::read(&parse(line)?).map_err(Error::InvalidSweep)).collect()
}

#[wasm_bindgen]
impl Plan {
    /// Gives how many runs may each hold the data at once.
    #[wasm_bindgen(js_name = checkSweep)]
    pub async fn check_sweep(self, sweep: String) -> JsResult<u32> {
        let experiment = self.0;
        Ok(deferred!(repeats, |experiment: Experiment, sweep: String| -> crate::Result<u32> {
            Ok(SweepPlan::new(experiment, read_sweep(&sweep)?)?.most_copies())
        })?)
    }

    /// That of one run of a sweep that has been checked.
    #[wasm_bindgen(js_name = inSweep)]
    pub fn in_sweep(self, sweep: &str, run: u32) -> JsResult<Plan> {
        Ok(Self(read_sweep(sweep)?.experiment(&self.0, run)?))
    }
}

#[wasm_bindgen]
impl Run {
    /// The JSON of a [`SweepRow`], still without its number and time.
    pub fn row(&self) -> JsResult<String> {
        Ok(to_json(&self.0.row(0)?))
    }
}

/// The JSON of a `SweepSummary`.
#[wasm_bindgen(js_name = sweepSummary)]
pub async fn sweep_summary(sweep: String, rows: String, has_time: bool) -> JsResult<String> {
    Ok(deferred!(repeats, |sweep: String, rows: String, has_time: bool| -> crate::Result<String> {
        Ok(to_json(&read_sweep(&sweep)?.summary(&read_rows(&rows)?, has_time)))
    })?)
}

#[wasm_bindgen(js_name = sweepCsv)]
pub async fn sweep_csv(sweep: String, rows: String, has_time: bool) -> JsResult<String> {
    Ok(deferred!(repeats, |sweep: String, rows: String, has_time: bool| -> crate::Result<String> {
        Ok(export::sweep_csv(&read_sweep(&sweep)?, &read_rows(&rows)?, has_time))
    })?)
}
