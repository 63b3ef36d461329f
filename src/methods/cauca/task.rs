//! One stretch of training of one candidate. It depends on nothing but its job, so any copy of the
//! run can do it.

use std::f64::consts::PI;

use serde::{Deserialize, Serialize};

use super::Encoder;
use super::problem::Problem;
use super::start::start_at_linear_fit;
use crate::compute::{Batch, Trainer};
use crate::flows::latent::{Family, LatentFlow};
use crate::methods::batches::Batches;
use crate::random::{Purpose, task_stream};

/// Stands for the loss of a candidate that is untried or has diverged. JSON has no infinity.
pub const NO_LOSS: f64 = 1e30;
/// One wild held-out row must not outvote all the others.
const MOST_ROW_LOSS: f64 = 100.0;
const NATURAL_BATCH: usize = 256;
/// The steps between refreshes of the Fisher matrix.
const ROUND: u32 = 12;
/// The work in one slice of Adam steps: about 20 ms of one core.
const SLICE_WORK: u64 = 600_000_000;

/// A model on its way through the search.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Candidate {
    pub restart: u32,
    pub family: Family,
    /// Empty before its first task.
    pub parameters: Vec<f32>,
    /// Steps taken and held-out loss, at each check so far.
    pub history: Vec<(u32, f64)>,
}

impl Candidate {
    /// In nats per row, in standard units.
    pub fn loss(&self) -> f64 {
        self.history.last().map_or(NO_LOSS, |&(_, loss)| loss)
    }

    pub fn steps(&self) -> u32 {
        self.history.last().map_or(0, |&(steps, _)| steps)
    }
}

#[derive(Clone, Debug)]
pub struct Job {
    /// Unique in the search, for the order of batches.
    pub id: u32,
    pub candidate: Candidate,
    pub steps: u32,
}

pub struct Task {
    /// Its candidate is as it was at the last check.
    pub job: Job,
    pub trainer: Trainer,
    pub step: u32,
    flow: LatentFlow,
    batches: Batches,
    first_step: u32,
}

impl Task {
    pub fn new(problem: &Problem, mut job: Job) -> Self {
        let Candidate { restart, family, .. } = job.candidate;
        let (flow, mut start) = problem.flow(restart, family);
        let is_published = problem.options.encoder == Encoder::Published;
        if job.candidate.parameters.is_empty() && !is_published {
            // On the CPU, training never has to wait.
            pollster::block_on(start_at_linear_fit(problem, restart, &flow, &mut start.values));
        }
        start.values[..job.candidate.parameters.len()].copy_from_slice(&job.candidate.parameters);
        job.candidate.parameters = start.values.clone();

        let batch = if is_published { problem.options.published.batch as usize } else { NATURAL_BATCH };
        let batches = Batches::new(
            problem.training.nrows(),
            batch,
            task_stream(problem.seed, Purpose::Batches, job.id),
        );
        let optimiser = if is_published { Trainer::new } else { Trainer::natural };
        let trainer = optimiser(flow.objective(), problem.training.clone(), start, batches.size());
        Self { first_step: job.candidate.steps(), job, trainer, step: 0, flow, batches }
    }

    pub fn is_done(&self) -> bool {
        self.step == self.job.steps
    }

    /// Takes one round of steps, and checks the held-out loss after every few.
    pub async fn advance(&mut self, problem: &Problem) {
        let is_published = problem.options.encoder == Encoder::Published;
        // The very first steps do the most untangling, so they are shown more often.
        let is_opening = self.job.id == 0 && self.step < 10 * ROUND;
        let period = if is_opening { ROUND } else { ROUND * (self.job.steps / (10 * ROUND)).clamp(4, 20) };
        let slice = if is_published { self.trainer.steps_per_round(SLICE_WORK) } else { ROUND };
        let end = (self.step + slice).min(self.job.steps).min((self.step + 1).next_multiple_of(period));
        let batches: Vec<Batch> = (self.step..end)
            .map(|step| Batch::learn(self.batches.draw(), rate(problem, &self.job, step)))
            .collect();
        self.trainer.run(&batches).await;
        self.step = end;

        let candidate = &mut self.job.candidate;
        if self.trainer.parameters().iter().any(|value| !value.is_finite()) {
            candidate.history.push((self.first_step + self.step, NO_LOSS));
            self.step = self.job.steps;
        } else if self.step == self.job.steps || self.step.is_multiple_of(period) {
            candidate.parameters = self.trainer.parameters().to_vec();
            let likelihoods = self.flow.log_likelihood(&candidate.parameters, problem.validation.view());
            let loss = likelihoods.iter().map(|likelihood| (-likelihood).min(MOST_ROW_LOSS)).sum::<f64>();
            candidate.history.push((self.first_step + self.step, loss / likelihoods.len() as f64));
        }
    }
}

/// Adam's falls along half a cosine, and the natural gradient's along a line.
fn rate(problem: &Problem, job: &Job, step: u32) -> f32 {
    let done = f64::from(step) / f64::from(job.steps);
    let rate = match problem.options.encoder {
        Encoder::Published => problem.options.published.learning_rate * 0.5 * (1.0 + libm::cos(PI * done)),
        Encoder::Fast | Encoder::Linear => 0.1 * (1.0 - done) + 0.003,
    };
    rate as f32
}
