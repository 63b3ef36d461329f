//! Decides which back end trains a job, and says why.

use std::rc::Rc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;
use web_time::Instant;

use super::gpu::{Adapter, Gpu};
use super::trainer::Trainer;
use crate::error::{Error, Result};

/// About a millisecond of one core. A GPU has too little to win back on a smaller step, and the
/// CPU's results replay exactly.
const SMALL_STEP_WORK: u64 = 30_000_000;

/// Where the user wants a fit to run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum BackendChoice {
    /// The faster back end for the job, and never a software adapter.
    #[default]
    Auto,
    Cpu,
    /// Any adapter, even a software one.
    Gpu,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Backend {
    Cpu,
    Gpu,
}

/// Where a fit runs.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, Tsify)]
pub struct Placement {
    pub kind: Backend,
    /// Why, as a sentence.
    pub reason: String,
}

impl Placement {
    pub fn cpu(reason: impl Into<String>) -> Self {
        Self { kind: Backend::Cpu, reason: reason.into() }
    }

    fn gpu(reason: impl Into<String>) -> Self {
        Self { kind: Backend::Gpu, reason: reason.into() }
    }
}

/// Moves a fit's trainers, which must be of about one size, to the back end that `choice` implies.
///
/// # Errors
///
/// [`Error::NoGpu`] if the GPU is asked for, there is work for it, and no adapter can be opened.
pub async fn place(choice: BackendChoice, trainers: Vec<&mut Trainer>) -> Result<Placement> {
    let Some(sample) = trainers.first() else {
        return Ok(Placement::cpu("This method has no work for a GPU."));
    };
    let (placement, gpu) = match asked_for(choice).await? {
        Some(settled) => settled,
        None => faster_backend(sample).await,
    };
    if let Some(gpu) = gpu {
        trainers.into_iter().for_each(|trainer| trainer.move_to(gpu.clone()));
    }
    Ok(placement)
}

/// The back end that the user has named, or nothing for `auto`.
pub(super) async fn asked_for(choice: BackendChoice) -> Result<Option<(Placement, Option<Rc<Gpu>>)>> {
    Ok(match choice {
        BackendChoice::Auto => None,
        BackendChoice::Cpu => Some((Placement::cpu("The CPU was asked for."), None)),
        BackendChoice::Gpu => {
            let adapter = Adapter::find().await.ok_or(Error::NoGpu)?;
            let reason = if adapter.is_software() {
                "The GPU was asked for. This adapter is a software one, so it is slow."
            } else {
                "The GPU was asked for."
            };
            Some((Placement::gpu(reason), Some(adapter.open().await.ok_or(Error::NoGpu)?)))
        }
    })
}

async fn faster_backend(sample: &Trainer) -> (Placement, Option<Rc<Gpu>>) {
    if sample.work_per_step() < SMALL_STEP_WORK {
        return (Placement::cpu("These steps are too small to gain from a GPU."), None);
    }
    if sample.natural.is_some() {
        return (
            Placement::cpu("Most of this fit is factorising a matrix, which a GPU would not take over."),
            None,
        );
    }
    let gpu = match Adapter::find().await {
        Some(adapter) if adapter.is_software() => {
            return (Placement::cpu("The only GPU adapter is a software one, which is slower."), None);
        }
        Some(adapter) => adapter.open().await,
        None => None,
    };
    let Some(gpu) = gpu else {
        return (Placement::cpu("No GPU is available."), None);
    };

    let mut rehearsal = sample.rehearsal();
    let on_cpu = milliseconds_per_step(&mut rehearsal, 1).await;
    rehearsal.move_to(gpu.clone());
    // As many steps share one read-back as do in training.
    let on_gpu = milliseconds_per_step(&mut rehearsal, if sample.is_driven { 1 } else { 8 }).await;
    let timings = format!("A trial step took {on_cpu:.1} ms on the CPU and {on_gpu:.1} ms on the GPU.");
    match rehearsal.backend() {
        Backend::Cpu => (Placement::cpu("The GPU failed a trial step."), None),
        Backend::Gpu if on_gpu < on_cpu => (Placement::gpu(timings), Some(gpu)),
        Backend::Gpu => (Placement::cpu(timings), None),
    }
}

async fn milliseconds_per_step(trainer: &mut Trainer, steps: usize) -> f64 {
    let batches = vec![trainer.idle_batch(); steps];
    // The first step pays for compiling.
    trainer.run(&batches[..1]).await;
    let start = Instant::now();
    trainer.run(&batches).await;
    start.elapsed().as_secs_f64() * 1e3 / steps as f64
}
