//! How much of an output a subset of the inputs explains, by cross-validated nonlinear regression.

use nalgebra::{DMatrix, DVector};
use ndarray::{Array2, s};

use super::{Sorted, standardised};

const KNOTS: [f64; 7] = [0.03, 0.15, 0.3, 0.5, 0.7, 0.85, 0.97];
/// In rows' worth of evidence: enough to keep a fit to few rows finite.
const RIDGE: f64 = 0.01;

/// Least squares on a broken line in each input, plus smooth products of each two. It fits on
/// either half of the rows and is judged on the other.
pub struct Regression {
    /// The inputs that each feature is made from.
    sources: Vec<Vec<usize>>,
    /// For each half, the inner products among the features and then the outputs.
    products: [Array2<f64>; 2],
}

impl Regression {
    /// Takes columns of one length, with at least four rows.
    pub fn new(inputs: &[Vec<f64>], outputs: &[Vec<f64>]) -> Self {
        let inputs: Vec<_> = inputs.iter().map(|values| standardised(values)).collect();
        let (sources, mut columns): (Vec<_>, Vec<_>) = features(&inputs).into_iter().unzip();
        columns.extend(outputs.iter().map(|values| standardised(values)));
        let rows = columns[0].len();
        let table = Array2::from_shape_fn((columns.len(), rows), |(column, row)| columns[column][row]);
        let halves = [table.slice(s![.., ..rows / 2]), table.slice(s![.., rows / 2..])];
        Self { sources, products: halves.map(|half| half.dot(&half.t())) }
    }

    /// Each output's R², from 0 to 1, using only the inputs that `is_used` accepts.
    pub fn explained(&self, is_used: impl Fn(usize) -> bool) -> Vec<f64> {
        let features = self.sources.len();
        let used: Vec<usize> =
            (0..features).filter(|&at| self.sources[at].iter().all(|&input| is_used(input))).collect();
        let outputs: Vec<usize> = (features..self.products[0].nrows()).collect();
        let block = |half: usize, columns: &[usize]| {
            DMatrix::from_fn(used.len(), columns.len(), |i, j| self.products[half][[used[i], columns[j]]])
        };
        let mut gains = vec![0.0; outputs.len()];
        for (fitted, judged) in [(0, 1), (1, 0)] {
            let damped = block(fitted, &used) + DMatrix::from_diagonal_element(used.len(), used.len(), RIDGE);
            let Some(factor) = damped.cholesky() else { continue };
            let weights = factor.solve(&block(fitted, &outputs));
            // |y|² − |y − Xw|² = w · (2Xᵀy − XᵀXw)
            let pull = block(judged, &outputs) * 2.0 - block(judged, &used) * &weights;
            for (output, gain) in gains.iter_mut().enumerate() {
                *gain += weights.column(output).dot(&pull.column(output));
            }
        }
        let share = |(gain, &output): (f64, &usize)| {
            let total: f64 = self.products.iter().map(|half| half[[output, output]]).sum();
            if gain > 0.0 { (gain / total).min(1.0) } else { 0.0 }
        };
        gains.into_iter().zip(&outputs).map(share).collect()
    }
}

/// What the same regression, fitted on all rows, leaves of an output. The inputs are in standard units.
pub fn nonlinear_residual(inputs: &[Vec<f64>], output: &[f64]) -> Option<Vec<f64>> {
    let features = features(inputs);
    let design = DMatrix::from_fn(output.len(), features.len(), |row, feature| features[feature].1[row]);
    let output = DVector::from_column_slice(output);
    let damped =
        design.tr_mul(&design) + DMatrix::from_diagonal_element(features.len(), features.len(), RIDGE);
    let weights = damped.cholesky()?.solve(&design.tr_mul(&output));
    Some((output - design * weights).data.into())
}

/// Each with the inputs that it is made from.
fn features(inputs: &[Vec<f64>]) -> Vec<(Vec<usize>, Vec<f64>)> {
    let mut features = vec![(Vec::new(), vec![1.0; inputs[0].len()])];
    // Bounded factors keep a far-out row from swamping the products.
    let squash = |value: &f64| value / (1.0 + value * value / 9.0).sqrt();
    for (input, values) in inputs.iter().enumerate() {
        features.push((vec![input], values.clone()));
        let sorted = Sorted::new(values);
        for knot in KNOTS.map(|share| sorted.quantile(share)) {
            features.push((vec![input], values.iter().map(|value| (value - knot).max(0.0)).collect()));
        }
        for (other, others) in inputs[..input].iter().enumerate() {
            let factors = || values.iter().map(squash).zip(others.iter().map(squash));
            features.push((vec![other, input], factors().map(|(a, b)| a * b).collect()));
            features.push((vec![other, input], factors().map(|(a, b)| a * a * b).collect()));
            features.push((vec![other, input], factors().map(|(a, b)| a * b * b).collect()));
        }
    }
    features
}
