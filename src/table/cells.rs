//! What one cell of text means.

/// Compared without regard to case. Spreadsheet errors such as `#N/A` are missing too.
const MISSING: [&str; 14] =
    ["", "na", "n/a", "n.a.", "<na>", "nan", "null", "none", "missing", "\\n", "?", ".", "-", "--"];
const DECORATIONS: [char; 6] = ['%', '$', '€', '£', '¥', '\u{feff}'];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cell {
    Number(f64),
    Missing,
    Text,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DecimalMark {
    Point,
    Comma,
}

impl DecimalMark {
    pub fn read(self, text: &str) -> Cell {
        let text = text.trim();
        if self == Self::Point
            && let Ok(value) = text.parse::<f64>()
        {
            return if value.is_finite() { Cell::Number(value) } else { Cell::Missing };
        }
        let is_spreadsheet_error = text.starts_with('#') && (text.ends_with(['!', '?']) || text == "#N/A");
        if is_spreadsheet_error || MISSING.iter().any(|word| word.eq_ignore_ascii_case(text)) {
            return Cell::Missing;
        }
        match self.plain_spelling(text).map(|plain| plain.parse::<f64>()) {
            Some(Ok(value)) if value.is_finite() => Cell::Number(value),
            Some(Ok(_)) => Cell::Missing,
            _ => Cell::Text,
        }
    }

    /// Rewrites a number as spreadsheets show it, such as `−1 234,5 €` or `($12)`, for Rust's parser.
    fn plain_spelling(self, text: &str) -> Option<String> {
        let (decimal, thousands) = if self == Self::Point { ('.', ',') } else { (',', '.') };
        let bare = text.replace(DECORATIONS, "").replace(['−', '–'], "-");
        let bare = bare.trim();
        let (sign, digits) = match bare.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')) {
            Some(inside) => ("-", inside.trim()),
            None => bare.split_at(bare.starts_with(['-', '+']).into()),
        };
        let (whole, fraction) = digits.split_once(decimal).map_or((digits, None), |(a, b)| (a, Some(b)));
        let groups: Vec<&str> =
            whole.split(|c: char| c == thousands || c.is_whitespace() || "'’".contains(c)).collect();
        let is_triple = |group: &&str| group.len() == 3 && group.bytes().all(|byte| byte.is_ascii_digit());
        let leads_well = (1..=3).contains(&groups[0].len()) && !groups[0].starts_with('0');
        if groups.len() > 1 && !(leads_well && groups[1..].iter().all(is_triple)) {
            return None;
        }
        Some(format!(
            "{sign}{}{}",
            groups.concat(),
            fraction.map_or(String::new(), |digits| format!(".{digits}"))
        ))
    }
}

/// What the text is under whichever decimal mark suits it.
pub fn read_either_way(text: &str) -> Cell {
    match DecimalMark::Point.read(text) {
        Cell::Text => DecimalMark::Comma.read(text),
        cell => cell,
    }
}

/// The mark that the cells use.
///
/// # Errors
///
/// Gives back a cell such as `1,234` if nothing tells whether its comma is decimal.
pub fn decimal_mark<'a>(cells: impl Iterator<Item = &'a str>, delimiter: u8) -> Result<DecimalMark, &'a str> {
    let (mut points, mut commas, mut unclear) = (0, 0, None);
    for text in cells {
        match (DecimalMark::Point.read(text), DecimalMark::Comma.read(text)) {
            (Cell::Number(_), Cell::Text) => points += 1,
            (Cell::Text, Cell::Number(_)) => commas += 1,
            (Cell::Number(a), Cell::Number(b)) if a != b && text.contains(',') => {
                unclear = unclear.or(Some(text))
            }
            _ => {}
        }
    }
    match unclear {
        // Semicolons are what spreadsheets switch to when the comma is taken.
        Some(_) if points + commas == 0 && delimiter == b';' => Ok(DecimalMark::Comma),
        Some(text) if points + commas == 0 => Err(text),
        _ if commas > points => Ok(DecimalMark::Comma),
        _ => Ok(DecimalMark::Point),
    }
}
