//! Splits text into rows of fields.

use csv::StringRecord;

use super::cells::{Cell, read_either_way};

/// The fields of a text, a row at a time, without blank and comment rows.
pub struct Records<'a> {
    text: &'a [u8],
    reader: csv::Reader<&'a [u8]>,
    delimiter: u8,
    spare: StringRecord,
    /// Where the last row begins.
    start: usize,
    /// A place in the text, and the number of its line.
    counted: (usize, usize),
    /// Whether a blank line or a row of empty cells came just before the last row.
    pub follows_blank: bool,
}

impl<'a> Records<'a> {
    pub fn new(text: &'a str, delimiter: u8) -> Self {
        let (text, mut builder) = (text.as_bytes(), csv::ReaderBuilder::new());
        let reader = builder.has_headers(false).flexible(true).delimiter(delimiter).from_reader(text);
        let spare = StringRecord::new();
        Self { text, reader, delimiter, spare, start: 0, counted: (0, 1), follows_blank: false }
    }

    /// Gives whether there was another row.
    pub fn next_into(&mut self, row: &mut StringRecord) -> bool {
        self.follows_blank = false;
        loop {
            // The reader stops one byte into a line's end, and passes over empty lines without a word.
            let end = (self.reader.position().byte() as usize).saturating_sub(1);
            self.start = end + self.text[end..].iter().take_while(|&&byte| is_break(byte)).count();
            self.follows_blank |= line_ends(&self.text[end..self.start]) > 1;
            // Flexible rows from valid text in memory leave the reader no way to fail.
            if !self.reader.read_record(row).unwrap_or(false) {
                return false;
            }
            if self.delimiter == b' ' {
                self.spare.clear();
                self.spare
                    .extend(row.iter().flat_map(|field| field.split('\t')).filter(|field| !field.is_empty()));
                std::mem::swap(row, &mut self.spare);
            }
            if row.iter().all(|field| field.trim().is_empty()) {
                self.follows_blank = true;
            } else if !self.is_comment(row) {
                return true;
            }
        }
    }

    /// The number of the line on which the last row begins.
    pub fn line(&mut self) -> usize {
        let (place, line) = self.counted;
        self.counted = (self.start, line + line_ends(&self.text[place..self.start]));
        self.counted.1
    }

    /// How many lines with something on them are still to come.
    pub fn lines_left(&self) -> usize {
        let rest = &self.text[(self.reader.position().byte() as usize).saturating_sub(1)..];
        let pairs = rest.iter().zip(rest.get(1..).unwrap_or_default());
        // Narrow sums with no branch are vectorised.
        pairs.map(|(&before, &byte)| u32::from(is_break(before) & !is_break(byte))).sum::<u32>() as usize
    }

    fn is_comment(&self, row: &StringRecord) -> bool {
        row[0].starts_with('#')
            && (self.delimiter == b' ' || row.len() == 1)
            && read_either_way(&row[0]) == Cell::Text
    }
}

fn is_break(byte: u8) -> bool {
    (byte == b'\n') | (byte == b'\r')
}

fn line_ends(text: &[u8]) -> usize {
    text.iter().filter(|&&byte| is_break(byte)).count()
        - text.windows(2).filter(|pair| pair == b"\r\n").count()
}
