//! A program as the device runs it, and the jobs that a round of steps comes to.

use super::encode::encode;
use super::shader::{Code, Job, PATCH_WORDS, Purpose, TILE_ROWS};
use super::tables;
use crate::compute::trainer::{Goal, Step, Trainer};

/// A job's stride in words: WebGPU's default alignment for dynamic uniform offsets.
pub const JOB_WORDS: usize = 64;

/// Some leading instructions, and the patches of the totals that are wanted from them.
#[derive(Clone, Copy)]
struct Pass {
    instructions: u32,
    first_patch: u32,
    patches: u32,
}

pub struct Plan {
    pub code: Vec<Code>,
    pub tables: Vec<u32>,
    /// The sizes that all jobs share.
    template: Job,
    batch_mean: Option<Pass>,
    loss: Pass,
    gradient: Pass,
}

impl Plan {
    pub fn new(Trainer { objective, natural, data, .. }: &Trainer) -> Self {
        let parameters = objective.parameter_count as u32;
        let mut tables = natural
            .as_ref()
            .map_or(Vec::new(), |natural| tables::affines(parameters as usize, &natural.affines));
        let map_starts = tables::add_maps(&mut tables, &objective.program.maps);
        let (code, lanes) = encode(&objective.program, &map_starts);

        let mut offsets = vec![parameters];
        for it in code.iter().filter(|it| it.width == 0) {
            if !offsets.contains(&it.offset) {
                offsets.push(it.offset);
            }
        }
        let mut pass = |offsets: &[u32]| {
            let last = code.iter().rposition(|it| it.width == 0 && offsets.contains(&it.offset));
            let [first_patch, words] = tables::add_patches(&mut tables, &code, offsets);
            Pass {
                instructions: last.map_or(0, |at| at as u32 + 1),
                first_patch,
                patches: words / PATCH_WORDS,
            }
        };
        let batch_mean = objective.first_pass().map(|(_, slots)| pass(&[slots.start as u32]));
        let loss = pass(&[parameters]);
        let gradient = Pass { instructions: code.len() as u32, ..pass(&offsets) };
        let block = natural.as_ref().map_or(0, |natural| natural.curvature.factor.ncols() as u32);
        let template = Job { columns: data.ncols() as u32, lanes, parameters, block, ..Job::default() };
        Self { code, tables, template, batch_mean, loss, gradient }
    }

    pub fn tile_bytes(&self) -> usize {
        (self.template.lanes * TILE_ROWS) as usize * size_of::<f32>()
    }

    /// Each job with the workgroups of its update. A batch of more than `most_tiles` takes several.
    /// The steps' rows are to follow the jobs in memory, and then any Cholesky factor.
    pub fn jobs(&self, steps: &[Step], most_tiles: u32) -> Vec<(Job, u32)> {
        let (mut jobs, mut first_row) = (Vec::new(), 0);
        for (index, &Step { rows, goal }) in steps.iter().enumerate() {
            let (rows, index, count) = (rows.len() as u32, index as u32, steps.len() as u32);
            let mut job = Job { first_row, rows, index, count, ..self.template };
            first_row += rows;
            let main = match goal {
                Goal::Loss => (Purpose::Measure, self.loss),
                Goal::Gradient => (Purpose::Gradient, self.gradient),
                Goal::Learn(update) => {
                    (job.update_size, job.update_floor) = (update.size, update.floor);
                    (if job.block > 0 { Purpose::Natural } else { Purpose::Adam }, self.gradient)
                }
            };
            let tiles = rows.div_ceil(TILE_ROWS);
            let share = tiles.div_ceil(tiles.div_ceil(most_tiles));
            for (purpose, pass) in
                self.batch_mean.map(|pass| (Purpose::BatchMean, pass)).into_iter().chain([main])
            {
                (job.purpose, job.end_instruction, job.first_patch) =
                    (purpose as u32, pass.instructions, pass.first_patch);
                for first_tile in (0..tiles).step_by(share as usize) {
                    (job.first_tile, job.tiles) = (first_tile, share.min(tiles - first_tile));
                    let is_last = first_tile + share >= tiles;
                    jobs.push((job, if purpose == Purpose::Natural { is_last.into() } else { pass.patches }));
                }
                // If the whole batch is still in the registers, the next pass goes on from here.
                if share == tiles {
                    job.first_instruction = pass.instructions;
                }
            }
        }
        let start = (jobs.len() * JOB_WORDS) as u32;
        for (job, _) in &mut jobs {
            (job.first_row, job.factor) = (start + job.first_row, start + first_row);
        }
        jobs
    }
}
