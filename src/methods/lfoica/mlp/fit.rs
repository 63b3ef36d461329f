//! Finds a start, and then trains the networks.

use std::cell::OnceCell;
use std::f64::consts::PI;
use std::rc::Rc;

use async_trait::async_trait;
use nalgebra::DMatrix;
use ndarray::Array2;

use super::mixture::{Mixture, Target};
use super::{LfoicaMlpOptions, MlpStart};
use crate::compute::{Batch, Parameters, Trainer};
use crate::error::{Error, Result};
use crate::methods::batches::Batches;
use crate::methods::lfoica::engine::{Model, Scatter, Sketch, Structure, is_parallel};
use crate::methods::lfoica::fit::SourcesFit;
use crate::methods::lfoica::problem::Problem;
use crate::methods::lfoica::search::{Board, are_distinct};
use crate::methods::lfoica::{SourcesTask, measurement, overcomplete, series};
use crate::methods::routine::Routine;
use crate::methods::{Findings, Fit, Progress, View};
use crate::random::{Purpose, normal, stream};

/// Each gives the kernel a cosine and a sine. No sketch has fewer.
const FREQUENCIES: usize = 128;
/// The Gaussian draws that batches are taken from. They stay on the device.
const NOISE_CELLS: usize = 1 << 20;
const WORK_PER_ROUND: u64 = 250_000_000;

pub struct MlpFit {
    base: SourcesFit,
    /// After a random start, the default search judges where the networks end. One batch is too few rows for that.
    judge: Option<SourcesFit>,
    options: LfoicaMlpOptions,
    /// For a series, this sketches each row together with the next.
    pairing: Routine,
    pairs: Rc<OnceCell<Sketch>>,
    /// Until there is a start, a stand-in of about the same size, by which the back end is chosen.
    trainer: Trainer,
    training: Option<Training>,
    steps: u32,
}

struct Training {
    mixture: Mixture,
    batches: Batches,
    noise: f64,
}

impl MlpFit {
    pub fn new(problem: Problem, options: LfoicaMlpOptions) -> Self {
        let (problem, pairs) = (Rc::new(problem), Rc::new(OnceCell::new()));
        let base = SourcesFit::with_search(problem.clone(), options.start == MlpStart::Lfoica);
        let judge =
            (options.start == MlpStart::Random).then(|| SourcesFit::with_search(problem.clone(), true));
        let (size, count) = (problem.size() + given_rows(&problem).nrows(), FREQUENCIES);
        let blank = Target { frequencies: DMatrix::zeros(count, size), means: vec![0.0; 2 * count] };
        let (trainer, _) = build(&problem, &options, random_start(&problem), &blank, options.batch as usize);
        let slot = pairs.clone();
        let pairing = Routine::new(|pace| async move {
            if let Some(var) = &problem.var {
                let (size, values) = (problem.size(), &problem.standard.values);
                let cell = |(variable, at): (usize, usize)| {
                    values[[variable % size, var.origins[at] + variable / size]]
                };
                let joint = Array2::from_shape_fn((2 * size, var.origins.len()), cell);
                _ = slot.set(Sketch::new(&joint, count, problem.seed, &pace).await);
            }
            Ok(())
        });
        Self { base, judge, options, pairing, pairs, trainer, training: None, steps: 0 }
    }

    fn begin(&mut self) {
        let (problem, mut board) = (&self.base.problem, self.base.board.borrow_mut());
        let start = board.model.clone().unwrap_or_else(|| random_start(problem));
        let sketch = self.pairs.get().or(board.sketch.as_deref()).expect("the data have been read");
        let target = Target::new(sketch, FREQUENCIES, &start.structure);
        let (rows, batch) = (NOISE_CELLS / start.mixing().ncols(), self.options.batch as usize);
        let (mut trainer, mixture) = build(problem, &self.options, start, &target, rows);
        trainer.follow(&self.trainer);
        self.trainer = trainer;
        let noise = target.noise([sketch.rows, batch as f64]);
        let batches = Batches::new(rows, batch, stream(problem.seed, Purpose::Batches));
        self.training = Some(Training { mixture, batches, noise });
        board.curve.clear();
    }

    /// A short warm-up, and then half a cosine down to 0.
    fn learning_rate(&self, step: u32) -> f32 {
        let share = (f64::from(step) + 0.5) / f64::from(self.options.steps);
        (self.options.learning_rate * (10.0 * share).min(1.0) * 0.5 * (1.0 + libm::cos(PI * share))) as f32
    }

    async fn train(&mut self) -> Result<()> {
        let round = self.trainer.steps_per_round(WORK_PER_ROUND).min(25);
        let steps = self.steps..self.options.steps.min(self.steps + round);
        let rates: Vec<f32> = steps.clone().map(|step| self.learning_rate(step)).collect();
        let Training { mixture, batches, noise } = self.training.as_mut().expect("training has begun");
        let batches: Vec<Batch> = rates.into_iter().map(|rate| Batch::learn(batches.draw(), rate)).collect();
        let losses = self.trainer.run(&batches).await;
        self.steps = steps.end;
        if losses.iter().chain(self.trainer.parameters()).any(|value| !value.is_finite()) {
            return Err(Error::Diverged { step: self.steps, learning_rate: self.options.learning_rate });
        }

        let (mut board, model) = (self.base.board.borrow_mut(), mixture.model(self.trainer.parameters()));
        board.curve.extend(losses.iter().map(|&loss| f64::from(loss) / *noise));
        board.batch_misfit = Some(crate::stats::mean(&board.curve[board.curve.len().saturating_sub(20)..]));
        board.model = Some(if is_open_graph(&self.options) { measurement::acyclic(&model) } else { model });
        board.stage = match &self.judge {
            _ if self.steps < self.options.steps => "Training the networks.",
            Some(_) => "Comparing with the default method.",
            None => "Done.",
        }
        .into();
        Ok(())
    }
}

#[async_trait(?Send)]
impl Fit for MlpFit {
    async fn step(&mut self) -> Result<()> {
        if !self.base.progress().is_done() {
            self.base.step().await
        } else if !self.pairing.progress().is_done() {
            self.pairing.step().await
        } else if self.training.is_none() {
            self.begin();
            Ok(())
        } else if let Some(judge) = self.judge.as_mut().filter(|_| self.steps == self.options.steps) {
            judge.step().await?;
            if judge.progress().is_done() {
                judge_ending(&mut self.base.board.borrow_mut(), &judge.board.borrow());
            }
            Ok(())
        } else {
            self.train().await
        }
    }

    fn progress(&self) -> Progress {
        let Progress { step, total } = self.base.progress();
        let judged = self.judge.as_ref().map_or(Progress { step: 0, total: 0 }, Fit::progress);
        Progress { step: step + self.steps + judged.step, total: total + self.options.steps + judged.total }
    }

    fn view(&self) -> View {
        self.base.view()
    }

    fn findings(&self) -> Findings {
        self.base.findings()
    }

    fn trainers(&mut self) -> Vec<&mut Trainer> {
        vec![&mut self.trainer]
    }
}

/// The networks are astray unless they are near the default method's answer, or one of its rivals.
fn judge_ending(board: &mut Board, judge: &Board) {
    let (Some(ours), Some(best), Some(sketch)) = (&board.model, &judge.model, &judge.sketch) else { return };
    board.is_astray = if let Structure::Free(_) = best.structure {
        let cosines = sketch.cosines(&ours.mixing(), &best.mixing());
        let sources = || 0..cosines.nrows();
        !sources().all(|column| sources().any(|row| is_parallel(cosines[(row, column)])))
    } else {
        let differs = |other: &DMatrix<f64>| are_distinct(&ours.weights(), other);
        differs(&best.weights()) && judge.rivals.iter().all(|(rival, _)| differs(rival))
    };
    // What the data leave open for the default method, they leave open for the networks.
    if !board.is_astray {
        (board.rivals, board.has_spare_source) = (judge.rivals.clone(), judge.has_spare_source);
    }
    board.stage = "Done.".into();
}

fn is_open_graph(options: &LfoicaMlpOptions) -> bool {
    options.task == SourcesTask::MeasurementError && options.start == MlpStart::Random
}

/// The rows that a series' model is conditioned on, as `[variable][row]`. Other tasks have none.
fn given_rows(problem: &Problem) -> Array2<f64> {
    let Some(var) = &problem.var else { return Array2::zeros((0, 0)) };
    let cell = |(variable, at): (usize, usize)| problem.standard.values[[variable, var.origins[at]]];
    Array2::from_shape_fn((problem.size(), var.origins.len()), cell)
}

fn random_start(problem: &Problem) -> Model {
    let (size, count, mut random) =
        (problem.size(), problem.request.count, stream(problem.seed, Purpose::Weights));
    let scatter = Scatter::of(problem.mixtures());
    match (&problem.var, problem.request.task) {
        (Some(var), _) => {
            series::start(var, count.unwrap_or(2), &series::random_transition(size, &mut random), &scatter)
        }
        (None, SourcesTask::MeasurementError) => {
            let pairs = (0..size * size).map(|at| (at / size, at % size));
            let edges: Vec<_> = pairs.filter(|(from, to)| from != to).collect();
            let values =
                edges.iter().map(|_| 0.05 * normal(&mut random)).chain(vec![0.6; 2 * size]).collect();
            Model::new(Structure::Graph { size, edges }, values, 2 * size)
        }
        (None, _) => overcomplete::random_start(&scatter.colouring, count.unwrap_or(2 * size), &mut random),
    }
}

fn build(
    problem: &Problem,
    options: &LfoicaMlpOptions,
    start: Model,
    target: &Target,
    rows: usize,
) -> (Trainer, Mixture) {
    let (mut parameters, mut random) = (Parameters::default(), stream(problem.seed, Purpose::Samples));
    let mixture = Mixture::new(start, options.width as usize, &mut parameters);
    let objective = mixture.objective(target, is_open_graph(options), &mut parameters);
    let inputs = mixture.inputs(rows, &given_rows(problem), || normal(&mut random));
    (Trainer::new(objective, inputs.into_shared(), parameters, options.batch as usize), mixture)
}
