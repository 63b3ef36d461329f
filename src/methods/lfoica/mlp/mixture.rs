//! The generated data and their MMD, traced once for both back ends.

use std::f32::consts::FRAC_PI_2;

use nalgebra::DMatrix;
use ndarray::Array2;

use super::generators::Generators;
use crate::compute::{Objective, Parameters, Tracer, Value, Vector};
use crate::methods::lfoica::engine::{Model, Sketch, Structure, parents_of};
use crate::methods::matrices::matrix;

/// The structure's values are its parameters times this, so they learn more slowly than the networks.
const MIXING_GAIN: f32 = 0.1;
/// Per unit of weight. It chooses among the graphs that fit, when all edges are open.
const SPARSITY: f32 = 0.01;

/// The random Fourier features of the kernel, and the data's mean of each.
pub struct Target {
    /// `[frequency][variable]`, for the rows as the structure gives them.
    pub frequencies: DMatrix<f64>,
    /// Those of the cosines, then of the sines.
    pub means: Vec<f32>,
}

impl Target {
    pub fn new(sketch: &Sketch, count: usize, structure: &Structure) -> Self {
        let frequencies = matrix(count, sketch.size(), &|at, variable| sketch.frequency(at, variable));
        Self {
            frequencies: if let Structure::Free(colouring) = structure {
                frequencies * colouring
            } else {
                frequencies
            },
            means: (0..2 * count).map(|at| sketch.value(at % count, at / count)).collect(),
        }
    }

    /// The MMD² that sampling alone leaves between samples of these sizes.
    pub fn noise(&self, rows: [f64; 2]) -> f64 {
        let squares: f64 = self.means.iter().map(|&mean| f64::from(mean * mean)).sum();
        (self.frequencies.nrows() as f64 - squares) * (1.0 / rows[0] + 1.0 / rows[1])
    }
}

/// A row of its input is a Gaussian draw for each source and, for a series, then a row of the data.
pub struct Mixture {
    start: Model,
    values: Vector,
    generators: Generators,
}

impl Mixture {
    pub fn new(start: Model, width: usize, parameters: &mut Parameters) -> Self {
        let values = parameters.starting_at(start.values.iter().map(|&value| value as f32 / MIXING_GAIN));
        // Sources that shared a shape each get their own network, unless they are one shock at several steps.
        let networks = if let Structure::Series { var, .. } = &start.structure {
            var.size()
        } else {
            start.mixing().ncols()
        };
        let shapes: Vec<_> = (0..networks).map(|source| start.shape(source).clone()).collect();
        Self { values, generators: Generators::new(&shapes, width, parameters), start }
    }

    pub fn model(&self, parameters: &[f32]) -> Model {
        let values =
            self.values.read(parameters).iter().map(|&value| f64::from(value * MIXING_GAIN)).collect();
        Model {
            structure: self.start.structure.clone(),
            values,
            shapes: self.generators.shapes(parameters),
            shift: Vec::new(),
            stray: 0.0,
        }
    }

    pub fn objective(&self, target: &Target, is_sparse: bool, parameters: &mut Parameters) -> Objective {
        let (count, size) = target.frequencies.shape();
        let (layer, means, slots) = parameters.frozen(|parameters| {
            let means = parameters.starting_at(target.means.iter().copied());
            (parameters.zero_dense(size, 2 * count), means, parameters.vector(2 * count, 0.0))
        });
        // A quarter turn makes the first half cosines.
        let entry = |feature: usize, input: usize| match input < size {
            true => target.frequencies[(feature % count, input)],
            false => f64::from(if feature < count { FRAC_PI_2 } else { 0.0 }),
        };
        layer.write(&mut parameters.values, &matrix(2 * count, size + 1, &entry));

        let tracer = Tracer::default();
        let values = tracer.parameter(self.values) * MIXING_GAIN;
        let gap = self.generate(values).dense(layer).sin().batch_mean(slots) - tracer.parameter(means);
        let mut loss = (gap * gap).sum();
        if let (Structure::Graph { edges, .. }, true) = (&self.start.structure, is_sparse) {
            loss = loss + span(values, 0, edges.len()).abs().sum() * SPARSITY;
        }
        Objective::minimising(loss, parameters.count())
    }

    /// The rows that batches are drawn from. `given` is `[variable][row]`, and is repeated as needed.
    pub fn inputs(&self, rows: usize, given: &Array2<f64>, mut noise: impl FnMut() -> f64) -> Array2<f32> {
        let sources = self.start.mixing().ncols();
        let cell = |(row, column): (usize, usize)| match column.checked_sub(sources) {
            Some(variable) => given[[variable, row % given.ncols()]] as f32,
            None => noise() as f32,
        };
        Array2::from_shape_fn((rows, sources + given.nrows()), cell)
    }

    fn generate<'t>(&self, values: Value<'t>) -> Value<'t> {
        let (tracer, (size, sources)) = (values.tracer(), self.start.mixing().shape());
        let draw = |first: usize, count: usize| self.generators.trace(tracer.inputs(first..first + count));
        let all_links = |columns: usize| Vec::from_iter((0..size * columns).map(|at| (at / size, at % size)));
        match &self.start.structure {
            Structure::Free(_) => linked(draw(0, sources), values, &all_links(sources), size),
            Structure::Graph { edges, .. } => {
                let scaled = draw(0, sources) * span(values, edges.len(), sources);
                let sensors = span(scaled, sources - size, size);
                if edges.is_empty() {
                    return sensors;
                }
                let shocks =
                    scaled.gather(size, |node| parents_of(edges).iter().position(|parent| parent == node));
                // No path has more edges than this.
                (1..size).fold(shocks, |clean, _| shocks + linked(clean, values, edges, size)) + sensors
            }
            // The conditional model: from a real row, generate the next, and compare the two jointly.
            Structure::Series { factor, .. } => {
                let (given, scales) =
                    (tracer.inputs(sources..sources + size), span(values, size * size, size));
                let advance = |state, step| {
                    linked(state, values, &all_links(size), size) + draw(step * size, size) * scales
                };
                let next = (0..*factor).fold(given, advance);
                given.gather(2 * size, |lane| (lane < size).then_some(lane))
                    + next.gather(2 * size, |lane| lane.checked_sub(size))
            }
            Structure::Noisy(_) => unreachable!("no search ends on this"),
        }
    }
}

fn span(vector: Value, first: usize, count: usize) -> Value {
    vector.gather(count, |lane| [first + lane])
}

/// A linear map with one of the leading `weights` on each link `(from, to)`.
fn linked<'t>(input: Value<'t>, weights: Value<'t>, links: &[(usize, usize)], size: usize) -> Value<'t> {
    let carried = input.gather(links.len(), |link| [links[link].0]) * span(weights, 0, links.len());
    carried.gather(size, |to| (0..links.len()).filter(move |&link| links[link].1 == to))
}
