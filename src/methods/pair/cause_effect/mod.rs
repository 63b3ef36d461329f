//! The default pair method: one small location-scale flow per direction, fitted by Newton steps.

mod flow;
mod spline;
mod weigh;

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use self::flow::LocationScaleFlow;
use self::weigh::Costs;
use super::query;
use super::sample::Pair;
use super::verdict::{guessed_cause, noise_map};
use super::view::{ModelView, PairView};
use crate::error::{Result, check_range};
use crate::methods::fitted::{Curves, Form, RowMap};
use crate::methods::{Answer, Estimator, Findings, Fit, LossCurve, Progress, Query, View};
use crate::table::Dataset;

/// The rule for "undecided" is calibrated up to this many rows.
const MAX_ROWS: usize = 4000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Tsify)]
#[serde(default, deny_unknown_fields)]
pub struct CauseEffectOptions {
    /// Newton steps per direction, from 1 to 100. Default 15.
    pub steps: u32,
}

impl Default for CauseEffectOptions {
    fn default() -> Self {
        Self { steps: 15 }
    }
}

impl Estimator for CauseEffectOptions {
    fn validate(&self) -> Result<()> {
        check_range("steps", self.steps, 1..=100)
    }

    fn start(&self, data: &Dataset, seed: u32) -> Result<Box<dyn Fit>> {
        let pair = Pair::new(data, MAX_ROWS, seed)?;
        let flows = [0, 1].map(|cause| LocationScaleFlow::new(&pair, cause));
        let progress = Progress { step: 0, total: self.steps };
        let mut fit = CauseEffect { pair, flows, losses: Default::default(), progress };
        fit.record_losses();
        Ok(Box::new(fit))
    }
}

struct CauseEffect {
    pair: Pair,
    /// By the position of the cause.
    flows: [LocationScaleFlow; 2],
    losses: [LossCurve; 2],
    progress: Progress,
}

impl CauseEffect {
    fn record_losses(&mut self) {
        for (flow, losses) in self.flows.iter().zip(&mut self.losses) {
            losses.push(self.progress.step, Some(Costs::of(flow).best() + self.pair.log_area()), None);
        }
    }
}

#[async_trait(?Send)]
impl Fit for CauseEffect {
    async fn step(&mut self) -> Result<()> {
        self.flows.iter_mut().for_each(LocationScaleFlow::step);
        self.progress.step += 1;
        self.record_losses();
        Ok(())
    }

    fn progress(&self) -> Progress {
        self.progress
    }

    fn view(&self) -> View {
        let data = PairView::of(&self.pair);
        let model = |cause: usize| ModelView {
            cause: Some(cause),
            losses: self.losses[cause].clone(),
            equation: Some(data.draw_equation(&self.pair, &self.flows[cause])),
            density: None,
        };
        View::Pair(PairView { models: (0..2).map(model).collect(), ..data })
    }

    fn findings(&self) -> Findings {
        weigh::compare(&self.pair, &self.flows).conclude(&self.pair)
    }

    fn row_map(&self) -> Option<RowMap> {
        let findings = self.findings();
        let cause = guessed_cause(&findings);
        let curves = Curves { scales: self.pair.scales, cause, corners: self.flows[cause].corners() };
        Some(noise_map(&findings, Form::Curves(curves)))
    }

    fn settable(&self) -> &[String] {
        &self.pair.names
    }

    fn answer(&self, findings: &Findings, query: &Query) -> Result<Answer> {
        query::answer(&self.pair, &self.flows[guessed_cause(findings)], query).map(Answer::Pair)
    }
}
