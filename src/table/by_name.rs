//! Single columns with all their rows, for a fitted model to read.

use super::select::check_usable;
use super::{ColumnRef, Table};
use crate::error::Result;

impl Table {
    /// NaN where a cell is missing.
    ///
    /// # Errors
    ///
    /// If the column is unknown, shares its name or has text in it.
    pub fn numbers(&self, name: &str) -> Result<&[f64]> {
        let column = &self.columns[self.find(&ColumnRef::Name(name.into()))?];
        check_usable(&[column]).map(|()| &column.values[..])
    }

    /// Each row's position among the `labels`, as text or else as a number. Nothing without the column.
    pub fn positions_among(&self, name: &str, labels: &[&String]) -> Option<Vec<Option<usize>>> {
        let column = &self.columns[self.find(&ColumnRef::Name(name.into())).ok()?];
        let numbers: Vec<Option<f64>> = labels.iter().map(|label| label.parse().ok()).collect();
        let as_text = |row: usize| {
            let written = column.labels.as_ref()?;
            let (text, _) = written.distinct.get_index(written.of_row[row].into())?;
            labels.iter().position(|&label| label == text)
        };
        let as_number = |row: usize| numbers.iter().position(|&number| number == Some(column.values[row]));
        Some((0..self.rows()).map(|row| as_text(row).or_else(|| as_number(row))).collect())
    }
}
