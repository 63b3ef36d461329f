//! The exports behind the npm package. Settings arrive as JSON, and a table's cells beside them.

mod files;
mod stability;
mod sweep;

use std::sync::Arc;

use js_sys::{ArrayBuffer, Float64Array, Map, Object, Reflect, Uint8Array};
use serde::Serialize;
use serde_json::Value;
use wasm_bindgen::prelude::*;

use crate::compute::Probe;
use crate::deferred::{Later, deferred};
use crate::experiment::{CsvData, Data, Experiment, Link, LinkOptions};
use crate::methods::Share;
use crate::methods::discovery::{Flow, SampleRequest};
use crate::simulate::MultiNode;
use crate::{Error, json, random, table};

type JsResult<T = JsValue> = Result<T, JsValue>;
/// What deferred code gives: its refusal, or else its result on the way to JavaScript.
type Converted = crate::Result<JsResult>;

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

fn read<T: serde::de::DeserializeOwned>(json: &str) -> crate::Result<T> {
    json::read(&parse(json)?).map_err(Error::InvalidExperiment)
}

/// A file that has been read.
#[wasm_bindgen]
pub struct Table(Arc<table::Table>);

#[wasm_bindgen]
impl Table {
    pub async fn read(bytes: Vec<u8>) -> JsResult<Self> {
        let table =
            deferred!(tables, |bytes: Vec<u8>| -> crate::Result<table::Table> { table::read(&bytes) });
        Ok(Self(Arc::new(table?)))
    }

    #[wasm_bindgen(unchecked_return_type = "TableSummary")]
    pub async fn summary(&self) -> JsResult {
        let table = &*self.0;
        deferred!(tables, |table: &table::Table| -> Converted { Ok(to_js(&table.summary())) })?
    }

    /// `choice` is the JSON of a `csv`'s `select` and `environment`.
    #[wasm_bindgen(unchecked_return_type = "TableCheck")]
    pub async fn check(&self, choice: String) -> JsResult {
        let data = CsvData { table: Some(self.0.clone()), ..read(&choice)? };
        deferred!(tables, |data: CsvData| -> Converted { Ok(to_js(&data.check()?)) })?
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

    pub async fn link(self, options: String) -> JsResult<String> {
        let (experiment, options) = (self.0, LinkOptions::from_value(parse(&options)?)?);
        let link = if matches!(experiment.data, Data::Table(_) | Data::Csv(_)) {
            deferred!(tables, |experiment: Experiment, options: LinkOptions| -> crate::Result<Link> {
                Link::new(&experiment, options)
            })?
        } else {
            options.check_sweep(&experiment)?;
            Link { experiment, options }
        };
        Ok(link.fragment()?)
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
pub async fn multi_node_design(settings: String, seed: u32) -> JsResult {
    let settings: MultiNode = read(&settings)?;
    deferred!(interventions, |settings: MultiNode, seed: u32| -> Converted {
        Ok(to_js(&settings.design(seed)?))
    })?
}

#[wasm_bindgen(js_name = freshSeed)]
pub fn fresh_seed() -> u32 {
    random::fresh_seed()
}
