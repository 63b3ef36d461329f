//! Reads delimited text into columns.

use csv::StringRecord;

use super::cells::{Cell, DecimalMark};
use super::layout::{Layout, Rows};
use super::{Column, MAX_BYTES, MAX_LABELS, Table};
use crate::error::{Error, Result};
use crate::notice::NoticeCode;

/// Refuses a file that is too large, before anyone has to load it.
pub fn check_size(bytes: usize) -> Result<()> {
    if bytes > MAX_BYTES { Err(Error::OversizedTable { limit: MAX_BYTES >> 20, unit: "MB" }) } else { Ok(()) }
}

/// Reads a CSV file as people save it: see `docs/data.md`. The column called `label_column`, if
/// any, also keeps its cells as text.
///
/// # Errors
///
/// [`Error::OversizedTable`] past a limit; [`Error::InvalidTable`] if the file is empty, not text,
/// ambiguous, or has a row with too many cells.
pub fn read(bytes: &[u8], label_column: Option<&str>) -> Result<Table> {
    check_size(bytes.len())?;
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    if text.contains('\0') {
        return Err(Error::InvalidTable("it is not plain text. Save it as CSV (UTF-8)".into()));
    }
    let layout = Layout::of(&text)?;
    let mut table = Table { columns: empty_columns(&layout, label_column), ..Table::default() };

    let (mut rows, mut row) = (Rows::new(&text, layout.delimiter), StringRecord::new());
    let mut skipped = layout.leading_rows - usize::from(layout.header.is_some());
    (0..layout.leading_rows).for_each(|_| _ = rows.next_into(&mut row));
    let (mut cells, mut skipped_before) = (Vec::new(), skipped);
    while let Some(end) = rows.next_into(&mut row) {
        cells.clear();
        cells.extend(row.iter().map(|field| layout.mark.read(field)));
        if is_annotation(&row, &cells, &layout) {
            skipped += 1;
            continue;
        }
        if std::mem::take(&mut rows.empty_rows) > 0 || skipped > skipped_before {
            table.gaps.push(table.columns[0].values.len());
            skipped_before = skipped;
        }
        let line = || line_ending_at(&text, end);
        check_width(&row, &layout, line)?;
        for (index, column) in table.columns.iter_mut().enumerate() {
            column.push(
                cells.get(index).copied().unwrap_or(Cell::Missing),
                row.get(index).unwrap_or(""),
                line,
            );
        }
    }

    if table.columns[0].values.is_empty() {
        return Err(Error::InvalidTable("it has no rows of data".into()));
    }
    tidy_unnamed_columns(&mut table);
    if is_malformed {
        let message = "The file is not UTF-8, so some characters show as \u{fffd}. Save it as CSV (UTF-8) to keep them.";
        table.notices.push(NoticeCode::UnreadableText.says(message));
    }
    if layout.header.is_none() {
        table.notices.push(NoticeCode::NoHeader.says("No row names the columns, so they are numbered."));
    }
    if skipped > 0 {
        let message = format!("Lines skipped as titles, units, totals or notes: {skipped}.");
        table.notices.push(NoticeCode::SkippedLines.says(message));
    }
    Ok(table)
}

fn empty_columns(layout: &Layout, label_column: Option<&str>) -> Vec<Column> {
    let names = layout.header.clone().unwrap_or_else(|| (0..layout.width).map(numbered_name).collect());
    let column = |name: String| Column {
        labels: (Some(&*name) == label_column).then(Vec::new),
        name,
        ..Column::default()
    };
    names.into_iter().map(column).collect()
}

fn numbered_name(index: usize) -> String {
    format!("column {}", index + 1)
}

/// A footnote, a comment, a repeated header or a line of totals: not an observation.
fn is_annotation(row: &StringRecord, cells: &[Cell], layout: &Layout) -> bool {
    let first = row[0].trim();
    let is_total = || {
        ["total", "totals", "grand total", "sum", "mean", "average"]
            .iter()
            .any(|word| first.trim_end_matches(':').eq_ignore_ascii_case(word))
    };
    let is_note = || {
        layout.width > 1
            && row.iter().skip(1).all(|field| field.trim().is_empty())
            && DecimalMark::Point.read(first) == Cell::Text
    };
    let is_header = || layout.header.as_ref().is_some_and(|names| row.iter().map(str::trim).eq(names));
    cells[0] == Cell::Text && (first.starts_with("# ") || is_total() || is_note() || is_header())
}

fn check_width(row: &StringRecord, layout: &Layout, line: impl Fn() -> usize) -> Result<()> {
    let has_extra = row.iter().skip(layout.width).any(|field| !field.trim().is_empty());
    // Between spaces, an empty cell leaves no trace of which column it was in.
    let is_unplaceable = layout.delimiter == b' ' && row.len() < layout.width;
    if has_extra || is_unplaceable {
        let (line, found, expected) = (line(), row.len(), layout.width);
        return Err(Error::InvalidTable(format!(
            "line {line} has {found} cells where the table has {expected} columns"
        )));
    }
    Ok(())
}

fn line_ending_at(text: &str, end: usize) -> usize {
    text[..end].trim_end().replace("\r\n", "\n").matches(['\n', '\r']).count() + 1
}

impl Column {
    fn push(&mut self, cell: Cell, text: &str, line: impl Fn() -> usize) {
        self.values.push(if let Cell::Number(value) = cell { value } else { f64::NAN });
        if let Some(labels) = &mut self.labels {
            labels.push(text.trim().to_owned());
        }
        if self.distinct.len() <= MAX_LABELS && !self.distinct.contains(text.trim()) {
            self.distinct.insert(text.trim().to_owned());
        }
        if cell == Cell::Text {
            self.text_cells += 1;
            self.first_text.get_or_insert_with(|| (line(), text.trim().chars().take(40).collect()));
        }
    }
}

/// Drops the empty columns and the row numbers that have no name, and numbers the others.
fn tidy_unnamed_columns(table: &mut Table) {
    let is_unnamed = |column: &Column| column.name.is_empty() || column.name == "Unnamed: 0";
    table.columns.retain(|column| !is_unnamed(column) || column.text_cells > 0 || column.is_numeric());
    if table
        .columns
        .first()
        .is_some_and(|first| is_unnamed(first) && first.values.iter().all(|value| value.fract() == 0.0))
    {
        table.columns.remove(0);
        table
            .notices
            .push(NoticeCode::DroppedColumn.says("The unnamed first column was left out as row numbers."));
    }
    for (index, column) in table.columns.iter_mut().enumerate().filter(|(_, column)| column.name.is_empty()) {
        column.name = numbered_name(index);
    }
}
