//! A flow from observations to causal latents, with their mechanisms as its base density.

mod autoregressive;
mod layer;
mod mechanisms;
mod rational;
mod splines;

use nalgebra::DMatrix;
use ndarray::{Array2, ArrayView2, s};

pub use self::autoregressive::ConditionerSize;
use self::autoregressive::{Autoregressive, Triangular};
use self::layer::Layer;
use self::mechanisms::Mechanisms;
pub use self::mechanisms::{Family, Mechanism, Wiring};
use self::splines::Splines;
use crate::compute::{Dense, Function, Objective, Parameters, Tracer, Value};
use crate::random::Stream;

/// Per spline. The first ones see the observed columns, so they are finer, to undo each one's own distortion.
const FIRST_COEFFICIENTS: usize = 22;
const COEFFICIENTS: usize = 6;

#[derive(Clone, Copy, Debug)]
pub enum Architecture {
    /// This many pairs of an affine map and a spline per coordinate, then one more affine map.
    /// It is for the natural gradient.
    Blocks(usize),
    /// This many pairs of an autoregressive spline layer and a permuted LU map. It is for Adam.
    Autoregressive { layers: usize, conditioner: ConditionerSize },
}

/// The flow's structure. Its parameters are kept by whoever trains it.
///
/// A row of its data is an observation, followed by one indicator per environment.
#[derive(Clone, Debug)]
pub struct LatentFlow {
    size: usize,
    layers: Vec<Layer>,
    mechanisms: Mechanisms,
    parameter_count: usize,
}

impl LatentFlow {
    /// The flow, and starting parameters at which its encoder at most permutes. A richer family
    /// only adds parameters at the end, and they start with no effect.
    pub fn new(
        architecture: Architecture,
        wiring: &Wiring,
        family: Family,
        random: &mut Stream,
    ) -> (Self, Parameters) {
        let (size, mut parameters) = (wiring.order.len(), Parameters::default());
        let mut layers = Vec::new();
        match architecture {
            Architecture::Blocks(blocks) => {
                layers.push(Layer::Affine(parameters.invertible(size)));
                for block in 0..blocks {
                    let count = if block == 0 { FIRST_COEFFICIENTS } else { COEFFICIENTS };
                    layers.push(Layer::Splines(Splines::new(&mut parameters, size, count)));
                    layers.push(Layer::Affine(parameters.invertible(size)));
                }
            }
            Architecture::Autoregressive { layers: count, conditioner } => {
                for _ in 0..count {
                    layers.push(Layer::Autoregressive(Autoregressive::new(
                        &mut parameters,
                        size,
                        conditioner,
                        random,
                    )));
                    layers.push(Layer::Triangular(Triangular::new(&mut parameters, size, random)));
                }
            }
        }
        let mechanisms = Mechanisms::new(&mut parameters, wiring, family, random);
        (Self { size, layers, mechanisms, parameter_count: parameters.count() }, parameters)
    }

    /// The affine maps of [`Architecture::Blocks`], in order.
    pub fn affines(&self) -> Vec<Dense> {
        self.layers
            .iter()
            .filter_map(|layer| if let Layer::Affine(map) = layer { Some(*map) } else { None })
            .collect()
    }

    /// How many of the last parameters are the mechanisms'.
    pub fn mechanism_parameters(&self) -> usize {
        self.mechanisms.parameter_count
    }

    /// The negative log-likelihood, but for the constant log |det| of the affine maps.
    pub fn objective(&self) -> Objective {
        Objective::minimising(self.loss(&Tracer::default()), self.parameter_count)
    }

    /// Each row's log density.
    pub fn log_likelihood(&self, parameters: &[f32], rows: ArrayView2<f32>) -> Vec<f64> {
        let log_det = |map: &Dense| {
            libm::log(DMatrix::from(map.read(parameters).columns(0, self.size)).determinant().abs())
        };
        let constant: f64 = self.affines().iter().map(log_det).sum();
        let losses = Function::returning(&[self.loss(&Tracer::default())]).evaluate(parameters, rows);
        losses.iter().map(|&loss| constant - f64::from(loss)).collect()
    }

    /// It reads only the observation in each row.
    pub fn encode(&self, parameters: &[f32], rows: ArrayView2<f32>) -> Array2<f32> {
        self.encoder().evaluate(parameters, rows)
    }

    pub fn encoder(&self) -> Function {
        Function::returning(&[self.trace(&Tracer::default()).0])
    }

    pub fn decode(&self, parameters: &[f32], latents: ArrayView2<f32>) -> Array2<f32> {
        self.layers.iter().rfold(latents.to_owned(), |values, layer| layer.invert(parameters, values.view()))
    }

    /// For rows of latents and indicators, the noise that each latent's mechanism needs.
    pub fn noise(&self, parameters: &[f32], rows: ArrayView2<f32>) -> Array2<f32> {
        let tracer = Tracer::default();
        let (noise, _) = self.mechanisms.towards_noise(tracer.inputs(0..self.size), self.indicators(&tracer));
        Function::returning(&[noise]).evaluate(parameters, rows)
    }

    /// For rows of latents and indicators, what each mechanism makes of its parents and this noise.
    pub fn respond(&self, parameters: &[f32], rows: ArrayView2<f32>, noise: ArrayView2<f32>) -> Array2<f32> {
        self.mechanisms.respond(
            parameters,
            rows.slice(s![.., ..self.size]),
            rows.slice(s![.., self.size..]),
            noise,
        )
    }

    fn indicators<'t>(&self, tracer: &'t Tracer) -> Value<'t> {
        tracer.inputs(self.size..self.size + self.mechanisms.environments())
    }

    /// The latents, and per lane the log slopes that the layers have added up.
    fn trace<'t>(&self, tracer: &'t Tracer) -> (Value<'t>, Value<'t>) {
        let start = tracer.inputs(0..self.size);
        self.layers.iter().fold((start, start.filled(0.0)), |(values, sum), layer| {
            let (values, log_slopes) = layer.apply(values);
            (values, log_slopes.map_or(sum, |log_slopes| sum + log_slopes))
        })
    }

    fn loss<'t>(&self, tracer: &'t Tracer) -> Value<'t> {
        let (latents, encoder_slopes) = self.trace(tracer);
        let (noise, mechanism_slopes) = self.mechanisms.towards_noise(latents, self.indicators(tracer));
        (super::Base::Gaussian.negative_log_density(noise) - encoder_slopes - mechanism_slopes).sum()
    }
}
