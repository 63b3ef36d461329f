//! What both neural methods need while they train: gradients from a back end, and a graph to show.

use nalgebra::DMatrix;
use ndarray::ArcArray2;

use super::acyclicity::TOLERANCE;
use crate::compute::{Objective, Parameters, Seat, Trainer};
use crate::error::Result;
use crate::graph::{Claim, Constraints, Knowledge, PartialGraph};
use crate::methods::Fit;
use crate::methods::discovery::arranged::Arranged;
use crate::methods::discovery::{Board, GraphFit, Trace, check_width};
use crate::methods::routine::Pace;
use crate::methods::standard::Standard;
use crate::notice::NoticeCode;
use crate::numbers::Numbers;
use crate::sorting::Arrange;
use crate::table::Dataset;

const ROWS: [usize; 2] = [50, 5000];
/// About the gradients that a fit takes, if it is left to converge.
const USUAL_STEPS: u32 = 5000;

/// Checked data and knowledge.
pub struct Problem {
    pub data: Arranged,
    pub known: Constraints,
    standard: Standard,
}

impl Problem {
    pub fn new(method: &'static str, dataset: &Dataset, knowledge: &Knowledge, seed: u32) -> Result<Self> {
        check_width(method, dataset)?;
        let mut notices = Vec::new();
        let (data, mut standard) =
            Arranged::new(dataset, &dataset.observational_rows(&mut notices), ROWS, seed)?;
        standard.notices.splice(..0, notices);
        Ok(Self { known: knowledge.resolve(&data.names)?, data, standard })
    }

    pub fn start<F: Future<Output = Result<()>> + 'static>(
        self,
        (objective, start): (Objective, Parameters),
        batch_rows: usize,
        most_steps: u32,
        algorithm: impl FnOnce(Training) -> F,
    ) -> Box<dyn Fit> {
        let Self { data, known, standard } = self;
        let table =
            ArcArray2::from_shape_fn((data.rows.len(), data.size()), |(row, at)| data.values[at][row] as f32);
        let (work_per_row, steps, seat) =
            (objective.work_per_row(), most_steps.min(USUAL_STEPS), Seat::default());
        seat.keep(Trainer::without_optimiser(objective, table.clone(), start, batch_rows));
        let graph = GraphFit::new(standard, Claim::Dag, |_, board, pace| {
            let trace = |label: &str, logarithmic| Trace {
                label: label.into(),
                values: Numbers::default(),
                logarithmic,
            };
            board.show(|view| view.traces = vec![trace("Loss", false), trace("Weight of cycles", true)]);
            let training =
                Training { data, table, known, board, pace, seat: seat.clone(), steps, work_per_row };
            training.show_graph(&PartialGraph::of_dag(training.known.required()));
            algorithm(training)
        });
        Box::new(graph.seated(seat))
    }
}

pub struct Training {
    pub data: Arranged,
    /// The same, as `[row][variable]`.
    pub table: ArcArray2<f32>,
    pub known: Constraints,
    pub board: Board,
    pub pace: Pace,
    seat: Seat,
    /// Those that `auto` is to reckon with.
    steps: u32,
    work_per_row: usize,
}

impl Training {
    /// The mean loss of the rows, and its gradient.
    pub async fn evaluate(&self, parameters: &[f64], rows: &[u32]) -> (f64, Vec<f64>) {
        let (loss, gradient) = self.seat.gradient_at(parameters, rows, self.steps).await;
        self.pace.spend(self.work_per_row * rows.len() / 4).await;
        (loss, gradient)
    }

    /// The required edges, then the others above `least` from the strongest down, less any that would
    /// close a cycle. So it is a DAG however far the training has come.
    pub fn acyclic(&self, strengths: &DMatrix<f64>, least: f64) -> PartialGraph {
        let size = strengths.nrows();
        let mut edges: Vec<_> = (0..size * size).map(|at| (at % size, at / size)).collect();
        edges.retain(|&(from, to)| strengths[(from, to)] > least && self.known.allows(from, to));
        edges.arrange_by(|&a, &b| strengths[b].total_cmp(&strengths[a]));
        let mut graph = PartialGraph::of_dag(self.known.required());
        for (from, to) in edges {
            if !graph.adjacent(from).has(to) {
                graph.join(from, to);
                if !graph.direct(from, to) {
                    graph.cut(from, to);
                }
            }
        }
        graph
    }

    pub fn show_graph(&self, graph: &PartialGraph) {
        self.board.show(|view| view.edges = self.data.edges(graph, Claim::Dag));
    }

    /// Shows the strengths as they stand, and the graph of those above `least`.
    pub fn show(&self, strengths: &DMatrix<f64>, least: f64, [loss, cycles]: [f64; 2]) {
        self.show_graph(&self.acyclic(strengths, least));
        let places = &self.data.places;
        self.board.show(|view| {
            view.stage = format!("Training while the constraint tightens. The cycles weigh {cycles:.1e}.");
            view.strengths =
                places.iter().map(|&from| places.iter().map(|&to| strengths[(from, to)]).collect()).collect();
            view.traces[0].values.0.push(loss);
            view.traces[1].values.0.push(cycles.max(TOLERANCE / 10.0));
        });
        self.pace.reached((0.05 + 0.9 * libm::log(cycles) / libm::log(TOLERANCE)).clamp(0.05, 0.95));
    }

    /// Says so if the training ended before the constraint was met.
    pub fn check_met(&self, cycles: f64, steps: u32) {
        if cycles > TOLERANCE {
            self.board.notify(NoticeCode::StoppedEarly.says(format!(
                "Training ended after {steps} steps with cycles of weight {cycles:.1e} left, so the weakest \
                 edge of each was dropped."
            )));
        }
    }
}
