//! The exports behind the npm package. Settings arrive as JSON, and a table's cells beside them.

mod files;
mod stability;
mod sweep;

use std::sync::Arc;

use js_sys::{ArrayBuffer, Float64Array, Map, Object, Reflect, Uint8Array};
use serde::Serialize;
use serde_json::Value;
use wasm_bindgen::prelude::*;

use crate::experiment::{CsvData, Data, Experiment, Link, LinkOptions};
use crate::methods::Share;
use crate::methods::discovery::SampleRequest;
use crate::simulate::MultiNode;
use crate::{Error, random, table, tagged};

type JsResult<T = JsValue> = Result<T, JsValue>;

impl From<Error> for JsValue {
    fn from(error: Error) -> Self {
        let thrown = js_sys::Error::new(&error.to_string());
        Reflect::set(&thrown, &"code".into(), &error.code().into()).expect("a new error takes properties");
        thrown.into()
    }
}

fn to_js(value: &impl Serialize) -> JsResult {
    without_maps(serde_wasm_bindgen::to_value(value)?)
}

/// Turns each `Map` into an object. The serialiser's own way assigns keys, which loses `__proto__`.
fn without_maps(value: JsValue) -> JsResult {
    if !value.is_object() || ArrayBuffer::is_view(&value) {
        return Ok(value);
    }
    let object = if value.has_type::<Map>() { Object::from_entries(&value)? } else { value.unchecked_into() };
    for (key, inner) in Object::keys(&object).iter().zip(Object::values(&object).iter()) {
        if inner.is_object() {
            Reflect::set(&object, &key, &without_maps(inner)?)?;
        }
    }
    Ok(object.into())
}

fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("settings are plain data")
}

fn parse(json: &str) -> crate::Result<Value> {
    serde_json::from_str(json).map_err(|error| Error::InvalidExperiment(error.to_string()))
}

/// A file that has been read.
#[wasm_bindgen]
pub struct Table(Arc<table::Table>);

#[wasm_bindgen]
impl Table {
    #[wasm_bindgen(constructor)]
    pub fn new(bytes: &[u8]) -> JsResult<Self> {
        Ok(Self(Arc::new(table::read(bytes)?)))
    }

    #[wasm_bindgen(unchecked_return_type = "TableSummary")]
    pub fn summary(&self) -> JsResult {
        to_js(&self.0.summary())
    }

    /// `choice` is the JSON of a `csv`'s `select` and `environment`.
    #[wasm_bindgen(unchecked_return_type = "TableCheck")]
    pub fn check(&self, choice: &str) -> JsResult {
        let choice: CsvData = tagged::read(parse(choice)?).map_err(Error::InvalidExperiment)?;
        to_js(&CsvData { table: Some(self.0.clone()), ..choice }.check()?)
    }
}

/// A checked experiment.
#[wasm_bindgen]
pub struct Plan(Experiment);

#[wasm_bindgen]
impl Plan {
    /// `columns` fill the empty ones of a `table` in order.
    #[wasm_bindgen(constructor)]
    pub fn new(json: &str, columns: Vec<Float64Array>) -> JsResult<Self> {
        let mut experiment = Experiment::from_json(json)?;
        if let Data::Table(table) = &mut experiment.data {
            table.columns.values_mut().zip(columns).for_each(|(column, cells)| *column = cells.to_vec());
        }
        Ok(Self(experiment))
    }

    /// Gives a `csv` its contents.
    pub fn attach(&mut self, table: &Table) {
        if let Data::Csv(csv) = &mut self.0.data {
            csv.table = Some(table.0.clone());
        }
    }

    pub fn link(self, options: &str) -> JsResult<String> {
        Ok(Link::new(&self.0, LinkOptions::from_value(parse(options)?)?)?.fragment()?)
    }

    pub async fn start(self) -> JsResult<Run> {
        Ok(Run(crate::Run::start_owned(self.0).await?))
    }
}

#[wasm_bindgen]
pub struct Run(crate::Run);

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
    pub fn sample(&self, request: &str) -> JsResult {
        let request: SampleRequest = tagged::read(parse(request)?).map_err(Error::InvalidQuery)?;
        to_js(&self.0.flow()?.sample(&request)?)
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
        to_js(&self.0.ask(&tagged::read(parse(query)?).map_err(Error::InvalidQuery)?)?)
    }

    #[wasm_bindgen(unchecked_return_type = "Probe[]")]
    pub async fn probe(&mut self) -> JsResult {
        to_js(&self.0.probe().await)
    }
}

/// The link's contents as JSON, which keeps a key such as `__proto__` a plain key.
#[wasm_bindgen(js_name = readLink)]
pub fn read_link(address: &str) -> JsResult<String> {
    Ok(to_json(&Link::parse(address)?))
}

#[wasm_bindgen(js_name = checkTableSize)]
pub fn check_table_size(bytes: f64) -> JsResult<()> {
    Ok(table::check_size(bytes as usize)?)
}

#[wasm_bindgen(js_name = checkTableShape)]
pub fn check_table_shape(rows: f64, columns: f64) -> JsResult<()> {
    Ok(table::check_shape(rows as usize, columns as usize)?)
}

/// `settings` is the JSON of a [`MultiNode`].
#[wasm_bindgen(js_name = multiNodeDesign, unchecked_return_type = "MultiNodeDesign")]
pub fn multi_node_design(settings: &str, seed: u32) -> JsResult {
    let settings: MultiNode = tagged::read(parse(settings)?).map_err(Error::InvalidExperiment)?;
    to_js(&settings.design(seed)?)
}

#[wasm_bindgen(js_name = freshSeed)]
pub fn fresh_seed() -> u32 {
    random::fresh_seed()
}
