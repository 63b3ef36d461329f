//! The exports behind the npm package. Settings arrive as JSON, and a table's cells beside them.

mod files;
mod run;
mod stability;
mod sweep;
mod tables;

use js_sys::{ArrayBuffer, Float64Array, Map, Object, Reflect};
use serde::Serialize;
use serde_json::Value;
use wasm_bindgen::prelude::*;

use self::run::Run;
use self::tables::Table;
use crate::deferred::deferred;
use crate::experiment::{Data, Experiment, Link, LinkOptions};
use crate::simulate::MultiNode;
use crate::{Error, json, random};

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

/// The link's contents as JSON, which keeps a key such as `__proto__` a plain key.
#[wasm_bindgen(js_name = readLink)]
pub fn read_link(address: &str) -> JsResult<String> {
    Ok(to_json(&Link::parse(address)?))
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
