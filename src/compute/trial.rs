//! What `auto` finds out before it chooses: estimates, a device, and timings.

use std::rc::Rc;

use web_time::Instant;

use super::gpu::{Adapter, Gpu};
use super::placement::{Backend, Forecast};
use super::trainer::{Batch, Trainer};

/// What one core does in a millisecond.
const CPU_WORK: f64 = 4e7;
/// The least milliseconds that a GPU is assumed to take for a step's dispatches, for each of its
/// instructions, and for a read-back.
const GPU_LATENCIES: [f64; 3] = [0.1, 0.0005, 0.5];
/// The CPU is timed on this much work, whatever the size of a batch.
const TIMED_WORK: usize = 200_000_000;

/// From the program alone, so it takes no time and is the same on every machine.
pub fn estimate(sample: &Trainer, steps: u32, cores: u32) -> Forecast {
    let [dispatches, instruction, read_back] = GPU_LATENCIES;
    let instructions = sample.objective.program.instructions.len() as f64;
    Forecast {
        steps: steps.into(),
        cpu: sample.work_per_step() as f64 / CPU_WORK / f64::from(cores),
        gpu: dispatches + instructions * instruction + read_back / f64::from(sample.gpu_round()),
    }
}

/// A hardware device that has compiled its shaders, or the reason why there is none.
pub async fn open(threads: u32) -> Result<Rc<Gpu>, &'static str> {
    const NONE: &str = "No GPU is available.";
    let adapter = Adapter::find().await.ok_or(NONE)?;
    if adapter.is_software() {
        return Err("The only GPU adapter is a software one, which is slower.");
    }
    let gpu = adapter.open().await.ok_or(NONE)?;
    gpu.prepare(threads).await.ok_or(NONE)?;
    Ok(gpu)
}

/// The forecast with measured times, or nothing if the GPU fails.
pub async fn measure(mut forecast: Forecast, sample: &Trainer, gpu: Rc<Gpu>, cores: u32) -> Option<Forecast> {
    let mut rehearsal = sample.rehearsal();
    let rows = (TIMED_WORK / sample.objective.work_per_row()).max(64);
    // A first step pays for touching the memory, and on the GPU for uploading.
    time(&mut rehearsal, 1, 1).await;
    forecast.cpu =
        time(&mut rehearsal, rows, 1).await * sample.batch_rows as f64 / (rows as f64 * f64::from(cores));
    rehearsal.site.replace(Some(gpu));
    time(&mut rehearsal, 1, 1).await;
    let mut trial = Some(1);
    while let Some(steps) = trial {
        forecast.gpu = time(&mut rehearsal, sample.batch_rows, steps).await / f64::from(steps);
        trial = forecast.retrial(steps, sample.gpu_round());
    }
    (rehearsal.backend() == Backend::Gpu).then_some(forecast)
}

/// The milliseconds of a round of steps that leave the parameters as they are.
async fn time(trainer: &mut Trainer, rows: usize, steps: u32) -> f64 {
    let rows = (0..rows).map(|row| (row % trainer.data.nrows()) as u32).collect();
    let (batches, start) = (vec![Batch::learn(rows, 0.0); steps as usize], Instant::now());
    trainer.run(&batches).await;
    start.elapsed().as_secs_f64() * 1e3
}
