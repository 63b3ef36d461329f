//! What a run has found so far, and how that compares with the truth.

use super::Run;
use crate::error::Result;
use crate::experiment::{Gist, RELEASE, Report, Snapshot, SweepRow};
use crate::methods::{Check, Findings, View};
use crate::notice::NoticeCode;
use crate::theory::Spurious;

impl Run {
    /// A snapshot for drawing.
    pub fn view(&self) -> Snapshot {
        let view = self.fit.view();
        let assessment = self.judge.as_ref().and_then(|judge| judge.assess(&*self.fit, &view));
        Snapshot { view, assessment: assessment.unwrap_or_default() }
    }

    /// Wrong solutions that fit a generated world as well as the truth, if any are known. They do
    /// not change as the fit goes on.
    pub fn spurious(&self) -> Option<Spurious> {
        self.judge.as_ref()?.spurious()
    }

    /// The report of the fit as it stands. Before the last step it carries a notice saying so.
    ///
    /// # Errors
    ///
    /// If the run has failed, or one of the experiment's queries does.
    pub fn report(&self) -> Result<Report> {
        self.check_health()?;
        self.report_of(self.fit.findings())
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
        // Questions can then do without working the findings out again. They need no latents, which can be large.
        let latents = findings.latents.take();
        self.findings.get_or_init(|| findings.clone());
        findings.latents = latents;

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
            score: self.judge.as_ref().and_then(|judge| judge.score(&*self.fit, &findings)),
            theory: self.judge.as_ref().and_then(|judge| judge.theory().cloned()),
            spurious: self.spurious().map(|spurious| spurious.family),
            checks,
            answers: self.queries.iter().map(|query| self.ask(query)).collect::<Result<_>>()?,
            digest: findings.digest(),
            findings,
        })
    }

    /// What a [`Tally`](crate::experiment::Tally) compares of the fit as it stands.
    ///
    /// # Errors
    ///
    /// If the run has failed.
    pub fn gist(&self) -> Result<Gist> {
        self.check_health()?;
        Ok(Gist::new(&self.fit.findings(), self.resample.as_ref()))
    }

    /// What a [`Sweep`](crate::Sweep) keeps of the fit as it stands, as its run `number`. It holds no time.
    ///
    /// # Errors
    ///
    /// Those of [`Run::report`].
    pub fn row(&self, number: u32) -> Result<SweepRow> {
        let report = self.brief_report()?;
        let is_doubted = report.findings.unmixing.is_some()
            && matches!(self.fit.view(), View::Interventions(view)
                if view.stages.last().is_some_and(|stage| stage.doubt.is_some()));
        Ok(SweepRow::of(number, &report, is_doubted))
    }
}
