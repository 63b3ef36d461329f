//! Takes out of a table what the program that saved it has added.

use super::{Column, Table};
use crate::notice::NoticeCode;

pub fn numbered_name(index: usize) -> String {
    format!("column {}", index + 1)
}

/// Drops the empty columns and the row numbers that have no name, and numbers the others.
pub fn name_or_drop_unnamed(Table { columns, notices, .. }: &mut Table) {
    let is_unnamed = |column: &Column| column.name.is_empty() || column.name == "Unnamed: 0";
    columns.retain(|column| !is_unnamed(column) || column.text_cells > 0 || column.is_numeric());
    let is_whole = |column: &Column| column.values.iter().all(|value| value.fract() == 0.0);
    if columns.first().is_some_and(|first| is_unnamed(first) && is_whole(first)) {
        columns.remove(0);
        notices.push(NoticeCode::DroppedColumn.says("The unnamed first column was left out as row numbers."));
    }
    for (index, column) in columns.iter_mut().enumerate().filter(|(_, column)| column.name.is_empty()) {
        column.name = numbered_name(index);
    }
}

/// Drops a last row that has no label, but whose every number is the sum of those above it.
pub fn drop_totals(table: &mut Table) {
    let above = table.rows() - 1;
    let is_sum = |column: &&Column| {
        let sum: f64 = column.values[..above].iter().filter(|value| value.is_finite()).sum();
        (column.values[above] - sum).abs() < 1e-4 * sum.abs()
    };
    let filled: Vec<&Column> =
        table.columns.iter().filter(|column| column.values[above].is_finite()).collect();
    if above >= 10 && filled.len() >= 2 && filled.iter().all(is_sum) {
        table.columns.iter_mut().for_each(|column| column.truncate(above));
        table.notices.push(NoticeCode::SkippedLines.says("The last row was skipped as a row of totals."));
    }
}
