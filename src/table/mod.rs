//! Reads users' tables, and turns them into the clean numeric data that methods take.

mod cells;
mod checks;
mod layout;
mod read;
mod rows;
mod select;

pub(crate) use checks::{check_independent, check_variety};
pub use read::{check_size, read};
pub use rows::{BLOCK_ROWS, GivenScores, RowSource, Rows};
pub use select::{ColumnRef, Dataset, Environment, Environments};

use std::collections::BTreeSet;

use serde::Serialize;
use tsify::Tsify;

use crate::digest::Digest;
use crate::error::{Error, Result};
use crate::notice::Notice;

pub const MAX_BYTES: usize = 128 << 20;
pub const MAX_COLUMNS: usize = 1000;
/// A column with more distinct cells than this is not offered as the environment column.
const MAX_LABELS: usize = 64;

/// Columns of one length, as the user gave them.
#[derive(Clone, Debug, Default)]
pub struct Table {
    pub columns: Vec<Column>,
    /// What the reader skipped or assumed.
    pub notices: Vec<Notice>,
    /// The rows that follow a note or a row of empty cells, in ascending order.
    pub gaps: Vec<usize>,
}

/// What a page needs to know to offer a table's columns.
#[derive(Clone, Debug, Serialize, Tsify)]
pub struct TableSummary {
    pub hash: String,
    pub rows: usize,
    pub columns: Vec<ColumnSummary>,
}

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct ColumnSummary {
    pub name: String,
    pub numeric: bool,
    /// Its distinct cells, sorted as text, if they are few enough to name environments. Else empty.
    pub labels: Vec<String>,
}

impl Table {
    /// # Errors
    ///
    /// If there are too many columns, or their lengths differ.
    pub fn new(columns: Vec<Column>) -> Result<Self> {
        if columns.len() > MAX_COLUMNS {
            return Err(Error::OversizedTable { limit: MAX_COLUMNS, unit: "columns" });
        }
        if let Some([a, b]) = columns.windows(2).find(|pair| pair[0].values.len() != pair[1].values.len()) {
            let [a, b] = [a, b].map(|column| format!("\"{}\" has {}", column.name, column.values.len()));
            return Err(Error::InvalidTable(format!("its columns differ in length: {a} values and {b}")));
        }
        Ok(Self { columns, ..Self::default() })
    }

    /// A hash of the names and numbers, so it survives another delimiter or line ending.
    pub fn fingerprint(&self) -> String {
        let mut digest = Digest::default();
        for column in &self.columns {
            digest.add_text(&column.name);
            digest.add_numbers(column.values.iter().copied());
        }
        digest.finish()
    }

    pub fn summary(&self) -> TableSummary {
        let column = |column: &Column| ColumnSummary {
            name: column.name.clone(),
            numeric: column.is_numeric(),
            labels: column.distinct.iter().filter(|_| column.distinct.len() <= MAX_LABELS).cloned().collect(),
        };
        TableSummary {
            hash: self.fingerprint(),
            rows: self.columns.first().map_or(0, |column| column.values.len()),
            columns: self.columns.iter().map(column).collect(),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Column {
    pub name: String,
    /// NaN where a cell is missing or holds text.
    pub values: Vec<f64>,
    /// The cells as written. Kept only for an environment column read from text.
    labels: Option<Vec<String>>,
    /// Distinct cells read from text, up to one more than [`MAX_LABELS`].
    distinct: BTreeSet<String>,
    text_cells: usize,
    /// The line and text of the first cell that is neither a number nor missing.
    first_text: Option<(usize, String)>,
}

impl Column {
    pub fn new(name: String, values: Vec<f64>) -> Self {
        Self { name, values, ..Self::default() }
    }

    /// Whether most of its filled cells are numbers.
    pub fn is_numeric(&self) -> bool {
        self.values.iter().filter(|value| value.is_finite()).nth(self.text_cells).is_some()
    }
}
