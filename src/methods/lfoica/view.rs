//! What there is to draw of a fit of sources.

use nalgebra::DMatrix;
use rand::RngExt;
use serde::Serialize;
use tsify::Tsify;

use super::engine::{Model, Sketch};
use super::problem::Problem;
use super::search::Board;
use super::{SourcesTask, findings};
use crate::methods::Findings;
use crate::methods::matrices::mapped;
use crate::numbers::Numbers;
use crate::random::{Purpose, normal, task_stream};

const POINTS: usize = 2500;
const SERIES_ROWS: usize = 40;

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct SourcesView {
    pub task: SourcesTask,
    /// What the method is doing, in a short sentence.
    pub stage: String,
    /// Some of the rows, by variable. Of a series, its first unbroken run.
    pub points: Vec<Numbers>,
    /// The variables' means.
    pub centre: Numbers,
    /// As many rows from the model, made from the same noise each time. Empty for a series.
    pub generated: Vec<Numbers>,
    /// The MMD² at each iteration, in multiples of what sampling noise alone would give.
    pub curve: Numbers,
    /// The fit as it stands.
    pub findings: Findings,
}

impl SourcesView {
    pub(super) fn new(problem: &Problem, board: &Board) -> Self {
        let standard = &problem.standard;
        let rows: Vec<usize> = match &problem.var {
            Some(var) => {
                let unbroken =
                    (var.origins[0]..).zip(&var.origins).take_while(|(next, origin)| next == *origin);
                (var.origins[0]..).take(unbroken.count().min(SERIES_ROWS) + 1).collect()
            }
            None => (0..standard.rows()).step_by(standard.rows().div_ceil(POINTS)).collect(),
        };
        let restored = |values: &dyn Fn(usize, usize) -> f64| -> Vec<Numbers> {
            let column = |variable: usize| {
                (0..rows.len()).map(|at| standard.scales[variable].restore(values(variable, at))).collect()
            };
            (0..standard.size()).map(column).collect()
        };
        let generated = match (&board.model, &board.sketch, &problem.var) {
            (Some(model), Some(sketch), None) => {
                let values = generate(model, sketch, rows.len(), problem.seed);
                restored(&|variable, at| values[(variable, at)])
            }
            _ => Vec::new(),
        };
        Self {
            task: problem.request.task,
            stage: board.stage.clone(),
            points: restored(&|variable, at| standard.values[[variable, rows[at]]]),
            centre: standard.scales.iter().map(|scale| scale.centre).collect(),
            generated,
            curve: Numbers(board.curve.clone()),
            findings: findings::of(problem, board),
        }
    }
}

/// `[variable][row]`
fn generate(model: &Model, sketch: &Sketch, rows: usize, seed: u32) -> DMatrix<f64> {
    let mixing = model.mixing();
    let mut sources = DMatrix::zeros(mixing.ncols(), rows);
    for source in 0..mixing.ncols() {
        let (draw, mut random) =
            (model.shape(source).sampler(), task_stream(seed, Purpose::Samples, source as u32));
        (0..rows).for_each(|row| sources[(source, row)] = draw(random.random(), normal(&mut random)));
    }
    mapped(&(&mixing * &sources), &|variable, _, value| value + sketch.scatter.centre[variable])
}
