//! Where each learned quantity sits in a model's flat parameter vector.

use rand::RngExt;

use crate::random::Stream;

/// One learned number.
#[derive(Clone, Copy, Debug)]
pub struct Scalar {
    pub(super) offset: usize,
}

/// A fully connected layer: weights as `[output][input]`, then one bias per output.
#[derive(Clone, Copy, Debug)]
pub struct Dense {
    pub(super) offset: usize,
    pub(super) inputs: usize,
    pub(super) outputs: usize,
}

impl Dense {
    pub(super) fn bias_offset(self) -> usize {
        self.offset + self.inputs * self.outputs
    }
}

/// Hands out places in the parameter vector, and holds their starting values.
#[derive(Clone, Debug, Default)]
pub struct Parameters {
    pub(super) values: Vec<f32>,
}

impl Parameters {
    pub fn count(&self) -> usize {
        self.values.len()
    }

    pub fn scalar(&mut self, start: f32) -> Scalar {
        self.values.push(start);
        Scalar { offset: self.count() - 1 }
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
