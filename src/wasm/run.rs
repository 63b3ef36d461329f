//! Stepping a run, and asking about its fit.

use js_sys::{Float64Array, Uint8Array};
use wasm_bindgen::prelude::*;

use super::{Converted, JsResult, parse, to_js};
use crate::compute::Probe;
use crate::deferred::{Later, deferred};
use crate::methods::Share;
use crate::methods::discovery::{Flow, SampleRequest};
use crate::{Error, json};

#[wasm_bindgen]
pub struct Run(pub(super) crate::Run);

#[wasm_bindgen]
impl Run {
    /// Gives whether the run is done.
    pub async fn step(&mut self) -> JsResult<bool> {
        Ok(self.0.step().await?.is_done())
    }

    #[wasm_bindgen(unchecked_return_type = "Progress")]
    pub fn progress(&self) -> JsResult {
        to_js(&self.0.progress())
    }

    #[wasm_bindgen(unchecked_return_type = "Placement")]
    pub fn placement(&self) -> JsResult {
        to_js(self.0.placement())
    }

    pub fn parts(&self) -> u32 {
        self.0.parts()
    }

    pub fn divide(&mut self, index: u32, count: u32) {
        self.0.divide(Share { index, count });
    }

    pub fn handover(&self) -> Option<Vec<u8>> {
        self.0.handover()
    }

    #[wasm_bindgen(js_name = takeOver)]
    pub fn take_over(&mut self, handovers: Vec<Uint8Array>) {
        self.0.take_over(&handovers.iter().map(Uint8Array::to_vec).collect::<Vec<_>>());
    }

    #[wasm_bindgen(unchecked_return_type = "Snapshot")]
    pub fn view(&self) -> JsResult {
        to_js(&self.0.view())
    }

    #[wasm_bindgen(unchecked_return_type = "Spurious | undefined")]
    pub fn spurious(&self) -> JsResult {
        to_js(&self.0.spurious())
    }

    #[wasm_bindgen(unchecked_return_type = "Numbers[]")]
    pub fn unmix(&self, variables: Vec<Float64Array>) -> JsResult {
        to_js(&self.0.unmix(&variables.iter().map(Float64Array::to_vec).collect::<Vec<_>>())?)
    }

    #[wasm_bindgen(unchecked_return_type = "Numbers[]")]
    pub fn mix(&self, latents: Vec<Float64Array>) -> JsResult {
        to_js(&self.0.mix(&latents.iter().map(Float64Array::to_vec).collect::<Vec<_>>())?)
    }

    #[wasm_bindgen(js_name = logDensity, unchecked_return_type = "Numbers")]
    pub fn log_density(&self, variables: Vec<Float64Array>) -> JsResult {
        to_js(&self.0.flow()?.log_density(&variables.iter().map(Float64Array::to_vec).collect::<Vec<_>>())?)
    }

    /// `request` is the JSON of a [`SampleRequest`].
    #[wasm_bindgen(unchecked_return_type = "Numbers[]")]
    pub async fn sample(&self, request: String) -> JsResult {
        let request = json::read(&parse(&request)?).map_err(Error::InvalidQuery)?;
        let flow = &*self.0.flow()?;
        deferred!(graph, |flow: &Flow, request: SampleRequest| -> Converted {
            Ok(to_js(&flow.sample(&request)?))
        })?
    }

    #[wasm_bindgen(unchecked_return_type = "Combination")]
    pub fn combine(&self, weights: &[f64]) -> JsResult {
        to_js(&self.0.combine(weights)?)
    }

    #[wasm_bindgen(unchecked_return_type = "Report")]
    pub fn report(&self, has_latents: bool) -> JsResult {
        to_js(&if has_latents { self.0.report() } else { self.0.brief_report() }?)
    }

    #[wasm_bindgen(unchecked_return_type = "Answer")]
    pub fn ask(&self, query: &str) -> JsResult {
        to_js(&self.0.ask(&json::read(&parse(query)?).map_err(Error::InvalidQuery)?)?)
    }

    #[wasm_bindgen(unchecked_return_type = "Probe[]")]
    pub async fn probe(&mut self) -> JsResult {
        let run = &mut self.0;
        let probing = deferred!(training, |run: &mut crate::Run| -> Later<'_, Vec<Probe>> {
            Ok(Box::pin(run.probe()))
        });
        to_js(&probing?.await)
    }
}
