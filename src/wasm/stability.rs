//! Refits and their tally. A gist goes from one worker to another as JSON.

use wasm_bindgen::prelude::*;

use super::{Converted, JsResult, Plan, Run, read, to_js, to_json};
use crate::deferred::deferred;
use crate::experiment::{self, StabilityPlan};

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
    pub async fn gist(&self) -> JsResult<String> {
        let run = &self.0;
        Ok(deferred!(repeats, |run: &crate::Run| -> crate::Result<String> { Ok(to_json(&run.gist()?)) })?)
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

    pub async fn tally(&self, options: String) -> JsResult<Tally> {
        let (run, plan) = (&self.0, StabilityPlan::new(self.0.method(), read(&options)?)?);
        Ok(deferred!(repeats, |run: &crate::Run, plan: StabilityPlan| -> crate::Result<Tally> {
            Ok(Tally(experiment::Tally::new(plan, run.gist()?)))
        })?)
    }
}

#[wasm_bindgen]
pub struct Tally(experiment::Tally);

#[wasm_bindgen]
impl Tally {
    #[wasm_bindgen(unchecked_return_type = "Stability")]
    pub async fn add(&mut self, number: u32, outcome: String, is_refusal: bool) -> JsResult {
        let (tally, outcome) = (&mut self.0, if is_refusal { Err(outcome) } else { Ok(outcome) });
        deferred!(repeats, |tally: &mut experiment::Tally,
                            number: u32,
                            outcome: Result<String, String>|
         -> Converted {
            tally.add(
                number,
                match outcome {
                    Ok(gist) => Ok(read(&gist)?),
                    Err(refusal) => Err(refusal),
                },
            );
            Ok(to_js(&tally.stability()))
        })?
    }
}
