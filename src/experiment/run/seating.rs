//! Puts a fit's trainers on a back end. A fit without any never fetches the code for that.

use super::Run;
use crate::compute::{BackendChoice, Probe};
use crate::deferred::{Later, deferred};
use crate::error::Result;
use crate::methods::Progress;
use crate::notice::NoticeCode;

/// The cores that a fit with enough parts is assumed to get, when `auto` weighs them against a GPU.
const USUAL_COPIES: u32 = 4;

impl Run {
    pub(super) async fn take_seat(&mut self, backend: BackendChoice) -> Result<()> {
        if self.fit.seat().is_none() && self.fit.trainers().is_empty() {
            let message = format!("{} has no work for a GPU, so it ran on the CPU.", self.method.label());
            self.notices.extend((backend == BackendChoice::Gpu).then(|| NoticeCode::NoGpuWork.says(message)));
            return Ok(());
        }
        self.has_seat = true;
        let run = &mut *self;
        let placing = deferred!(training, |run: &mut Run, backend: BackendChoice| -> Later<'_, Result<()>> {
            run.fit.trainers().into_iter().for_each(|trainer| run.seat.admit(trainer));
            Ok(Box::pin(run.seat.place(backend)))
        });
        placing?.await?;
        self.review_seat().await
    }

    /// Lets `auto` choose for a fit whose progress counts its trainers' steps, and notices a lost GPU.
    pub(super) async fn review_seat(&mut self) -> Result<()> {
        if !self.has_seat {
            return Ok(());
        }
        let run = self;
        deferred!(training, |run: &mut Run| -> Later<'_, ()> { Ok(Box::pin(run.review())) })?.await;
        Ok(())
    }

    async fn review(&mut self) {
        let Progress { step, total } = self.fit.progress();
        let cores = self.fit.parts().min(self.most_copies).min(USUAL_COPIES);
        if let Some(sample) = self.fit.trainers().first() {
            self.seat.review(sample, total.saturating_sub(step), cores).await;
        }
        let is_lost = self.seat.notice_loss();
        self.placement = self.seat.placement();
        self.notices.extend(is_lost.then(|| NoticeCode::GpuLost.says(&self.placement.reason)));
    }

    /// Each trained model's loss and gradient on one fixed batch, from the back end in use.
    pub async fn probe(&mut self) -> Vec<Probe> {
        let mut probes = Vec::from_iter(self.seat.probe().await);
        for trainer in self.fit.trainers() {
            probes.push(trainer.probe().await);
        }
        probes
    }
}
