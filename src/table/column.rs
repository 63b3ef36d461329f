//! One column of a table, as the user gave it.

use foldhash::fast::FixedState;
use indexmap::IndexMap;

use super::cells::{Cell, DecimalMark};
use super::clock::seconds;
use super::formulas::unguard;

/// As many as one byte per row can tell apart.
pub(super) const MAX_LABELS: usize = 256;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Column {
    pub name: String,
    /// NaN where a cell is missing or holds text.
    pub values: Vec<f64>,
    /// Kept for a column read from text, if it has few enough distinct cells.
    pub(super) labels: Option<Labels>,
    pub(super) text_cells: usize,
    /// The line and text of the first cell that is neither a number nor missing.
    pub(super) first_text: Option<(usize, String)>,
    /// Its first cells in seconds, for as long as all are dates.
    pub(super) times: Vec<f64>,
}

/// A column's cells as they were written, so that any column can name the environments later.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Labels {
    pub distinct: IndexMap<String, Cell, FixedState>,
    /// Each row's position in `distinct`.
    pub of_row: Vec<u8>,
    /// By byte, the positions of the labels that are one byte long. A file of digits has the most cells
    /// for its size, and this spares hashing them.
    short: Vec<Option<u8>>,
}

impl Column {
    pub fn new(name: String, values: Vec<f64>) -> Self {
        Self { name, values, ..Self::default() }
    }

    pub(super) fn with_room(name: String, rows: usize) -> Self {
        Self { labels: Some(Labels::default()), ..Self::new(name, Vec::with_capacity(rows)) }
    }

    /// Whether most of its filled cells are numbers.
    pub fn is_numeric(&self) -> bool {
        self.values.iter().filter(|value| value.is_finite()).nth(self.text_cells).is_some()
    }

    /// Whether it goes up by one from row to row, as row numbers do.
    pub(super) fn is_counter(&self) -> bool {
        self.values.len() >= 10 && self.values.windows(2).all(|pair| pair[1] == pair[0] + 1.0)
    }

    pub(super) fn has_gaps(&self) -> bool {
        // With no early exit, the loop is vectorised.
        self.values.iter().fold(false, |has_gaps, value| has_gaps | !value.is_finite())
    }

    pub(super) fn push(&mut self, text: &str, mark: DecimalMark, line: impl FnOnce() -> usize) -> Cell {
        let known = self.labels.as_mut().and_then(|labels| labels.push(text, mark));
        let cell = known.unwrap_or_else(|| {
            self.labels = None;
            mark.read(text)
        });
        if cell == Cell::Text {
            self.text_cells += 1;
            self.first_text.get_or_insert_with(|| (line(), text.trim().chars().take(40).collect()));
            if self.times.len() == self.values.len() {
                self.times.extend(seconds(text.trim()));
            }
        }
        self.values.push(if let Cell::Number(value) = cell { value } else { f64::NAN });
        cell
    }

    pub(super) fn truncate(&mut self, rows: usize) {
        self.values.truncate(rows);
        self.labels.iter_mut().for_each(|labels| labels.of_row.truncate(rows));
    }
}

impl Labels {
    /// Gives nothing once there are too many.
    fn push(&mut self, text: &str, mark: DecimalMark) -> Option<Cell> {
        let position = match text.as_bytes() {
            &[byte] => self.short_position(usize::from(byte), text, mark)?,
            _ => self.position(unguard(text.trim()), mark)?,
        };
        self.of_row.push(position);
        Some(self.distinct[usize::from(position)])
    }

    fn short_position(&mut self, byte: usize, text: &str, mark: DecimalMark) -> Option<u8> {
        if let Some(&Some(position)) = self.short.get(byte) {
            return Some(position);
        }
        self.short.resize(128, None);
        self.short[byte] = self.position(text.trim(), mark);
        self.short[byte]
    }

    fn position(&mut self, text: &str, mark: DecimalMark) -> Option<u8> {
        let known = self.distinct.get_index_of(text);
        known.unwrap_or_else(|| self.distinct.insert_full(text.into(), mark.read(text)).0).try_into().ok()
    }
}
