//! NOTEARS-MLP (Zheng, Dan, Aragam, Ravikumar and Xing, 2020): an edge's strength is the size of the
//! first-layer weights that carry it.

use nalgebra::DMatrix;
use ndarray::Array1;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::acyclicity::{Lagrangian, MOST_PENALTY, TOLERANCE, cycles};
use super::lbfgs::Lbfgs;
use super::networks::Networks;
use super::training::{Problem, Training};
use crate::compute::{Objective, Parameters, Tracer};
use crate::error::{Result, check_range};
use crate::graph::Knowledge;
use crate::methods::{Estimator, Fit};
use crate::random::{Purpose, stream};
use crate::table::Dataset;

const MOST_ROUNDS: usize = 100;
const STEPS_PER_VIEW: u32 = 25;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Tsify)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct NotearsMlpOptions {
    /// Sigmoid units in each network, from 1 to 64. Default 10.
    pub width: u32,
    /// The penalty on the first layers' absolute weights, from 0 to 1. Default 0.01.
    pub l1: f64,
    /// The penalty on half of all squared weights, from 0 to 1. Default 0.01.
    pub l2: f64,
    /// Weaker edges are dropped, from 0 to 10. Default 0.3.
    pub threshold: f64,
    /// The most gradients to take, from 1 to 1,000,000. Default 50,000.
    pub steps: u32,
    pub knowledge: Knowledge,
}

impl Default for NotearsMlpOptions {
    fn default() -> Self {
        Self { width: 10, l1: 0.01, l2: 0.01, threshold: 0.3, steps: 50_000, knowledge: Knowledge::default() }
    }
}

impl Estimator for NotearsMlpOptions {
    fn validate(&self) -> Result<()> {
        check_range("width", self.width, 1..=64)?;
        check_range("l1", self.l1, 0.0..=1.0)?;
        check_range("l2", self.l2, 0.0..=1.0)?;
        check_range("threshold", self.threshold, 0.0..=10.0)?;
        check_range("steps", self.steps, 1..=1_000_000)
    }

    fn start(&self, data: &Dataset, seed: u32) -> Result<Box<dyn Fit>> {
        let problem = Problem::new("notears-mlp", data, &self.knowledge, seed)?;
        let (mut parameters, tracer) = (Parameters::default(), Tracer::default());
        let widths = [problem.data.size(), self.width as usize, 1];
        let networks = Networks::new(&widths, &mut parameters, &mut stream(seed, Purpose::Weights));
        let closed = networks.closed(&problem.known);
        closed.iter().for_each(|&at| parameters.values[at] = 0.0);

        let errors = networks.errors(&tracer, |sums| sums.sigmoid());
        let squares = errors.fold(tracer.constant(0.0), |sum, error| sum + error * error);
        let objective = Objective::minimising(squares * 0.5, parameters.count());
        let (start, rows) =
            (parameters.values.iter().map(|&value| value.into()).collect(), problem.data.rows.len());
        let options = self.clone();
        Ok(problem.start((objective, parameters), rows, self.steps, |training| {
            Notears { options, networks, closed, training, steps: 0 }.run(start)
        }))
    }
}

struct Notears {
    options: NotearsMlpOptions,
    networks: Networks,
    closed: Vec<usize>,
    training: Training,
    steps: u32,
}

impl Notears {
    /// Dual ascent: the penalty grows tenfold until the cycles have shrunk fourfold.
    async fn run(mut self, mut weights: Vec<f64>) -> Result<()> {
        let (mut lagrangian, mut settled) = (Lagrangian { penalty: 1.0, multiplier: 0.0 }, f64::INFINITY);
        for _ in 0..MOST_ROUNDS {
            let left = self.minimise(&mut weights, &lagrangian).await;
            if left > 0.25 * settled {
                lagrangian.penalty *= 10.0;
            } else {
                (lagrangian.multiplier, settled) = (lagrangian.slope(left), left);
            }
            if left <= TOLERANCE || lagrangian.penalty >= MOST_PENALTY || self.steps >= self.options.steps {
                break;
            }
        }
        self.training.check_met(cycles(&self.squares(&weights), &self.training.known).0, self.steps);
        Ok(())
    }

    /// Gives the weight of the cycles that are left.
    async fn minimise(&mut self, weights: &mut Vec<f64>, lagrangian: &Lagrangian) -> f64 {
        let mut l1 = Array1::zeros(weights.len());
        self.networks.weights(0..1).for_each(|at| l1[at] = self.options.l1);
        let rows = Vec::from_iter(0..self.training.table.nrows() as u32);
        let (mut optimiser, mut best_loss) = (Lbfgs::new(weights.clone().into(), l1), 0.0);
        while let Some(trial) = optimiser.trial().filter(|_| self.steps < self.options.steps) {
            let (loss, mut gradient) = self.training.evaluate(trial, &rows).await;
            let penalties = self.penalise(trial, lagrangian, &mut gradient);
            if optimiser.observe(loss + penalties, gradient.into()) {
                best_loss = loss;
            }
            self.steps += 1;
            if self.steps % STEPS_PER_VIEW == 1 {
                self.show(&optimiser.point.to_vec(), best_loss);
            }
        }
        *weights = optimiser.point.to_vec();
        self.show(weights, best_loss)
    }

    /// The smooth penalties. It adds their gradient.
    fn penalise(&self, weights: &[f64], lagrangian: &Lagrangian, gradient: &mut [f64]) -> f64 {
        let (left, slopes) = cycles(&self.squares(weights), &self.training.known);
        for (from, to) in self.networks.pairs() {
            let pull = 2.0 * lagrangian.slope(left) * slopes[(from, to)];
            self.networks.inlet(from, to).for_each(|at| gradient[at] += pull * weights[at]);
        }
        let mut squares = 0.0;
        self.networks.weights(0..2).for_each(|at| {
            squares += weights[at] * weights[at];
            gradient[at] += self.options.l2 * weights[at];
        });
        self.closed.iter().for_each(|&at| gradient[at] = 0.0);
        lagrangian.value(left) + 0.5 * self.options.l2 * squares
    }

    /// Each edge's squared strength.
    fn squares(&self, weights: &[f64]) -> DMatrix<f64> {
        let size = self.networks.size();
        DMatrix::from_fn(size, size, |from, to| {
            self.networks.inlet(from, to).map(|at| weights[at] * weights[at]).sum()
        })
    }

    fn show(&self, weights: &[f64], loss: f64) -> f64 {
        let squares = self.squares(weights);
        let left = cycles(&squares, &self.training.known).0;
        self.training.show(&squares.map(f64::sqrt), self.options.threshold, [loss, left]);
        left
    }
}
