//! Runs an experiment a step at a time.

mod questions;
mod results;
mod seating;

use std::cell::OnceCell;

use super::assessor::Assessor;
use super::data::Loaded;
use super::scoring::{self, Judge};
use super::stability::Resample;
use super::{Data, Experiment, Refit};
use crate::compute::{Backend, BackendChoice, Placement, Seat};
use crate::error::{Error, Result};
use crate::methods::{Audit, Findings, Fit, Method, Progress, Query, Share};
use crate::notice::Notice;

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
    /// Those of the current step, without their latents.
    findings: OnceCell<Findings>,
    failure: Option<Error>,
    seat: Seat,
    /// Whether the fit trains anything.
    has_seat: bool,
    /// The seat's, as of the last step.
    placement: Placement,
    most_copies: u32,
    notices: Vec<Notice>,
    /// Present for generated data, and for a method that recovers latents.
    judge: Option<Box<dyn Judge>>,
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
        let Loaded { mut rows, mut key, mut world, mut notices, most_copies } = data.load(seed).await?;
        let resample = refit.and_then(|refit| Resample::draw(&rows, refit, seed));
        if let Some(resample) = &resample {
            // The truth is about all of the rows.
            (rows, key, world) = (resample.of(&rows), None, None);
        }
        let fit = method.start(&rows, refit.map_or(seed, |refit| refit.seed(seed))).await?;
        let audit = Audit::new(&method, &rows, has_row_order);
        queries.iter().try_for_each(|query| query.check_names(fit.settable()))?;
        let seat = fit.seat().cloned().unwrap_or_default();
        let judge = match (fit.latent_model(), key) {
            (Some(model), _) => {
                let (judge, notice) = Assessor::judge(&method, model, rows.dataset, world).await?;
                notices.extend(notice);
                Some(judge)
            }
            (None, Some(key)) => Some(scoring::judge(key).await?),
            (None, None) => None,
        };
        let mut run = Self {
            fit,
            findings: OnceCell::new(),
            failure: None,
            placement: seat.placement(),
            seat,
            has_seat: false,
            most_copies,
            notices,
            judge,
            audit,
            resample,
            method,
            seed,
            queries,
        };
        run.take_seat(backend).await?;
        Ok(run)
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
            self.review_seat().await?;
        }
        self.check_health().map(|()| self.progress())
    }

    /// Steps to the end, on this thread alone.
    pub(super) async fn finish(mut self) -> Result<Self> {
        while !self.step().await?.is_done() {}
        Ok(self)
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

    fn check_health(&self) -> Result<()> {
        self.failure.clone().map_or(Ok(()), Err)
    }
}
