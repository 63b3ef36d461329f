//! Trains one model on whichever back end it was placed on.

use std::rc::Rc;

use ndarray::ArcArray2;
use serde::Serialize;
use tsify::Tsify;

use super::adam::{MEAN_DECAY, State, Update};
use super::cpu::Machine;
use super::gpu::{Gpu, Resident};
use super::parameters::Parameters;
use super::placement::Backend;
use super::program::Objective;
use crate::numbers::Numbers;

/// Rows of the data whose mean loss is wanted. It needs at least one row.
#[derive(Clone, Debug)]
pub struct Batch {
    pub rows: Vec<u32>,
    /// With a rate, the batch also moves the parameters by one Adam step.
    pub learning_rate: Option<f32>,
}

impl Batch {
    pub fn learn(rows: Vec<u32>, learning_rate: f32) -> Self {
        Self { rows, learning_rate: Some(learning_rate) }
    }

    pub fn measure(rows: Vec<u32>) -> Self {
        Self { rows, learning_rate: None }
    }
}

/// A model's loss and gradient on one batch, for holding one implementation against another.
#[derive(Clone, Debug, Serialize, Tsify)]
pub struct Probe {
    /// The batch, row after row.
    pub rows: Numbers,
    pub parameters: Numbers,
    pub loss: f64,
    pub gradient: Numbers,
}

/// An objective with its data and optimiser. It starts on the CPU; [`place`](super::place) moves it.
pub struct Trainer {
    objective: Objective,
    data: ArcArray2<f32>,
    batch_rows: usize,
    /// On the GPU, this is the checkpoint from the end of the last [`Trainer::run`].
    state: State,
    updates: u32,
    machine: Machine,
    resident: Option<Resident>,
}

impl Trainer {
    /// `batch_rows` is the usual size of a batch. Other sizes work too.
    pub fn new(objective: Objective, data: ArcArray2<f32>, start: Parameters, batch_rows: usize) -> Self {
        Self {
            machine: Machine::new(&objective.program, objective.parameter_count + 1),
            state: State::starting_at(&start.values),
            batch_rows: batch_rows.min(data.nrows()),
            objective,
            data,
            updates: 0,
            resident: None,
        }
    }

    pub fn parameters(&self) -> &[f32] {
        self.state.parameters()
    }

    pub fn backend(&self) -> Backend {
        if self.resident.is_some() { Backend::Gpu } else { Backend::Cpu }
    }

    /// Roughly the arithmetic operations in one step on a usual batch.
    pub fn work_per_step(&self) -> u64 {
        self.objective.work_per_row() as u64 * self.batch_rows as u64
    }

    /// Runs the batches in order and gives each one's mean loss, taken before its update.
    ///
    /// The GPU is read once per call, so pass many batches at a time. If it has failed, they are
    /// run on the CPU from the last checkpoint, and the trainer stays there.
    pub async fn run(&mut self, batches: &[Batch]) -> Vec<f32> {
        let mut next_update = |rate| {
            self.updates += 1;
            Update::new(rate, self.updates)
        };
        let batches: Vec<_> = batches
            .iter()
            .map(|batch| (&batch.rows[..], batch.learning_rate.map(&mut next_update)))
            .collect();

        if let Some(resident) = self.resident.as_ref().filter(|_| !batches.is_empty()) {
            if let Some((state, losses)) = resident.run(&self.objective, &batches).await {
                self.state = state;
                return losses;
            }
            self.resident = None;
        }
        batches.into_iter().map(|(rows, update)| self.run_on_cpu(rows, update)).collect()
    }

    fn run_on_cpu(&mut self, rows: &[u32], update: Option<Update>) -> f32 {
        let code = self.objective.instructions(update.is_some());
        let totals = self.machine.totals(code, self.state.parameters(), self.data.view(), rows);
        let (gradient, loss) = totals.split_at(self.objective.parameter_count);
        if let Some(update) = update {
            self.state.apply(gradient, update);
        }
        loss[0]
    }

    /// The loss and gradient on the first batch of the data, from this trainer's back end.
    pub async fn probe(&self) -> Probe {
        let mut copy = self.rehearsal();
        if let Some(resident) = &self.resident {
            copy.move_to(resident.gpu.clone());
        }
        // After one update from rest, Adam's running mean is a fixed share of the gradient.
        let losses = copy.run(&[self.idle_batch()]).await;
        Probe {
            rows: self.data.iter().take(self.batch_rows * self.data.ncols()).copied().collect(),
            parameters: self.parameters().iter().copied().collect(),
            loss: losses[0].into(),
            gradient: copy.state.mean_gradient().iter().map(|mean| mean / (1.0 - MEAN_DECAY)).collect(),
        }
    }

    /// A copy on the CPU, with the same parameters and an optimiser at rest.
    pub(super) fn rehearsal(&self) -> Self {
        let start = Parameters { values: self.parameters().to_vec() };
        Self::new(self.objective.clone(), self.data.clone(), start, self.batch_rows)
    }

    /// A batch that costs a full step and leaves the parameters as they are.
    pub(super) fn idle_batch(&self) -> Batch {
        Batch::learn((0..self.batch_rows as u32).collect(), 0.0)
    }

    pub(super) fn move_to(&mut self, gpu: Rc<Gpu>) {
        self.resident =
            Some(Resident::upload(gpu, &self.objective, self.data.view(), &self.state, self.batch_rows));
    }
}
