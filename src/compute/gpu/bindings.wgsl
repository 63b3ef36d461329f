// What all entry points share. `encode.rs` prepends the upper-case constants.

struct Instruction {
    op: u32,
    // A column, an order of derivative, or a place among the parameters, totals or tables.
    offset: u32,
    value: f32,
    // Each register's first lane and its width.
    result: u32,
    width: u32,
    a: u32,
    a_width: u32,
    b: u32,
    b_width: u32,
}

struct Job {
    instructions: u32,
    first_row: u32,
    rows: u32,
    groups: u32,
    columns: u32,
    lanes: u32,
    parameters: u32,
    index: u32,
    count: u32,
    purpose: u32,
    update_size: f32,
    update_floor: f32,
    // Where the Cholesky factor starts in `round`, and the size of its blocks.
    factor: u32,
    block: u32,
    // The parameters that hold a batch mean.
    first_mean: u32,
    end_of_means: u32,
}

@group(0) @binding(0) var<uniform> job: Job;
@group(0) @binding(1) var<storage, read> code: array<Instruction>;
@group(0) @binding(2) var<storage, read> data: array<f32>;
// The rows of every batch in the round, then any Cholesky factor.
@group(0) @binding(3) var<storage, read> round: array<u32>;
// For the natural gradient, each parameter's invertible layer (offset and size, or zeros). Then the
// sparse maps: for each, where every output's terms start and end, and those terms.
@group(0) @binding(4) var<storage, read> tables: array<u32>;
// See `state.rs`.
@group(0) @binding(5) var<storage, read_write> state: array<f32>;
// [workgroup][lane][row]
@group(0) @binding(6) var<storage, read_write> registers: array<vec4f>;
// [workgroup][total], or for the natural gradient [total][row].
@group(0) @binding(7) var<storage, read_write> totals: array<f32>;
// Per job its loss, and 1 as proof that it ran. Then the natural gradient's kept rows and scratch.
@group(0) @binding(8) var<storage, read_write> results: array<f32>;

fn padded_rows() -> u32 {
    return (job.rows + TILE_ROWS - 1u) / TILE_ROWS * TILE_ROWS;
}

fn record_loss(loss: f32) {
    results[2u * job.index] = loss;
    results[2u * job.index + 1u] = 1.0;
}
