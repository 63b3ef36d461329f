//! A quick test of independence, from cosines of ranks.

use std::f64::consts::PI;

use ndarray::Array2;

use super::ranks;

/// cos(πku) for k = 1…6, where u is a value's rank in (0, 1), as `[k − 1][value]`.
#[derive(Clone, Debug)]
pub struct RankCosines(pub Array2<f64>);

impl RankCosines {
    pub const COUNT: usize = 6;

    pub fn of(values: &[f64]) -> Self {
        Self::at(&ranks(values))
    }

    pub fn at(ranks: &[f64]) -> Self {
        let mut cosines = Array2::zeros((Self::COUNT, ranks.len()));
        for (mut column, rank) in cosines.columns_mut().into_iter().zip(ranks) {
            let first = libm::cos(PI * rank);
            let (mut previous, mut current) = (1.0, first);
            for cosine in &mut column {
                *cosine = current;
                (previous, current) = (current, 2.0 * first * current - previous);
            }
        }
        Self(cosines)
    }
}

/// The Hilbert–Schmidt independence criterion on rank cosines:
///
/// ```text
/// n · Σₖₗ corr(cos πku, cos πlv)² / (k·l)
/// ```
///
/// For independent samples its mean is about 6 and its standard deviation 2.1. Otherwise it grows
/// in proportion to n.
pub fn dependence(a: &RankCosines, b: &RankCosines) -> f64 {
    let count = a.0.ncols() as f64;
    let mut total = 0.0;
    for (k, a) in (1..).zip(a.0.rows()) {
        for (l, b) in (1..).zip(b.0.rows()) {
            let correlation = 2.0 * a.dot(&b) / count;
            total += correlation * correlation / f64::from(k * l);
        }
    }
    count * total
}
