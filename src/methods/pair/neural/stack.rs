//! One flow in training.

use std::ops::Range;

use ndarray::{ArcArray2, Array2};

use super::Setup;
use super::schedule::Schedule;
use crate::compute::{Batch, Trainer};
use crate::error::{Error, Result};
use crate::flows::{Order, PairFlow};
use crate::methods::batches::Batches;
use crate::methods::pair::equation::{Equation, Noise};
use crate::methods::pair::sample::Pair;
use crate::methods::{LossCurve, Progress};
use crate::random::{Purpose, stream};
use crate::stats::mean;

/// An untrained flow has a loss below 3 in standard units, so one far above that has blown up.
const DIVERGED_LOSS: f64 = 100.0;

pub struct Stack {
    pub flow: PairFlow,
    pub trainer: Trainer,
    pub losses: LossCurve,
    /// The last fifth of the shuffled rows.
    pub held_out: Range<usize>,
    batches: Batches,
    schedule: Schedule,
    step: u32,
    round_losses: Vec<f64>,
    log_area: f64,
    learning_rate: f64,
}

impl Stack {
    /// Every stack gets the same starting weights and batches, so that only its order differs.
    pub fn new(setup: &Setup, order: Order, pair: &Pair, points: ArcArray2<f32>, seed: u32) -> Self {
        let (flow, parameters) =
            PairFlow::new(setup.architecture, order, &mut stream(seed, Purpose::Weights));
        let training_rows = pair.rows() - pair.rows() / 5;
        let batches = Batches::new(training_rows, setup.batch as usize, stream(seed, Purpose::Batches));
        Self {
            trainer: Trainer::new(flow.objective(), points, parameters, batches.size()),
            schedule: Schedule::new(setup.duration, setup.learning_rate, batches.per_epoch as u32),
            losses: LossCurve::default(),
            held_out: training_rows..pair.rows(),
            step: 0,
            round_losses: Vec::new(),
            log_area: pair.log_area(),
            learning_rate: setup.learning_rate,
            flow,
            batches,
        }
    }

    pub fn progress(&self) -> Progress {
        Progress { step: self.step, total: self.schedule.total_steps }
    }

    /// Trains for `most_steps`, or to the end of the round if that is sooner. Gives the steps taken.
    /// How a round is sliced has no effect on the result.
    pub async fn advance(&mut self, most_steps: usize) -> Result<u32> {
        let left = self.schedule.left_in_round(self.step);
        let count = left.min(most_steps as u32);
        let learn = |step| Batch::learn(self.batches.draw(), self.schedule.rate_at(step) as f32);
        let mut batches: Vec<Batch> = (self.step..self.step + count).map(learn).collect();
        if count == left {
            batches.push(Batch::measure(self.held_out.clone().map(|row| row as u32).collect()));
        }

        let mut losses: Vec<f64> = self.trainer.run(&batches).await.into_iter().map(f64::from).collect();
        let validation = losses.split_off(count as usize).pop();
        self.round_losses.extend(losses);
        self.step += count;
        let training = mean(&self.round_losses);
        let has_blown_up = self.progress().is_done() && training > DIVERGED_LOSS;
        if has_blown_up
            || !training.is_finite()
            || self.trainer.parameters().iter().any(|value| !value.is_finite())
        {
            return Err(Error::Diverged { step: self.step, learning_rate: self.learning_rate });
        }
        if let Some(validation) = validation {
            self.losses.push(self.step, Some(training + self.log_area), Some(validation + self.log_area));
            self.schedule.end_round(self.step, &std::mem::take(&mut self.round_losses));
        }
        Ok(count)
    }

    pub fn fixed_cause(&self) -> Option<usize> {
        if let Order::Fixed { cause } = self.flow.order { Some(cause) } else { None }
    }

    /// A stack of fixed order is affine in the effect, so it is a location-scale equation.
    pub fn equation(&self, cause: usize) -> impl Equation {
        FlowEquation { stack: self, cause }
    }
}

struct FlowEquation<'a> {
    stack: &'a Stack,
    cause: usize,
}

impl Equation for FlowEquation<'_> {
    fn cause(&self) -> usize {
        self.cause
    }

    fn location_scale(&self, causes: &[f64]) -> Vec<[f64; 2]> {
        let Stack { flow, trainer, .. } = self.stack;
        let effect = 1 - self.cause;
        let points = Array2::from_shape_fn((causes.len(), 2), |(row, _)| causes[row] as f32);
        let mut noise = flow.to_noise(trainer.parameters(), points.view());
        let [at_zero, at_one] = [0.0, 1.0].map(|z| {
            noise.column_mut(effect).fill(z);
            flow.to_data(trainer.parameters(), noise.view()).column(effect).mapv(f64::from)
        });
        at_zero.iter().zip(at_one).map(|(&location, above)| [location, above - location]).collect()
    }

    fn noise(&self) -> Noise {
        Noise::Assumed(self.stack.flow.base)
    }
}
