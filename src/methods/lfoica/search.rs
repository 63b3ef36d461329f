//! What the three searches share: fitting one model, and showing how it goes.

use std::cell::RefCell;
use std::rc::Rc;

use nalgebra::DMatrix;

use super::Compared;
use super::engine::{Descent, Model, Objective, Shape, Sketch};
use super::problem::Problem;
use crate::methods::routine::Pace;
use crate::random::{Purpose, Stream, task_stream};

/// Costs read as −2 ln(likelihood), so within this much one model is not even 20 times as likely as another.
pub const TIE: f64 = 6.0;
/// A right model's misfit stays below this, since the sampling noise is itself only estimated.
pub const MATCHED: f64 = 2.5;
/// Past this misfit, richer shapes are worth a try.
const PLAIN_MISFIT: f64 = 1.1;

/// All that a fit knows so far.
#[derive(Default)]
pub struct Board {
    pub stage: String,
    pub sketch: Option<Rc<Sketch>>,
    pub model: Option<Model>,
    /// The misfit at each iteration.
    pub curve: Vec<f64>,
    pub compared: Vec<Compared>,
    /// Other graphs that tie with the model's: their weights, and how far they trail.
    pub rivals: Vec<(DMatrix<f64>, f64)>,
    /// Each source's standard error of direction, in degrees.
    pub uncertainties: Vec<f64>,
    /// Whether a model with one source fewer matches as well.
    pub has_spare_source: bool,
    /// While networks generate the sources, their recent batches' misfit, which stands for the model's.
    pub batch_misfit: Option<f64>,
    /// Whether the networks ended far from the best fit.
    pub is_astray: bool,
}

#[derive(Clone)]
pub struct Fitted {
    pub model: Model,
    pub cost: f64,
    pub misfit: f64,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Effort {
    /// On the leading frequencies, for comparing starts.
    Rough,
    /// On all of them, until the cost has nearly stopped falling.
    Fine,
}

pub struct Search {
    pub problem: Rc<Problem>,
    pub sketch: Rc<Sketch>,
    pub board: Rc<RefCell<Board>>,
    pub pace: Pace,
}

impl Search {
    pub fn announce(&self, stage: String, share_done: f64) {
        self.board.borrow_mut().stage = stage;
        self.pace.reached(share_done);
    }

    /// The stream for one start of one count of sources, or one factor.
    pub fn random(&self, count: usize, start: u32) -> Stream {
        task_stream(self.problem.seed, Purpose::SourceStarts, 1000 * count as u32 + start)
    }

    pub fn log_rows(&self) -> f64 {
        libm::log(self.sketch.rows)
    }

    pub fn objective<'a>(&'a self, model: &'a Model, effort: Effort) -> Objective<'a> {
        let count = self.problem.frequencies()[usize::from(effort == Effort::Rough)];
        Objective { sketch: &self.sketch, model, count }
    }

    pub async fn fit(&self, model: Model, effort: Effort) -> Fitted {
        self.fit_below(model, effort, f64::INFINITY).await
    }

    /// Gives up early once the cost is unlikely to fall below `bar`.
    pub async fn fit_below(&self, start: Model, effort: Effort, bar: f64) -> Fitted {
        let objective = self.objective(&start, effort);
        let mut descent = Descent::new(&objective, start.parameters(), self.sketch.rows);
        let mut last_gain = f64::INFINITY;
        for iteration in 0..if effort == Effort::Rough { 25 } else { 40 } {
            let gain = descent.step(&objective);
            {
                let mut board = self.board.borrow_mut();
                board.model = Some(start.at(&descent.at));
                board.curve.push(objective.misfit_from(&descent.at, descent.cost));
            }
            // Even the smallest fit should take enough steps to be watched.
            self.pace.spend(objective.work().max(7_000_000)).await;
            let negligible =
                if effort == Effort::Rough { 0.5 + 1e-3 * descent.cost } else { 0.05 + 2e-4 * descent.cost };
            let pace = gain.max(std::mem::replace(&mut last_gain, gain));
            if pace < negligible || (iteration >= 3 && descent.cost - 10.0 * pace > bar) {
                break;
            }
        }
        let misfit = objective.misfit_from(&descent.at, descent.cost);
        Fitted { model: start.at(&descent.at), cost: descent.cost, misfit }
    }

    /// Fits each start roughly, and gives them with the lowest cost first.
    pub async fn race(&self, starts: Vec<Model>) -> Vec<Fitted> {
        let mut field: Vec<Fitted> = Vec::new();
        for start in starts {
            let bar = field.get(1).map_or(f64::INFINITY, |second| second.cost);
            let fitted = self.fit_below(start, Effort::Rough, bar).await;
            insert_by_cost(&mut field, fitted);
        }
        field
    }

    /// Fits these finely, and gives them with the lowest cost first.
    pub async fn polish(&self, field: impl IntoIterator<Item = Fitted>) -> Vec<Fitted> {
        let mut polished: Vec<Fitted> = Vec::new();
        for rough in field {
            let bar = polished.first().map_or(f64::INFINITY, |best| best.cost + 2.0 * TIE);
            let fitted = self.fit_below(rough.model, Effort::Fine, bar).await;
            insert_by_cost(&mut polished, fitted);
        }
        polished
    }

    /// Gives the sources more components, if the plain ones leave a misfit that those remove.
    pub async fn enrich(&self, plain: Fitted, effort: Effort) -> Fitted {
        if plain.misfit < PLAIN_MISFIT {
            return plain;
        }
        let mut model = plain.model.clone();
        model.shapes.iter_mut().for_each(Shape::enrich);
        let bar = 0.9 * plain.cost;
        Some(self.fit_below(model, effort, bar).await).filter(|rich| rich.cost < bar).unwrap_or(plain)
    }

    pub fn conclude(&self, Fitted { model, misfit, .. }: Fitted) {
        let mut board = self.board.borrow_mut();
        board.curve.push(misfit);
        (board.model, board.stage) = (Some(model), "Done.".into());
    }

    /// Records fits for several counts, each with the price of its size, and gives the best one's position.
    pub fn compare(&self, fits: &[(usize, f64, &Fitted)]) -> usize {
        // A misfit that even the best model has makes differences in cost count for less.
        let dispersion = fits.iter().fold(f64::INFINITY, |least, (.., fit)| least.min(fit.misfit)).max(1.0);
        let scores: Vec<f64> = fits.iter().map(|(_, price, fit)| fit.cost / dispersion + price).collect();
        let best = crate::stats::order(&scores)[0];
        let entry = |(&(count, _, fit), score): (&(usize, f64, &Fitted), &f64)| Compared {
            count: count as u32,
            misfit: fit.misfit,
            gap: score - scores[best],
        };
        self.board.borrow_mut().compared = fits.iter().zip(&scores).map(entry).collect();
        best
    }
}

/// Whether some weight clearly differs, in standard units.
pub fn are_distinct(first: &DMatrix<f64>, second: &DMatrix<f64>) -> bool {
    first.as_slice().iter().zip(second.as_slice()).any(|(a, b)| (a - b).abs() > 0.15)
}

pub fn insert_by_cost(field: &mut Vec<Fitted>, fitted: Fitted) {
    field.insert(field.partition_point(|other| other.cost <= fitted.cost), fitted);
}
