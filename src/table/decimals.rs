//! Tells a file's decimal mark from its cells.

use csv::StringRecord;

use super::cells::Cell::{Number, Text};
use super::cells::DecimalMark::{self, Comma, Point};
use crate::error::{Error, Result};
use crate::notice::{Notice, NoticeCode};
use crate::sorting::Arrange;

/// The mark that the rows use, with a notice if custom had to settle it.
///
/// # Errors
///
/// If nothing tells whether the mark in a cell such as `1,234` is decimal.
pub fn decimal_mark(rows: &[StringRecord], delimiter: u8) -> Result<(DecimalMark, Option<Notice>)> {
    let (mut points, mut commas, mut unclear) = (0, 0, Vec::new());
    for (column, text) in rows.iter().flat_map(|row| row.iter().enumerate()) {
        match (Point.read(text), Comma.read(text)) {
            (Number(_), Text) => points += 1,
            (Text, Number(_)) => commas += 1,
            (Number(a), Number(b)) if a != b => unclear.push((column, text.trim())),
            _ => {}
        }
    }
    unclear.arrange_by_key(|&(column, text)| (!text.contains(','), column));
    let Some(&(_, example)) = unclear.first().filter(|_| points + commas == 0) else {
        return Ok((if commas > points { Comma } else { Point }, None));
    };

    let (mark, name) = if example.contains(',') { (Comma, "comma") } else { (Point, "point") };
    // Whole hundreds beside "1.234" are what grouping looks like.
    let is_hundreds = |text: &str| text.trim().parse().is_ok_and(|whole: u32| (100..999).contains(&whole));
    unclear.dedup_by_key(|&mut (column, _)| column);
    let looks_grouped =
        unclear.iter().any(|&(column, _)| rows.iter().filter_map(|row| row.get(column)).any(is_hundreds));
    match (delimiter, mark) {
        (b',', Point) => Ok((mark, None)),
        // Semicolons are what spreadsheets switch to where the comma is decimal and the point groups.
        (b';', _) if !looks_grouped => {
            let message = format!("The {name} in numbers such as \"{example}\" was read as a decimal mark.");
            Ok((mark, Some(NoticeCode::AssumedDecimals.says(message))))
        }
        (_, Point) if !looks_grouped => Ok((mark, None)),
        _ => Err(Error::InvalidTable(format!(
            "the {name} in \"{example}\" may be a decimal mark or may group thousands. Save the numbers with decimal points and no grouping"
        ))),
    }
}
