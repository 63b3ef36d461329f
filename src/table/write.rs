//! A small table as text that reads back as the same table.

use csv::{QuoteStyle, WriterBuilder};

use super::{Table, guard};

/// A table whose text is longer than this is not passed on.
const MAX_TEXT_BYTES: usize = 256 << 10;

/// What a table was made from.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) enum Source {
    #[default]
    Numbers,
    ShortText(String),
    LongText,
}

impl Source {
    pub fn of(text: &str) -> Self {
        if text.len() > MAX_TEXT_BYTES { Self::LongText } else { Self::ShortText(text.into()) }
    }
}

impl Table {
    /// The file as it was given, or else the columns as CSV. Nothing for a large table.
    pub fn text(&self) -> Option<String> {
        match &self.source {
            Source::Numbers if 2 * self.cells() <= MAX_TEXT_BYTES => self.written(),
            Source::ShortText(text) => Some(text.clone()),
            _ => None,
        }
    }

    fn written(&self) -> Option<String> {
        // The quotes tell a header of numbers from data.
        let mut header = WriterBuilder::new().quote_style(QuoteStyle::Always).from_writer(Vec::new());
        header.write_record(self.columns.iter().map(|column| guard(&column.name).into_owned())).ok()?;
        let mut writer = csv::Writer::from_writer(header.into_inner().ok()?);
        for row in 0..self.rows() {
            writer.write_record(self.columns.iter().map(|column| column.values[row].to_string())).ok()?;
        }
        String::from_utf8(writer.into_inner().ok()?).ok()
    }
}
