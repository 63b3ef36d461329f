//! A stack of coupling layers over two variables.

use ndarray::{Array2, ArrayView2};

use super::base::Base;
use super::coupling::{Coupling, Network};
use crate::compute::{Function, Objective, Parameters, Tracer, Value};
use crate::random::Stream;

/// Which variable each layer conditions on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Order {
    /// Always this one, which makes the flow a structural equation with it as the cause.
    Fixed { cause: usize },
    /// This one first, then each in turn.
    Alternating { first: usize },
}

#[derive(Clone, Copy, Debug)]
pub struct Architecture {
    pub layers: usize,
    /// Hidden layers in each shift and scale network.
    pub depth: usize,
    pub width: usize,
    /// Whether log scales are kept within ±1 per layer.
    pub bounded: bool,
    /// Whether each layer also shifts and scales its source by learned constants.
    pub maps_source: bool,
    pub base: Base,
}

/// The flow's structure. Its parameters are kept by whoever trains it.
#[derive(Clone, Debug)]
pub struct PairFlow {
    pub order: Order,
    pub base: Base,
    layers: Vec<Coupling>,
    parameter_count: usize,
}

impl PairFlow {
    /// The column of [`PairFlow::to_noise`] with the negative log-likelihood.
    pub const LOSS: usize = 2;
    /// The one with −log |det ∂noise/∂point|.
    pub const LOG_SCALE: usize = 3;

    /// The flow, and starting parameters at which it is the identity.
    pub fn new(shape: Architecture, order: Order, random: &mut Stream) -> (Self, Parameters) {
        let mut parameters = Parameters::default();
        let layer = |index: usize| Coupling {
            source: match order {
                Order::Fixed { cause } => cause,
                Order::Alternating { first } => (first + index) % 2,
            },
            shift: Network::new(&mut parameters, shape.depth, shape.width, random),
            log_scale: Network::new(&mut parameters, shape.depth, shape.width, random),
            bounded: shape.bounded,
            source_map: shape.maps_source.then(|| [parameters.scalar(0.0), parameters.scalar(0.0)]),
        };
        let layers = (0..shape.layers).map(layer).collect();
        (Self { order, base: shape.base, layers, parameter_count: parameters.count() }, parameters)
    }

    /// The negative log-likelihood, for training.
    pub fn objective(&self) -> Objective {
        Objective::minimising(self.trace(&Tracer::default()).loss, self.parameter_count)
    }

    /// For each point: its two noise values, then [`PairFlow::LOSS`] and [`PairFlow::LOG_SCALE`].
    pub fn to_noise(&self, parameters: &[f32], points: ArrayView2<f32>) -> Array2<f32> {
        self.encoder(Self::LOG_SCALE + 1).evaluate(parameters, points)
    }

    /// The function behind the first `columns` of [`PairFlow::to_noise`].
    pub fn encoder(&self, columns: usize) -> Function {
        let tracer = Tracer::default();
        let Path { stages, log_scale, loss } = self.trace(&tracer);
        let [first, second] = stages[self.layers.len()];
        Function::returning(&[first, second, loss, log_scale][..columns])
    }

    /// For each point: its two coordinates at the start and after every layer.
    pub fn stages(&self, parameters: &[f32], points: ArrayView2<f32>) -> Array2<f32> {
        Function::returning(self.trace(&Tracer::default()).stages.as_flattened()).evaluate(parameters, points)
    }

    /// The points that these noise values stand for.
    pub fn to_data(&self, parameters: &[f32], noise: ArrayView2<f32>) -> Array2<f32> {
        let tracer = Tracer::default();
        let start = [tracer.input(0), tracer.input(1)];
        let point = self.layers.iter().rfold(start, |point, layer| layer.towards_data(point));
        Function::returning(&point).evaluate(parameters, noise)
    }

    fn trace<'t>(&self, tracer: &'t Tracer) -> Path<'t> {
        let mut point = [tracer.input(0), tracer.input(1)];
        let mut stages = vec![point];
        let mut log_scale = tracer.constant(0.0);
        for layer in &self.layers {
            let (next, layer_log_scale) = layer.towards_noise(point);
            (point, log_scale) = (next, log_scale + layer_log_scale);
            stages.push(point);
        }
        let [first, second] = point.map(|z| self.base.negative_log_density(z));
        Path { stages, log_scale, loss: first + second + log_scale }
    }
}

/// A point's way from data to noise.
struct Path<'t> {
    stages: Vec<[Value<'t>; 2]>,
    log_scale: Value<'t>,
    loss: Value<'t>,
}
