//! The layers of an encoder, and their inverses.

use nalgebra::DMatrix;
use ndarray::{Array2, ArrayView2};

use super::autoregressive::{Autoregressive, Triangular};
use super::splines::{Splines, solve_monotone};
use crate::compute::{Dense, Function, Tracer, Value};

#[derive(Clone, Debug)]
pub enum Layer {
    Affine(Dense),
    Splines(Splines),
    Autoregressive(Autoregressive),
    Triangular(Triangular),
}

impl Layer {
    /// The output, and lanes that add up to the layer's log |det|. An affine map gives none.
    pub fn apply<'t>(&self, input: Value<'t>) -> (Value<'t>, Option<Value<'t>>) {
        let (output, log_slopes) = match self {
            Self::Affine(map) => return (input.invertible(*map), None),
            Self::Splines(splines) => splines.apply(input),
            Self::Autoregressive(layer) => layer.apply(input),
            Self::Triangular(map) => map.apply(input),
        };
        (output, Some(log_slopes))
    }

    pub fn invert(&self, parameters: &[f32], outputs: ArrayView2<f32>) -> Array2<f32> {
        let (size, tracer) = (outputs.ncols(), Tracer::default());
        if let Self::Autoregressive(layer) = self {
            return layer.invert(parameters, outputs);
        }
        let forward = Function::returning(&[self.apply(tracer.inputs(0..size)).0]);
        let forward = |inputs: ArrayView2<f32>| forward.evaluate(parameters, inputs);
        if matches!(self, Self::Splines(_)) {
            solve_monotone(forward, outputs)
        } else {
            solve_affine(forward, outputs)
        }
    }
}

fn solve_affine(map: impl Fn(ArrayView2<f32>) -> Array2<f32>, outputs: ArrayView2<f32>) -> Array2<f32> {
    let size = outputs.ncols();
    // The unit vectors, then the origin.
    let images =
        map(Array2::from_shape_fn((size + 1, size), |(row, column)| f32::from(row == column)).view())
            .mapv(f64::from);
    let matrix =
        DMatrix::from_fn(size, size, |output, input| images[[input, output]] - images[[size, output]]);
    let inverse = matrix.try_inverse().unwrap_or_else(|| DMatrix::repeat(size, size, f64::NAN));
    Array2::from_shape_fn(outputs.dim(), |(row, input)| {
        (0..size)
            .map(|k| inverse[(input, k)] * (f64::from(outputs[[row, k]]) - images[[size, k]]))
            .sum::<f64>() as f32
    })
}
