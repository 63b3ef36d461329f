// What all entry points share. `shader.rs` prepends the upper-case constants.

struct Operand {
    source: u32,
    // A first lane, a first parameter, or a constant's bits.
    place: u32,
    width: u32,
}

struct Instruction {
    op: u32,
    // A column, an order of derivative, or a place among the parameters, totals or tables.
    offset: u32,
    value: f32,
    // Its first lane, or NOWHERE.
    result: u32,
    width: u32,
    // On the first of a fused run: how many it holds, and whether a barrier comes before it.
    run: u32,
    waits: u32,
    a: Operand,
    b: Operand,
}

// One pass over some of a batch's tiles.
struct Job {
    purpose: u32,
    first_instruction: u32,
    end_instruction: u32,
    // A place in `tables`.
    first_patch: u32,
    first_row: u32,
    rows: u32,
    first_tile: u32,
    tiles: u32,
    columns: u32,
    lanes: u32,
    parameters: u32,
    // The batch's place in the round, and the round's length.
    index: u32,
    count: u32,
    update_size: f32,
    update_floor: f32,
    // Where the Cholesky factor starts in `round`, and the size of its blocks.
    factor: u32,
    block: u32,
}

@group(0) @binding(0) var<uniform> job: Job;
@group(0) @binding(1) var<storage, read> code: array<Instruction>;
@group(0) @binding(2) var<storage, read> data: array<f32>;
// The jobs, the rows of every batch, then any Cholesky factor.
@group(0) @binding(3) var<storage, read> round: array<u32>;
// See `tables.rs`.
@group(0) @binding(4) var<storage, read> tables: array<u32>;
// See `state.rs`.
@group(0) @binding(5) var<storage, read_write> state: array<f32>;
// [tile][lane][row]
@group(0) @binding(6) var<storage, read_write> registers: array<vec4f>;
// The totals of a batch's earlier passes, or for the natural gradient [total][row].
@group(0) @binding(7) var<storage, read_write> totals: array<f32>;
// Per batch its loss, and 1 as proof that it ran. Then a gradient, or the natural gradient's kept
// rows and scratch.
@group(0) @binding(8) var<storage, read_write> results: array<f32>;

const VECTORS = TILE_ROWS / 4u;

fn place(tile: u32, lane: u32) -> u32 {
    return (tile * job.lanes + lane) * VECTORS;
}

fn padded_rows() -> u32 {
    return (job.rows + TILE_ROWS - 1u) / TILE_ROWS * TILE_ROWS;
}

fn add_to_loss(loss: f32) {
    results[2u * job.index] += loss;
    results[2u * job.index + 1u] = 1.0;
}
