//! Order statistics.

use std::ops::Deref;

/// A sample of at least two values, in ascending order.
#[derive(Clone, Debug)]
pub struct Sorted(Vec<f64>);

impl Sorted {
    pub fn new(values: &[f64]) -> Self {
        let mut values = values.to_vec();
        values.sort_unstable_by(f64::total_cmp);
        Self(values)
    }

    /// The value with this share of the sample below it, by linear interpolation.
    pub fn quantile(&self, share: f64) -> f64 {
        let position = share * (self.len() - 1) as f64;
        let below = (position as usize).min(self.len() - 2);
        self[below] + (position - below as f64) * (self[below + 1] - self[below])
    }

    /// The inverse of [`Sorted::quantile`], constant beyond the sample.
    pub fn share_below(&self, value: f64) -> f64 {
        let above = self.partition_point(|&other| other < value);
        if above == 0 || above == self.len() {
            return (above > 0).into();
        }
        let between = (value - self[above - 1]) / (self[above] - self[above - 1]);
        ((above - 1) as f64 + between) / (self.len() - 1) as f64
    }

    /// The distances between neighbouring distinct values.
    pub fn gaps(&self) -> Vec<f64> {
        self.windows(2).map(|pair| pair[1] - pair[0]).filter(|&gap| gap > 0.0).collect()
    }
}

impl Deref for Sorted {
    type Target = [f64];
    fn deref(&self) -> &[f64] {
        &self.0
    }
}

/// The positions of the values from smallest to largest. Ties keep their order.
pub fn order(values: &[f64]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..values.len()).collect();
    order.sort_by(|&a, &b| values[a].total_cmp(&values[b]));
    order
}

/// Each value's rank, scaled to lie evenly in (0, 1).
pub fn ranks(values: &[f64]) -> Vec<f64> {
    let mut ranks = vec![0.0; values.len()];
    for (rank, position) in order(values).into_iter().enumerate() {
        ranks[position] = (rank as f64 + 0.5) / values.len() as f64;
    }
    ranks
}
