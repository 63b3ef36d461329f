//! The affine coupling layer (Dinh, Sohl-Dickstein and Bengio, 2017), on two variables.

use crate::compute::{Dense, Parameters, Value, Vector};
use crate::random::Stream;

const LEAK: f32 = 0.2;

/// A leaky-ReLU network from one number to one. It starts at zero, so a new flow is the identity.
#[derive(Clone, Debug)]
pub struct Network {
    hidden: Vec<Dense>,
    output: Dense,
}

impl Network {
    pub fn new(parameters: &mut Parameters, depth: usize, width: usize, random: &mut Stream) -> Self {
        let hidden =
            (0..depth).map(|layer| parameters.dense(if layer == 0 { 1 } else { width }, width, random));
        Self { hidden: hidden.collect(), output: parameters.zero_dense(width, 1) }
    }

    fn apply<'t>(&self, input: Value<'t>) -> Value<'t> {
        self.hidden.iter().fold(input, |units, &layer| units.dense(layer).leaky_relu(LEAK)).dense(self.output)
    }
}

/// Towards noise, maps the target `y` to `(y − t(x)) · exp(−s(x))`, where `x` is the source.
#[derive(Clone, Debug)]
pub struct Coupling {
    /// Which of the two variables is `x`.
    pub source: usize,
    pub shift: Network,
    pub log_scale: Network,
    /// Whether `s` passes through tanh, which keeps a deep stack stable.
    pub bounded: bool,
    /// A learned constant shift and log scale for `x` itself.
    pub source_map: Option<[Vector; 2]>,
}

impl Coupling {
    /// The point one layer nearer to noise, and −log |det| of that step.
    pub fn towards_noise<'t>(&self, mut point: [Value<'t>; 2]) -> ([Value<'t>; 2], Value<'t>) {
        let (x, y) = (point[self.source], point[1 - self.source]);
        let [shift, mut log_scale] = self.conditional_map(x);
        point[1 - self.source] = (y - shift) * (-log_scale).exp();
        if let Some([x_shift, x_log_scale]) = self.constant_map(x) {
            point[self.source] = (x - x_shift) * (-x_log_scale).exp();
            log_scale = log_scale + x_log_scale;
        }
        (point, log_scale)
    }

    pub fn towards_data<'t>(&self, mut point: [Value<'t>; 2]) -> [Value<'t>; 2] {
        if let Some([x_shift, x_log_scale]) = self.constant_map(point[self.source]) {
            point[self.source] = point[self.source] * x_log_scale.exp() + x_shift;
        }
        let [shift, log_scale] = self.conditional_map(point[self.source]);
        point[1 - self.source] = point[1 - self.source] * log_scale.exp() + shift;
        point
    }

    fn conditional_map<'t>(&self, x: Value<'t>) -> [Value<'t>; 2] {
        let (shift, log_scale) = (self.shift.apply(x), self.log_scale.apply(x));
        [shift, if self.bounded { log_scale.tanh() } else { log_scale }]
    }

    fn constant_map<'t>(&self, x: Value<'t>) -> Option<[Value<'t>; 2]> {
        self.source_map.map(|map| map.map(|scalar| x.tracer().parameter(scalar)))
    }
}
