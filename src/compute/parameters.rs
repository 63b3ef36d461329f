//! Where each learned quantity sits in a model's flat parameter vector.

use std::ops::Range;

use nalgebra::DMatrix;
use rand::RngExt;

use crate::random::Stream;

/// A run of learned numbers.
#[derive(Clone, Copy, Debug)]
pub struct Vector {
    pub(super) offset: usize,
    pub(super) len: usize,
}

impl Vector {
    pub fn read(self, parameters: &[f32]) -> &[f32] {
        &parameters[self.offset..][..self.len]
    }
}

/// A fully connected layer: weights as `[output][input]`, then one bias per output.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Dense {
    pub(super) offset: usize,
    pub(super) inputs: usize,
    pub(super) outputs: usize,
}

impl Dense {
    /// The layer as `[output][input]`, with the bias as one more column.
    pub fn read(self, parameters: &[f32]) -> DMatrix<f64> {
        DMatrix::from_fn(self.outputs, self.inputs + 1, |output, input| {
            parameters[self.place(output, input)].into()
        })
    }

    /// The reverse of [`Dense::read`].
    pub fn write(self, parameters: &mut [f32], matrix: &DMatrix<f64>) {
        for (output, input) in
            (0..self.outputs).flat_map(|output| (0..=self.inputs).map(move |input| (output, input)))
        {
            parameters[self.place(output, input)] = matrix[(output, input)] as f32;
        }
    }

    pub fn inputs(self) -> usize {
        self.inputs
    }

    /// The places of its weights, without the biases.
    pub fn weights(self) -> Range<usize> {
        self.offset..self.bias_offset()
    }

    fn place(self, output: usize, input: usize) -> usize {
        if input < self.inputs {
            self.offset + output * self.inputs + input
        } else {
            self.bias_offset() + output
        }
    }

    pub(super) fn bias_offset(self) -> usize {
        self.offset + self.inputs * self.outputs
    }
}

/// Hands out places in the parameter vector, and holds their starting values.
#[derive(Clone, Debug, Default)]
pub struct Parameters {
    pub values: Vec<f32>,
    /// Parameters that Adam leaves as they are.
    pub(super) frozen: Vec<usize>,
    /// Parameters that the natural gradient pulls towards the next one, and how hard.
    pub(super) ties: Vec<(usize, f32)>,
    pub(super) affines: Vec<Dense>,
}

impl Parameters {
    pub fn count(&self) -> usize {
        self.values.len()
    }

    pub fn scalar(&mut self, start: f32) -> Vector {
        self.vector(1, start)
    }

    pub fn vector(&mut self, len: usize, start: f32) -> Vector {
        let offset = self.count();
        self.values.resize(offset + len, start);
        Vector { offset, len }
    }

    /// Learned numbers, each with its own start.
    pub fn starting_at(&mut self, values: impl IntoIterator<Item = f32>) -> Vector {
        let offset = self.count();
        self.values.extend(values);
        Vector { offset, len: self.count() - offset }
    }

    /// Whatever `allot` hands out, as constants that Adam leaves as they are.
    pub fn frozen<T>(&mut self, allot: impl FnOnce(&mut Self) -> T) -> T {
        let first = self.count();
        let allotted = allot(self);
        self.frozen.extend(first..self.count());
        allotted
    }

    /// Zeros for several curves. Under the natural gradient, each gap between neighbours on a curve
    /// adds `stiffness · gap²/2` to the loss.
    pub fn curves(&mut self, curves: usize, len: usize, stiffness: f32) -> Vector {
        let vector = self.vector(curves * len, 0.0);
        self.ties.extend(
            (0..vector.len).filter(|at| (at + 1) % len > 0).map(|at| (vector.offset + at, stiffness)),
        );
        vector
    }

    /// An identity map, for [`Value::invertible`](super::Value::invertible).
    pub fn invertible(&mut self, size: usize) -> Dense {
        let layer = self.zero_dense(size, size);
        layer.write(&mut self.values, &DMatrix::identity(size, size + 1));
        self.affines.push(layer);
        layer
    }

    /// Zeroes for good the weights for which `connects(output, input)` is false.
    pub fn masked(&mut self, layer: Dense, connects: impl Fn(usize, usize) -> bool) -> Dense {
        for at in
            (0..layer.outputs * layer.inputs).filter(|at| !connects(at / layer.inputs, at % layer.inputs))
        {
            self.values[layer.offset + at] = 0.0;
            self.frozen.push(layer.offset + at);
        }
        layer
    }

    /// A layer whose weights and biases start uniform within ±1/√inputs.
    pub fn dense(&mut self, inputs: usize, outputs: usize, random: &mut Stream) -> Dense {
        let layer = self.zero_dense(inputs, outputs);
        let bound = (inputs as f32).sqrt().recip();
        self.values[layer.offset..].fill_with(|| random.random_range(-bound..bound));
        layer
    }

    /// A layer that starts by giving zero for every input.
    pub fn zero_dense(&mut self, inputs: usize, outputs: usize) -> Dense {
        let offset = self.count();
        self.values.resize(offset + (inputs + 1) * outputs, 0.0);
        Dense { offset, inputs, outputs }
    }
}
