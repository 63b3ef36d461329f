//! A mean over repeated runs, and how far to trust it.

use super::{mean, standard_deviation};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MeanEstimate {
    pub mean: f64,
    /// Present with two values or more.
    pub standard_error: Option<f64>,
}

impl MeanEstimate {
    /// From independent values. Nothing, if there are none.
    ///
    /// ```
    /// let estimate = unmix::stats::MeanEstimate::of(&[1.0, 3.0]).unwrap();
    /// assert_eq!((estimate.mean, estimate.standard_error), (2.0, Some(1.0)));
    /// ```
    pub fn of(values: &[f64]) -> Option<Self> {
        let freedom = values.len().checked_sub(1)?;
        let standard_error = (freedom > 0).then(|| standard_deviation(values) / (freedom as f64).sqrt());
        Some(Self { mean: mean(values), standard_error })
    }
}
