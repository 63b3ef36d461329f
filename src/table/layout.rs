//! Works out a file's delimiter, header and decimal mark from its first rows.

use std::collections::BTreeMap;

use csv::StringRecord;

use super::MAX_COLUMNS;
use super::cells::{Cell, DecimalMark, decimal_mark, read_either_way};
use crate::error::{Error, Result};

const SAMPLE_BYTES: usize = 256 << 10;
const SAMPLE_ROWS: usize = 300;
/// In order of preference, when several split the file equally well.
const DELIMITERS: [u8; 5] = *b"\t;|, ";

/// The fields of a text, a row at a time, without blank and comment rows.
pub struct Rows<'a> {
    reader: csv::Reader<&'a [u8]>,
    delimiter: u8,
    /// How many rows of empty cells it has passed over.
    pub empty_rows: usize,
}

impl<'a> Rows<'a> {
    pub fn new(text: &'a str, delimiter: u8) -> Self {
        let mut builder = csv::ReaderBuilder::new();
        let reader =
            builder.has_headers(false).flexible(true).delimiter(delimiter).from_reader(text.as_bytes());
        Self { reader, delimiter, empty_rows: 0 }
    }

    /// Reads the next row into `row`, and gives the place in the text where it ends.
    pub fn next_into(&mut self, row: &mut StringRecord) -> Option<usize> {
        // Flexible rows from valid text in memory leave the reader no way to fail.
        while self.reader.read_record(row).ok()? {
            if self.delimiter == b' ' {
                *row = row.iter().filter(|field| !field.is_empty()).collect();
            }
            let is_comment = row.get(0).is_some_and(|first| first.starts_with('#'))
                && read_either_way(&row[0]) == Cell::Text
                && (self.delimiter == b' ' || row.len() == 1);
            if !is_comment && row.iter().any(|field| !field.trim().is_empty()) {
                return Some(self.reader.position().byte() as usize);
            }
            self.empty_rows += usize::from(!is_comment && row.len() > 1);
        }
        None
    }
}

#[derive(Debug)]
pub struct Layout {
    pub delimiter: u8,
    pub mark: DecimalMark,
    /// One name per field, empty where the header gives none.
    pub header: Option<Vec<String>>,
    pub width: usize,
    /// Rows above the data, the header among them.
    pub leading_rows: usize,
}

impl Layout {
    pub fn of(text: &str) -> Result<Self> {
        let text = &text[..text.floor_char_boundary(SAMPLE_BYTES)];
        let splits = DELIMITERS.map(|delimiter| Split::new(text, delimiter));
        let split =
            splits.iter().reduce(|best, split| if split.merit() > best.merit() { split } else { best });
        let split = split.filter(|split| split.width > 0).ok_or(Error::InvalidTable("it is empty".into()))?;
        if split.width > MAX_COLUMNS {
            return Err(Error::OversizedTable { limit: MAX_COLUMNS, unit: "columns" });
        }

        let (header, leading_rows) = split.header();
        let cells = split.rows[leading_rows..].iter().flatten();
        let mark = decimal_mark(cells, split.delimiter).map_err(|cell| {
            Error::InvalidTable(format!(
                "the comma in \"{cell}\" may be a decimal mark or may group thousands. Save the numbers with decimal points and no grouping"
            ))
        })?;
        let width = header.as_ref().map_or(split.width, Vec::len);
        Ok(Self { delimiter: split.delimiter, mark, header, width, leading_rows })
    }
}

/// The first rows, as one delimiter splits them.
struct Split {
    delimiter: u8,
    rows: Vec<StringRecord>,
    cells: Vec<Vec<Cell>>,
    /// The commonest number of fields in a row.
    width: usize,
}

impl Split {
    fn new(text: &str, delimiter: u8) -> Self {
        let (mut reader, mut row) = (Rows::new(text, delimiter), StringRecord::new());
        let rows: Vec<_> = std::iter::from_fn(|| reader.next_into(&mut row).map(|_| row.clone()))
            .take(SAMPLE_ROWS)
            .collect();
        let mut counts = BTreeMap::new();
        rows.iter().for_each(|row| *counts.entry(row.len()).or_insert(0) += 1);
        let width = counts.into_iter().max_by_key(|&(_, count)| count).map_or(0, |(width, _)| width);
        let cells = rows.iter().map(|row| row.iter().map(read_either_way).collect()).collect();
        Self { delimiter, rows, cells, width }
    }

    /// Whether it gives several fields with numbers among them; then how regular the rows are;
    /// then the share of numbers. Each is in tenths, so that small differences leave a tie.
    fn merit(&self) -> (bool, usize, usize) {
        let regular: Vec<_> = self.cells.iter().filter(|row| row.len() == self.width).collect();
        let numbers =
            regular.iter().copied().flatten().filter(|cell| matches!(cell, Cell::Number(_))).count();
        let tenths = |part: usize, whole: usize| (10 * part + whole / 2) / whole.max(1);
        let splits_first_row =
            self.cells.iter().take(20).any(|row| row.len() > 1 && row.contains(&Cell::Text));
        let is_decimal_column = self.delimiter == b','
            && self.cells.first().is_some_and(|row| row == &[Cell::Text])
            && !splits_first_row;
        let splits = self.width > 1 && (numbers > 0 || self.delimiter != b' ') && !is_decimal_column;
        (splits, tenths(numbers, regular.len() * self.width), tenths(regular.len(), self.rows.len()))
    }

    /// The column names, if a row gives them, and the number of rows above the data.
    fn header(&self) -> (Option<Vec<String>>, usize) {
        let numbers = |row: &[Cell]| row.iter().filter(|cell| matches!(cell, Cell::Number(_))).count();
        let is_numeric: Vec<bool> = (0..self.width).map(|column| self.is_numeric(column)).collect();
        let is_data = |row: &Vec<Cell>| {
            let is_clean =
                row.iter().zip(&is_numeric).all(|(&cell, &numeric)| !numeric || cell != Cell::Text);
            row.len() >= self.width && numbers(row) > 0 && is_clean
        };
        let above = match self.cells.iter().position(is_data) {
            // pandas heads unnamed columns 0, 1, 2, …
            Some(0) if self.is_headed_by_positions() => 1,
            Some(above) => above,
            None => 1,
        };

        // Titles fill fewer cells than the header does, and a row of units comes after it.
        let filled = |at: &usize| self.rows[*at].iter().filter(|field| !field.trim().is_empty()).count();
        let fits = |at: &usize| self.rows[*at].len() + 1 >= self.width;
        let rank = |at: &usize| {
            let row = &self.rows[*at];
            (row.len() == self.width, !row[0].starts_with("# "), numbers(&self.cells[*at]) == 0, filled(at))
        };
        let Some(at) = (0..above).rev().filter(fits).max_by_key(rank) else { return (None, above) };

        let mut names: Vec<String> =
            self.rows[at].iter().map(|name| name.trim().trim_matches('"').to_owned()).collect();
        names[0] = names[0].strip_prefix("# ").unwrap_or(&names[0]).to_owned();
        if names.len() < self.width {
            // R leaves out the name of its column of row names; other writers, a last empty field.
            let is_last_empty = self.cells[above..].iter().all(|row| row.last() == Some(&Cell::Missing));
            names.insert(if is_last_empty { names.len() } else { 0 }, String::new());
        }
        let wordy_rows = self.cells[at + 1..above].iter().take_while(|row| numbers(row) == 0).count();
        (Some(names), at + 1 + wordy_rows)
    }

    fn is_numeric(&self, column: usize) -> bool {
        let cells = || self.cells.iter().skip(self.cells.len() / 2).filter_map(|row| row.get(column));
        cells().filter(|cell| matches!(cell, Cell::Number(_))).count()
            > cells().filter(|&&cell| cell == Cell::Text).count()
    }

    fn is_headed_by_positions(&self) -> bool {
        let names: Vec<&str> = self.rows[0].iter().skip_while(|name| name.is_empty()).collect();
        let has_fractions = self
            .cells
            .iter()
            .flatten()
            .any(|cell| matches!(cell, Cell::Number(value) if value.fract() != 0.0));
        has_fractions
            && names.len() > 1
            && names.iter().enumerate().all(|(position, name)| *name == position.to_string())
    }
}
