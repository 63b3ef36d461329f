//! The features of a variable, from which every mechanism is built.

use std::f64::consts::PI;
use std::ops::Range;

use super::warp::Warp;

pub const COSINES: usize = 7;
/// A variable's features: 1, its plain value, its warped value, the cosines, its square and its cube.
pub const FEATURES: usize = COSINES + 5;
pub const CURVE: Range<usize> = 3..FEATURES;
/// The slowest cosines, which also make up interactions and the noise's scale.
pub const SLOW: Range<usize> = 3..7;

/// Whether a mechanism works on the variables as they are, or on their warps.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Form {
    Plain = 1,
    Warped = 2,
}

/// Turns one variable's standardised values into features. Beyond the data, only the lines go on.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Basis {
    pub warp: Option<Warp>,
    /// The least and greatest value in the data.
    pub ends: [f64; 2],
    squashed_ends: [f64; 2],
    centres: [f64; FEATURES],
    factors: [f64; FEATURES],
}

impl Basis {
    /// Also gives the features of the `values`, which it centres.
    pub fn new(values: &[f64], warp: Option<Warp>) -> (Self, Vec<[f64; FEATURES]>) {
        let ends = [f64::min, f64::max].map(|pick| values.iter().copied().fold(values[0], pick));
        let squashed_ends = ends.map(|end| squash(warp.map_or(end, |warp| warp.apply(end))));
        let mut basis =
            Self { warp, ends, squashed_ends, centres: [0.0; FEATURES], factors: [1.0; FEATURES] };
        let mut rows: Vec<_> = values.iter().map(|&value| basis.features(value)).collect();
        for feature in CURVE {
            let mean_of = |term: fn(f64) -> f64| {
                rows.iter().map(|row| term(row[feature])).sum::<f64>() / rows.len() as f64
            };
            basis.centres[feature] = mean_of(|value| value);
            if feature >= CURVE.start + COSINES {
                basis.factors[feature] = mean_of(|value| value * value).sqrt().recip();
            }
        }
        rows.iter_mut().for_each(|row| basis.centre(row));
        (basis, rows)
    }

    pub fn features(&self, value: f64) -> [f64; FEATURES] {
        let mut features = [1.0; FEATURES];
        let warped = self.forward(value, Form::Warped);
        (features[Form::Plain as usize], features[Form::Warped as usize]) = (value, warped);
        let [low, high] = self.squashed_ends;
        let first = libm::cos(PI * ((squash(warped) - low) / (high - low)).clamp(0.0, 1.0));
        // cos((k + 1)a) = 2·cos(a)·cos(ka) − cos((k − 1)a)
        let mut waves = [1.0, first];
        for feature in &mut features[CURVE][..COSINES] {
            *feature = waves[1];
            waves = [waves[1], 2.0 * first * waves[1] - waves[0]];
        }
        let inside = value.clamp(self.ends[0], self.ends[1]);
        features[FEATURES - 2..].copy_from_slice(&[inside * inside, inside * inside * inside]);
        self.centre(&mut features);
        features
    }

    pub fn warp_for(&self, form: Form) -> Option<Warp> {
        self.warp.filter(|_| form == Form::Warped)
    }

    pub fn forward(&self, value: f64, form: Form) -> f64 {
        self.warp_for(form).map_or(value, |warp| warp.apply(value))
    }

    fn centre(&self, features: &mut [f64; FEATURES]) {
        CURVE.for_each(|at| features[at] = (features[at] - self.centres[at]) * self.factors[at]);
    }
}

/// Draws the tails in, so that the cosines spend their detail where the rows are.
fn squash(value: f64) -> f64 {
    value / (value * value + 6.0).sqrt()
}
