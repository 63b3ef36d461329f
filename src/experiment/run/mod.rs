//! Runs an experiment a step at a time.

mod questions;
mod results;

use std::cell::OnceCell;

use super::assessor::Assessor;
use super::data::Loaded;
use super::scoring::{self, Judge};
use super::stability::Resample;
use super::{Data, Experiment, Refit};
use crate::compute::{Backend, BackendChoice, Placement, Probe, Seat};
use crate::error::{Error, Result};
use crate::methods::{Audit, Findings, Fit, Method, Progress, Query, Share};
use crate::notice::{Notice, NoticeCode};

/// The cores that a fit with enough parts is assumed to get, when `auto` weighs them against a GPU.
const USUAL_COPIES: u32 = 4;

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
    seat: Seat,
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
        let mut fit = method.start(&rows, refit.map_or(seed, |refit| refit.seed(seed))).await?;
        let audit = Audit::new(&method, &rows, has_row_order);
        queries.iter().try_for_each(|query| query.check_names(fit.settable()))?;
        let seat = fit.seat().cloned().unwrap_or_default();
        fit.trainers().into_iter().for_each(|trainer| seat.admit(trainer));
        if fit.seat().is_some() || !fit.trainers().is_empty() {
            seat.place(backend).await?;
            review(&seat, fit.as_mut(), most_copies).await;
        } else if backend == BackendChoice::Gpu {
            let message = format!("{} has no work for a GPU, so it ran on the CPU.", method.label());
            notices.push(NoticeCode::NoGpuWork.says(message));
        }
        let judge = match (fit.latent_model(), key) {
            (Some(model), _) => {
                let (judge, notice) = Assessor::judge(&method, model, rows.dataset, world).await?;
                notices.extend(notice);
                Some(judge)
            }
            (None, Some(key)) => Some(scoring::judge(key).await?),
            (None, None) => None,
        };
        Ok(Self {
            fit,
            findings: OnceCell::new(),
            failure: None,
            placement: seat.placement(),
            seat,
            most_copies,
            notices,
            judge,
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
            review(&self.seat, self.fit.as_mut(), self.most_copies).await;
            let is_lost = self.seat.notice_loss();
            self.placement = self.seat.placement();
            self.notices.extend(is_lost.then(|| NoticeCode::GpuLost.says(&self.placement.reason)));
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

    /// Each trained model's loss and gradient on one fixed batch, from the back end in use.
    pub async fn probe(&mut self) -> Vec<Probe> {
        let mut probes = Vec::from_iter(self.seat.probe().await);
        for trainer in self.fit.trainers() {
            probes.push(trainer.probe().await);
        }
        probes
    }

    fn check_health(&self) -> Result<()> {
        self.failure.clone().map_or(Ok(()), Err)
    }
}

/// Lets `auto` choose for a fit whose progress counts its trainers' steps.
async fn review(seat: &Seat, fit: &mut dyn Fit, most_copies: u32) {
    let (Progress { step, total }, cores) = (fit.progress(), fit.parts().min(most_copies).min(USUAL_COPIES));
    if let Some(sample) = fit.trainers().first() {
        seat.review(sample, total.saturating_sub(step), cores).await;
    }
}
