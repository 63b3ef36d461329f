//! Functions of a column, and a test of whether two of them are related.

use libm::log;
use ndarray::Array1;

/// A function's values over the sample, with mean 0 and variance 1, or all 0 if they do not vary.
#[derive(Clone)]
pub struct Feature(pub Array1<f64>);

impl Feature {
    pub fn new(mut values: Array1<f64>) -> Self {
        let count = values.len() as f64;
        values -= values.sum() / count;
        let variance = values.dot(&values) / count;
        Self(values * if variance > 1e-18 { variance.sqrt().recip() } else { 0.0 })
    }

    pub fn correlation(&self, other: &Self) -> f64 {
        self.0.dot(&other.0) / self.0.len() as f64
    }

    /// A bounded version, in which no far-out row can pass for a pattern.
    pub fn squashed(&self) -> Array1<f64> {
        self.0.mapv(|value| value / (1.0 + value * value).sqrt())
    }

    /// An even and an odd curve, each less the part that a straight line explains.
    pub fn curves(&self) -> [Self; 2] {
        let squashed = self.squashed();
        [&squashed * &squashed, squashed].map(|mut curve| {
            let slope = curve.dot(&self.0) / self.0.len() as f64;
            curve.scaled_add(-slope, &self.0);
            Self::new(curve)
        })
    }

    /// For a residual, a measure of its size and one of its shape. Each has a mean slope of 0, so an
    /// error in the fitted weights does not move it, to first order.
    pub fn aspects(&self) -> [Self; 2] {
        let squashed = self.squashed();
        let slopes = squashed.mapv(|value| (1.0 - value * value) * (1.0 - value * value).sqrt());
        let tilt = 2.0 * squashed.dot(&slopes) / slopes.sum();
        let shape = &squashed - &(&self.0 * (slopes.sum() / slopes.len() as f64));
        [&squashed * &(&squashed - tilt), shape].map(Self::new)
    }
}

/// What a correlation must exceed to count.
#[derive(Clone, Copy)]
pub struct Bar {
    /// In squared standard errors.
    evidence: f64,
    correlation: f64,
}

impl Bar {
    /// Chance clears it about once in a thousand sets of so many `tests`. `correlation` is the
    /// least that is worth a warning.
    pub fn new(tests: usize, correlation: f64) -> Self {
        Self { evidence: 11.0 + 2.0 * log(tests.max(1) as f64), correlation }
    }

    /// The size of the correlation, if it clears the bar.
    pub fn cleared(self, a: &Feature, b: &Feature) -> Option<f64> {
        let (size, count) = (a.correlation(b).abs(), a.0.len() as f64);
        let evidence = count * size * size;
        // A few rows that are large in both make the correlation less certain than usual.
        let inflation = || (&a.0 * &b.0).pow2().sum() / count - size * size;
        (size > self.correlation && evidence > self.evidence && evidence > self.evidence * inflation())
            .then_some(size)
    }

    /// The largest that clears it, between any of these and any of those.
    pub fn best(self, these: &[Feature], those: &[Feature]) -> Option<f64> {
        these.iter().flat_map(|a| those.iter().filter_map(move |b| self.cleared(a, b))).reduce(f64::max)
    }
}

/// The first of the candidates with the largest size, and how many others there are.
pub fn strongest<T>(candidates: impl Iterator<Item = (f64, T)>) -> Option<(T, usize)> {
    let mut count = 0;
    let counted = candidates.inspect(|_| count += 1);
    let (_, best) = counted.reduce(|best, next| if next.0 > best.0 { next } else { best })?;
    Some((best, count - 1))
}

/// A clause to follow the strongest case.
pub fn likewise(others: usize, noun: &str) -> String {
    match others {
        0 => String::new(),
        1 => format!(" (and likewise for 1 other {noun})"),
        _ => format!(" (and likewise for {others} other {noun}s)"),
    }
}
