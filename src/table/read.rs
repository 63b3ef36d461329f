//! Reads delimited text into columns.

use csv::StringRecord;

use super::cells::Cell;
use super::layout::Layout;
use super::records::Records;
use super::write::Source;
use super::{Column, Table, check_shape, check_size, clock, tidy};
use crate::error::{Error, Result};
use crate::notice::NoticeCode;

/// Reads a CSV file as people save it: see `docs/data.md`.
///
/// # Errors
///
/// [`Error::OversizedTable`] past a limit; [`Error::InvalidTable`] if the file is empty, not text,
/// ambiguous, or has a row with too many cells.
pub fn read(bytes: &[u8]) -> Result<Table> {
    check_size(bytes.len())?;
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    if text.contains('\0') {
        return Err(Error::InvalidTable("it is not plain text. Save it as CSV (UTF-8)".into()));
    }
    let layout = Layout::of(&text)?;
    let (mut table, skipped) = read_rows(&text, &layout)?;

    table.gaps.extend(clock::jumps(&table.columns));
    table.gaps.sort_unstable();
    tidy::drop_totals(&mut table);
    tidy::name_or_drop_unnamed(&mut table);
    table.notices.extend(layout.notice);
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

/// Also gives the number of lines that it skipped.
fn read_rows(text: &str, layout: &Layout) -> Result<(Table, usize)> {
    let (mut records, mut row) = (Records::new(text, layout.delimiter), StringRecord::new());
    (0..layout.leading_rows).for_each(|_| _ = records.next_into(&mut row));
    let room = records.lines_left();
    check_shape(room, layout.width)?;
    let names = layout.header.clone().unwrap_or_else(|| (0..layout.width).map(tidy::numbered_name).collect());
    let mut columns: Vec<Column> = names.into_iter().map(|name| Column::with_room(name, room + 1)).collect();

    let mut skipped = layout.leading_rows - usize::from(layout.header.is_some());
    let (mut rows, mut gaps, mut follows_note) = (0, Vec::new(), false);
    while records.next_into(&mut row) {
        if layout.is_annotation(&row) {
            (skipped, follows_note) = (skipped + 1, true);
            continue;
        }
        if (std::mem::take(&mut follows_note) || records.follows_blank) && rows > 0 {
            gaps.push(rows);
        }
        if !fits(&row, layout) {
            let (line, found, expected) = (records.line(), row.len(), layout.width);
            return Err(Error::InvalidTable(format!(
                "line {line} has {found} cells where the table has {expected} columns"
            )));
        }
        for (column, field) in columns.iter_mut().zip(row.iter().chain(std::iter::repeat(""))) {
            if column.push(field, layout.mark, || records.line()) == Cell::Text && holds_rows(field, layout) {
                let line = records.line();
                return Err(Error::InvalidTable(format!("a quote on line {line} is not closed in its row")));
            }
        }
        rows += 1;
    }
    if rows == 0 {
        return Err(Error::InvalidTable("it has no rows of data".into()));
    }
    // A blank line after every row is double spacing.
    if gaps.len() + 1 == rows {
        gaps.clear();
    }
    Ok((Table { columns, gaps, source: Source::of(text), ..Table::default() }, skipped))
}

fn fits(row: &StringRecord, layout: &Layout) -> bool {
    if row.len() > layout.width {
        return row.iter().skip(layout.width).all(|field| field.trim().is_empty());
    }
    // Between spaces, an empty cell leaves no trace of which column it was in.
    row.len() == layout.width || layout.delimiter != b' '
}

/// Whether a stray quote has made one cell of the rows that follow it.
fn holds_rows(field: &str, layout: &Layout) -> bool {
    let is_row = |line: &str| {
        let cells = || line.split(layout.delimiter as char).filter(|cell| !cell.is_empty());
        cells().count() >= layout.width && cells().any(|cell| layout.mark.read(cell).is_number())
    };
    field.bytes().any(|byte| byte < b' ') && field.split(['\n', '\r']).skip(1).any(is_row)
}
