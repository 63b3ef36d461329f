//! A file's first rows as one delimiter splits them: how well it does, and where the header is.

use std::collections::BTreeMap;

use csv::StringRecord;

use super::cells::{Cell, read_either_way};
use super::formulas::unguard;
use super::records::Records;

const SAMPLE_ROWS: usize = 300;
/// In order of preference, when several split the file equally well.
const DELIMITERS: [u8; 4] = *b"\t;|,";

pub struct Split {
    pub delimiter: u8,
    pub rows: Vec<StringRecord>,
    cells: Vec<Vec<Cell>>,
    /// The commonest number of fields in a row.
    pub width: usize,
}

impl Split {
    pub fn best(text: &str) -> Self {
        let [first, others @ ..] = DELIMITERS.map(|delimiter| Self::new(text, delimiter));
        let marked = others
            .into_iter()
            .fold(first, |best, split| if split.merit() > best.merit() { split } else { best });
        let spaced = Self::new(text, b' ');
        if spaced.outdoes(&marked) { spaced } else { marked }
    }

    /// Spaces occur inside cells too, and runs of them hide empty ones, so they need the stronger case.
    fn outdoes(&self, marked: &Self) -> bool {
        let [(splits, numbers, _), (marked_splits, marked_numbers, evenness)] =
            [self.merit(), marked.merit()];
        if !(splits && marked_splits) {
            return splits;
        }
        let is_headed = marked.regular().take(20).any(|row| row.iter().all(|&cell| cell == Cell::Text));
        let [rows, marked_rows] = [self, marked].map(|split| split.regular().count());
        !(is_headed && evenness >= 8)
            && rows >= marked_rows
            && (numbers, rows) > (marked_numbers, marked_rows)
    }

    fn regular(&self) -> impl Iterator<Item = &Vec<Cell>> {
        self.cells.iter().filter(|row| row.len() == self.width)
    }

    fn new(text: &str, delimiter: u8) -> Self {
        let (mut reader, mut row) = (Records::new(text, delimiter), StringRecord::new());
        let rows: Vec<_> = std::iter::from_fn(|| reader.next_into(&mut row).then(|| row.clone()))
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
        let regular: Vec<_> = self.regular().collect();
        let numbers = regular.iter().copied().flatten().filter(|cell| cell.is_number()).count();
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
    pub fn header(&self, is_quoted: bool) -> (Option<Vec<String>>, usize) {
        let numbers = |row: &[Cell]| row.iter().filter(|cell| cell.is_number()).count();
        let is_numeric: Vec<bool> = (0..self.width).map(|column| self.is_numeric(column)).collect();
        let is_data = |row: &Vec<Cell>| {
            let is_clean =
                row.iter().zip(&is_numeric).all(|(&cell, &numeric)| !numeric || cell != Cell::Text);
            row.len() >= self.width && numbers(row) > 0 && is_clean
        };
        let above = match self.cells.iter().position(is_data) {
            // pandas heads unnamed columns 0, 1, 2, …
            Some(0) if is_quoted || self.is_headed_by_positions() => 1,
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
            self.rows[at].iter().map(|name| unguard(bare(name.trim())).to_owned()).collect();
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
        cells().filter(|cell| cell.is_number()).count() > cells().filter(|&&cell| cell == Cell::Text).count()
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

/// Quotes that follow a space are left in the field.
fn bare(name: &str) -> &str {
    name.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(name)
}
