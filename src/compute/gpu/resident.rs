//! A training job whose program, data, parameters and optimiser state live on the device.

use std::rc::Rc;

use bytemuck::{bytes_of, cast_slice};
use wgpu::BufferUsages as Usage;

use super::buffer::Buffer;
use super::device::Gpu;
use super::encode::threads_for;
use super::plan::{JOB_WORDS, Plan};
use super::shader::{Job, Purpose, TILE_ROWS};
use crate::compute::natural::KEPT_ROWS;
use crate::compute::trainer::{Goal, Step, Trainer};

const WORD: usize = size_of::<f32>();
/// The most memory for registers. Past it, a batch takes several passes.
const SCRATCH_BYTES: u64 = 768 << 20;
/// Arithmetic after which a submission ends. A weak GPU does it well within a watchdog's two seconds.
const SUBMISSION_WORK: u64 = 20_000_000_000;

pub struct Resident {
    plan: Plan,
    code: Buffer,
    data: Buffer,
    tables: Buffer,
    state: Buffer,
    /// It grows with the batches.
    registers: Buffer,
    totals: Buffer,
    gpu: Rc<Gpu>,
}

impl Resident {
    pub fn upload(gpu: Rc<Gpu>, trainer: &Trainer) -> Self {
        let plan = Plan::new(trainer);
        let sets = if trainer.natural.is_some() {
            trainer.batch_rows.next_multiple_of(TILE_ROWS as usize)
        } else {
            1
        };
        let cells: Vec<f32> = trainer.data.iter().copied().collect();
        let storage = |contents| Buffer::holding(&gpu, contents, Usage::STORAGE | Usage::COPY_SRC);
        Self {
            code: storage(cast_slice(&plan.code)),
            data: storage(cast_slice(&cells)),
            tables: storage(cast_slice(&plan.tables)),
            state: storage(cast_slice(&trainer.state.0)),
            registers: Buffer::zeroed(&gpu, 0, Usage::STORAGE),
            totals: Buffer::zeroed(
                &gpu,
                sets * (trainer.objective.parameter_count + 1) * WORD,
                Usage::STORAGE,
            ),
            plan,
            gpu,
        }
    }

    pub fn write(&self, parameters: &[f32]) {
        self.gpu.queue.write_buffer(&self.state.0, 0, cast_slice(parameters));
    }

    /// Runs the steps with one write and one read-back, and leaves the outcome in the trainer. Gives
    /// their losses, or nothing if the device has failed.
    pub async fn run(&mut self, trainer: &mut Trainer, steps: &[Step<'_>]) -> Option<Vec<f32>> {
        let most_tiles = self.make_room(steps);
        let jobs = self.plan.jobs(steps, most_tiles);
        let mut round = vec![0; jobs.len() * JOB_WORDS * WORD];
        for (slot, (job, _)) in round.chunks_mut(JOB_WORDS * WORD).zip(&jobs) {
            slot[..size_of::<Job>()].copy_from_slice(bytes_of(job));
        }
        steps.iter().for_each(|step| round.extend_from_slice(cast_slice(step.rows)));

        // The words that come back: of the state, and of the results after the losses.
        let parameters = trainer.objective.parameter_count;
        let (mut checkpoint, mut extra, mut scratch) = (3 * parameters, 0, 0);
        if let Some(natural) = &trainer.natural {
            round.extend_from_slice(cast_slice(natural.curvature.factor.as_slice()?));
            (extra, scratch) = (parameters * steps.len() * KEPT_ROWS, 3 * parameters);
        } else if matches!(steps[0].goal, Goal::Gradient) {
            (checkpoint, extra) = (0, parameters);
        }
        let (gpu, wanted) = (&self.gpu, 2 * steps.len() + extra);
        let round = Buffer::holding(gpu, &round, Usage::UNIFORM | Usage::STORAGE);
        let results = Buffer::zeroed(gpu, (wanted + scratch) * WORD, Usage::STORAGE | Usage::COPY_SRC);
        let encoder = self.dispatch(trainer, &jobs, &self.bind(&round, &results));
        let words = gpu.read(encoder, &[(&self.state, checkpoint * WORD), (&results, wanted * WORD)]).await?;

        let (state, results) = words.split_at(checkpoint);
        let (losses, extra) = results.split_at(2 * steps.len());
        // A rejected submission reads back as zeros, perhaps before its error is reported.
        if losses.chunks(2).any(|result| result[1] != 1.0) {
            return None;
        }
        trainer.state.0[..checkpoint].copy_from_slice(state);
        match &mut trainer.natural {
            Some(natural) => natural.kept.as_slice_mut()?.copy_from_slice(extra),
            None => trainer.gradient = extra.to_vec(),
        }
        Some(losses.chunks(2).map(|result| result[0]).collect())
    }

    /// Gives the tiles that the registers hold.
    fn make_room(&mut self, steps: &[Step]) -> u32 {
        let rows = steps.iter().fold(1, |most, step| step.rows.len().max(most));
        let (room, tile_bytes) =
            (SCRATCH_BYTES.min(self.gpu.largest_buffer) as usize, self.plan.tile_bytes());
        // The last bound is WebGPU's on the workgroups of a dispatch.
        let tiles = rows.div_ceil(TILE_ROWS as usize).min(room / tile_bytes).clamp(1, 65_535);
        if (self.registers.0.size() as usize) < tiles * tile_bytes {
            self.registers = Buffer::zeroed(&self.gpu, tiles * tile_bytes, Usage::STORAGE);
        }
        tiles as u32
    }

    fn bind(&self, round: &Buffer, results: &Buffer) -> wgpu::BindGroup {
        let Self { code, data, tables, state, registers, totals, gpu, .. } = self;
        let buffers = [round, code, data, round, tables, state, registers, totals, results];
        let entries: [_; 9] = std::array::from_fn(|at| {
            let size = wgpu::BufferSize::new(if at == 0 { (JOB_WORDS * WORD) as u64 } else { 0 });
            let buffer = wgpu::BufferBinding { buffer: &buffers[at].0, offset: 0, size };
            wgpu::BindGroupEntry { binding: at as u32, resource: wgpu::BindingResource::Buffer(buffer) }
        });
        gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &gpu.layout,
            entries: &entries,
        })
    }

    /// Two dispatches a job. It submits all but the last of the work.
    fn dispatch(
        &self,
        trainer: &Trainer,
        jobs: &[(Job, u32)],
        bindings: &wgpu::BindGroup,
    ) -> wgpu::CommandEncoder {
        let (gpu, threads) = (&self.gpu, threads_for(&trainer.objective.program));
        let interpret = gpu.pipeline("interpret", threads);
        let job_work = trainer.objective.work_per_row() as u64 * u64::from(jobs[0].0.tiles * TILE_ROWS);
        let mut encoder = gpu.encoder();
        let mut offset = 0;
        for submission in jobs.chunks((SUBMISSION_WORK / job_work).clamp(1, 4096) as usize) {
            if offset > 0 {
                gpu.queue.submit([std::mem::replace(&mut encoder, gpu.encoder()).finish()]);
            }
            let mut pass = encoder.begin_compute_pass(&Default::default());
            for &(job, updates) in submission {
                pass.set_bind_group(0, bindings, &[offset]);
                offset += (JOB_WORDS * WORD) as u32;
                pass.set_pipeline(&interpret);
                pass.dispatch_workgroups(job.tiles, 1, 1);
                let update = if job.purpose == Purpose::Natural as u32 { "natural" } else { "update" };
                pass.set_pipeline(&gpu.pipeline(update, threads));
                pass.dispatch_workgroups(updates, 1, 1);
            }
        }
        encoder
    }
}
