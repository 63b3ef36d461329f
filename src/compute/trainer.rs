//! Trains one model on whichever back end it was placed on.

use std::rc::Rc;

use ndarray::{ArcArray2, Array2};
use serde::Serialize;
use tsify::Tsify;

use super::adam::{self, MEAN_DECAY, Update};
use super::cpu::{Inputs, Machine, RowGradients};
use super::gpu::{Gpu, Resident};
use super::natural::NaturalGradient;
use super::parameters::Parameters;
use super::placement::Backend;
use super::program::Objective;
use super::state::State;
use crate::numbers::Numbers;

/// Rows of the data whose mean loss is wanted. It needs at least one row.
#[derive(Clone, Debug)]
pub struct Batch {
    pub rows: Vec<u32>,
    /// With a rate, the batch also moves the parameters by one step.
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
    pub(super) objective: Objective,
    pub(super) data: ArcArray2<f32>,
    pub(super) batch_rows: usize,
    /// On the GPU, this is the checkpoint from the end of the last [`Trainer::run`].
    pub(super) state: State,
    /// Without it, the optimiser is Adam.
    pub(super) natural: Option<NaturalGradient>,
    /// Whether the caller takes the steps, and so waits for each gradient.
    pub(super) is_driven: bool,
    updates: u32,
    machine: Machine,
    row_gradients: RowGradients,
    resident: Option<Resident>,
}

impl Trainer {
    /// Trains by Adam. `batch_rows` is the usual size of a batch; other sizes work too.
    pub fn new(objective: Objective, data: ArcArray2<f32>, start: Parameters, batch_rows: usize) -> Self {
        Self {
            machine: Machine::new(&objective.program, objective.parameter_count + 1),
            state: State::starting_at(&start),
            batch_rows: batch_rows.min(data.nrows()),
            objective,
            data,
            natural: None,
            is_driven: false,
            updates: 0,
            row_gradients: RowGradients::default(),
            resident: None,
        }
    }

    /// Trains by natural gradient, for a loss that is a negative log-likelihood. Each call of
    /// [`Trainer::run`] is a round with one Fisher matrix, in which every batch must learn, from at
    /// most `batch_rows` rows.
    pub fn natural(objective: Objective, data: ArcArray2<f32>, start: Parameters, batch_rows: usize) -> Self {
        let mut trainer = Self::new(objective, data, start.clone(), batch_rows);
        trainer.natural = Some(NaturalGradient::new(&start, &mut trainer.state));
        trainer
    }

    /// Only gives gradients, through [`Trainer::gradient_at`], to an optimiser that the caller runs.
    pub fn without_optimiser(
        objective: Objective,
        data: ArcArray2<f32>,
        start: Parameters,
        batch_rows: usize,
    ) -> Self {
        Self { is_driven: true, ..Self::new(objective, data, start, batch_rows) }
    }

    pub fn parameters(&self) -> &[f32] {
        self.state.parameters()
    }

    pub fn backend(&self) -> Backend {
        if self.resident.is_some() { Backend::Gpu } else { Backend::Cpu }
    }

    /// Moves this trainer to the back end of an earlier one.
    pub fn follow(&mut self, earlier: &Self) {
        if let Some(resident) = &earlier.resident {
            self.move_to(resident.gpu.clone());
        }
    }

    /// Roughly the arithmetic operations in the loss and gradient of a usual batch.
    pub fn work_per_step(&self) -> u64 {
        self.objective.work_per_row() as u64 * self.batch_rows as u64
    }

    /// Runs the batches in order and gives each one's mean loss, taken before its update.
    ///
    /// The GPU is read once per call, so pass many batches at a time. If it has failed, they are
    /// run on the CPU from the last checkpoint, and the trainer stays there.
    pub async fn run(&mut self, batches: &[Batch]) -> Vec<f32> {
        if batches.is_empty() {
            return Vec::new();
        }
        self.refresh_curvature(batches);
        let steps: Vec<_> = batches
            .iter()
            .map(|batch| (&batch.rows[..], batch.learning_rate.map(|rate| self.next_update(rate))))
            .collect();

        if let Some(resident) = &self.resident {
            if let Some(round) = resident.run(self, &steps).await {
                self.state = round.state;
                if let Some(natural) = &mut self.natural {
                    natural.kept.iter_mut().zip(round.kept).for_each(|(slot, value)| *slot = value);
                }
                return round.losses;
            }
            self.resident = None;
        }
        steps
            .into_iter()
            .enumerate()
            .map(|(index, (rows, update))| self.run_on_cpu(index, rows, update))
            .collect()
    }

    /// The rows' mean loss and its gradient at these parameters, which replace the trainer's state.
    /// On the GPU each call is a round trip.
    pub async fn gradient_at(&mut self, parameters: &[f64], rows: &[u32]) -> (f64, Vec<f64>) {
        let [own, means, squares, _] = self.state.arrays_mut();
        own.iter_mut().zip(parameters).for_each(|(own, &value)| *own = value as f32);
        means.fill(0.0);
        squares.fill(0.0);
        self.resident.iter().for_each(|resident| resident.write(&self.state));
        let losses = self.run(&[Batch::learn(rows.to_vec(), 0.0)]).await;
        (losses[0].into(), self.first_gradient().into_iter().map(f64::from).collect())
    }

    fn next_update(&mut self, rate: f32) -> Update {
        self.updates += 1;
        if self.natural.is_some() {
            Update { size: rate, floor: 0.0 }
        } else {
            Update::new(rate, self.updates)
        }
    }

    fn refresh_curvature(&mut self, batches: &[Batch]) {
        let Some(natural) = &mut self.natural else { return };
        if natural.curvature.is_empty {
            let rows: Vec<u32> = batches.iter().take(2).flat_map(|batch| batch.rows.clone()).collect();
            let inputs = Inputs { parameters: self.state.parameters(), data: &self.data.view(), rows: &rows };
            self.machine.row_gradients(inputs, &mut self.row_gradients);
            natural.kept = Array2::zeros((self.objective.parameter_count, rows.len()));
            self.row_gradients.copy_rows(natural.kept.view_mut());
        }
        natural.refresh(batches.len());
    }

    fn run_on_cpu(&mut self, index: usize, rows: &[u32], update: Option<Update>) -> f32 {
        if let Some((count, slots)) = self.objective.first_pass() {
            let inputs = Inputs { parameters: self.state.parameters(), data: &self.data.view(), rows };
            let totals = self.machine.totals(count, inputs);
            self.state.0[slots.clone()].copy_from_slice(&totals[slots]);
        }
        let inputs = Inputs { parameters: self.state.parameters(), data: &self.data.view(), rows };
        if let (Some(natural), Some(update)) = (&mut self.natural, update) {
            self.machine.row_gradients(inputs, &mut self.row_gradients);
            natural.step(&mut self.state, &self.row_gradients, index, update.size);
            return self.row_gradients.loss();
        }
        let totals = self.machine.totals(self.objective.instruction_count(update.is_some()), inputs);
        let (gradient, loss) = totals.split_at(self.objective.parameter_count);
        if let Some(update) = update {
            adam::apply(&mut self.state, gradient, update);
        }
        loss[0]
    }

    /// The loss and gradient on the first batch of the data, from this trainer's back end.
    pub async fn probe(&self) -> Probe {
        let mut copy = self.rehearsal();
        copy.follow(self);
        let losses = copy.run(&[self.idle_batch()]).await;
        Probe {
            rows: self.data.iter().take(self.batch_rows * self.data.ncols()).copied().collect(),
            parameters: self.parameters().iter().copied().collect(),
            loss: losses[0].into(),
            gradient: copy.first_gradient().into_iter().collect(),
        }
    }

    /// After one update from rest, Adam's running mean is a fixed share of the gradient.
    pub(super) fn first_gradient(&mut self) -> Vec<f32> {
        let [_, means, ..] = self.state.arrays_mut();
        means.iter().map(|mean| mean / (1.0 - MEAN_DECAY)).collect()
    }

    /// A copy on the CPU, with the same parameters and Adam at rest.
    pub(super) fn rehearsal(&self) -> Self {
        let start = Parameters { values: self.parameters().to_vec(), ..Parameters::default() };
        Self::new(self.objective.clone(), self.data.clone(), start, self.batch_rows)
    }

    /// A batch that costs a full step and leaves the parameters as they are.
    pub(super) fn idle_batch(&self) -> Batch {
        Batch::learn((0..self.batch_rows as u32).collect(), 0.0)
    }

    pub(super) fn move_to(&mut self, gpu: Rc<Gpu>) {
        self.resident = Some(Resident::upload(gpu, self));
    }
}
