// Interprets any program. A workgroup takes a tile of rows through the instructions, sharing out
// each instruction's numbers among its threads. `encode.rs` prepends the upper-case constants.

struct Instruction {
    op: u32,
    // A column, a parameter's place or a total's place.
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
    learns: u32,
    update_size: f32,
    update_floor: f32,
}

@group(0) @binding(0) var<uniform> job: Job;
@group(0) @binding(1) var<storage, read> code: array<Instruction>;
@group(0) @binding(2) var<storage, read> data: array<f32>;
@group(0) @binding(3) var<storage, read> rows: array<u32>;
// Parameters, then Adam's two moments.
@group(0) @binding(4) var<storage, read_write> state: array<f32>;
// [workgroup][lane][row]
@group(0) @binding(5) var<storage, read_write> registers: array<vec4f>;
// [workgroup][total]
@group(0) @binding(6) var<storage, read_write> totals: array<f32>;
// Per job: its loss, and 1 as proof that it ran.
@group(0) @binding(7) var<storage, read_write> losses: array<vec2f>;

const VECTORS = TILE_ROWS / 4u;

var<private> first_lane: u32;

fn place(lane: u32, vector: u32) -> u32 {
    return (first_lane + lane) * VECTORS + vector;
}

fn load(lane: u32, vector: u32) -> vec4f {
    return registers[place(lane, vector)];
}

fn weighted_sum(it: Instruction, vector: u32, first_weight: u32, stride: u32) -> vec4f {
    var sum = vec4f();
    for (var lane = 0u; lane < it.a_width; lane++) {
        sum += state[first_weight + lane * stride] * load(it.a + lane, vector);
    }
    return sum;
}

// One lane of the instruction's result, for four rows.
fn evaluate(it: Instruction, lane: u32, vector: u32, tile: u32) -> vec4f {
    let positions = vec4u(0u, 1u, 2u, 3u) + tile * TILE_ROWS + vector * 4u;
    switch it.op {
        case INPUT: {
            // Padding repeats a real row, so that its zero weight never meets an infinity.
            let at = job.first_row + min(positions, vec4u(job.rows - 1u));
            let cells = vec4u(rows[at.x], rows[at.y], rows[at.z], rows[at.w]) * job.columns + it.offset;
            return vec4f(data[cells.x], data[cells.y], data[cells.z], data[cells.w]);
        }
        case ROW_WEIGHT: { return select(vec4f(), vec4f(1.0 / f32(job.rows)), positions < vec4u(job.rows)); }
        case CONSTANT: { return vec4f(it.value); }
        case PARAMETER: { return vec4f(state[it.offset]); }
        case DENSE: {
            let bias = state[it.offset + it.width * it.a_width + lane];
            return bias + weighted_sum(it, vector, it.offset + lane * it.a_width, 1u);
        }
        case DENSE_TRANSPOSED: { return weighted_sum(it, vector, it.offset + lane, it.width); }
        default: {}
    }
    let a = load(it.a + lane, vector);
    let b = load(it.b + lane, vector);
    switch it.op {
        case ADD: { return a + b; }
        case SUB: { return a - b; }
        case MUL: { return a * b; }
        case EXP: { return exp(a); }
        // Some drivers give NaN for the tanh of a large number.
        case TANH: { return tanh(clamp(a, vec4f(-10.0), vec4f(10.0))); }
        case GATE, default: { return select(it.value * a, a, b > vec4f()); }
    }
}

// One entry of a total, over the tile's rows.
fn tile_total(it: Instruction, entry: u32) -> f32 {
    var sum = vec4f();
    for (var vector = 0u; vector < VECTORS; vector++) {
        if it.op == TOTAL {
            sum += load(it.a + entry, vector);
        } else {
            sum += load(it.a + entry / it.b_width, vector) * load(it.b + entry % it.b_width, vector);
        }
    }
    return dot(sum, vec4f(1.0));
}

@compute @workgroup_size(THREADS)
fn interpret(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    first_lane = group.x * job.lanes;
    let first_total = group.x * (job.parameters + 1u);
    for (var tile = group.x; tile * TILE_ROWS < job.rows; tile += job.groups) {
        for (var index = 0u; index < job.instructions; index++) {
            let it = code[index];
            if it.op == TOTAL || it.op == OUTER_TOTAL {
                for (var entry = thread; entry < it.a_width * max(it.b_width, 1u); entry += THREADS) {
                    totals[first_total + it.offset + entry] += tile_total(it, entry);
                }
            }
            for (var item = thread; item < it.width * VECTORS; item += THREADS) {
                registers[place(it.result, item)] = evaluate(it, item / VECTORS, item % VECTORS, tile);
            }
            storageBarrier();
        }
    }
}

// Adds up the workgroups' totals and clears them; then records the loss or moves a parameter.
@compute @workgroup_size(UPDATE_THREADS)
fn update(@builtin(global_invocation_id) id: vec3u) {
    let count = job.parameters;
    if id.x > count || (id.x < count && job.learns == 0u) {
        return;
    }
    var total = 0.0;
    for (var group = 0u; group < job.groups; group++) {
        let at = group * (count + 1u) + id.x;
        total += totals[at];
        totals[at] = 0.0;
    }
    if id.x == count {
        losses[job.index] = vec2f(total, 1.0);
        return;
    }
    let mean = MEAN_DECAY * state[count + id.x] + (1.0 - MEAN_DECAY) * total;
    let square = SQUARE_DECAY * state[2u * count + id.x] + (1.0 - SQUARE_DECAY) * total * total;
    state[id.x] -= job.update_size * mean / (sqrt(square) + job.update_floor);
    state[count + id.x] = mean;
    state[2u * count + id.x] = square;
}
