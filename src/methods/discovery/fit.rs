//! The fit that graph methods share: a routine, and a board on which it shows its graph.

use std::cell::RefCell;
use std::rc::Rc;

use async_trait::async_trait;

use super::{GraphView, verdict};
use crate::compute::Seat;
use crate::error::Result;
use crate::graph::Claim;
use crate::methods::routine::{Pace, Routine};
use crate::methods::standard::Standard;
use crate::methods::{Findings, Fit, Progress, View};
use crate::notice::Notice;

/// Reports whatever its board shows. A method with more to offer wraps one.
pub struct GraphFit {
    routine: Routine,
    board: Board,
    seat: Option<Seat>,
}

/// Where a running algorithm puts what it has found so far.
#[derive(Clone)]
pub struct Board(Rc<RefCell<Contents>>);

struct Contents {
    view: GraphView,
    /// All but the graph. A verdict here replaces the usual one.
    findings: Findings,
}

impl GraphFit {
    pub fn new<F: Future<Output = Result<()>> + 'static>(
        data: Standard,
        claim: Claim,
        algorithm: impl FnOnce(Standard, Board, Pace) -> F,
    ) -> Self {
        let contents =
            Contents { view: GraphView::new(&data.names, claim), findings: data.findings(String::new()) };
        let board = Board(Rc::new(RefCell::new(contents)));
        Self { routine: Routine::new(|pace| algorithm(data, board.clone(), pace)), board, seat: None }
    }

    /// For an algorithm that trains on this seat.
    pub fn seated(self, seat: Seat) -> Self {
        Self { seat: Some(seat), ..self }
    }
}

impl Board {
    /// A report may be asked for at any pause, so the directed edges must never form a cycle.
    pub fn show(&self, change: impl FnOnce(&mut GraphView)) {
        change(&mut self.0.borrow_mut().view);
    }

    pub fn notify(&self, notice: Notice) {
        self.0.borrow_mut().findings.notices.push(notice);
    }

    /// Withdraws the graph, and gives the reason as the verdict and as a notice.
    pub fn decline(&self, reason: Notice) {
        let Contents { view, findings } = &mut *self.0.borrow_mut();
        (view.edges, view.order, view.claim) = (Vec::new(), Vec::new(), Claim::Undecided);
        findings.verdict = format!("Undecided. {}", reason.message);
        findings.notices.push(reason);
    }
}

#[async_trait(?Send)]
impl Fit for GraphFit {
    async fn step(&mut self) -> Result<()> {
        self.routine.step().await
    }

    fn progress(&self) -> Progress {
        self.routine.progress()
    }

    fn view(&self) -> View {
        let mut view = self.board.0.borrow().view.clone();
        if self.progress().is_done() {
            view.stage = "Done.".into();
        }
        View::Graph(view)
    }

    fn seat(&self) -> Option<&Seat> {
        self.seat.as_ref()
    }

    fn findings(&self) -> Findings {
        let Contents { view, findings } = &*self.board.0.borrow();
        let verdict = match (self.progress().is_done(), findings.verdict.is_empty()) {
            (false, _) => format!("Not finished, so the edges may still change. {}", view.stage),
            (true, true) => verdict(&view.edges, view.claim),
            (true, false) => findings.verdict.clone(),
        };
        Findings { verdict, edges: Some(view.edges.clone()), claim: Some(view.claim), ..findings.clone() }
    }
}
