//! A small network for each variable, which predicts it from the others.

use std::ops::Range;

use crate::compute::{Dense, Parameters, Tracer, Value};
use crate::graph::Constraints;
use crate::random::Stream;

pub struct Networks {
    /// `[variable][layer]`
    pub layers: Vec<Vec<Dense>>,
}

impl Networks {
    /// `widths` runs from the number of variables down to 1.
    pub fn new(widths: &[usize], parameters: &mut Parameters, random: &mut Stream) -> Self {
        let network = |_| widths.windows(2).map(|ends| parameters.dense(ends[0], ends[1], random)).collect();
        Self { layers: (0..widths[0]).map(network).collect() }
    }

    pub fn size(&self) -> usize {
        self.layers.len()
    }

    /// Each variable less its prediction.
    pub fn errors<'t>(
        &self,
        tracer: &'t Tracer,
        activate: fn(Value) -> Value,
    ) -> impl Iterator<Item = Value<'t>> {
        let row = tracer.inputs(0..self.size());
        self.layers.iter().enumerate().map(move |(variable, layers)| {
            let prediction =
                layers[1..].iter().fold(row.dense(layers[0]), |sums, &layer| activate(sums).dense(layer));
            row.pick(&[variable]) - prediction
        })
    }

    /// The places of the weights through which one variable enters another's network.
    pub fn inlet(&self, from: usize, to: usize) -> impl Iterator<Item = usize> + use<> {
        let weights = self.layers[to][0].weights();
        (weights.start + from..weights.end).step_by(self.size())
    }

    /// Each ordered pair of variables, and each variable with itself.
    pub fn pairs(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        let size = self.size();
        (0..size).flat_map(move |to| (0..size).map(move |from| (from, to)))
    }

    /// The places of the weights that must stay zero: a variable's own input, and forbidden edges.
    pub fn closed(&self, known: &Constraints) -> Vec<usize> {
        let closed = self.pairs().filter(|&(from, to)| !known.allows(from, to));
        closed.flat_map(|(from, to)| self.inlet(from, to)).collect()
    }

    /// The places of the weights in some layers of every network, without the biases.
    pub fn weights(&self, layers: Range<usize>) -> impl Iterator<Item = usize> {
        self.layers.iter().flat_map(move |network| &network[layers.clone()]).flat_map(|layer| layer.weights())
    }
}
