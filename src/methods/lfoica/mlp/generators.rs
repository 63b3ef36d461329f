//! One network per source, from a Gaussian draw through a hidden layer of tanh units to a value.

use ndarray::Array2;

use crate::compute::{Function, Parameters, Tracer, Value, Vector};
use crate::methods::lfoica::engine::Shape;

/// The units start spread over this many standard deviations of the noise, either way.
const REACH: f64 = 3.8;
/// Adam moves all of a network's output weights at once, so each counts for this little.
const GAIN: f32 = 0.03;
/// Slices of the noise by which a network's distribution is read off.
const SLICES: usize = 100;

pub struct Generators {
    count: usize,
    width: usize,
    slopes: Vector,
    shifts: Vector,
    heights: Vector,
    levels: Vector,
}

impl Generators {
    /// Each starts as a smooth staircase through its shape's quantiles.
    pub fn new(shapes: &[Shape], width: usize, parameters: &mut Parameters) -> Self {
        let gap = 2.0 * REACH / width as f64;
        let edge = |unit: usize| unit as f64 * gap - REACH;
        let quantiles: Vec<Vec<f64>> = shapes
            .iter()
            .map(|shape| (0..=width).map(|unit| shape.quantile_at_score(edge(unit))).collect())
            .collect();
        let (units, slope) = (shapes.len() * width, 1.5 / gap);
        let rises = quantiles.iter().flat_map(|levels| levels.windows(2).map(|pair| pair[1] - pair[0]));
        Self {
            count: shapes.len(),
            width,
            slopes: parameters.vector(units, slope as f32),
            shifts: parameters
                .starting_at((0..units).map(|unit| (-slope * (edge(unit % width) + 0.5 * gap)) as f32)),
            heights: parameters.starting_at(rises.map(|rise| 0.5 * rise as f32 / GAIN)),
            levels: parameters
                .starting_at(quantiles.iter().map(|levels| 0.5 * (levels[0] + levels[width]) as f32 / GAIN)),
        }
    }

    /// One lane of noise in, and one source out, for each network.
    pub fn trace<'t>(&self, noise: Value<'t>) -> Value<'t> {
        let parameter = |vector| noise.tracer().parameter(vector);
        let hidden = (noise.repeat(self.width) * parameter(self.slopes) + parameter(self.shifts)).tanh();
        ((hidden * parameter(self.heights)).sum_groups(self.width) + parameter(self.levels)) * GAIN
    }

    /// What each network generates, as a mixture with a narrow component for each slice of the noise.
    pub fn shapes(&self, parameters: &[f32]) -> Vec<Shape> {
        let tracer = Tracer::default();
        let score = |edge: f64| 8.0 * (edge / SLICES as f64 - 0.5);
        let noise = Array2::from_shape_fn((SLICES + 1, self.count), |(edge, _)| score(edge as f64) as f32);
        let values = Function::returning(&[self.trace(tracer.inputs(0..self.count))])
            .evaluate(parameters, noise.view());
        let component = |source: usize, slice: usize| {
            let [low, high] = [slice, slice + 1].map(|edge| f64::from(values[[edge, source]]));
            [
                -0.5 * score(slice as f64 + 0.5).powi(2),
                0.5 * (low + high),
                libm::log(0.6 * (high - low).abs() + 0.02),
            ]
        };
        (0..self.count)
            .map(|source| Shape((0..SLICES).map(|slice| component(source, slice)).collect()))
            .collect()
    }
}
