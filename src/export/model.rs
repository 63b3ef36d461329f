//! A fitted model as a file, and what it makes of new rows.

use indexmap::IndexMap;
use nalgebra::DMatrix;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::facts::rows_of;
use super::sheet::Sheet;
use super::{Contents, File};
use crate::error::{Error, Result};
use crate::experiment::{Report, Run};
use crate::methods::fitted::{Form, RowMap, implied_by};
use crate::notice::{Notice, NoticeCode};
use crate::numbers::Numbers;
use crate::table::{Dataset, MAX_COLUMNS, Table, check_shape};

const FORMAT: &str = "unmix-model";
/// The latest that can be read. Version 2 only adds terms to `order-flow`, so other models stay at 1.
const VERSION: u64 = 2;
pub const MAX_MODEL_BYTES: usize = 64 << 20;
const BLOCK_ROWS: usize = 4096;

/// The fitted parameters, and none of the rows. [`Exports`](super::Exports) writes it as `model.json`.
#[derive(Clone)]
pub struct Model(Saved);

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Saved {
    format: String,
    version: u64,
    release: String,
    method: String,
    /// The columns that it reads.
    variables: Vec<String>,
    /// The environment column's name, if the map depends on it.
    environment: Option<String>,
    map: RowMap,
}

/// All that every version has in common.
#[derive(Deserialize)]
struct Header {
    format: String,
    version: u64,
}

/// What a model makes of a table.
#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
pub struct Applied {
    /// What the columns mean.
    pub about: String,
    /// One value for each of the table's rows, and NaN where the row has a missing cell.
    #[tsify(type = "Record<string, Numbers>")]
    pub columns: IndexMap<String, Numbers>,
    pub notices: Vec<Notice>,
}

impl Model {
    pub(super) fn new(run: &Run, report: &Report, data: &Dataset, environment: Option<&str>) -> Result<Self> {
        let method = report.method.label();
        let map = run.row_map().map_or_else(|| implied_by(&report.method, &report.findings, data), Ok);
        let map = map.map_err(|reason| Error::NothingToApply { method, reason })?;
        Ok(Self(Saved {
            format: FORMAT.into(),
            version: if matches!(map.form, Form::Triangular(_)) { 2 } else { 1 },
            release: report.release.clone(),
            method: method.into(),
            variables: report.findings.variables.clone(),
            environment: environment.filter(|_| !map.environments().is_empty()).map(String::from),
            map,
        }))
    }

    /// # Errors
    ///
    /// [`Error::InvalidModel`] for a file that is damaged, too large, or of a later version.
    pub fn from_json(json: &[u8]) -> Result<Self> {
        Self::check_size(json.len())?;
        let invalid = Error::InvalidModel;
        let json = json.strip_prefix("\u{feff}".as_bytes()).unwrap_or(json);
        match serde_json::from_slice(json) {
            Ok(Header { format, version: 1..=VERSION }) if format == FORMAT => {}
            Ok(Header { format, version }) if format == FORMAT => {
                return Err(invalid(format!(
                    "it has version {version}, and this release reads up to {VERSION}"
                )));
            }
            Err(error) if error.is_eof() => return Err(invalid("it is cut short".into())),
            _ => return Err(invalid("it is not a model.json that Unmix saved".into())),
        }
        let saved: Saved = serde_json::from_slice(json).map_err(|error| invalid(error.to_string()))?;
        let (size, outputs) = (saved.variables.len(), &saved.map.outputs);
        let is_sound = size.max(outputs.len()) <= MAX_COLUMNS
            && saved.map.is_sound(size)
            && (0..outputs.len()).all(|at| !outputs[..at].contains(&outputs[at]));
        is_sound.then_some(Self(saved)).ok_or_else(|| invalid("its parts do not fit each other".into()))
    }

    /// Refuses a file that is too large, before anyone has to load it.
    pub fn check_size(bytes: usize) -> Result<()> {
        let oversized = || Error::InvalidModel(format!("it is larger than {} MB", MAX_MODEL_BYTES >> 20));
        (bytes <= MAX_MODEL_BYTES).then_some(()).ok_or_else(oversized)
    }

    pub(super) fn to_json(&self) -> Result<String> {
        let json = serde_json::to_vec(&self.0).expect("a model is plain data");
        if json.len() > MAX_MODEL_BYTES {
            let size = json.len() as u64;
            return Err(Error::OversizedExport { size, limit: MAX_MODEL_BYTES, unit: "bytes" });
        }
        Ok(String::from_utf8(json).expect("JSON is text") + "\n")
    }

    /// What its outputs mean.
    pub fn about(&self) -> &str {
        &self.0.map.about
    }

    /// Finds its variables by name, and ignores the table's other columns.
    ///
    /// # Errors
    ///
    /// If a variable's column is missing or has text in it, or the result would be too large.
    pub fn apply(&self, table: &Table) -> Result<Applied> {
        let Saved { variables, map, .. } = &self.0;
        let inputs = variables.iter().map(|name| table.numbers(name)).collect::<Result<Vec<_>>>()?;
        check_shape(table.rows(), map.outputs.len())?;
        let mut notices = table.notices().to_vec();
        let environments = self.environments(table, &mut notices);

        let is_complete = |&row: &usize| inputs.iter().all(|column| column[row].is_finite());
        let complete: Vec<usize> = (0..table.rows()).filter(is_complete).collect();
        let mut columns = vec![Numbers(vec![f64::NAN; table.rows()]); map.outputs.len()];
        for rows in complete.chunks(BLOCK_ROWS) {
            let block = DMatrix::from_fn(rows.len(), inputs.len(), |at, variable| inputs[variable][rows[at]]);
            let mapped = map.apply(&block, &rows.iter().map(|&row| environments[row]).collect::<Vec<_>>());
            for (column, values) in columns.iter_mut().zip(mapped.column_iter()) {
                rows.iter().zip(&values).for_each(|(&row, &value)| column.0[row] = value);
            }
        }
        if complete.len() < table.rows() {
            let (left, rows) = (table.rows() - complete.len(), table.rows());
            let message = format!("Left empty for a missing or infinite value: {left} of {rows} rows.");
            notices.push(NoticeCode::DroppedRows.says(message));
        }
        let columns = map.outputs.iter().cloned().zip(columns).collect();
        Ok(Applied { about: map.about.clone(), columns, notices })
    }

    fn environments(&self, table: &Table, notices: &mut Vec<Notice>) -> Vec<Option<usize>> {
        let unknown = || vec![None; table.rows()];
        let Some(column) = &self.0.environment else { return unknown() };
        let known = table.positions_among(column, &self.0.map.environments()).unwrap_or_else(unknown);
        let strangers = known.iter().filter(|position| position.is_none()).count();
        if strangers > 0 {
            notices.push(NoticeCode::UnknownEnvironment.says(format!(
                "Rows taken as observational, since no column \"{column}\" gives them a fitted environment: {strangers}."
            )));
        }
        known
    }
}

impl Applied {
    /// # Errors
    ///
    /// [`Error::OversizedExport`] past [`MAX_CELLS`](super::MAX_CELLS).
    pub fn into_csv(self) -> Result<File> {
        let rows = rows_of(self.columns.into_iter().map(|(name, values)| (name, values.0)));
        Ok(File(
            rows.map_or(Ok(Contents::Text(String::new())), |rows| {
                Sheet::new(rows, None).map(Contents::Sheet)
            })?,
        ))
    }
}
