//! Cubic B-splines with knots at a sample's octiles.

use crate::stats::Sorted;

const INTERVALS: usize = 8;
const DEGREE: usize = 3;
pub const SPLINES: usize = INTERVALS + DEGREE;

#[derive(Clone, Debug)]
pub struct SplineBasis {
    /// The ends are repeated, so that the splines reach them.
    knots: [f64; INTERVALS + 1 + 2 * DEGREE],
}

impl SplineBasis {
    pub fn new(sample: &Sorted) -> Self {
        let share = |index: usize| index.saturating_sub(DEGREE).min(INTERVALS) as f64 / INTERVALS as f64;
        Self { knots: std::array::from_fn(|index| sample.quantile(share(index))) }
    }

    /// The first of the four splines that are not zero at `x`, and their values, by the
    /// Cox–de Boor recursion. They stay constant beyond the sample.
    pub fn at(&self, x: f64) -> (usize, [f64; DEGREE + 1]) {
        let knots = &self.knots;
        let x = x.max(knots[0]).min(knots[knots.len() - 1]);
        let first = knots[DEGREE + 1..DEGREE + INTERVALS].partition_point(|&knot| knot <= x);
        let mut values = [1.0, 0.0, 0.0, 0.0];
        for degree in 1..=DEGREE {
            let mut carried = 0.0;
            for (index, value) in values.iter_mut().enumerate().take(degree) {
                let end = first + DEGREE + 1 + index;
                let (low, high) = (knots[end - degree], knots[end]);
                let rising = if high > low { (x - low) / (high - low) } else { 1.0 };
                (*value, carried) = (carried + (1.0 - rising) * *value, rising * *value);
            }
            values[degree] = carried;
        }
        (first, values)
    }
}
