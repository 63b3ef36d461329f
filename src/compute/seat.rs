//! A back end for trainers that a fit makes only as it goes.

use std::cell::RefCell;
use std::rc::Rc;

use super::gpu::Gpu;
use super::placement::{Backend, BackendChoice, Placement, asked_for};
use super::trainer::{Batch, Trainer};
use crate::error::Result;

/// It starts on the CPU, and returns there for good if the GPU fails. Clones share their place.
#[derive(Clone, Default)]
pub struct Seat(Rc<RefCell<Option<Rc<Gpu>>>>);

impl Seat {
    /// Opens a GPU only if it is asked for: with no trainer yet, there is nothing to time.
    ///
    /// # Errors
    ///
    /// [`Error::NoGpu`](crate::Error::NoGpu).
    pub async fn place(&self, choice: BackendChoice) -> Result<Placement> {
        let on_auto =
            || (Placement::cpu("This work is too light to pay for sending the rows to a GPU."), None);
        let (placement, gpu) = asked_for(choice).await?.unwrap_or_else(on_auto);
        self.0.replace(gpu);
        Ok(placement)
    }

    pub fn backend(&self) -> Backend {
        if self.0.borrow().is_some() { Backend::Gpu } else { Backend::Cpu }
    }

    /// [`Trainer::run`] on this back end.
    pub async fn run(&self, trainer: &mut Trainer, batches: &[Batch]) -> Vec<f32> {
        let gpu = self.0.borrow().clone();
        if let (Some(gpu), Backend::Cpu) = (gpu, trainer.backend()) {
            trainer.move_to(gpu);
        }
        let losses = trainer.run(batches).await;
        if trainer.backend() == Backend::Cpu {
            self.0.take();
        }
        losses
    }
}
