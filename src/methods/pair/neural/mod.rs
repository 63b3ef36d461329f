//! What `carefl` and `realnvp` share: neural flows trained side by side, and compared on held-out rows.

mod compare;
mod density;
mod schedule;
mod stack;

use async_trait::async_trait;
use ndarray::{ArcArray2, Array2};

pub use self::schedule::Duration;
use self::stack::Stack;
use super::query;
use super::sample::Pair;
use super::verdict::{guessed_cause, noise_map};
use super::view::{ModelView, PairView};
use crate::compute::Trainer;
use crate::error::{Result, check_range};
use crate::flows::{Architecture, Order, PairFlow};
use crate::methods::fitted::{Form, RowMap, Traced};
use crate::methods::{Answer, Findings, Fit, Progress, Query, View};
use crate::sorting::Arrange;
use crate::stats::Scale;
use crate::table::Dataset;

const MAX_ROWS: usize = 10_000;
/// The work in one call of [`Fit::step`]: about 10 ms of one core.
const STEP_WORK: u64 = 300_000_000;

pub struct Setup {
    pub architecture: Architecture,
    /// Whether to add the alternating stack, and to draw densities.
    pub with_alternating: bool,
    pub duration: Duration,
    pub batch: u32,
    pub learning_rate: f64,
}

impl Setup {
    /// The limits keep one optimiser step of the largest model under 100 ms.
    pub fn validate(&self) -> Result<()> {
        check_range("layers", self.architecture.layers as u32, 1..=12)?;
        check_range("width", self.architecture.width as u32, 1..=64)?;
        check_range("batch", self.batch, 8..=2048)?;
        check_range("learningRate", self.learning_rate, 1e-5..=10.0)
    }

    pub fn start(&self, data: &Dataset, seed: u32) -> Result<Box<dyn Fit>> {
        let pair = Pair::new(data, MAX_ROWS, seed)?;
        let points =
            Array2::from_shape_fn((pair.rows(), 2), |(row, column)| pair.standard[column][row] as f32)
                .into_shared();
        let mut orders = vec![Order::Fixed { cause: 0 }, Order::Fixed { cause: 1 }];
        orders.extend(self.with_alternating.then_some(Order::Alternating { first: pair.lead }));
        let stacks =
            orders.into_iter().map(|order| Stack::new(self, order, &pair, points.clone(), seed)).collect();
        Ok(Box::new(NeuralFit { pair, points, stacks, draws_densities: self.with_alternating, seed }))
    }
}

struct NeuralFit {
    pair: Pair,
    /// The pair in standard units, as `[row][variable]`.
    points: ArcArray2<f32>,
    /// The two fixed orders, by the position of the cause, then any alternating one.
    stacks: Vec<Stack>,
    draws_densities: bool,
    seed: u32,
}

#[async_trait(?Send)]
impl Fit for NeuralFit {
    /// Gives each stack a slice of training, the one furthest behind first, while the budget lasts.
    async fn step(&mut self) -> Result<()> {
        let mut unfinished: Vec<&mut Stack> =
            self.stacks.iter_mut().filter(|stack| !stack.progress().is_done()).collect();
        unfinished.arrange_by_key(|stack| stack.progress().step);
        let mut spent = 0;
        for stack in unfinished {
            let steps = stack.advance(stack.trainer.steps_per_round(STEP_WORK) as usize).await?;
            spent += stack.trainer.work_per_step() * u64::from(steps);
            if spent >= STEP_WORK {
                break;
            }
        }
        Ok(())
    }

    fn progress(&self) -> Progress {
        let sum = |part: fn(Progress) -> u32| self.stacks.iter().map(|stack| part(stack.progress())).sum();
        Progress { step: sum(|progress| progress.step), total: sum(|progress| progress.total) }
    }

    fn view(&self) -> View {
        let data = PairView::of(&self.pair);
        let model = |stack: &Stack| ModelView {
            cause: stack.fixed_cause(),
            losses: stack.losses.clone(),
            equation: stack.fixed_cause().map(|cause| data.draw_equation(&self.pair, &stack.equation(cause))),
            density: self
                .draws_densities
                .then(|| density::draw(stack, &self.pair, self.points.view(), data.frame, self.seed)),
        };
        View::Pair(PairView { models: self.stacks.iter().map(model).collect(), ..data })
    }

    fn findings(&self) -> Findings {
        compare::compare(&self.pair, &self.stacks, self.points.view()).conclude(&self.pair)
    }

    fn settable(&self) -> &[String] {
        &self.pair.names
    }

    fn answer(&self, findings: &Findings, query: &Query) -> Result<Answer> {
        let cause = guessed_cause(findings);
        query::answer(&self.pair, &self.stacks[cause].equation(cause), query).map(Answer::Pair)
    }

    fn row_map(&self) -> Option<RowMap> {
        let findings = self.findings();
        let Stack { flow, trainer, .. } = &self.stacks[guessed_cause(&findings)];
        let unchanged = Scale { centre: 0.0, spread: 1.0 };
        let loss_to_log_density = Scale { centre: -self.pair.log_area(), spread: -1.0 };
        let traced = Traced {
            input_scales: self.pair.scales.to_vec(),
            output_scales: vec![unchanged, unchanged, loss_to_log_density],
            parameters: trainer.parameters().to_vec(),
            function: flow.encoder(PairFlow::LOSS + 1),
        };
        Some(noise_map(&findings, Form::Traced(traced)))
    }

    fn trainers(&mut self) -> Vec<&mut Trainer> {
        self.stacks.iter_mut().map(|stack| &mut stack.trainer).collect()
    }
}
