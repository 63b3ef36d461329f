//! Functions of a column, and a test of whether two of them are related.

use libm::log;
use wide::f32x4;

use crate::stats::bulk;
use crate::stats::lanes::{Column, add_scaled, column, dot, sum_of, times};

/// In single precision, less than this may be rounding.
const LEAST_VARIANCE: f64 = 1e-9;

/// A function's values over the sample, with mean 0 and variance 1, or all 0 if they do not vary.
#[derive(Clone)]
pub struct Feature {
    pub values: Column,
    pub count: usize,
}

impl Feature {
    /// Takes `count` values of about unit size.
    #[inline(never)]
    pub fn new(mut values: Column, count: usize) -> Self {
        let mean = f32x4::splat((sum_of(&values, |four| four) / count as f64) as f32);
        values.iter_mut().for_each(|four| *four -= mean);
        bytemuck::cast_slice_mut::<_, f32>(&mut values)[count..].fill(0.0);
        let variance = dot(&values, &values) / count as f64;
        let gain = if variance > LEAST_VARIANCE { variance.sqrt().recip() as f32 } else { 0.0 };
        values.iter_mut().for_each(|four| *four *= f32x4::splat(gain));
        Self { values, count }
    }

    /// Takes values in any units. It is all 0 if one is not finite.
    pub fn of(mut values: Vec<f64>) -> Self {
        if !bulk::standardise(&mut values).spread.is_normal() {
            values.fill(0.0);
        }
        Self { values: column(&values), count: values.len() }
    }

    pub fn correlation(&self, other: &Self) -> f64 {
        self.mean_product(&other.values)
    }

    /// A bounded version, in which no far-out row can pass for a pattern.
    #[inline(never)]
    pub fn squashed(&self) -> Column {
        self.values.iter().map(|&four| four / (four * four + 1.0).sqrt()).collect()
    }

    /// An even and an odd curve, each less the part that a straight line explains.
    pub fn curves(&self) -> [Self; 2] {
        let squashed = self.squashed();
        [times(&squashed, &squashed), squashed].map(|mut curve| {
            let slope = self.mean_product(&curve);
            add_scaled(&mut curve, &self.values, -slope as f32);
            Self::new(curve, self.count)
        })
    }

    /// For a residual, a measure of its size and one of its shape. Each has a mean slope of 0, so an
    /// error in the fitted weights does not move it, to first order.
    pub fn aspects(&self) -> [Self; 2] {
        let mut shape = self.squashed();
        let mut size = times(&shape, &shape);
        let slopes: Column = size.iter().map(|&square| (1.0 - square) * (1.0 - square).sqrt()).collect();
        // The padding has a slope of 1.
        let slope = sum_of(&slopes, |four| four) - (4 * slopes.len() - self.count) as f64;
        add_scaled(&mut size, &shape, (-2.0 * dot(&shape, &slopes) / slope) as f32);
        add_scaled(&mut shape, &self.values, (-slope / self.count as f64) as f32);
        [size, shape].map(|values| Self::new(values, self.count))
    }

    fn mean_product(&self, values: &[f32x4]) -> f64 {
        dot(&self.values, values) / self.count as f64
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
        let (size, count) = (a.correlation(b).abs(), a.count as f64);
        let evidence = count * size * size;
        // A few rows that are large in both make the correlation less certain than usual.
        let inflation = || {
            let products = times(&a.values, &b.values);
            dot(&products, &products) / count - size * size
        };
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
