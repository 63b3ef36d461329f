//! Finds the rows that a series skips, from a column of dates or of evenly spaced numbers.

use super::Column;
use crate::stats::Sorted;

/// How many of a column's first steps show whether it keeps time.
const JUDGED_STEPS: usize = 200;

/// The rows before which the first column that keeps time jumps or starts again.
pub fn jumps(columns: &[Column]) -> Vec<usize> {
    let of_column = |column: &Column| {
        let times = if column.times.len() >= column.values.len() { &column.times } else { &column.values };
        let (usual, times) = (usual_step(times)?, &times[..column.values.len()]);
        // A missing time says nothing, since its row is there.
        let is_jump = |&row: &usize| ((times[row] - times[row - 1]) / usual - 1.0).abs() > 0.5;
        Some((1..times.len()).filter(is_jump).collect())
    };
    columns.iter().find_map(of_column).unwrap_or_default()
}

/// Present if most steps are nearly equal, as those between months or working days are.
fn usual_step(times: &[f64]) -> Option<f64> {
    let steps: Vec<f64> = times.windows(2).take(JUDGED_STEPS).map(|pair| pair[1] - pair[0]).collect();
    let usual = (steps.len() >= 20).then(|| Sorted::new(&steps)[steps.len() / 2])?;
    let even = steps.iter().filter(|&step| (step / usual - 1.0).abs() < 0.1).count();
    (4 * even >= 3 * steps.len()).then_some(usual)
}

/// The seconds since year 0 of a date such as `2024-01-31`, with or without a time of day.
pub fn seconds(text: &str) -> Option<f64> {
    let part = |from: usize, length: usize| text.get(from..from + length)?.parse::<u16>().ok().map(i64::from);
    let (year, month, day) = (part(0, 4)?, part(5, 2)?, part(8, 2)?);
    // Years that begin in March have their leap day last.
    let (year, month) = if month < 3 { (year - 1, month + 9) } else { (year, month - 3) };
    let days = 365 * year + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + day;
    let [hour, minute, second] = [11, 14, 17].map(|from| part(from, 2).unwrap_or(0));
    Some((((days * 24 + hour) * 60 + minute) * 60 + second) as f64)
}
