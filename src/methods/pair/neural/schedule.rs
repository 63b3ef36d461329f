//! How long to train, and at what learning rate.
//!
//! Training goes in rounds. Losses are looked at only between rounds, on every back end, so that a
//! GPU can run a whole round without being read.

use std::f64::consts::PI;

const LEAST_ROUND_STEPS: u32 = 20;
/// About the most points that an annealed run puts on its loss curve.
const ANNEALED_ROUNDS: u32 = 60;
const WARM_UP_STEPS: f64 = 20.0;
/// Epochs without a better training loss that are put up with.
const PATIENCE: u32 = 3;
/// After this many cuts the rate is too small to matter.
const MOST_CUTS: u32 = 3;

#[derive(Clone, Copy, Debug)]
pub enum Duration {
    /// Cuts the rate tenfold whenever the training loss stalls, for at most this many epochs.
    UntilStalled { epochs: u32 },
    /// Warms up, then lowers the rate along half a cosine.
    Annealed { steps: u32 },
}

#[derive(Debug)]
pub struct Schedule {
    duration: Duration,
    rate: f64,
    epoch_steps: u32,
    round_steps: u32,
    best_loss: f64,
    stalled_epochs: u32,
    cuts: u32,
    pub total_steps: u32,
}

impl Schedule {
    pub fn new(duration: Duration, rate: f64, epoch_steps: u32) -> Self {
        let (total_steps, round_steps) = match duration {
            Duration::UntilStalled { epochs } => {
                (epochs * epoch_steps, LEAST_ROUND_STEPS.next_multiple_of(epoch_steps))
            }
            Duration::Annealed { steps } => (steps, LEAST_ROUND_STEPS.max(steps / ANNEALED_ROUNDS)),
        };
        Self {
            duration,
            rate,
            epoch_steps,
            round_steps,
            best_loss: f64::INFINITY,
            stalled_epochs: 0,
            cuts: 0,
            total_steps,
        }
    }

    /// The steps from `step` to the end of its round.
    pub fn left_in_round(&self, step: u32) -> u32 {
        (self.round_steps - step % self.round_steps).min(self.total_steps - step)
    }

    pub fn rate_at(&self, step: u32) -> f64 {
        match self.duration {
            Duration::UntilStalled { .. } => self.rate,
            Duration::Annealed { steps } => {
                let warmth = (f64::from(step + 1) / WARM_UP_STEPS).min(1.0);
                self.rate * warmth * 0.5 * (1.0 + libm::cos(PI * f64::from(step) / f64::from(steps)))
            }
        }
    }

    /// Takes the training loss of each step in the round that ended at `step`.
    pub fn end_round(&mut self, step: u32, losses: &[f64]) {
        let Duration::UntilStalled { .. } = self.duration else { return };
        for loss in losses.chunks(self.epoch_steps as usize).map(crate::stats::mean) {
            self.stalled_epochs = if loss < self.best_loss { 0 } else { self.stalled_epochs + 1 };
            self.best_loss = self.best_loss.min(loss);
        }
        if self.stalled_epochs > PATIENCE {
            (self.rate, self.stalled_epochs, self.cuts) = (self.rate / 10.0, 0, self.cuts + 1);
        }
        if self.cuts == MOST_CUTS {
            self.total_steps = step;
        }
    }
}
