//! Runs the search that a problem calls for.

use std::cell::RefCell;
use std::rc::Rc;

use async_trait::async_trait;

use super::engine::Sketch;
use super::problem::Problem;
use super::search::{Board, Search};
use super::{SourcesTask, SourcesView, findings, measurement, overcomplete, series};
use crate::error::Result;
use crate::methods::routine::Routine;
use crate::methods::{Findings, Fit, Progress, View};

pub struct SourcesFit {
    pub problem: Rc<Problem>,
    pub board: Rc<RefCell<Board>>,
    routine: Routine,
}

impl SourcesFit {
    pub fn new(problem: Problem) -> Self {
        Self::with_search(Rc::new(problem), true)
    }

    /// Without the search, it only sketches the data.
    pub fn with_search(problem: Rc<Problem>, searches: bool) -> Self {
        let board = Rc::new(RefCell::new(Board { stage: "Reading the data.".into(), ..Board::default() }));
        let shared = (problem.clone(), board.clone());
        let routine = Routine::new(|pace| async move {
            let (problem, board) = shared;
            let sketch =
                Rc::new(Sketch::new(problem.mixtures(), problem.frequencies()[0], problem.seed, &pace).await);
            board.borrow_mut().sketch = Some(sketch.clone());
            let search = Search { problem, sketch, board, pace };
            match (&search.problem.var, search.problem.request.task) {
                _ if !searches => {}
                (Some(var), _) => series::run(&search, var).await,
                (None, SourcesTask::MeasurementError) => measurement::run(&search).await,
                (None, _) => overcomplete::run(&search).await,
            }
            Ok(())
        });
        Self { problem, board, routine }
    }
}

#[async_trait(?Send)]
impl Fit for SourcesFit {
    async fn step(&mut self) -> Result<()> {
        self.routine.step().await
    }

    fn progress(&self) -> Progress {
        self.routine.progress()
    }

    fn view(&self) -> View {
        View::Sources(Box::new(SourcesView::new(&self.problem, &self.board.borrow())))
    }

    fn findings(&self) -> Findings {
        findings::of(&self.problem, &self.board.borrow())
    }
}
