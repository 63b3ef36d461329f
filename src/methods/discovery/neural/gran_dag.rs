//! GraN-DAG (Lachapelle, Brouillard, Deleu and Lacoste-Julien, 2020): an edge's strength is that of all
//! the paths that carry it through a network.

use nalgebra::DMatrix;
use rand::RngExt;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::acyclicity::{Lagrangian, MOST_PENALTY, TOLERANCE, cycles};
use super::networks::Networks;
use super::paths::Paths;
use super::pruning::p_values;
use super::training::{Problem, Training};
use crate::compute::{Function, Objective, Parameters, Tracer, Value, Vector};
use crate::error::{Error, Result, check_range};
use crate::graph::Knowledge;
use crate::methods::batches::Batches;
use crate::methods::{Estimator, Fit};
use crate::random::{Purpose, stream};
use crate::table::Dataset;

/// Steps between looks at the held-out rows.
const WINDOW: u32 = 100;
/// The held-out objective has flattened once it falls by less than this per step.
const FLAT: f64 = 1e-4;
/// An edge that gets weaker than this is masked for good.
const FAINT: f64 = 1e-4;
/// While it trains, the view's graph holds the edges with this share of the greatest strength.
const SHOWN_SHARE: f64 = 0.25;
/// The step of the finite differences, in standard units.
const NUDGE: f32 = 0.01;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Tsify)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct GranDagOptions {
    /// Hidden layers in each network, from 1 to 4. Default 2.
    pub layers: u32,
    /// Leaky ReLU units in each, from 1 to 64. Default 10.
    pub width: u32,
    /// For RMSprop, from 0.00001 to 0.1. Default 0.001.
    pub learning_rate: f64,
    /// Rows per step, from 8 to 4,096. Default 64.
    pub batch: u32,
    /// The most steps to take, from 1 to 1,000,000. Default 100,000.
    pub steps: u32,
    /// An edge stays if its p-value is at most this, from 0 to 1, where 1 keeps all. Default 0.001.
    pub alpha: f64,
    pub knowledge: Knowledge,
}

impl Default for GranDagOptions {
    fn default() -> Self {
        Self {
            layers: 2,
            width: 10,
            learning_rate: 0.001,
            batch: 64,
            steps: 100_000,
            alpha: 0.001,
            knowledge: Knowledge::default(),
        }
    }
}

impl Estimator for GranDagOptions {
    fn validate(&self) -> Result<()> {
        check_range("layers", self.layers, 1..=4)?;
        check_range("width", self.width, 1..=64)?;
        check_range("learningRate", self.learning_rate, 1e-5..=0.1)?;
        check_range("batch", self.batch, 8..=4096)?;
        check_range("steps", self.steps, 1..=1_000_000)?;
        check_range("alpha", self.alpha, 0.0..=1.0)
    }

    fn start(&self, data: &Dataset, seed: u32) -> Result<Box<dyn Fit>> {
        let problem = Problem::new("gran-dag", data, &self.knowledge, seed)?;
        let (size, mut random) = (problem.data.size(), stream(seed, Purpose::Weights));
        let widths = [&[size][..], &vec![self.width as usize; self.layers as usize], &[1]].concat();
        let mut parameters = Parameters::default();
        let networks = Networks::new(&widths, &mut parameters, &mut random);
        // Glorot's start, with the gain for a ReLU and no biases.
        parameters.values.fill(0.0);
        for layer in networks.layers.iter().flatten() {
            let bound = (12.0 / (layer.inputs() + layer.weights().len() / layer.inputs()) as f32).sqrt();
            parameters.values[layer.weights()].fill_with(|| random.random_range(-bound..bound));
        }
        networks.closed(&problem.known).into_iter().for_each(|at| parameters.values[at] = 0.0);
        let log_precisions = (0..size).map(|_| parameters.scalar(0.0)).collect();
        let model = Model { networks, log_precisions };

        let tracer = Tracer::default();
        let total = model.losses(&tracer).into_iter().fold(tracer.constant(0.0), |sum, loss| sum + loss);
        let objective = Objective::minimising(total / size as f32, parameters.count());
        let weights = parameters.values.iter().map(|&value| value.into()).collect();
        let batches = Batches::new(
            problem.data.rows.len() * 4 / 5,
            self.batch as usize,
            stream(seed, Purpose::Batches),
        );
        let options = self.clone();
        Ok(problem.start((objective, parameters), batches.size(), self.steps, |training| {
            GranDag { options, model, weights, training }.run(batches)
        }))
    }
}

struct Model {
    networks: Networks,
    /// The logarithm of one over each noise's standard deviation.
    log_precisions: Vec<Vector>,
}

impl Model {
    /// Each variable's negative Gaussian log-likelihood, up to a constant.
    fn losses<'t>(&self, tracer: &'t Tracer) -> Vec<Value<'t>> {
        let loss = |(error, &log_precision): (Value<'t>, &Vector)| {
            let noise = error * tracer.positive(log_precision);
            noise * noise * 0.5 - tracer.parameter(log_precision)
        };
        self.networks
            .errors(tracer, |sums| sums.leaky_relu(0.01))
            .zip(&self.log_precisions)
            .map(loss)
            .collect()
    }
}

struct GranDag {
    options: GranDagOptions,
    model: Model,
    weights: Vec<f64>,
    training: Training,
}

impl GranDag {
    async fn run(mut self, batches: Batches) -> Result<()> {
        self.train(batches).await?;
        let Training { data, known, board, pace, .. } = &self.training;
        board.show(|view| view.stage = "Pruning the edges that are not significant.".into());
        let mut graph = self.training.acyclic(&self.sensitivities().await, 0.0);
        for to in 0..data.size() {
            let parents: Vec<&[f64]> = graph.parents(to).iter().map(|from| &data.values[from][..]).collect();
            for (from, p) in graph.parents(to).iter().zip(p_values(&data.values[to], &parents)) {
                if p > self.options.alpha && !known.requires(from, to) {
                    graph.cut(from, to);
                }
            }
            self.training.show_graph(&graph);
            pace.pause().await;
        }
        Ok(())
    }

    /// RMSprop on the augmented Lagrangian, which tightens each time the held-out objective flattens.
    async fn train(&mut self, mut batches: Batches) -> Result<()> {
        let Self { options, model: Model { networks, .. }, weights, training } = self;
        let held_out = Vec::from_iter((training.table.nrows() * 4 / 5) as u32..training.table.nrows() as u32);
        let mut lagrangian = Lagrangian { penalty: 1e-3, multiplier: 0.0 };
        let (mut squares, mut rates) = (vec![0.0; weights.len()], vec![options.learning_rate; weights.len()]);
        let (mut objectives, mut settled) = (Vec::new(), f64::INFINITY);
        for step in 0.. {
            let paths = Paths::new(networks, weights);
            let strengths = paths.strengths();
            let (left, slopes) = cycles(&strengths, &training.known);
            let is_over = (left <= TOLERANCE && step > WINDOW)
                || step == options.steps
                || lagrangian.penalty >= MOST_PENALTY;
            if step % WINDOW == 0 || is_over {
                let loss = training.evaluate(weights, &held_out).await.0;
                if !(loss + left).is_finite() {
                    return Err(Error::Diverged { step, learning_rate: options.learning_rate });
                }
                training.show(&strengths, SHOWN_SHARE * strengths.max(), [loss, left]);
                if is_over {
                    training.check_met(left, step);
                    break;
                }
                objectives.push(loss + lagrangian.value(left));
                if step % (2 * WINDOW) == 0 && is_flat(&objectives) {
                    lagrangian.multiplier = lagrangian.slope(left);
                    lagrangian.penalty *= if left > 0.9 * settled { 10.0 } else { 1.0 };
                    (settled, objectives) = (left, vec![loss + lagrangian.value(left)]);
                    squares.fill(0.0);
                }
            }

            let (_, mut gradient) = training.evaluate(weights, &batches.draw()).await;
            paths.add_gradient(networks, weights, &(slopes * lagrangian.slope(left)), &mut gradient);
            for (from, to) in networks
                .pairs()
                .filter(|&(from, to)| strengths[(from, to)] < FAINT && !training.known.requires(from, to))
            {
                networks.inlet(from, to).for_each(|at| (weights[at], rates[at]) = (0.0, 0.0));
            }
            for ((weight, slope), (square, rate)) in
                weights.iter_mut().zip(gradient).zip(squares.iter_mut().zip(&rates))
            {
                *square = 0.99 * *square + 0.01 * slope * slope;
                *weight -= rate * slope / (square.sqrt() + 1e-8);
            }
        }
        Ok(())
    }

    /// The mean absolute slope of each variable's loss in each other variable, as `(from, to)`.
    async fn sensitivities(&self) -> DMatrix<f64> {
        let losses = Function::returning(&self.model.losses(&Tracer::default()));
        let (weights, table) =
            (Vec::from_iter(self.weights.iter().map(|&weight| weight as f32)), &self.training.table);
        let before = losses.evaluate(&weights, table.view());
        let mut sensitivities = DMatrix::zeros(table.ncols(), table.ncols());
        for from in 0..table.ncols() {
            let mut nudged = table.to_owned();
            nudged.column_mut(from).mapv_inplace(|value| value + NUDGE);
            for ((_, to), change) in (losses.evaluate(&weights, nudged.view()) - &before).indexed_iter() {
                sensitivities[(from, to)] += f64::from(change.abs() / NUDGE) / table.nrows() as f64;
            }
            self.training.pace.spend(table.nrows() * weights.len()).await;
        }
        sensitivities
    }
}

/// Whether the last three values agree on a trend, and that is no longer clearly downwards.
fn is_flat(objectives: &[f64]) -> bool {
    let &[.., first, middle, last] = objectives else { return false };
    (first - middle) * (middle - last) > 0.0 && (first - last) / f64::from(WINDOW) < FLAT
}
