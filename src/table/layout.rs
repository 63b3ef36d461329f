//! Works out a file's delimiter, header and decimal mark from its first rows.

use csv::StringRecord;

use super::cells::{Cell, DecimalMark, is_among, read_either_way};
use super::check_shape;
use super::decimals::decimal_mark;
use super::split::Split;
use crate::error::{Error, Result};
use crate::notice::Notice;

const SAMPLE_BYTES: usize = 256 << 10;
const TOTALS: [&str; 7] = ["total", "totals", "subtotal", "grand total", "sum", "mean", "average"];

#[derive(Debug)]
pub struct Layout {
    pub delimiter: u8,
    pub mark: DecimalMark,
    /// One name per field, empty where the header gives none.
    pub header: Option<Vec<String>>,
    pub width: usize,
    /// Rows above the data, the header among them.
    pub leading_rows: usize,
    /// What it had to assume.
    pub notice: Option<Notice>,
    /// Whether a word such as "average" leads so many rows that it must be a label.
    totals_are_labels: bool,
}

impl Layout {
    pub fn of(text: &str) -> Result<Self> {
        let text = &text[..text.floor_char_boundary(SAMPLE_BYTES)];
        let split = Split::best(text);
        if split.width == 0 {
            return Err(Error::InvalidTable("it is empty".into()));
        }
        check_shape(0, split.width)?;

        let (header, leading_rows) = split.header(has_quoted_header(text, split.delimiter));
        let data = &split.rows[leading_rows..];
        let (mark, notice) = decimal_mark(data, split.delimiter)?;
        let totals = data.iter().filter(|row| is_total(row)).count();
        Ok(Self {
            delimiter: split.delimiter,
            mark,
            width: header.as_ref().map_or(split.width, Vec::len),
            header,
            leading_rows,
            notice,
            totals_are_labels: totals > 3
                && 10 * totals > data.len()
                && !data.iter().any(|row| row[0].to_lowercase().contains("total")),
        })
    }

    /// Whether a row is a footnote, a comment, a repeated header or a line of totals.
    pub fn is_annotation(&self, row: &StringRecord) -> bool {
        let first = row[0].trim();
        if first.starts_with(|letter: char| letter.is_ascii_digit() || letter == '-') && !is_alone(row) {
            return false;
        }
        let is_note = self.width > 1 && is_alone(row) && read_either_way(first) == Cell::Text;
        let is_header = || self.header.as_ref().is_some_and(|names| row.iter().map(str::trim).eq(names));
        is_note || first.starts_with("# ") || (is_total(row) && !self.totals_are_labels) || is_header()
    }
}

fn is_alone(row: &StringRecord) -> bool {
    row.iter().skip(1).all(|field| field.trim().is_empty())
}

fn is_total(row: &StringRecord) -> bool {
    let label = row.iter().map(str::trim).find(|field| !field.is_empty());
    label.is_some_and(|label| is_among(&TOTALS, label.trim_end_matches(':')))
}

/// R quotes every name and no number, which shows a header such as `"2019","2020"` for what it is.
fn has_quoted_header(text: &str, delimiter: u8) -> bool {
    let is_all_quoted = |line: &str| line.split(delimiter as char).all(|field| field.starts_with('"'));
    let mut lines = text.lines();
    lines.next().is_some_and(is_all_quoted) && lines.next().is_some_and(|line| !line.ends_with('"'))
}
