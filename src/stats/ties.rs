//! Rounded values, made fit for a density.

use rand::RngExt;

use super::{Scale, Sorted};
use crate::random::Stream;

/// Standardises a column and spreads its tied values over one typical gap. A density would
/// otherwise gain without limit by piling up on rounded values.
pub fn spread_ties(
    values: &[f64],
    sorted: &Sorted,
    gaps: &[f64],
    scale: Scale,
    random: &mut Stream,
) -> Vec<f64> {
    if gaps.len() + 1 == values.len() {
        return values.iter().map(|&value| scale.standardise(value)).collect();
    }
    let width = Sorted::new(gaps)[gaps.len() / 2] / scale.spread;
    let spread = |&value: &f64| {
        let first = sorted.partition_point(|&other| other < value);
        let is_tied = sorted.get(first + 1) == Some(&value);
        scale.standardise(value) + if is_tied { width * random.random_range(-0.5..0.5) } else { 0.0 }
    };
    values.iter().map(spread).collect()
}
