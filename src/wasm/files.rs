//! A run's files, and saved models.

use std::sync::Arc;

use js_sys::Float64Array;
use wasm_bindgen::prelude::*;

use super::{JsResult, Plan, Run, Table, to_js};
use crate::deferred::deferred;
use crate::export;
use crate::table::{self, Column};

#[wasm_bindgen]
pub struct Exports(export::Exports);

#[wasm_bindgen]
impl Exports {
    pub async fn of(plan: Plan, run: &Run) -> JsResult<Self> {
        Ok(deferred!(exports, |plan: Plan, run: &Run| -> crate::Result<Exports> {
            export::Exports::new(&plan.0, &run.0).map(Exports)
        })?)
    }

    #[wasm_bindgen(unchecked_return_type = "ExportListing[]")]
    pub fn list(&self) -> JsResult {
        to_js(&self.0.list())
    }

    pub fn file(&self, name: &str) -> JsResult<TextFile> {
        Ok(TextFile(self.0.file(name)?))
    }
}

#[wasm_bindgen]
pub struct TextFile(export::File);

#[wasm_bindgen]
impl TextFile {
    pub fn pieces(&self) -> usize {
        self.0.pieces()
    }

    pub fn piece(&self, index: usize) -> Vec<u8> {
        self.0.piece(index).into_bytes()
    }
}

#[wasm_bindgen]
impl Table {
    #[wasm_bindgen(js_name = ofColumns)]
    pub fn of_columns(names: Vec<String>, columns: Vec<Float64Array>) -> JsResult<Self> {
        let columns = names.into_iter().zip(columns).map(|(name, values)| Column::new(name, values.to_vec()));
        Ok(Self(Arc::new(table::Table::new(columns.collect())?)))
    }

    #[wasm_bindgen(js_name = applyModel)]
    pub async fn apply_model(&self, model: Vec<u8>) -> JsResult<ModelOutput> {
        let table = &self.0;
        Ok(deferred!(exports, |table: &Arc<table::Table>, model: Vec<u8>| -> crate::Result<ModelOutput> {
            export::Model::from_json(&model)?.apply(table).map(ModelOutput)
        })?)
    }
}

/// Each of its methods frees it.
#[wasm_bindgen]
pub struct ModelOutput(export::Applied);

#[wasm_bindgen]
impl ModelOutput {
    #[wasm_bindgen(unchecked_return_type = "Applied")]
    pub fn numbers(self) -> JsResult {
        to_js(&self.0)
    }

    #[wasm_bindgen(unchecked_return_type = "[Omit<Applied, 'columns'>, TextFile]")]
    pub fn csv(self) -> JsResult<js_sys::Array> {
        let (about, notices) = (self.0.about.clone(), self.0.notices.clone());
        let remarks = to_js(&export::Applied { about, notices, columns: Default::default() })?;
        Ok(js_sys::Array::of2(&remarks, &TextFile(self.0.into_csv()?).into()))
    }
}

#[wasm_bindgen(js_name = checkModelSize)]
pub fn check_model_size(bytes: f64) -> JsResult<()> {
    Ok(export::Model::check_size(bytes as usize)?)
}
