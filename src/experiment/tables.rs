//! A user's table as an experiment's data.

use std::sync::Arc;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::error::{Error, Result};
use crate::methods::TableCheck;
use crate::table::{self, Column, ColumnRef, Environment, Table};

const UNNAMED_TABLE: &str = "table";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Tsify)]
#[serde(deny_unknown_fields)]
pub struct TableData {
    /// Values by column name. NaN, infinity and null mark a missing value.
    #[serde(deserialize_with = "columns_with_gaps")]
    #[schemars(with = "IndexMap<String, Vec<Option<f64>>>")]
    #[tsify(type = "Record<string, ArrayLike<number | null>>")]
    pub columns: IndexMap<String, Vec<f64>>,
    /// The columns to use. Default: all numeric ones.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub select: Option<Vec<ColumnRef>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub environment: Option<Environment>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Tsify)]
#[serde(default, deny_unknown_fields)]
pub struct CsvData {
    /// The file's contents. Give this or `bytes`; a link has neither, unless it is asked to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(type = "Uint8Array | ArrayBuffer | Blob")]
    pub bytes: Option<Vec<u8>>,
    /// In place of the contents, a table that has been read already and can serve many runs.
    #[serde(skip)]
    pub table: Option<Arc<Table>>,
    /// What a link calls the file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The fingerprint that a link knows the table by. If it is given, the contents must match.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hash: Option<String>,
    /// The columns to use. Default: all numeric ones.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub select: Option<Vec<ColumnRef>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub environment: Option<Environment>,
}

fn columns_with_gaps<'de, D: serde::Deserializer<'de>>(
    deserializer: D,
) -> std::result::Result<IndexMap<String, Vec<f64>>, D::Error> {
    let columns = IndexMap::<String, Vec<Option<f64>>>::deserialize(deserializer)?;
    let fill = |cells: Vec<Option<f64>>| cells.into_iter().map(|cell| cell.unwrap_or(f64::NAN)).collect();
    Ok(columns.into_iter().map(|(name, cells)| (name, fill(cells))).collect())
}

impl TableData {
    /// The same data as a file that has been read.
    pub(super) fn into_csv(self) -> Result<CsvData> {
        let columns = self.columns.into_iter().map(|(name, values)| Column::new(name, values));
        let table = Some(Arc::new(Table::new(columns.collect())?));
        Ok(CsvData { table, select: self.select, environment: self.environment, ..CsvData::default() })
    }
}

impl CsvData {
    /// Runs every check on the chosen columns, without a method.
    ///
    /// # Errors
    ///
    /// Those of [`CsvData::read`].
    pub fn check(&self) -> Result<TableCheck> {
        Ok(TableCheck::of(self.read()?.select(self.select.as_deref(), self.environment.as_ref())))
    }

    /// # Errors
    ///
    /// If the file cannot be read, or is not the one that `hash` names.
    pub fn read(&self) -> Result<Arc<Table>> {
        let contents = self.bytes.as_deref().or(self.text.as_deref().map(str::as_bytes));
        let table = match (contents, &self.table, &self.hash) {
            (Some(contents), ..) => Arc::new(table::read(contents)?),
            (_, Some(table), _) => table.clone(),
            (.., Some(_)) => return Err(Error::TableNeeded { name: self.name() }),
            _ => return Err(Error::InvalidExperiment("data: give the file's text or bytes".into())),
        };
        if self.hash.as_ref().is_some_and(|hash| hash != table.fingerprint()) {
            return Err(Error::DifferentTable { name: self.name() });
        }
        Ok(table)
    }

    /// Its name and fingerprint, and none of its cells.
    pub(crate) fn stand_in(&self) -> Result<Self> {
        let hash = match &self.hash {
            Some(hash) => hash.clone(),
            None => self.read()?.fingerprint().into(),
        };
        Ok(Self { hash: Some(hash), ..self.without_contents() })
    }

    /// With its cells as text, or nothing if they are too many.
    pub(super) fn written_out(&self) -> Result<Option<Self>> {
        let Some(text) = self.read()?.text() else { return Ok(None) };
        Self { text: Some(text.clone()), ..self.without_contents() }
            .stand_in()
            .map(|named| Some(Self { text: Some(text), ..named }))
    }

    pub(crate) fn without_contents(&self) -> Self {
        let (select, environment) = (self.select.clone(), self.environment.clone());
        Self { name: Some(self.name()), select, environment, ..Self::default() }
    }

    fn name(&self) -> String {
        self.name.as_deref().unwrap_or(UNNAMED_TABLE).into()
    }
}
