//! Pairs in which x causes y.

use std::f64::consts::{FRAC_1_SQRT_2, TAU};

use rand::RngExt;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::{Truth, check_rows, plane};
use crate::error::{Result, check_range};
use crate::random::{Purpose, Stream, laplace, normal, stream};
use crate::stats::Scale;
use crate::table::Dataset;

/// The equation for y. In it, e is noise of the same kind as x, σ is the logistic function, and
/// f and g are random smooth curves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum PairFamily {
    /// y = x + x³/2 + e, with x Laplace of scale ½.
    #[default]
    CubicLaplace,
    /// y = x + e, with x Laplace of scale ½.
    LinearLaplace,
    /// y = f(x) + ¾e, with x standard normal.
    AdditiveGp,
    /// y = f(x) + 1.5·σ(g(x))·e, with x standard normal.
    LocationScale,
    /// y = σ(ax) + x²/2 + σ(bx)·e, with x Laplace of variance 1, and a, b drawn from N(1, 1).
    SigmoidModulation,
    /// y = x + e, with x standard normal. No method can orient this one.
    LinearGaussian,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Tsify)]
#[serde(default, deny_unknown_fields)]
pub struct CausalPair {
    pub family: PairFamily,
    /// From 10 to 100,000. Default 500.
    pub rows: u32,
    /// Multiplies e, from 0.01 to 10. Default 1.
    pub noise: f64,
}

impl Default for CausalPair {
    fn default() -> Self {
        Self { family: PairFamily::default(), rows: 500, noise: 1.0 }
    }
}

impl CausalPair {
    pub(crate) fn validate(&self) -> Result<()> {
        check_rows(self.rows)?;
        check_range("noise", self.noise, 0.01..=10.0)
    }

    pub(crate) fn generate(&self, seed: u32) -> (Dataset, Truth) {
        use PairFamily::*;
        // The mechanism has its own stream, so more rows extend the same world.
        let mut random = stream(seed, Purpose::Mechanism);
        let [f, g] = [(); 2].map(|()| RandomCurve::new(&mut random));
        let [a, b] = [(); 2].map(|()| 1.0 + normal(&mut random));

        let mut random = stream(seed, Purpose::Data);
        let mut draw = || match self.family {
            CubicLaplace | LinearLaplace => 0.5 * laplace(&mut random),
            SigmoidModulation => FRAC_1_SQRT_2 * laplace(&mut random),
            AdditiveGp | LocationScale | LinearGaussian => normal(&mut random),
        };
        let point = |_| {
            let (x, e) = (draw(), self.noise * draw());
            let y = match self.family {
                CubicLaplace => x + 0.5 * x * x * x + e,
                LinearLaplace | LinearGaussian => x + e,
                AdditiveGp => f.at(x) + 0.75 * e,
                LocationScale => f.at(x) + 1.5 * logistic(g.at(x)) * e,
                SigmoidModulation => logistic(a * x) + 0.5 * x * x + logistic(b * x) * e,
            };
            [x, y]
        };
        (plane((0..self.rows).map(point)), Truth { cause: Some("x".into()) })
    }
}

fn logistic(x: f64) -> f64 {
    1.0 / (1.0 + libm::exp(-x))
}

/// A draw from a Gaussian process with unit bandwidth, as a sum of random waves. It is standardised
/// over typical values of x.
struct RandomCurve {
    /// Amplitude, frequency and phase.
    waves: [[f64; 3]; 24],
    scale: Scale,
}

impl RandomCurve {
    fn new(random: &mut Stream) -> Self {
        let waves = std::array::from_fn(|_| [normal(random), normal(random), random.random_range(0.0..TAU)]);
        let raw = Self { waves, scale: Scale { centre: 0.0, spread: 1.0 } };
        let typical: Vec<f64> = (0..100).map(|_| raw.at(normal(random))).collect();
        Self { scale: Scale::of(&typical), ..raw }
    }

    fn at(&self, x: f64) -> f64 {
        let height = self
            .waves
            .iter()
            .map(|[amplitude, frequency, phase]| amplitude * libm::cos(frequency * x + phase));
        self.scale.standardise(height.sum())
    }
}
