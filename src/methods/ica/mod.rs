//! Independent component analysis with as many sources as columns.

mod contrast;
mod fixed_point;

use std::cell::RefCell;
use std::rc::Rc;

use async_trait::async_trait;
pub(super) use contrast::Packed;
pub(super) use fixed_point::FixedPoint;
use nalgebra::DMatrix;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use self::fixed_point::Tile;
use super::discovery::{GraphView, Trace, check_width};
use super::routine::{Pace, Routine};
use super::standard::Standard;
use super::{Estimator, Findings, Fit, Progress, View};
use crate::error::{Result, check_range};
use crate::graph::Claim;
use crate::notice::{Notice, NoticeCode};
use crate::numbers::Numbers;
use crate::stats::lanes::cells;
use crate::stats::order;
use crate::table::Dataset;

pub(super) const LEAST_ROWS: usize = 20;
pub(super) const USUAL_ITERATIONS: u32 = 300;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Tsify)]
#[serde(default, deny_unknown_fields)]
pub struct FastIcaOptions {
    /// The most fixed-point iterations, from 1 to 1,000. Default 300.
    pub iterations: u32,
}

impl Default for FastIcaOptions {
    fn default() -> Self {
        Self { iterations: USUAL_ITERATIONS }
    }
}

impl Estimator for FastIcaOptions {
    fn validate(&self) -> Result<()> {
        check_iterations(self.iterations)
    }

    fn start(&self, data: &Dataset, seed: u32) -> Result<Box<dyn Fit>> {
        check_width("fastica", data)?;
        let mut data = Standard::new(data, LEAST_ROWS)?;
        let (mut ica, notice) = FixedPoint::new(&data, seed);
        data.notices.extend(notice);
        let view = GraphView::new(&data.names, Claim::Undecided);
        let state = Rc::new(RefCell::new(State { unmixing: ica.unmixing(), doubt: ica.doubt(), view }));
        let (shared, iterations) = (state.clone(), self.iterations);
        let routine = Routine::new(|pace| async move {
            let show = |ica: &FixedPoint| {
                let state = &mut *shared.borrow_mut();
                (state.unmixing, state.doubt) = (ica.unmixing(), ica.doubt());
                ica.describe(&mut state.view);
            };
            ica.converge(iterations, &pace, &show).await;
            Ok(())
        });
        Ok(Box::new(FastIca { data, state, routine }))
    }
}

pub(super) fn check_iterations(iterations: u32) -> Result<()> {
    check_range("iterations", iterations, 1..=1000)
}

impl FixedPoint {
    /// Shows itself and pauses after each iteration.
    pub async fn converge(&mut self, iterations: u32, pace: &Pace, show: &dyn Fn(&Self)) {
        while !self.has_converged && self.turns.len() < iterations as usize {
            self.iterate(pace).await;
            show(self);
            pace.reached(self.turns.len() as f64 / f64::from(iterations));
            pace.pause().await;
        }
    }

    /// A reason not to trust the sources.
    pub fn doubt(&self) -> Option<Notice> {
        let message = match self.gaussian_sources {
            _ if !self.has_converged => {
                "FastICA did not converge, so its sources mean little. That is usual with \
                Gaussian sources, too few rows, or a mixing that is not linear."
                    .into()
            }
            0 | 1 => return None,
            many => format!("{many} of the sources look Gaussian, so any rotation of those fits as well."),
        };
        Some(NoticeCode::Misfit.says(message))
    }

    pub fn describe(&self, view: &mut GraphView) {
        view.stage = format!("Rotating towards independent sources: iteration {}.", self.turns.len());
        let values = self.turns.iter().map(|turn| turn.max(f64::EPSILON)).collect();
        view.traces = vec![Trace { label: "Largest turn of a source".into(), values, logarithmic: true }];
    }
}

struct FastIca {
    data: Standard,
    state: Rc<RefCell<State>>,
    routine: Routine,
}

struct State {
    unmixing: DMatrix<f64>,
    doubt: Option<Notice>,
    view: GraphView,
}

#[async_trait(?Send)]
impl Fit for FastIca {
    async fn step(&mut self) -> Result<()> {
        self.routine.step().await
    }

    fn progress(&self) -> Progress {
        self.routine.progress()
    }

    fn view(&self) -> View {
        View::Graph(self.state.borrow().view.clone())
    }

    fn findings(&self) -> Findings {
        let (data, state) = (&self.data, self.state.borrow());
        let size = data.size();
        // The sources are uncorrelated, so a loading is the covariance of a column and a source.
        let loadings = &data.correlation * state.unmixing.transpose();
        // The strongest source comes first, and each one's largest loading is positive.
        let sources = order(&loadings.column_iter().map(|column| -column.norm_squared()).collect::<Vec<_>>());
        let sign = |source: usize| loadings[(loadings.column(source).iamax(), source)].signum();
        let weights =
            |&source: &usize| (0..size).map(|at| sign(source) * state.unmixing[(source, at)]).collect();
        let unmixing: Vec<Vec<f64>> = sources.iter().map(weights).collect();
        let mut latents: Vec<_> = (0..size).map(|_| Numbers(Vec::with_capacity(data.rows()))).collect();
        for tile in Tile::all(data.values.view()) {
            for (latent, weights) in latents.iter_mut().zip(&unmixing) {
                latent.0.extend(cells(&tile.mix(weights))[..tile.rows].iter().map(|&value| f64::from(value)));
            }
        }
        let mixing = sources.iter().map(|&source| {
            let entry =
                |column: usize| sign(source) * loadings[(column, source)] * data.scales[column].spread;
            (0..size).map(entry).collect()
        });

        let mut findings = data.findings(match &state.doubt {
            Some(doubt) => format!("Undecided. {}", doubt.message),
            None => format!("{size} sources, as independent as a linear unmixing makes them. Their order, signs and scales are conventions."),
        });
        findings.notices.extend(state.doubt.clone());
        let names = || (1..).map(|number: u32| format!("s{number}"));
        findings.mixing = Some(names().zip(mixing).collect());
        findings.latents = Some(names().zip(latents).collect());
        findings
    }
}
