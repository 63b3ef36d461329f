//! The layers of a neural spline flow.

use ndarray::{Array2, ArrayView2, Axis, concatenate};
use rand::seq::SliceRandom;

use super::rational::{RAW, RationalSplines};
use crate::compute::{Dense, Function, Parameters, Tracer, Value, Vector};
use crate::random::Stream;

#[derive(Clone, Copy, Debug)]
pub struct ConditionerSize {
    pub width: usize,
    /// Residual blocks, of two layers each.
    pub blocks: usize,
}

/// A spline per coordinate, shaped by a masked residual network of the coordinates before it.
#[derive(Clone, Debug)]
pub struct Autoregressive {
    first: Dense,
    blocks: Vec<[Dense; 2]>,
    last: Dense,
}

impl Autoregressive {
    /// It starts as the identity.
    pub fn new(
        parameters: &mut Parameters,
        size: usize,
        shape: ConditionerSize,
        random: &mut Stream,
    ) -> Self {
        // The last coordinate that a hidden unit may see.
        let reach = |unit: usize| unit % (size - 1).max(1);
        let first = parameters.dense(size, shape.width, random);
        let first = parameters.masked(first, |unit, input| input <= reach(unit));
        let mut hidden = || {
            let layer = parameters.dense(shape.width, shape.width, random);
            parameters.masked(layer, |unit, input| reach(input) <= reach(unit))
        };
        let blocks = (0..shape.blocks).map(|_| [hidden(), hidden()]).collect();
        let last = parameters.zero_dense(shape.width, size * RAW);
        Self { first, blocks, last: parameters.masked(last, |output, unit| reach(unit) < output / RAW) }
    }

    pub fn apply<'t>(&self, input: Value<'t>) -> (Value<'t>, Value<'t>) {
        self.splines(input).apply(input)
    }

    /// Each pass gets one more coordinate right.
    pub fn invert(&self, parameters: &[f32], outputs: ArrayView2<f32>) -> Array2<f32> {
        let (size, tracer) = (outputs.ncols(), Tracer::default());
        let pass = Function::returning(&[self
            .splines(tracer.inputs(0..size))
            .invert(tracer.inputs(size..2 * size))]);
        (0..size).fold(outputs.to_owned(), |guess, _| {
            pass.evaluate(parameters, concatenate![Axis(1), guess, outputs].view())
        })
    }

    fn splines<'t>(&self, input: Value<'t>) -> RationalSplines<'t> {
        let block = |units: Value<'t>, [inner, outer]: &[Dense; 2]| {
            units + units.leaky_relu(0.0).dense(*inner).leaky_relu(0.0).dense(*outer)
        };
        RationalSplines::new(self.blocks.iter().fold(input.dense(self.first), block).dense(self.last))
    }
}

/// A fixed permutation, then a linear map in LU form, whose determinant is its diagonal's.
#[derive(Clone, Debug)]
pub struct Triangular {
    permutation: Vec<usize>,
    log_diagonal: Vector,
    upper: Dense,
    lower: Dense,
}

impl Triangular {
    pub fn new(parameters: &mut Parameters, size: usize, random: &mut Stream) -> Self {
        let mut permutation: Vec<usize> = (0..size).collect();
        permutation.shuffle(random);
        let [upper, lower] = [usize::lt, usize::gt].map(|is_kept| {
            let layer = parameters.zero_dense(size, size);
            parameters.masked(layer, |output, input| is_kept(&output, &input))
        });
        Self { permutation, log_diagonal: parameters.vector(size, 0.0), upper, lower }
    }

    pub fn apply<'t>(&self, input: Value<'t>) -> (Value<'t>, Value<'t>) {
        let (tracer, input) = (input.tracer(), input.pick(&self.permutation));
        let half = tracer.positive(self.log_diagonal) * input + input.dense(self.upper);
        (half + half.dense(self.lower), tracer.parameter(self.log_diagonal))
    }
}
