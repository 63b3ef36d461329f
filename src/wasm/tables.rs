//! Reading and checking a table.

use std::sync::Arc;

use wasm_bindgen::prelude::*;

use super::{Converted, JsResult, read, to_js};
use crate::deferred::deferred;
use crate::experiment::CsvData;
use crate::table;

/// A file that has been read.
#[wasm_bindgen]
pub struct Table(pub(super) Arc<table::Table>);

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

#[wasm_bindgen(js_name = checkTableSize)]
pub fn check_table_size(bytes: f64) -> JsResult<()> {
    Ok(table::check_size(bytes as usize)?)
}

#[wasm_bindgen(js_name = checkTableShape)]
pub fn check_table_shape(rows: f64, columns: f64) -> JsResult<()> {
    Ok(table::check_shape(rows as usize, columns as usize)?)
}
