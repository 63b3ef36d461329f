//! Holds a fit of latents against theory and, for a generated world, against the truth.

use std::cell::OnceCell;
use std::rc::Rc;

use super::recovery::Comparison;
use super::scoring::Judge;
use super::{Assessment, Recovery, RecoveryScore, Score, curves};
use crate::deferred::deferred;
use crate::error::Result;
use crate::methods::cauca::{Baseline, LatentModel};
use crate::methods::{Findings, Fit, Method, View};
use crate::notice::{Notice, NoticeCode};
use crate::numbers::Numbers;
use crate::simulate::WorldTruth;
use crate::stats::mean;
use crate::table::Dataset;
use crate::theory::{Analysis, Guarantee, Spurious, Theory};

/// Enough to settle a correlation to about three decimals.
const SCORED_ROWS: usize = 5000;

pub(super) struct Assessor {
    analysis: Analysis,
    world: Option<(Rc<Dataset>, WorldTruth)>,
    final_score: OnceCell<RecoveryScore>,
}

impl Assessor {
    /// Also gives any warning about the design.
    pub async fn judge(
        method: &Method,
        model: &dyn LatentModel,
        dataset: Rc<Dataset>,
        truth: Option<WorldTruth>,
    ) -> Result<(Box<dyn Judge>, Option<Notice>)> {
        deferred!(components, |method: &Method,
                               model: &dyn LatentModel,
                               dataset: Rc<Dataset>,
                               truth: Option<WorldTruth>|
         -> Result<(Box<dyn Judge>, Option<Notice>)> {
            let assessor = Assessor::new(method, model, dataset, truth);
            let notice = assessor.notice();
            Ok((Box::new(assessor), notice))
        })
    }

    fn new(
        method: &Method,
        model: &dyn LatentModel,
        dataset: Rc<Dataset>,
        truth: Option<WorldTruth>,
    ) -> Self {
        let design = model.design();
        let is_baseline = matches!(method, Method::Cauca(options) if options.baseline != Baseline::None);
        let analysis = match (&truth, &dataset.design) {
            (Some(truth), Some(told)) if told == design => Analysis::of_world(truth, told),
            (None, _) if !is_baseline => Analysis::of_design(design),
            _ => Analysis::of_wrong_design(design),
        };
        // With another number of latents there is no one-to-one match to score.
        let truth = truth.filter(|truth| truth.latents.len() == design.graph.names().len());
        Self { analysis, world: truth.map(|truth| (dataset, truth)), final_score: OnceCell::new() }
    }

    /// A warning, unless every latent can be told apart from the others.
    fn notice(&self) -> Option<Notice> {
        let Theory { verdict, summary, .. } = &self.analysis.theory;
        (*verdict > Guarantee::UpToOrder).then(|| NoticeCode::NotIdentifiable.says(summary))
    }

    fn final_score(&self, model: &dyn LatentModel, dataset: &Dataset, truth: &WorldTruth) -> RecoveryScore {
        let measure = || {
            let score = Comparison::new(model, dataset, truth, first_held_out(model, SCORED_ROWS)).score();
            // The regression holds out rows of its own, and needs more than the fit may have kept back.
            let plenty =
                Comparison::new(model, dataset, truth, (0..dataset.rows().min(SCORED_ROWS)).collect());
            RecoveryScore { dependence: Some(plenty.dependence(&self.analysis.theory)), ..score }
        };
        self.final_score.get_or_init(measure).clone()
    }
}

impl Judge for Assessor {
    fn score(&self, fit: &dyn Fit, _: &Findings) -> Option<Score> {
        let (model, (dataset, truth)) = (fit.latent_model()?, self.world.as_ref()?);
        let recovery = if fit.progress().is_done() {
            self.final_score(model, dataset, truth)
        } else {
            Comparison::new(model, dataset, truth, first_held_out(model, SCORED_ROWS)).score()
        };
        Some(Score::of_latents(recovery, &self.analysis.theory))
    }

    fn assess(&self, fit: &dyn Fit, view: &View) -> Option<Assessment> {
        let (View::Components(view), Some(model)) = (view, fit.latent_model()) else { return None };
        let recovery = self.world.as_ref().map(|(dataset, truth)| {
            let shown = Comparison::new(model, dataset, truth, first_held_out(model, view.environment.len()));
            let is_done = fit.progress().is_done();
            let score = if is_done { self.final_score(model, dataset, truth) } else { shown.score() };
            let densities: Vec<f64> =
                model.held_out().iter().map(|&row| truth.log_densities[row as usize]).collect();
            Recovery {
                ceiling: mean(&densities),
                mechanisms: curves::mechanism_curves(&shown, &score),
                truth: shown.true_latents.into_iter().map(Numbers).collect(),
                score,
            }
        });
        Some(Assessment { theory: self.theory().cloned(), recovery, ..Assessment::default() })
    }

    fn theory(&self) -> Option<&Theory> {
        Some(&self.analysis.theory)
    }

    fn spurious(&self) -> Option<Spurious> {
        let (dataset, truth) = self.world.as_ref()?;
        self.analysis.spurious(truth, dataset.environments.as_ref()?)
    }
}

fn first_held_out(model: &dyn LatentModel, count: usize) -> Vec<usize> {
    model.held_out().iter().take(count).map(|&row| row as usize).collect()
}
