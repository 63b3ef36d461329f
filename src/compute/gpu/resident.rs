//! A training job whose program, data, parameters and optimiser state live on the device.

use std::rc::Rc;

use bytemuck::{bytes_of, cast_slice};
use wgpu::BufferUsages as Usage;

use super::buffer::Buffer;
use super::device::{Gpu, Pipelines};
use super::encode::{Job, Purpose, TILE_ROWS, UPDATE_THREADS, affine_table, encode, threads_for};
use crate::compute::adam::Update;
use crate::compute::natural::KEPT_ROWS;
use crate::compute::state::State;
use crate::compute::trainer::Trainer;

/// WebGPU's default alignment for dynamic uniform offsets.
const JOB_STRIDE: usize = 256;
/// The most memory for registers, and for totals. Past it, workgroups take several tiles each.
const SCRATCH_BYTES: u64 = 512 << 20;
const MOST_WORKGROUPS: u32 = 65_535;

/// A batch's rows, and its update if it learns.
type Step<'a> = (&'a [u32], Option<Update>);

/// What is read back after a round of steps.
pub struct Round {
    pub state: State,
    pub losses: Vec<f32>,
    /// The gradients that the natural gradient keeps, as `[parameter][row]`.
    pub kept: Vec<f32>,
}

pub struct Resident {
    /// The sizes that all batches share, with the most workgroups that the scratch memory holds.
    template: Job,
    pipelines: Pipelines,
    code: Buffer,
    data: Buffer,
    tables: Buffer,
    state: Buffer,
    registers: Buffer,
    totals: Buffer,
    pub gpu: Rc<Gpu>,
}

impl Resident {
    pub fn upload(gpu: Rc<Gpu>, trainer: &Trainer) -> Self {
        let Trainer { objective, data, natural, batch_rows, .. } = trainer;
        let lanes: usize = objective.program.widths.iter().sum();
        let register_bytes = lanes * TILE_ROWS * size_of::<f32>();
        let total_bytes = (objective.parameter_count + 1) * size_of::<f32>();
        let room = SCRATCH_BYTES.min(gpu.device.limits().max_storage_buffer_binding_size) as usize;
        let groups = batch_rows.div_ceil(TILE_ROWS).min(room / register_bytes.max(total_bytes)).max(1);
        let sets_of_totals = if natural.is_some() { batch_rows.next_multiple_of(TILE_ROWS) } else { groups };

        // A binding cannot be empty.
        let mut tables = natural
            .as_ref()
            .map_or(vec![0], |natural| affine_table(objective.parameter_count, &natural.affines));
        let code = encode(&objective.program, &mut tables);
        let cells: Vec<f32> = data.iter().copied().collect();
        Self {
            template: Job {
                groups: groups as u32,
                columns: data.ncols() as u32,
                lanes: lanes as u32,
                parameters: objective.parameter_count as u32,
                block: natural.as_ref().map_or(0, |natural| natural.curvature.factor.ncols() as u32),
                ..Job::default()
            },
            pipelines: gpu.pipelines(threads_for(&objective.program)),
            code: Buffer::holding(&gpu, cast_slice(&code), Usage::STORAGE),
            data: Buffer::holding(&gpu, cast_slice(&cells), Usage::STORAGE),
            tables: Buffer::holding(&gpu, cast_slice(&tables), Usage::STORAGE),
            state: Buffer::holding(&gpu, cast_slice(&trainer.state.0), Usage::STORAGE | Usage::COPY_SRC),
            registers: Buffer::zeroed(&gpu, groups * register_bytes, Usage::STORAGE),
            totals: Buffer::zeroed(&gpu, sets_of_totals * total_bytes, Usage::STORAGE),
            gpu,
        }
    }

    pub fn write(&self, state: &State) {
        self.gpu.queue.write_buffer(&self.state.0, 0, cast_slice(&state.0));
    }

    /// Runs all steps in one submission, at two dispatches a pass, then reads back once. Gives nothing
    /// if the device has failed.
    pub async fn run(&self, trainer: &Trainer, steps: &[Step<'_>]) -> Option<Round> {
        let (gpu, parameters) = (&self.gpu, trainer.objective.parameter_count);
        let jobs = self.jobs(trainer, steps);
        let mut job_bytes = vec![0; jobs.len() * JOB_STRIDE];
        for (slot, job) in job_bytes.chunks_mut(JOB_STRIDE).zip(&jobs) {
            slot[..size_of::<Job>()].copy_from_slice(bytes_of(job));
        }
        let factor =
            trainer.natural.iter().flat_map(|natural| &natural.curvature.factor).map(|value| value.to_bits());
        let round: Vec<u32> = steps.iter().flat_map(|(rows, _)| *rows).copied().chain(factor).collect();
        let natural_results =
            if trainer.natural.is_some() { parameters * (steps.len() * KEPT_ROWS + 3) } else { 0 };

        let job_buffer = Buffer::holding(gpu, &job_bytes, Usage::UNIFORM);
        let round = Buffer::holding(gpu, cast_slice(&round), Usage::STORAGE);
        let result_bytes = (2 * steps.len() + natural_results) * size_of::<f32>();
        let results = Buffer::zeroed(gpu, result_bytes, Usage::STORAGE | Usage::COPY_SRC);
        let encoder = self.dispatch(&jobs, &self.bind(&job_buffer, &round, &results));

        let mut state = self.submit_and_read(encoder, [&self.state, &results]).await?;
        let mut results = state.split_off(trainer.state.0.len());
        let kept = results.split_off(2 * steps.len());
        // A rejected submission reads back as zeros, perhaps before its error is reported.
        let losses = results.chunks(2).map(|result| (result[1] == 1.0).then_some(result[0]));
        Some(Round { state: State(state), losses: losses.collect::<Option<_>>()?, kept })
    }

    fn jobs(&self, trainer: &Trainer, steps: &[Step]) -> Vec<Job> {
        let learning = if trainer.natural.is_some() { Purpose::Natural } else { Purpose::Adam };
        let all_rows: usize = steps.iter().map(|(rows, _)| rows.len()).sum();
        let mut jobs: Vec<Job> = Vec::new();
        for (index, (rows, update)) in (0..).zip(steps) {
            let Update { size, floor } = update.unwrap_or_default();
            let mut job = Job {
                instructions: trainer.objective.instruction_count(update.is_some()) as u32,
                first_row: jobs.last().map_or(0, |job| job.first_row + job.rows),
                rows: rows.len() as u32,
                groups: self.template.groups.min(rows.len().div_ceil(TILE_ROWS) as u32),
                index,
                count: steps.len() as u32,
                purpose: if update.is_some() { learning } else { Purpose::Measure } as u32,
                update_size: size,
                update_floor: floor,
                factor: all_rows as u32,
                ..self.template
            };
            if let Some((count, slots)) = trainer.objective.first_pass() {
                (job.first_mean, job.end_of_means) = (slots.start as u32, slots.end as u32);
                jobs.push(Job { instructions: count as u32, purpose: Purpose::BatchMean as u32, ..job });
            }
            jobs.push(job);
        }
        jobs
    }

    fn bind(&self, jobs: &Buffer, round: &Buffer, results: &Buffer) -> wgpu::BindGroup {
        let size = wgpu::BufferSize::new(size_of::<Job>() as u64);
        let job = wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer: &jobs.0, offset: 0, size });
        let storage = [
            &self.code,
            &self.data,
            round,
            &self.tables,
            &self.state,
            &self.registers,
            &self.totals,
            results,
        ];
        let resources = [job].into_iter().chain(storage.map(|buffer| buffer.0.as_entire_binding()));
        let entries: Vec<_> = (0..)
            .zip(resources)
            .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
            .collect();
        let descriptor =
            wgpu::BindGroupDescriptor { label: None, layout: &self.gpu.layout, entries: &entries };
        self.gpu.device.create_bind_group(&descriptor)
    }

    fn dispatch(&self, jobs: &[Job], bindings: &wgpu::BindGroup) -> wgpu::CommandEncoder {
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        let [interpret, adam, natural] = &self.pipelines;
        for (offset, job) in (0..).step_by(JOB_STRIDE).zip(jobs) {
            pass.set_bind_group(0, bindings, &[offset]);
            pass.set_pipeline(interpret);
            pass.dispatch_workgroups(job.groups, 1, 1);
            let (update, groups) = match job.purpose == Purpose::Natural as u32 {
                true => (natural, 1),
                false => (adam, (job.parameters + 1).div_ceil(UPDATE_THREADS as u32).min(MOST_WORKGROUPS)),
            };
            pass.set_pipeline(update);
            pass.dispatch_workgroups(groups, 1, 1);
        }
        drop(pass);
        encoder
    }

    /// The two buffers' contents, end to end, after the encoder's work.
    async fn submit_and_read(
        &self,
        mut encoder: wgpu::CommandEncoder,
        [first, second]: [&Buffer; 2],
    ) -> Option<Vec<f32>> {
        let gpu = &self.gpu;
        let staging = Buffer::zeroed(gpu, (first.0.size() + second.0.size()) as usize, Usage::MAP_READ);
        encoder.copy_buffer_to_buffer(&first.0, 0, &staging.0, 0, first.0.size());
        encoder.copy_buffer_to_buffer(&second.0, 0, &staging.0, first.0.size(), second.0.size());
        if gpu.has_failed() {
            return None;
        }
        gpu.queue.submit([encoder.finish()]);

        let (sender, mapped) = futures_channel::oneshot::channel();
        staging.0.map_async(wgpu::MapMode::Read, .., move |result| _ = sender.send(result));
        // A browser finishes the mapping by itself, and refuses to wait.
        #[cfg(not(target_arch = "wasm32"))]
        gpu.device.poll(wgpu::PollType::wait_indefinitely()).ok()?;
        mapped.await.ok()?.ok()?;
        let bytes = staging.0.get_mapped_range(..).ok()?;
        Some(bytemuck::pod_collect_to_vec(&bytes))
    }
}
