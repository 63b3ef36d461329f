//! Causal mechanisms as a flow: each turns its latent, given the parents, into standard normal noise.

use ndarray::{Array2, ArrayView2, Axis, concatenate};

use super::splines::{Splines, solve_monotone};
use crate::compute::{Dense, Function, Parameters, Tracer, Value, Vector};
use crate::random::Stream;

/// Each family includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, serde::Serialize, serde::Deserialize)]
pub enum Family {
    /// The mean is linear in the parents, and the spread constant.
    Linear,
    /// A small network of the parents adds to the mean and sets the spread.
    LocationScale,
    /// A spline then reshapes the noise, and the parents shift and scale it once more.
    Nonparametric,
}

#[derive(Clone, Debug)]
pub struct Mechanism {
    pub node: usize,
    pub parents: Vec<usize>,
    /// Those in which it is the node's mechanism.
    pub environments: Vec<usize>,
}

/// Which mechanisms there are. In each environment, exactly one applies to each node.
#[derive(Clone, Debug)]
pub struct Wiring {
    /// The nodes, each after its parents.
    pub order: Vec<usize>,
    pub environments: usize,
    pub mechanisms: Vec<Mechanism>,
}

const HIDDEN: usize = 6;
const NOISE_COEFFICIENTS: usize = 12;

#[derive(Clone, Debug)]
pub struct Mechanisms {
    wiring: Wiring,
    /// Each mechanism's constant mean and log spread.
    constants: [Vector; 2],
    /// Per mechanism with parents: their linear effect on its mean.
    lines: Vec<Option<Dense>>,
    /// Per mechanism with parents: hidden units, and from them more mean and log spread.
    networks: Vec<Option<[Dense; 2]>>,
    /// The splines, and per mechanism with parents a second mean and log spread from its units.
    reshaping: Option<(Splines, Vec<Option<Dense>>)>,
    pub parameter_count: usize,
}

impl Mechanisms {
    pub fn new(parameters: &mut Parameters, wiring: &Wiring, family: Family, random: &mut Stream) -> Self {
        let first = parameters.count();
        let fan_ins = || wiring.mechanisms.iter().map(|mechanism| mechanism.parents.len());
        let constants = [(); 2].map(|()| parameters.vector(wiring.mechanisms.len(), 0.0));
        let lines =
            fan_ins().map(|parents| (parents > 0).then(|| parameters.zero_dense(parents, 1))).collect();
        let mut network =
            |parents: usize| [parameters.dense(parents, HIDDEN, random), parameters.zero_dense(HIDDEN, 2)];
        let networks = fan_ins()
            .map(|parents| (family > Family::Linear && parents > 0).then(|| network(parents)))
            .collect();
        let reshaping = (family == Family::Nonparametric).then(|| {
            let splines = Splines::new(parameters, wiring.mechanisms.len(), NOISE_COEFFICIENTS);
            (
                splines,
                fan_ins().map(|parents| (parents > 0).then(|| parameters.zero_dense(HIDDEN, 2))).collect(),
            )
        });
        Self {
            wiring: wiring.clone(),
            constants,
            lines,
            networks,
            reshaping,
            parameter_count: parameters.count() - first,
        }
    }

    pub fn environments(&self) -> usize {
        self.wiring.environments
    }

    /// Each latent's noise and its log slope, under the mechanisms that `indicators` select.
    pub fn towards_noise<'t>(&self, latents: Value<'t>, indicators: Value<'t>) -> (Value<'t>, Value<'t>) {
        self.trace(latents, latents, indicators)
    }

    /// The reverse, with the parents' values taken from `latents`.
    pub fn respond(
        &self,
        parameters: &[f32],
        latents: ArrayView2<f32>,
        indicators: ArrayView2<f32>,
        noise: ArrayView2<f32>,
    ) -> Array2<f32> {
        let (size, tracer) = (latents.ncols(), Tracer::default());
        let [own, parents] = [0, size].map(|first| tracer.inputs(first..first + size));
        let forward = Function::returning(&[self
            .trace(own, parents, tracer.inputs(2 * size..2 * size + self.environments()))
            .0]);
        solve_monotone(
            |own| forward.evaluate(parameters, concatenate![Axis(1), own, latents, indicators].view()),
            noise,
        )
    }

    /// Works on one lane per mechanism, and selects at the end.
    fn trace<'t>(&self, own: Value<'t>, parents: Value<'t>, indicators: Value<'t>) -> (Value<'t>, Value<'t>) {
        let all = &self.wiring.mechanisms;
        let nodes: Vec<usize> = all.iter().map(|mechanism| mechanism.node).collect();
        let applies = indicators.gather(all.len(), |lane| all[lane].environments.clone());
        let inputs = |lane: usize| parents.pick(&all[lane].parents);
        let lanes = || 0..all.len();
        let units: Vec<_> = lanes()
            .map(|lane| self.networks[lane].map(|[hidden, _]| inputs(lane).dense(hidden).tanh()))
            .collect();
        let from_units = |lane: usize, output: Option<Dense>| {
            units[lane].zip(output).map(|(units, output)| (lane, units.dense(output)))
        };
        // A mechanism that does not apply sees zeros, so that it cannot overflow.
        let standardise = |values: Value<'t>, maps: [Value<'t>; 2]| {
            let [mean, log_spread] = maps.map(|map| map * applies);
            ((values - mean) * (-log_spread).exp(), -log_spread)
        };

        let lines = lanes().filter_map(|lane| self.lines[lane].map(|line| (lane, inputs(lane).dense(line))));
        let networks =
            lanes().filter_map(|lane| from_units(lane, self.networks[lane].map(|[_, output]| output)));
        let constants = self.constants.map(|vector| own.tracer().parameter(vector));
        let (mut noise, mut log_slopes) =
            standardise(own.pick(&nodes) * applies, lines.chain(networks).fold(constants, add_to_lane));
        if let Some((splines, outputs)) = &self.reshaping {
            let (reshaped, spline_slopes) = splines.apply(noise);
            let maps = lanes()
                .filter_map(|lane| from_units(lane, outputs[lane]))
                .fold([applies.filled(0.0); 2], add_to_lane);
            let (again, second_slopes) = standardise(reshaped, maps);
            (noise, log_slopes) = (again, log_slopes + spline_slopes + second_slopes);
        }
        let select = |lanes: Value<'t>| {
            (lanes * applies).gather(own.width(), |node| {
                (0..all.len()).filter(|&lane| nodes[lane] == node).collect::<Vec<_>>()
            })
        };
        (select(noise), select(log_slopes))
    }
}

/// Adds one mechanism's mean, and its log spread if `terms` has one, to its lane of all of them.
fn add_to_lane<'t>(mut maps: [Value<'t>; 2], (lane, terms): (usize, Value<'t>)) -> [Value<'t>; 2] {
    for (part, map) in maps.iter_mut().enumerate().take(terms.width()) {
        *map = *map + terms.gather(map.width(), |at| (at == lane).then_some(part));
    }
    maps
}
