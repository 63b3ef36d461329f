//! Runs an experiment a step at a time.

use std::cell::OnceCell;
use std::rc::Rc;

use ndarray::{Array2, ArrayView2};

use super::assessor::Assessor;
use super::data::Loaded;
use super::stability::Resample;
use super::{Assessment, Data, Experiment, Gist, RELEASE, Refit, Report, Score, Snapshot, scoring};
use crate::compute::{Backend, BackendChoice, Placement, Probe, place};
use crate::error::{Error, Result};
use crate::methods::cauca::LatentModel;
use crate::methods::discovery::Flow;
use crate::methods::fitted::RowMap;
use crate::methods::umni::Combination;
use crate::methods::{
    Answer, Audit, Check, Findings, Fit, Method, Progress, Query, Share, View, check_columns,
};
use crate::notice::{Notice, NoticeCode};
use crate::numbers::Numbers;
use crate::simulate::AnswerKey;
use crate::theory::Spurious;

/// An experiment under way. It advances only in [`Run::step`], so the caller can draw, pause or
/// stop in between, with no effect on the result.
///
/// ```
/// # pollster::block_on(async {
/// let mut run = unmix::Run::start(&unmix::presets()[0].experiment).await?;
/// while !run.step().await?.is_done() {
///     let _picture = run.view();
/// }
/// println!("{}", run.report()?.findings.verdict);
/// # Ok::<(), unmix::Error>(()) }).unwrap();
/// ```
pub struct Run {
    fit: Box<dyn Fit>,
    /// Those of the current step.
    findings: OnceCell<Findings>,
    failure: Option<Error>,
    placement: Placement,
    most_copies: u32,
    notices: Vec<Notice>,
    key: Option<AnswerKey>,
    /// Present for a method that recovers latents.
    assessor: Option<Assessor>,
    audit: Audit,
    /// Present for a refit of some of the rows.
    resample: Option<Resample>,
    method: Method,
    seed: u32,
    queries: Vec<Query>,
}

impl Run {
    /// Loads or generates the data, checks them, and picks the back end.
    ///
    /// # Errors
    ///
    /// If the experiment is not valid, the data do not suit the method, or a GPU is asked for and
    /// there is none.
    pub async fn start(experiment: &Experiment) -> Result<Self> {
        Self::start_owned(experiment.clone()).await
    }

    /// The same as [`Run::start`], without copying a table.
    ///
    /// # Errors
    ///
    /// Those of [`Run::start`].
    pub async fn start_owned(experiment: Experiment) -> Result<Self> {
        Self::begin(experiment, None).await
    }

    /// Starts one repeat of an experiment's fit, on the CPU, for a [`Tally`](super::Tally).
    ///
    /// # Errors
    ///
    /// Those of [`Run::start`].
    pub async fn start_refit(experiment: Experiment, refit: Refit) -> Result<Self> {
        Self::begin(Experiment { backend: BackendChoice::Cpu, ..experiment }, Some(refit)).await
    }

    async fn begin(experiment: Experiment, refit: Option<Refit>) -> Result<Self> {
        experiment.validate()?;
        let Experiment { seed, backend, data, method, queries, .. } = experiment;
        let has_row_order = !matches!(data, Data::Drawn(_));
        let Loaded { mut rows, mut key, mut world, mut notices, most_copies } = data.load(seed)?;
        let resample = refit.and_then(|refit| Resample::draw(&rows, refit, seed));
        if let Some(resample) = &resample {
            // The truth is about all of the rows.
            (rows, key, world) = (resample.of(&rows), None, None);
        }
        let mut fit = method.start(&rows, refit.map_or(seed, |refit| refit.seed(seed)))?;
        let audit = Audit::new(&method, &rows, has_row_order);
        queries.iter().try_for_each(|query| query.check_names(fit.settable()))?;
        let placement = match fit.seat() {
            Some(seat) => seat.place(backend).await?,
            None => place(backend, fit.trainers()).await?,
        };
        if backend == BackendChoice::Gpu && placement.kind == Backend::Cpu {
            let message = format!("{} has no work for a GPU, so it ran on the CPU.", method.label());
            notices.push(NoticeCode::NoGpuWork.says(message));
        }
        let assessor = fit.latent_model().map(|model| Assessor::new(&method, model, rows.dataset, world));
        notices.extend(assessor.as_ref().and_then(Assessor::notice));
        Ok(Self {
            fit,
            findings: OnceCell::new(),
            failure: None,
            placement,
            most_copies,
            notices,
            key,
            assessor,
            audit,
            resample,
            method,
            seed,
            queries,
        })
    }

    /// Does a short piece of work. A finished run stays as it is.
    ///
    /// # Errors
    ///
    /// [`Error::Diverged`], which ends the run.
    pub async fn step(&mut self) -> Result<Progress> {
        if self.failure.is_none() && !self.progress().is_done() {
            self.findings.take();
            self.failure = self.fit.step().await.err();
            self.notice_lost_gpu();
        }
        self.check_health().map(|()| self.progress())
    }

    pub fn progress(&self) -> Progress {
        self.fit.progress()
    }

    pub fn placement(&self) -> &Placement {
        &self.placement
    }

    /// How many copies of this run could share its work. On a GPU, one is enough, and a large
    /// table leaves room for few.
    pub fn parts(&self) -> u32 {
        if self.placement.kind == Backend::Gpu { 1 } else { self.fit.parts().min(self.most_copies) }
    }

    /// How many runs may each hold these data at once.
    pub fn most_copies(&self) -> u32 {
        self.most_copies
    }

    /// The method with all its options filled in.
    pub fn method(&self) -> &Method {
        &self.method
    }

    /// Makes this run one of several copies, before its first step. Each then steps until it has a
    /// [`Run::handover`], after which all of them [`Run::take_over`] and go on. Any can report.
    pub fn divide(&mut self, share: Share) {
        self.fit.divide(share);
    }

    /// This copy's results, if it can go no further without the others'.
    pub fn handover(&self) -> Option<Vec<u8>> {
        self.fit.handover()
    }

    /// Takes every copy's handover, its own included.
    pub fn take_over(&mut self, handovers: &[Vec<u8>]) {
        self.findings.take();
        self.fit.take_over(handovers);
    }

    /// A snapshot for drawing.
    pub fn view(&self) -> Snapshot {
        let view = self.fit.view();
        let assessment = match (&view, &self.assessor, self.fit.latent_model()) {
            (View::Components(view), Some(assessor), Some(model)) => {
                assessor.assess(model, view, self.progress().is_done())
            }
            _ => self.key.as_ref().map_or_else(Assessment::default, |key| scoring::assess(key, &view)),
        };
        Snapshot { view, assessment }
    }

    /// Wrong solutions that fit a generated world as well as the truth, if any are known. They do
    /// not change as the fit goes on.
    pub fn spurious(&self) -> Option<Spurious> {
        self.assessor.as_ref()?.spurious()
    }

    /// Applies the learned unmixing to any rows: a column per variable in, a column per latent out.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidQuery`] if the method learns no unmixing, or the columns do not fit it.
    pub fn unmix(&self, variables: &[Vec<f64>]) -> Result<Vec<Numbers>> {
        self.apply(variables, |model, rows| model.encode(rows))
    }

    /// The inverse of [`Run::unmix`], with the same errors.
    pub fn mix(&self, latents: &[Vec<f64>]) -> Result<Vec<Numbers>> {
        self.apply(latents, |model, rows| model.decode(rows))
    }

    fn apply(
        &self,
        columns: &[Vec<f64>],
        map: fn(&dyn LatentModel, ArrayView2<f64>) -> Array2<f64>,
    ) -> Result<Vec<Numbers>> {
        self.check_health()?;
        let model = self
            .fit
            .latent_model()
            .ok_or_else(|| Error::InvalidQuery(format!("{} learns no unmixing", self.method.label())))?;
        let size = model.design().graph.names().len();
        let rows = check_columns(columns, size)?;
        let mapped =
            map(model, Array2::from_shape_fn((rows, size), |(row, column)| columns[column][row]).view());
        Ok(Numbers::columns(&mapped))
    }

    /// The fitted joint density, which gives log-densities and samples.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidQuery`] unless the method is `order-flow` and has fitted a graph.
    pub fn flow(&self) -> Result<Rc<Flow>> {
        self.check_health()?;
        let lacking = || Error::InvalidQuery("it needs a fitted flow, which only order-flow has".into());
        self.fit.flow().ok_or_else(lacking)
    }

    /// Sums the environments' score differences, with a weight for each but the observational one.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidQuery`] if the method compares no scores, or has not read the rows yet.
    pub fn combine(&self, weights: &[f64]) -> Result<Combination> {
        self.fit.combine(weights)
    }

    /// Answers a what-if question from the fit as it stands.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidQuery`] for an unknown variable or an absurd value.
    pub fn ask(&self, query: &Query) -> Result<Answer> {
        self.check_health()?;
        query.check_names(self.fit.settable())?;
        self.fit.answer(self.findings(), query)
    }

    /// The report of the fit as it stands. Before the last step it carries a notice saying so.
    ///
    /// # Errors
    ///
    /// If the run has failed, or one of the experiment's queries does.
    pub fn report(&self) -> Result<Report> {
        self.check_health()?;
        // Latents can be large, so none are kept here that a question has not asked for.
        self.report_of(self.findings.get().cloned().unwrap_or_else(|| self.fit.findings()))
    }

    /// The same without the latents, which spares their memory.
    ///
    /// # Errors
    ///
    /// Those of [`Run::report`].
    pub fn brief_report(&self) -> Result<Report> {
        self.check_health()?;
        let mut report = self.report_of(self.fit.brief_findings())?;
        report.findings.latents = None;
        Ok(report)
    }

    fn report_of(&self, mut findings: Findings) -> Result<Report> {
        let progress = self.progress();
        let checks = if progress.is_done() {
            self.audit.checks(&findings, self.fit.flow().as_deref())
        } else {
            Vec::new()
        };
        findings.notices.splice(..0, self.notices.iter().cloned());
        findings.notices.extend(checks.iter().filter_map(Check::notice));
        if !progress.is_done() {
            let message = format!("Stopped early, after {} of {} steps.", progress.step, progress.total);
            findings.notices.push(NoticeCode::StoppedEarly.says(message));
        }
        Ok(Report {
            release: RELEASE.into(),
            method: self.method.clone(),
            seed: self.seed,
            backend: self.placement.clone(),
            steps: progress.step,
            score: self.score(&findings),
            theory: self.assessor.as_ref().map(|assessor| assessor.theory().clone()),
            spurious: self.spurious().map(|spurious| spurious.family),
            checks,
            answers: self.queries.iter().map(|query| self.ask(query)).collect::<Result<_>>()?,
            digest: findings.digest(),
            findings,
        })
    }

    /// What a [`Tally`](super::Tally) compares of the fit as it stands.
    ///
    /// # Errors
    ///
    /// If the run has failed.
    pub fn gist(&self) -> Result<Gist> {
        self.check_health()?;
        Ok(Gist::new(&self.fit.findings(), self.resample.as_ref()))
    }

    /// Each trained model's loss and gradient on one fixed batch, from the back end in use.
    pub async fn probe(&mut self) -> Vec<Probe> {
        let mut probes = Vec::new();
        for trainer in self.fit.trainers() {
            probes.push(trainer.probe().await);
        }
        probes
    }

    pub(crate) fn row_map(&self) -> Option<RowMap> {
        self.fit.row_map()
    }

    fn findings(&self) -> &Findings {
        self.findings.get_or_init(|| self.fit.findings())
    }

    fn score(&self, findings: &Findings) -> Option<Score> {
        match &self.assessor {
            Some(assessor) => assessor.score(self.fit.latent_model()?, self.progress().is_done()),
            None => scoring::score(self.key.as_ref()?, findings),
        }
    }

    fn check_health(&self) -> Result<()> {
        self.failure.clone().map_or(Ok(()), Err)
    }

    fn notice_lost_gpu(&mut self) {
        let is_on_cpu = self.fit.trainers().iter().any(|trainer| trainer.backend() == Backend::Cpu)
            || self.fit.seat().is_some_and(|seat| seat.backend() == Backend::Cpu);
        if self.placement.kind == Backend::Gpu && is_on_cpu {
            self.placement =
                Placement::cpu("The GPU was lost, so the fit went on from its last checkpoint on the CPU.");
            self.notices.push(NoticeCode::GpuLost.says(&self.placement.reason));
        }
    }
}
