//! Correlations between two sets of columns, and the pairing that makes the most of them.

use super::{mean, ranks, standardised};

/// Pearson's, as `[row][column]`. It is 0 where either is constant or not finite.
pub fn correlations(rows: &[Vec<f64>], columns: &[Vec<f64>]) -> Vec<Vec<f64>> {
    let correlation = |a: &[f64], b: &[f64]| {
        let product = a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>() / a.len() as f64;
        if product.is_finite() { product.clamp(-1.0, 1.0) } else { 0.0 }
    };
    let columns: Vec<_> = columns.iter().map(|values| standardised(values)).collect();
    let against_all = |row: Vec<f64>| columns.iter().map(|column| correlation(&row, column)).collect();
    rows.iter().map(|values| standardised(values)).map(against_all).collect()
}

/// Spearman's, for values without ties.
pub fn rank_correlations(rows: &[Vec<f64>], columns: &[Vec<f64>]) -> Vec<Vec<f64>> {
    let ranked = |set: &[Vec<f64>]| set.iter().map(|values| ranks(values)).collect::<Vec<_>>();
    correlations(&ranked(rows), &ranked(columns))
}

/// The one-to-one pairing with the largest total absolute correlation.
#[derive(Clone, Debug, PartialEq)]
pub struct Matching {
    /// Each column's row.
    pub rows: Vec<usize>,
    /// The pairs' mean absolute correlation, known as MCC.
    pub mean: f64,
}

impl Matching {
    /// # Panics
    ///
    /// Unless the correlations are finite and square.
    pub fn best(correlations: &[Vec<f64>]) -> Self {
        let size = correlations.len();
        let by_column = (0..size).flat_map(|column| correlations.iter().map(move |row| row[column].abs()));
        let (_, rows) =
            lsap::solve(size, size, &by_column.collect(), true).expect("finite costs have an assignment");
        let matched: Vec<f64> = (0..size).map(|column| correlations[rows[column]][column].abs()).collect();
        Self { rows, mean: mean(&matched) }
    }
}
