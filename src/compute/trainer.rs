//! Trains one model on whichever back end it was placed on.

use std::cell::RefCell;
use std::rc::Rc;

use ndarray::{ArcArray2, Array2};
use serde::Serialize;
use tsify::Tsify;

use super::adam::{self, Update};
use super::cpu::{Inputs, Machine, RowGradients};
use super::gpu::{Gpu, Resident};
use super::natural::NaturalGradient;
use super::parameters::Parameters;
use super::placement::Backend;
use super::program::Objective;
use super::state::State;
use crate::numbers::Numbers;

/// The arithmetic and the steps after which a GPU is read back: a few tenths of a second at most, so
/// that a fit can be drawn and paused.
const GPU_ROUND: (u64, u64) = (200_000_000_000, 50);

/// The GPU that a seat's trainers run on, while there is one.
pub(super) type Site = Rc<RefCell<Option<Rc<Gpu>>>>;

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

/// A batch as the back ends take it.
#[derive(Clone, Copy)]
pub(super) struct Step<'a> {
    pub rows: &'a [u32],
    pub goal: Goal,
}

#[derive(Clone, Copy)]
pub(super) enum Goal {
    Loss,
    /// Only as the one step of a round.
    Gradient,
    Learn(Update),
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

/// An objective with its data and optimiser. It runs on the CPU unless a [`Seat`](super::Seat) admits it.
pub struct Trainer {
    pub(super) objective: Objective,
    pub(super) data: ArcArray2<f32>,
    pub(super) batch_rows: usize,
    /// On the GPU, this is the checkpoint from the end of the last [`Trainer::run`].
    pub(super) state: State,
    /// Without it, the optimiser is Adam.
    pub(super) natural: Option<NaturalGradient>,
    /// Whether the caller takes the steps, and so waits for each gradient.
    is_driven: bool,
    /// The latest that was asked for.
    pub(super) gradient: Vec<f32>,
    pub(super) site: Site,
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
            gradient: Vec::new(),
            site: Site::default(),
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
        if self.site.borrow().is_some() { Backend::Gpu } else { Backend::Cpu }
    }

    /// Moves this trainer to the back end of an earlier one.
    pub fn follow(&mut self, earlier: &Self) {
        self.site = earlier.site.clone();
    }

    /// Roughly the arithmetic operations in the loss and gradient of a usual batch.
    pub fn work_per_step(&self) -> u64 {
        self.objective.work_per_row() as u64 * self.batch_rows as u64
    }

    /// How many steps to pass to [`Trainer::run`] at a time, if a slice on the CPU is to take `work`.
    pub fn steps_per_round(&self, work: u64) -> u32 {
        let on_cpu = (work / self.work_per_step()).max(1) as u32;
        if self.backend() == Backend::Gpu { on_cpu.max(self.gpu_round()) } else { on_cpu }
    }

    pub(super) fn gpu_round(&self) -> u32 {
        if self.is_driven { 1 } else { (GPU_ROUND.0 / self.work_per_step()).clamp(1, GPU_ROUND.1) as u32 }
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
        let mut steps = Vec::new();
        for Batch { rows, learning_rate } in batches {
            let goal = learning_rate.map_or(Goal::Loss, |rate| Goal::Learn(self.next_update(rate)));
            steps.push(Step { rows, goal });
        }
        self.take(&steps).await
    }

    /// The rows' mean loss and its gradient at these parameters, which replace the trainer's own. On
    /// the GPU each call is a round trip.
    pub async fn gradient_at(&mut self, parameters: &[f64], rows: &[u32]) -> (f64, Vec<f64>) {
        self.state.0.iter_mut().zip(parameters).for_each(|(own, &value)| *own = value as f32);
        if let Some(resident) = &self.resident {
            resident.write(self.state.parameters());
        }
        let (loss, gradient) = self.gradient(rows).await;
        (loss.into(), gradient.iter().map(|&slope| slope.into()).collect())
    }

    pub(super) async fn gradient(&mut self, rows: &[u32]) -> (f32, &[f32]) {
        (self.take(&[Step { rows, goal: Goal::Gradient }]).await[0], &self.gradient)
    }

    async fn take(&mut self, steps: &[Step<'_>]) -> Vec<f32> {
        let (gpu, resident) = (self.site.borrow().clone(), self.resident.take());
        if let Some(gpu) = gpu {
            let mut resident = resident.unwrap_or_else(|| Resident::upload(gpu, self));
            // Boxed, so that the callers' futures stay small.
            if let Some(losses) = Box::pin(resident.run(self, steps)).await {
                self.resident = Some(resident);
                return losses;
            }
            self.site.take();
        }
        steps.iter().enumerate().map(|(index, &step)| self.run_on_cpu(index, step)).collect()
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

    fn run_on_cpu(&mut self, index: usize, Step { rows, goal }: Step) -> f32 {
        if let Some((count, slots)) = self.objective.first_pass() {
            let inputs = Inputs { parameters: self.state.parameters(), data: &self.data.view(), rows };
            let totals = self.machine.totals(count, inputs);
            self.state.0[slots.clone()].copy_from_slice(&totals[slots]);
        }
        let inputs = Inputs { parameters: self.state.parameters(), data: &self.data.view(), rows };
        if let (Some(natural), Goal::Learn(update)) = (&mut self.natural, goal) {
            self.machine.row_gradients(inputs, &mut self.row_gradients);
            natural.step(&mut self.state, &self.row_gradients, index, update.size);
            return self.row_gradients.loss();
        }
        let count = self.objective.instruction_count(!matches!(goal, Goal::Loss));
        self.gradient = self.machine.totals(count, inputs);
        let loss = self.gradient.pop().expect("the last total is the loss");
        if let Goal::Learn(update) = goal {
            adam::apply(&mut self.state, &self.gradient, update);
        }
        loss
    }

    /// The loss and gradient on the first batch of the data, from this trainer's back end.
    pub async fn probe(&self) -> Probe {
        let mut copy = self.rehearsal();
        copy.follow(self);
        let (loss, gradient) = copy.gradient(&Vec::from_iter(0..self.batch_rows as u32)).await;
        Probe {
            rows: self.data.iter().take(self.batch_rows * self.data.ncols()).copied().collect(),
            parameters: self.parameters().iter().copied().collect(),
            loss: loss.into(),
            gradient: gradient.iter().copied().collect(),
        }
    }

    /// A copy on the CPU, with the same parameters and Adam at rest.
    pub(super) fn rehearsal(&self) -> Self {
        let start = Parameters { values: self.parameters().to_vec(), ..Parameters::default() };
        Self::new(self.objective.clone(), self.data.clone(), start, self.batch_rows)
    }
}
