//! The stepping fit that both methods share: it reduces the data, and then hands over to one of them.

use std::cell::RefCell;
use std::rc::Rc;

use async_trait::async_trait;

use super::reduce::{Pilot, Reduced};
use super::solution::Solution;
use super::{Combination, InterventionsView, combine};
use crate::compute::Seat;
use crate::error::{Error, Result, counted};
use crate::graph::Hardness;
use crate::methods::fitted::{Form, RowMap};
use crate::methods::routine::{Pace, Routine};
use crate::methods::{BRIEF_ROWS, Findings, Fit, Progress, View};
use crate::numbers::Numbers;

pub struct Umni {
    routine: Routine,
    board: Rc<RefCell<Board>>,
    seat: Seat,
    hardness: Hardness,
    /// Before anything is found.
    blank: Findings,
}

struct Board {
    view: InterventionsView,
    latest: Option<(Rc<Reduced>, Solution)>,
}

/// What a method works with once the data are reduced.
pub struct Bench {
    pub reduced: Rc<Reduced>,
    pub pace: Pace,
    pub seat: Seat,
    pub hardness: Hardness,
    board: Rc<RefCell<Board>>,
}

impl Umni {
    pub fn new<F: Future<Output = Result<()>>>(
        pilot: Pilot,
        hardness: Hardness,
        solve: impl FnOnce(Bench) -> F + 'static,
    ) -> Self {
        let (blank, seat) = (pilot.findings(), Seat::default());
        let view = InterventionsView {
            variables: blank.variables.clone(),
            environments: pilot.labels().to_vec(),
            spectrum: pilot.spectrum.values.iter().map(|value| value.max(0.0)).collect(),
            stages: Vec::new(),
            score_losses: Numbers::default(),
        };
        let board = Rc::new(RefCell::new(Board { view, latest: None }));
        let shared = (board.clone(), seat.clone());
        let routine = Routine::new(|pace| async move {
            let (board, seat) = shared;
            let reduced = Rc::new(Reduced::new(&pilot, &seat, &pace).await?);
            let bench = Bench { reduced, pace, seat, hardness, board };
            bench.show_reduction().await;
            solve(bench).await
        });
        Self { routine, board, seat, hardness, blank }
    }

    fn findings_up_to(&self, rows: usize) -> Findings {
        match &self.board.borrow().latest {
            Some((reduced, solution)) => solution.findings(reduced, rows, self.hardness, self.blank.clone()),
            None => self.blank.clone(),
        }
    }
}

impl Bench {
    /// Records a finished stage, and ends the step.
    pub async fn show(&self, title: &str, account: String, solution: &Solution, weights: &[i32]) {
        let mut stage = solution.stage(title, account, &self.reduced, self.hardness);
        stage.weights = weights.to_vec();
        {
            let mut board = self.board.borrow_mut();
            board.view.stages.push(stage);
            board.latest = Some((self.reduced.clone(), solution.clone()));
        }
        self.pace.pause().await;
    }

    pub fn show_score_loss(&self, loss: f64) {
        self.board.borrow_mut().view.score_losses.0.push(loss);
    }

    async fn show_reduction(&self) {
        let (size, variables) = self.reduced.projection.shape();
        let noise = match self.reduced.noise_share {
            0.0 => "with no noise to speak of".into(),
            share => format!("plus sensor noise with {:.2}% of the variance", 100.0 * share),
        };
        let account = format!(
            "The {variables} variables span {}, {noise}. Any basis of that space still mixes the latents.",
            counted(size, "dimension")
        );
        self.show("Reduce", account, &Solution::new(nalgebra::DMatrix::identity(size, size)), &[]).await;
    }
}

#[async_trait(?Send)]
impl Fit for Umni {
    async fn step(&mut self) -> Result<()> {
        self.routine.step().await
    }

    fn progress(&self) -> Progress {
        self.routine.progress()
    }

    fn view(&self) -> View {
        View::Interventions(self.board.borrow().view.clone())
    }

    fn findings(&self) -> Findings {
        self.findings_up_to(usize::MAX)
    }

    fn brief_findings(&self) -> Findings {
        self.findings_up_to(BRIEF_ROWS)
    }

    fn row_map(&self) -> Option<RowMap> {
        let board = self.board.borrow();
        let (reduced, solution) = board.latest.as_ref()?;
        Some(RowMap::to_latents(
            solution.names(),
            Form::Linear(reduced.unmixing(&solution.normalised(reduced))),
        ))
    }

    fn seat(&self) -> Option<&Seat> {
        Some(&self.seat)
    }

    fn combine(&self, weights: &[f64]) -> Result<Combination> {
        let board = self.board.borrow();
        let unread = || Error::InvalidQuery("the rows are still being read".into());
        let (reduced, solution) = board.latest.as_ref().ok_or_else(unread)?;
        combine::combine(reduced, solution, weights)
    }
}
