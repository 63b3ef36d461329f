//! Refits and their tally. A gist goes from one worker to another as JSON.

use wasm_bindgen::prelude::*;

use super::{JsResult, Plan, Run, parse, to_js, to_json};
use crate::experiment::{self, StabilityPlan};
use crate::{Error, tagged};

fn read<T: serde::de::DeserializeOwned>(json: &str) -> crate::Result<T> {
    tagged::read(parse(json)?).map_err(Error::InvalidExperiment)
}

#[wasm_bindgen]
impl Plan {
    /// `refit` is the JSON of a [`experiment::Refit`].
    #[wasm_bindgen(js_name = startRefit)]
    pub async fn start_refit(self, refit: String) -> JsResult<Run> {
        Ok(Run(crate::Run::start_refit(self.0, read(&refit)?).await?))
    }
}

#[wasm_bindgen]
impl Run {
    pub fn gist(&self) -> JsResult<String> {
        Ok(to_json(&self.0.gist()?))
    }

    #[wasm_bindgen(js_name = mostCopies)]
    pub fn most_copies(&self) -> u32 {
        self.0.most_copies()
    }

    /// `options` is the JSON of [`experiment::StabilityOptions`].
    #[wasm_bindgen(js_name = stabilityPlan, unchecked_return_type = "StabilityPlan")]
    pub fn stability_plan(&self, options: &str) -> JsResult {
        to_js(&StabilityPlan::new(self.0.method(), read(options)?)?)
    }

    pub fn tally(&self, options: &str) -> JsResult<Tally> {
        Ok(Tally(experiment::Tally::new(
            StabilityPlan::new(self.0.method(), read(options)?)?,
            self.0.gist()?,
        )))
    }
}

#[wasm_bindgen]
pub struct Tally(experiment::Tally);

#[wasm_bindgen]
impl Tally {
    #[wasm_bindgen(unchecked_return_type = "Stability")]
    pub fn add(&mut self, number: u32, outcome: String, is_refusal: bool) -> JsResult {
        self.0.add(number, if is_refusal { Err(outcome) } else { Ok(read(&outcome)?) });
        to_js(&self.0.stability())
    }
}
