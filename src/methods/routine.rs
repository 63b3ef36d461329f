//! Lets an algorithm be written as plain loops, and still advance in short steps.

use std::cell::Cell;
use std::future::poll_fn;
use std::pin::Pin;
use std::rc::Rc;
use std::task::Poll;

use super::Progress;
use crate::error::Result;

/// Arithmetic operations in one step: about ten milliseconds.
const WORK_PER_STEP: usize = 20_000_000;

/// An `async` block that runs only inside [`Routine::step`], up to its next pause. It shows its
/// state through an `Rc<RefCell<_>>` that it shares with the fit, and holds no borrow over a pause.
pub struct Routine {
    /// Absent once it has ended.
    work: Option<Pin<Box<dyn Future<Output = Result<()>>>>>,
    pace: Pace,
    steps: u32,
}

/// How an algorithm ends a step, and says how far it is.
#[derive(Clone, Default)]
pub struct Pace(Rc<Signals>);

#[derive(Default)]
struct Signals {
    is_pausing: Cell<bool>,
    work_in_step: Cell<usize>,
    share_done: Cell<f64>,
}

impl Routine {
    pub fn new<F: Future<Output = Result<()>> + 'static>(algorithm: impl FnOnce(Pace) -> F) -> Self {
        let pace = Pace::default();
        Self { work: Some(Box::pin(algorithm(pace.clone()))), pace, steps: 0 }
    }

    pub async fn step(&mut self) -> Result<()> {
        let Some(work) = &mut self.work else { return Ok(()) };
        self.steps += 1;
        // Waiting for anything but a pause, such as the GPU, is part of the step.
        let ending = poll_fn(|context| match work.as_mut().poll(context) {
            Poll::Pending if self.pace.0.is_pausing.take() => Poll::Ready(None),
            other => other.map(Some),
        });
        let Some(result) = ending.await else { return Ok(()) };
        self.work = None;
        result
    }

    pub fn progress(&self) -> Progress {
        let expected = (f64::from(self.steps) / self.pace.0.share_done.get().max(0.02)).ceil() as u32;
        let total = if self.work.is_some() { expected.max(self.steps + 1) } else { self.steps };
        Progress { step: self.steps, total }
    }
}

impl Pace {
    /// Ends the step here, because there is something new to draw.
    pub async fn pause(&self) {
        self.0.work_in_step.set(0);
        self.0.is_pausing.set(true);
        poll_fn(|_| if self.0.is_pausing.get() { Poll::Pending } else { Poll::Ready(()) }).await;
    }

    /// Counts arithmetic operations, roughly, and ends the step once they add up.
    pub async fn spend(&self, operations: usize) {
        self.0.work_in_step.update(|work| work.saturating_add(operations));
        if self.0.work_in_step.get() >= WORK_PER_STEP {
            self.pause().await;
        }
    }

    /// Says what share of the whole is done, from 0 to 1. It only moves the progress bar.
    pub fn reached(&self, share: f64) {
        self.0.share_done.set(share);
    }
}
