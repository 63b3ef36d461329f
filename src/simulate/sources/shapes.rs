//! The distributions that a source can have.

use std::f64::consts::FRAC_1_SQRT_2;

use libm::exp;
use nalgebra::DMatrix;
use rand::RngExt;
use rand_distr::Exp1;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::error::{Result, check_range};
use crate::random::{Purpose, Stream, laplace, normal, task_stream};

/// Each has mean 0 and variance 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum SourceShape {
    Laplace,
    Exponential,
    Uniform,
    /// Two Gaussian humps.
    Bimodal,
    /// Student's t with 4 degrees of freedom.
    Student,
    /// The exponential of a Gaussian with deviation 0.8.
    LogNormal,
    /// With 3 degrees of freedom.
    ChiSquare,
    /// The number of successes in 4 trials with chance ¼.
    Discrete,
    /// Uniform, but 1 value in 100 is 10 times as large.
    Outliers,
    /// It leaves a mixture unidentifiable.
    Gaussian,
}

impl SourceShape {
    pub(super) fn mixed() -> Vec<Self> {
        vec![Self::Laplace, Self::Exponential, Self::Uniform, Self::Bimodal]
    }

    pub fn draw(self, random: &mut Stream) -> f64 {
        let chi_square =
            |degrees: u32, random: &mut Stream| (0..degrees).map(|_| normal(random).powi(2)).sum::<f64>();
        match self {
            Self::Laplace => FRAC_1_SQRT_2 * laplace(random),
            Self::Exponential => random.sample::<f64, _>(Exp1) - 1.0,
            Self::Uniform => 3f64.sqrt() * random.random_range(-1.0..1.0),
            Self::Bimodal => 0.19f64.sqrt() * normal(random) + if random.random() { 0.9 } else { -0.9 },
            Self::Student => normal(random) * (2.0 / chi_square(4, random)).sqrt(),
            Self::LogNormal => (exp(0.8 * normal(random) - 0.32) - 1.0) / (exp(0.64) - 1.0).sqrt(),
            Self::ChiSquare => (chi_square(3, random) - 3.0) / 6f64.sqrt(),
            Self::Discrete => {
                ((0..4).filter(|_| random.random_bool(0.25)).count() as f64 - 1.0) / 0.75f64.sqrt()
            }
            Self::Outliers => {
                Self::Uniform.draw(random) * if random.random_bool(0.01) { 10.0 } else { 1.0 }
                    / 1.99f64.sqrt()
            }
            Self::Gaussian => normal(random),
        }
    }
}

pub(super) fn check_shapes(shapes: &[SourceShape]) -> Result<()> {
    check_range("the number of shapes", shapes.len() as u32, 1..=24)
}

/// The shapes in turn, for this many sources.
pub(super) fn cycled(shapes: &[SourceShape], count: usize) -> Vec<SourceShape> {
    shapes.iter().copied().cycle().take(count).collect()
}

/// `[source][row]`. Each source has its own stream, so changing one shape leaves the others' values.
pub(super) fn draw_sources(shapes: &[SourceShape], rows: usize, seed: u32, purpose: Purpose) -> DMatrix<f64> {
    let mut streams: Vec<Stream> =
        (0..shapes.len() as u32).map(|source| task_stream(seed, purpose, source)).collect();
    DMatrix::from_fn(shapes.len(), rows, |source, _| shapes[source].draw(&mut streams[source]))
}
