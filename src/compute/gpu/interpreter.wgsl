// Interprets any program. A workgroup takes a tile of rows through the instructions. In every value,
// a thread owns the same four rows of each SLOTS-th lane, so only reading across lanes needs a barrier.

const SLOTS = THREADS / VECTORS;
const TURN = radians(360.0);

var<private> tile: u32;
// The result of the instruction before, in a fused run.
var<private> previous: vec4f;

// A slice of a product: [lane][row], and [slot][lane] with four outputs each. The gap after each
// slot's weights spreads them over the memory banks.
var<workgroup> staged_inputs: array<vec4f, DEPTH * VECTORS>;
var<workgroup> staged_weights: array<vec4f, SLOTS * (DEPTH + 1u)>;

fn load(operand: Operand, lane: u32, vector: u32) -> vec4f {
    switch operand.source {
        case REGISTER: { return registers[place(tile, operand.place + lane) + vector]; }
        case PARAMETER: { return vec4f(state[operand.place + lane]); }
        case CONSTANT: { return vec4f(bitcast<f32>(operand.place)); }
        default: { return previous; }
    }
}

fn weight(it: Instruction, output: u32, input: u32) -> f32 {
    let at = select(input * it.width + output, output * it.a.width + input, it.op == DENSE);
    return select(0.0, state[it.offset + at], output < it.width && input < it.a.width);
}

// The thread's four rows of four outputs, from `first` on and SLOTS apart.
fn multiply(it: Instruction, first: u32, thread: u32) -> mat4x4f {
    var sums = mat4x4f();
    for (var start = 0u; start < it.a.width; start += DEPTH) {
        for (var item = thread; item < DEPTH * VECTORS; item += THREADS) {
            staged_inputs[item] = load(it.a, min(start + item / VECTORS, it.a.width - 1u), item % VECTORS);
        }
        for (var item = thread; item < SLOTS * DEPTH; item += THREADS) {
            // Neighbouring threads read neighbouring weights, whichever way the matrix lies.
            let at = select(vec2u(item % SLOTS, item / SLOTS), vec2u(item / DEPTH, item % DEPTH), it.op == DENSE);
            var weights = vec4f();
            for (var k = 0u; k < 4u; k++) {
                weights[k] = weight(it, first + at.x + k * SLOTS, start + at.y);
            }
            staged_weights[at.x * (DEPTH + 1u) + at.y] = weights;
        }
        workgroupBarrier();
        if first + thread / VECTORS < it.width {
            for (var lane = 0u; lane < DEPTH; lane++) {
                let x = staged_inputs[lane * VECTORS + thread % VECTORS];
                let w = staged_weights[thread / VECTORS * (DEPTH + 1u) + lane];
                sums += mat4x4f(x * w.x, x * w.y, x * w.z, x * w.w);
            }
        }
        workgroupBarrier();
    }
    return sums;
}

fn is_tiled(it: Instruction) -> bool {
    return IS_WIDE && (it.op == DENSE || it.op == DENSE_TRANSPOSED) && it.a.width >= DEPTH;
}

fn spline(t: vec4f, derivative: u32) -> vec4f {
    let p = max(1.5 - abs(t), vec4f());
    let q = max(0.5 - abs(t), vec4f());
    switch derivative {
        case 0u: { return sign(t) * (0.5 - p * p * p / 6.0 + 0.5 * q * q * q); }
        case 1u: { return 0.5 * p * p - 1.5 * q * q; }
        default: { return sign(t) * (3.0 * q - p); }
    }
}

// One lane of the instruction's result, for four rows.
fn evaluate(it: Instruction, lane: u32, vector: u32) -> vec4f {
    let positions = vec4u(0u, 1u, 2u, 3u) + (job.first_tile + tile) * TILE_ROWS + vector * 4u;
    var sum = vec4f();
    switch it.op {
        case INPUT: {
            // Padding repeats a real row, so that its zero weight never meets an infinity.
            let at = job.first_row + min(positions, vec4u(job.rows - 1u));
            let cells = vec4u(round[at.x], round[at.y], round[at.z], round[at.w]) * job.columns + it.offset + lane;
            return vec4f(data[cells.x], data[cells.y], data[cells.z], data[cells.w]);
        }
        case ROW_WEIGHT: { return select(vec4f(), vec4f(1.0 / f32(job.rows)), positions < vec4u(job.rows)); }
        case SPLINES: {
            let count = it.width / it.a.width;
            let centre = vec4f(f32(lane % count) - f32(count - 1u) / 2.0);
            let origin = select(vec4f(), spline(-centre, 0u), it.offset == 0u);
            return spline(load(it.a, lane / count, vector) - centre, it.offset) - origin;
        }
        case SPARSE: {
            for (var term = tables[it.offset + lane]; term < tables[it.offset + lane + 1u]; term++) {
                sum += load(it.a, tables[term], vector);
            }
            return sum;
        }
        case DENSE, DENSE_TRANSPOSED: {
            if is_tiled(it) {
                sum = previous;
            } else {
                for (var input = 0u; input < it.a.width; input++) {
                    sum += weight(it, lane, input) * load(it.a, input, vector);
                }
            }
            return sum + select(0.0, state[it.offset + it.width * it.a.width + lane], it.op == DENSE);
        }
        default: {}
    }
    let a = load(it.a, lane, vector);
    let b = load(it.b, lane, vector);
    switch it.op {
        case ADD: { return a + b; }
        case SUB: { return a - b; }
        case MUL: { return a * b; }
        case DIV: { return a / b; }
        case EXP: { return exp(a); }
        // WGSL promises an accurate sine only within ±π.
        case SIN: { return sin(TURN * (fract((a + it.value) / TURN + 0.5) - 0.5)); }
        case LN: { return log(a); }
        // Some drivers give NaN for the tanh of a large number.
        case TANH: { return tanh(clamp(a, vec4f(-10.0), vec4f(10.0))); }
        case GATE: { return select(it.value * a, a, b > vec4f()); }
        case COPY, default: { return a; }
    }
}

// Leaves the tile's share of a total for `update`, or each row's for `natural`.
fn share_total(it: Instruction, entry: u32) {
    var sum = vec4f();
    for (var vector = 0u; vector < VECTORS; vector++) {
        var shares = load(it.a, entry / max(it.b.width, 1u), vector);
        if it.b.width > 0u {
            shares *= load(it.b, entry % it.b.width, vector);
        }
        sum += shares;
        if job.purpose == NATURAL {
            let first = (it.offset + entry) * padded_rows() + (job.first_tile + tile) * TILE_ROWS + vector * 4u;
            for (var row = 0u; row < 4u; row++) {
                totals[first + row] += shares[row];
            }
        }
    }
    if it.op == TOTAL {
        registers[place(tile, it.result) + entry] = sum;
    }
}

@compute @workgroup_size(THREADS)
fn interpret(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    tile = group.x;
    let vector = thread % VECTORS;
    for (var index = job.first_instruction; index < job.end_instruction; index += code[index].run) {
        let head = code[index];
        if head.waits == 1u {
            storageBarrier();
        }
        // But for the natural gradient, wide outer products are left to `update`.
        if head.op == TOTAL || (head.op == OUTER_TOTAL && job.purpose == NATURAL) {
            for (var entry = thread; entry < head.a.width * max(head.b.width, 1u); entry += THREADS) {
                share_total(head, entry);
            }
        }
        for (var first = 0u; first < head.width; first += 4u * SLOTS) {
            var sums = mat4x4f();
            if IS_WIDE && is_tiled(head) {
                sums = multiply(head, first, thread);
            }
            for (var lane = first + thread / VECTORS; lane < min(head.width, first + 4u * SLOTS); lane += SLOTS) {
                previous = sums[(lane - first) / SLOTS];
                for (var at = index; at < index + head.run; at++) {
                    let it = code[at];
                    previous = evaluate(it, lane, vector);
                    if it.result != NOWHERE {
                        registers[place(tile, it.result + lane) + vector] = previous;
                    }
                }
            }
        }
    }
}
