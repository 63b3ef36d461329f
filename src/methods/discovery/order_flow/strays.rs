//! Lone values that no smooth transform would tame, such as 9999 for "missing". A single one can
//! outweigh all other rows in a least-squares fit.

use crate::error::quoted_list;
use crate::notice::{Notice, NoticeCode};
use crate::stats::Sorted;
use crate::table::Dataset;

/// In widths of the middle 98% of a column, beyond its ends: about 12 standard deviations of a Gaussian.
const REACH: f64 = 2.0;
/// A longer column is thinned to find those ends.
const MOST_SORTED: usize = 20_000;

/// Takes out the rows that hold one, and says so.
pub fn set_aside(data: &Dataset, rows: &mut Vec<usize>) -> Option<Notice> {
    if rows.len() < 2 * super::LEAST_ROWS {
        return None;
    }
    let fences = |column: &Vec<f64>| {
        let thinned = rows.iter().step_by(rows.len().div_ceil(MOST_SORTED));
        let sorted = Sorted::new(&thinned.map(|&row| column[row]).collect::<Vec<_>>());
        let outer = (sorted.len() / 100).max(2);
        let (low, high) = (sorted[outer], sorted[sorted.len() - 1 - outer]);
        let reach = if high > low { REACH * (high - low) } else { f64::INFINITY };
        low - reach..=high + reach
    };
    let (fences, count): (Vec<_>, _) = (data.columns.iter().map(fences).collect(), rows.len());
    let is_stray = |column: usize, row: usize| !fences[column].contains(&data.columns[column][row]);
    let affected: Vec<usize> =
        (0..fences.len()).filter(|&column| rows.iter().any(|&row| is_stray(column, row))).collect();
    rows.retain(|&row| !affected.iter().any(|&column| is_stray(column, row)));
    let names = quoted_list(affected.iter().map(|&column| &data.names[column]));
    let message = format!(
        "Left out {} of {count} rows, for a value far beyond all others in {names}.",
        count - rows.len()
    );
    (rows.len() < count).then(|| NoticeCode::DroppedRows.says(message))
}
