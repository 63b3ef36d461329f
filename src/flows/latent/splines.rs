//! One monotone curve per lane. Its slope is a quadratic B-spline with positive coefficients, and is
//! constant outside ±3.

use ndarray::{Array2, ArrayView2, Zip};

use crate::compute::{Parameters, Value, Vector};

const REACH: f32 = 3.0;
/// How hard neighbouring log coefficients are pulled together.
const STIFFNESS: f32 = 0.01;

#[derive(Clone, Debug)]
pub struct Splines {
    log_coefficients: Vector,
    /// Coefficients per curve.
    count: usize,
}

impl Splines {
    /// They start as the identity.
    pub fn new(parameters: &mut Parameters, lanes: usize, count: usize) -> Self {
        Self { count, log_coefficients: parameters.curves(lanes, count, STIFFNESS) }
    }

    /// Each lane's value and log slope.
    pub fn apply<'t>(&self, input: Value<'t>) -> (Value<'t>, Value<'t>) {
        let count = self.count;
        let spacing = REACH / (count / 2 - 1) as f32;
        let coefficients = input.tracer().positive(self.log_coefficients);
        let inside = input.clamp(REACH);
        let position = inside * spacing.recip();
        let [integral, slope] =
            [0, 1].map(|derivative| (coefficients * position.splines(count, derivative)).sum_groups(count));
        (integral * spacing + slope * (input - inside), slope.ln())
    }
}

/// The inputs at which `curves` gives `outputs`, by bisection. Each cell must rise with its own
/// input, and depend on no other.
pub fn solve_monotone(
    curves: impl Fn(ArrayView2<f32>) -> Array2<f32>,
    outputs: ArrayView2<f32>,
) -> Array2<f32> {
    // Searching t, for the input t/(1 − t²), covers every number.
    let stretch = |t: &Array2<f32>| t.mapv(|t| t / (1.0 - t * t));
    let mut guesses = Array2::zeros(outputs.dim());
    let mut step = 0.5;
    for _ in 0..23 {
        let values = curves(stretch(&guesses).view());
        Zip::from(&mut guesses)
            .and(&values)
            .and(outputs)
            .for_each(|guess, value, wanted| *guess += if value < wanted { step } else { -step });
        step /= 2.0;
    }
    stretch(&guesses)
}
