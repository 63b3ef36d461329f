//! Pruning by significance in an additive spline model (Bühlmann, Peters and Ernest, 2014).

use std::f64::consts::SQRT_2;

use nalgebra::{DMatrix, DVector};

use crate::stats::{Sorted, standardised};

/// For each parent, unless there are too few rows.
const TERMS: usize = 7;
/// In rows' worth of evidence: it keeps tied knots from making the fit singular.
const RIDGE: f64 = 1e-4;

/// For each parent, the p-value of an F-test that its spline adds nothing to the others'.
pub fn p_values(child: &[f64], parents: &[&[f64]]) -> Vec<f64> {
    let terms = (child.len() / (3 * parents.len().max(1))).clamp(1, TERMS);
    let spline = |values: &&[f64]| -> Vec<f64> {
        let sorted = Sorted::new(values);
        let hinge = |term: usize| {
            let knot = sorted.quantile(term as f64 / terms as f64);
            let bent: Vec<f64> = values.iter().map(|value| (value - knot).max(0.0)).collect();
            if knot < sorted[sorted.len() - 1] { standardised(&bent) } else { bent }
        };
        (0..terms).flat_map(hinge).collect()
    };
    let (count, child) = (terms * parents.len(), DVector::from_vec(standardised(child)));
    let features = DMatrix::from_vec(child.len(), count, parents.iter().flat_map(spline).collect());
    let gram = features.transpose() * &features + DMatrix::from_diagonal_element(count, count, RIDGE);
    let Some(covariance) = gram.cholesky().map(|factor| factor.inverse()) else {
        return vec![0.0; parents.len()];
    };
    let weights = &covariance * features.tr_mul(&child);
    let freedom = (child.len() - count - 1) as f64;
    let variance = (child - features * &weights).norm_squared() / freedom;

    let test = |first: usize| {
        let own = weights.rows(first, terms).into_owned();
        let factor = covariance.view((first, first), (terms, terms)).into_owned().cholesky();
        factor.map_or(0.0, |factor| {
            upper_tail(own.dot(&factor.solve(&own)) / (terms as f64 * variance), [terms as f64, freedom])
        })
    };
    (0..count).step_by(terms).map(test).collect()
}

/// Of the F distribution, by the cube-root approximation of Paulson (1942).
fn upper_tail(ratio: f64, freedoms: [f64; 2]) -> f64 {
    let ([upper, lower], root) = (freedoms.map(|freedom| 2.0 / (9.0 * freedom)), libm::cbrt(ratio));
    0.5 * libm::erfc(((1.0 - lower) * root - (1.0 - upper)) / (upper + lower * root * root).sqrt() / SQRT_2)
}
