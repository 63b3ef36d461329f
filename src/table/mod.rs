//! Reads users' tables, and turns them into the clean numeric data that methods take.

mod by_name;
mod cells;
mod checks;
mod clock;
mod column;
mod dataset;
mod decimals;
mod environment;
mod formulas;
mod layout;
mod read;
mod records;
mod rows;
mod runs;
mod select;
mod split;
mod summary;
mod tidy;
mod write;

pub(crate) use checks::{check_independent, check_variety};
pub use column::Column;
pub use dataset::{Dataset, Environments};
pub use environment::Environment;
pub(crate) use formulas::guard;
pub use read::read;
pub use rows::{BLOCK_ROWS, GivenScores, RowSource, Rows};
pub(crate) use runs::Runs;
pub use select::ColumnRef;
pub use summary::{ColumnKind, ColumnSummary, TableSummary};

use std::sync::OnceLock;

use crate::digest::Digest;
use crate::error::{Error, Result};
use crate::notice::Notice;

/// With these, a file, its columns and a fit's copies of them stay within WebAssembly's 4 GB.
pub const MAX_BYTES: usize = 512 << 20;
pub const MAX_CELLS: usize = 60_000_000;
pub const MAX_COLUMNS: usize = 1000;

/// Refuses a file that is too large, before anyone has to load it.
pub fn check_size(bytes: usize) -> Result<()> {
    if bytes > MAX_BYTES { Err(Error::OversizedTable { limit: MAX_BYTES >> 20, unit: "MB" }) } else { Ok(()) }
}

/// Refuses a table that is too large, before anyone has to hold it.
pub fn check_shape(rows: usize, columns: usize) -> Result<()> {
    if columns > MAX_COLUMNS {
        return Err(Error::OversizedTable { limit: MAX_COLUMNS, unit: "columns" });
    }
    if rows.saturating_mul(columns) > MAX_CELLS {
        return Err(Error::OversizedTable { limit: MAX_CELLS / 1_000_000, unit: "million cells" });
    }
    Ok(())
}

/// Columns of one length, as the user gave them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    columns: Vec<Column>,
    /// What the reader skipped or assumed.
    notices: Vec<Notice>,
    /// The rows that follow a blank line, a note or a jump in time, in ascending order.
    gaps: Vec<usize>,
    source: write::Source,
    fingerprint: OnceLock<String>,
}

impl Table {
    /// # Errors
    ///
    /// If there are too many columns or cells, or the columns' lengths differ.
    pub fn new(columns: Vec<Column>) -> Result<Self> {
        if let Some([a, b]) = columns.windows(2).find(|pair| pair[0].values.len() != pair[1].values.len()) {
            let [a, b] = [a, b].map(|column| format!("\"{}\" has {}", column.name, column.values.len()));
            return Err(Error::InvalidTable(format!("its columns differ in length: {a} values and {b}")));
        }
        let table = Self { gaps: clock::jumps(&columns), columns, ..Self::default() };
        check_shape(table.rows(), table.columns.len()).map(|()| table)
    }

    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    /// What the reader skipped or assumed.
    pub fn notices(&self) -> &[Notice] {
        &self.notices
    }

    pub fn rows(&self) -> usize {
        self.columns.first().map_or(0, |column| column.values.len())
    }

    pub fn cells(&self) -> usize {
        self.rows() * self.columns.len()
    }

    /// How many runs may each hold it at once.
    pub(crate) fn most_copies(&self) -> u32 {
        (MAX_CELLS / self.cells().max(1)) as u32
    }

    /// A hash of the names and numbers, so it survives another delimiter or line ending.
    pub fn fingerprint(&self) -> &str {
        self.fingerprint.get_or_init(|| {
            let mut digest = Digest::default();
            for column in &self.columns {
                digest.add_text(&column.name);
                digest.add_numbers(column.values.iter().copied());
            }
            digest.finish()
        })
    }
}
