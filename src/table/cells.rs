//! What one cell of text means.

use arrayvec::ArrayString;

/// Compared without regard to case. Spreadsheet errors such as `#N/A` are missing too.
const MISSING: [&str; 16] = [
    "",
    "na",
    "n/a",
    "n.a.",
    "<na>",
    "nan",
    "null",
    "missing",
    "\\n",
    "?",
    ".",
    "inf",
    "-inf",
    "+inf",
    "infinity",
    "-infinity",
];
/// Missing among numbers, but a fair name for an environment.
const NOTHING: [&str; 3] = ["none", "-", "--"];

/// Room for any number that a program writes, without an allocation per cell.
type Spelling = ArrayString<64>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cell {
    Number(f64),
    Missing,
    Text,
}

impl Cell {
    pub fn is_number(&self) -> bool {
        matches!(self, Self::Number(_))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DecimalMark {
    Point,
    Comma,
}

impl DecimalMark {
    pub fn read(self, text: &str) -> Cell {
        let plain = if self == Self::Point { text.trim_ascii().parse().ok() } else { None };
        match plain.or_else(|| self.read_as_shown(text)) {
            Some(value) if f64::is_finite(value) => Cell::Number(value),
            None if !is_missing(text.trim()) && !is_among(&NOTHING, text.trim()) => Cell::Text,
            _ => Cell::Missing,
        }
    }

    /// Reads a number as spreadsheets show it, such as `−1 234,5 €`, `($12)` or `12-`.
    fn read_as_shown(self, text: &str) -> Option<f64> {
        let bare = self.in_ascii(text)?;
        let bare = bare.trim_ascii();
        if let Ok(value) = bare.parse() {
            return Some(value);
        }
        let bracketed = bare.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
        let negative = bracketed.or(bare.strip_prefix('-')).or(bare.strip_suffix('-'));
        let digits = negative.or(bare.strip_prefix('+')).unwrap_or(bare).trim_ascii();
        let (whole, fraction) = digits.split_at(digits.find('.').unwrap_or(digits.len()));

        let mut groups = whole.split([' ', '_']);
        let mut plain = Spelling::from(groups.next()?).ok()?;
        let leads_well = (1..=3).contains(&plain.len()) && !plain.starts_with('0');
        for group in groups {
            let is_triple = group.len() == 3 && group.bytes().all(|byte| byte.is_ascii_digit());
            (leads_well && is_triple).then(|| plain.push_str(group))?;
        }
        plain.push_str(fraction);
        let size: f64 = plain.parse().ok().filter(|_| !plain.starts_with(['-', '+']))?;
        Some(if negative.is_some() { -size } else { size })
    }

    /// With `.` for the decimal mark and `_` between thousands. Nothing if a letter rules a number out.
    fn in_ascii(self, text: &str) -> Option<Spelling> {
        let decimal = if self == Self::Point { '.' } else { ',' };
        let mut bare = Spelling::new();
        for letter in text.chars() {
            let letter = match letter {
                // Full-width forms, as East Asian keyboards type them.
                '！'..='～' => char::from_u32(u32::from(letter) - 0xfee0)?,
                other => other,
            };
            let ascii = match letter {
                '0'..='9' | '-' | '+' | 'e' | 'E' | '(' | ')' => letter,
                _ if letter == decimal => '.',
                '.' | ',' | '\'' | '’' => '_',
                '−' | '–' => '-',
                '%' | '$' | '€' | '£' | '¥' | '\u{feff}' => continue,
                _ if letter.is_whitespace() => ' ',
                _ => return None,
            };
            bare.try_push(ascii).ok()?;
        }
        Some(bare)
    }
}

/// Whether trimmed text stands for no value, and for no label either.
pub fn is_missing(text: &str) -> bool {
    let is_spreadsheet_error = text.starts_with('#') && (text.ends_with(['!', '?']) || text == "#N/A");
    is_spreadsheet_error || is_among(&MISSING, text)
}

pub fn is_among(words: &[&str], text: &str) -> bool {
    words.iter().any(|word| word.eq_ignore_ascii_case(text))
}

/// What the text is under whichever decimal mark suits it.
pub fn read_either_way(text: &str) -> Cell {
    match DecimalMark::Point.read(text) {
        Cell::Text => DecimalMark::Comma.read(text),
        cell => cell,
    }
}
