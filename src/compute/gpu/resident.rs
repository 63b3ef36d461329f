//! A training job whose program, data, parameters and optimiser state live on the device.

use std::rc::Rc;

use bytemuck::{bytes_of, cast_slice};
use ndarray::ArrayView2;
use wgpu::BufferUsages as Usage;

use super::device::{Gpu, Pipelines};
use super::encode::{Job, TILE_ROWS, UPDATE_THREADS, encode, threads_for};
use crate::compute::adam::{State, Update};
use crate::compute::program::Objective;

/// WebGPU's default alignment for dynamic uniform offsets.
const JOB_STRIDE: usize = 256;
/// Half of WebGPU's default limit on a binding. Past it, workgroups take several tiles each.
const SCRATCH_BYTES: usize = 64 << 20;

/// Frees its memory when dropped; a browser would wait for the garbage collector.
struct Buffer(wgpu::Buffer);

impl Buffer {
    fn zeroed(gpu: &Gpu, bytes: usize, usage: Usage) -> Self {
        let usage = usage | Usage::COPY_DST;
        let descriptor =
            wgpu::BufferDescriptor { label: None, size: bytes as u64, usage, mapped_at_creation: false };
        Self(gpu.device.create_buffer(&descriptor))
    }

    fn holding(gpu: &Gpu, contents: &[u8], usage: Usage) -> Self {
        let buffer = Self::zeroed(gpu, contents.len(), usage);
        gpu.queue.write_buffer(&buffer.0, 0, contents);
        buffer
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        self.0.destroy();
    }
}

pub struct Resident {
    /// The sizes that all batches share, with the most workgroups that the scratch memory holds.
    template: Job,
    pipelines: Pipelines,
    code: Buffer,
    data: Buffer,
    state: Buffer,
    registers: Buffer,
    totals: Buffer,
    pub gpu: Rc<Gpu>,
}

impl Resident {
    pub fn upload(
        gpu: Rc<Gpu>,
        objective: &Objective,
        data: ArrayView2<f32>,
        state: &State,
        batch_rows: usize,
    ) -> Self {
        let lanes: usize = objective.program.widths.iter().sum();
        let register_bytes = lanes * TILE_ROWS * size_of::<f32>();
        let total_bytes = (objective.parameter_count + 1) * size_of::<f32>();
        let groups =
            batch_rows.div_ceil(TILE_ROWS).min(SCRATCH_BYTES / register_bytes.max(total_bytes)).max(1);
        let cells: Vec<f32> = data.iter().copied().collect();
        Self {
            template: Job {
                groups: groups as u32,
                columns: data.ncols() as u32,
                lanes: lanes as u32,
                parameters: objective.parameter_count as u32,
                ..Job::default()
            },
            pipelines: gpu.pipelines(threads_for(&objective.program)),
            code: Buffer::holding(&gpu, cast_slice(&encode(&objective.program)), Usage::STORAGE),
            data: Buffer::holding(&gpu, cast_slice(&cells), Usage::STORAGE),
            state: Buffer::holding(&gpu, cast_slice(&state.0), Usage::STORAGE | Usage::COPY_SRC),
            registers: Buffer::zeroed(&gpu, groups * register_bytes, Usage::STORAGE),
            totals: Buffer::zeroed(&gpu, groups * total_bytes, Usage::STORAGE),
            gpu,
        }
    }

    /// Runs all batches in one submission, at two dispatches each, then reads back once.
    /// Gives the new state and each batch's loss, or nothing if the device has failed.
    pub async fn run(
        &self,
        objective: &Objective,
        batches: &[(&[u32], Option<Update>)],
    ) -> Option<(State, Vec<f32>)> {
        let gpu = &self.gpu;
        let jobs = self.jobs(objective, batches);
        let mut job_bytes = vec![0; jobs.len() * JOB_STRIDE];
        for (slot, job) in job_bytes.chunks_mut(JOB_STRIDE).zip(&jobs) {
            slot[..size_of::<Job>()].copy_from_slice(bytes_of(job));
        }
        let all_rows: Vec<u32> = batches.iter().flat_map(|(rows, _)| *rows).copied().collect();
        let job_buffer = Buffer::holding(gpu, &job_bytes, Usage::UNIFORM);
        let rows = Buffer::holding(gpu, cast_slice(&all_rows), Usage::STORAGE);
        let losses =
            Buffer::zeroed(gpu, jobs.len() * size_of::<[f32; 2]>(), Usage::STORAGE | Usage::COPY_SRC);
        let bindings = self.bind(&job_buffer, &rows, &losses);

        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        let [interpret, update] = &self.pipelines;
        for job in &jobs {
            pass.set_bind_group(0, &bindings, &[job.index * JOB_STRIDE as u32]);
            pass.set_pipeline(interpret);
            pass.dispatch_workgroups(job.groups, 1, 1);
            pass.set_pipeline(update);
            pass.dispatch_workgroups((job.parameters + 1).div_ceil(UPDATE_THREADS as u32), 1, 1);
        }
        drop(pass);

        let mut state = self.submit_and_read(encoder, [&self.state, &losses]).await?;
        let results = state.split_off(3 * objective.parameter_count);
        // A rejected submission reads back as zeros, perhaps before its error is reported.
        let losses = results.chunks(2).map(|result| (result[1] == 1.0).then_some(result[0]));
        Some((State(state), losses.collect::<Option<_>>()?))
    }

    fn jobs(&self, objective: &Objective, batches: &[(&[u32], Option<Update>)]) -> Vec<Job> {
        let mut jobs: Vec<Job> = Vec::new();
        for (rows, update) in batches {
            let Update { size, floor } = update.unwrap_or_default();
            jobs.push(Job {
                instructions: objective.instructions(update.is_some()).len() as u32,
                first_row: jobs.last().map_or(0, |job| job.first_row + job.rows),
                rows: rows.len() as u32,
                groups: self.template.groups.min(rows.len().div_ceil(TILE_ROWS) as u32),
                index: jobs.len() as u32,
                learns: update.is_some().into(),
                update_size: size,
                update_floor: floor,
                ..self.template
            });
        }
        jobs
    }

    fn bind(&self, jobs: &Buffer, rows: &Buffer, losses: &Buffer) -> wgpu::BindGroup {
        let size = wgpu::BufferSize::new(size_of::<Job>() as u64);
        let job = wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer: &jobs.0, offset: 0, size });
        let storage = [&self.code, &self.data, rows, &self.state, &self.registers, &self.totals, losses];
        let resources = [job].into_iter().chain(storage.map(|buffer| buffer.0.as_entire_binding()));
        let entries: Vec<_> = (0..)
            .zip(resources)
            .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
            .collect();
        let descriptor =
            wgpu::BindGroupDescriptor { label: None, layout: &self.gpu.layout, entries: &entries };
        self.gpu.device.create_bind_group(&descriptor)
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
