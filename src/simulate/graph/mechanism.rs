//! How one variable follows from its parents.

use std::f64::consts::{FRAC_1_SQRT_2, TAU};

use rand::RngExt;
use rand_distr::Exp1;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::graph::Nodes;
use crate::random::{Purpose, Stream, laplace, normal, task_stream};
use crate::stats::Scale;

/// Waves in a Gaussian process, and hidden units in a network.
const UNITS: usize = 48;

/// In these, e is the noise, and f and g are Gaussian-process draws over all parents.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum GraphMechanisms {
    /// A sum with weights of size ½ to 1, plus e.
    #[default]
    Linear,
    /// f + e
    Gp,
    /// A random network with one tanh layer, plus e.
    Mlp,
    /// f + (1 + tanh(g/2))·e
    LocationScale,
    /// sinh(0.8·(f + e))
    PostNonlinear,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum NoiseShape {
    Gaussian,
    Laplace,
    Uniform,
    Exponential,
    /// Each variable gets one of Laplace, uniform and exponential.
    #[default]
    Mixed,
}

impl NoiseShape {
    /// Values with mean 0 and variance 1.
    pub(super) fn sample(self, count: usize, random: &mut Stream) -> Vec<f64> {
        let draw: fn(&mut Stream) -> f64 = match self {
            Self::Gaussian => normal,
            Self::Laplace => |random| FRAC_1_SQRT_2 * laplace(random),
            Self::Uniform => |random| 3f64.sqrt() * random.random_range(-1.0..1.0),
            Self::Exponential => |random| random.sample::<f64, _>(Exp1) - 1.0,
            Self::Mixed => {
                let shapes = [Self::Laplace, Self::Uniform, Self::Exponential];
                return shapes[random.random_range(0..3u32) as usize].sample(count, random);
            }
        };
        (0..count).map(|_| draw(random)).collect()
    }
}

/// One node's equation. Each edge draws from its own stream, so adding one leaves the others as they are.
pub(super) struct Equation<'a> {
    pub seed: u32,
    pub node: usize,
    pub parents: &'a [usize],
    /// Every node's values so far, of which the first `observational` set the units.
    pub columns: &'a [Vec<f64>],
    pub observational: usize,
}

impl Equation<'_> {
    /// The node's values, in standard units, and its parents' weights in those if it is linear.
    pub fn respond(&self, mechanisms: GraphMechanisms, noise: &[f64]) -> (Vec<f64>, Vec<f64>) {
        use GraphMechanisms::*;
        if self.parents.is_empty() {
            return (self.standardised(noise.to_vec()), Vec::new());
        }
        let mut random = self.stream(self.node, 0);
        let mut spreads = vec![random.random_range(0.5..1.0); noise.len()];
        let mut values = match mechanisms {
            Linear => self.weighted_sum(0.0, &mut self.edge_streams(0), linear_weight),
            Mlp => {
                self.layer(0, |random| signed(0.25, 1.0, random), |random| 0.5 * normal(random), libm::tanh)
            }
            Gp | LocationScale | PostNonlinear => self.process(0),
        };
        if mechanisms == LocationScale {
            spreads
                .iter_mut()
                .zip(self.process(1))
                .for_each(|(spread, g)| *spread *= 1.0 + libm::tanh(0.5 * g));
        }
        for ((value, spread), noise) in values.iter_mut().zip(spreads).zip(noise) {
            *value += spread * noise;
            if mechanisms == PostNonlinear {
                *value = libm::sinh(0.8 * *value);
            }
        }
        let spread = Scale::of(&values[..self.observational]).spread;
        let edges = self.edge_streams(0).into_iter().filter(|_| mechanisms == Linear);
        (self.standardised(values), edges.map(|mut random| linear_weight(&mut random) / spread).collect())
    }

    /// A Gaussian process with unit bandwidth, as a sum of random waves.
    fn process(&self, part: u32) -> Vec<f64> {
        self.layer(part, normal, |random| random.random_range(0.0..TAU), libm::cos)
    }

    fn layer(
        &self,
        part: u32,
        weight: fn(&mut Stream) -> f64,
        bias: fn(&mut Stream) -> f64,
        activate: fn(f64) -> f64,
    ) -> Vec<f64> {
        let (mut random, mut edges) = (self.stream(self.node, part + 1), self.edge_streams(part));
        let mut total = vec![0.0; self.columns[self.parents[0]].len()];
        for _ in 0..UNITS {
            let (inputs, amplitude) =
                (self.weighted_sum(bias(&mut random), &mut edges, weight), normal(&mut random));
            total.iter_mut().zip(inputs).for_each(|(total, input)| *total += amplitude * activate(input));
        }
        self.standardised(total)
    }

    fn weighted_sum(&self, bias: f64, edges: &mut [Stream], weight: fn(&mut Stream) -> f64) -> Vec<f64> {
        let mut sums = vec![bias; self.columns[self.parents[0]].len()];
        for (&parent, random) in self.parents.iter().zip(edges) {
            let weight = weight(random);
            sums.iter_mut().zip(&self.columns[parent]).for_each(|(sum, value)| *sum += weight * value);
        }
        sums
    }

    fn standardised(&self, mut values: Vec<f64>) -> Vec<f64> {
        let scale = Scale::of(&values[..self.observational]);
        values.iter_mut().for_each(|value| *value = scale.standardise(*value));
        values
    }

    fn edge_streams(&self, part: u32) -> Vec<Stream> {
        self.parents.iter().map(|&parent| self.stream(parent, part)).collect()
    }

    fn stream(&self, from: usize, part: u32) -> Stream {
        let task = (part as usize * Nodes::LIMIT + from) * Nodes::LIMIT + self.node;
        task_stream(self.seed, Purpose::Mechanism, task as u32)
    }
}

fn linear_weight(random: &mut Stream) -> f64 {
    signed(0.5, 1.0, random)
}

/// A size between the bounds, with either sign.
pub(super) fn signed(least: f64, most: f64, random: &mut Stream) -> f64 {
    random.random_range(least..most) * if random.random() { 1.0 } else { -1.0 }
}
