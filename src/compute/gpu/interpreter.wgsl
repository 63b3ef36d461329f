// Interprets any program. A workgroup takes a tile of rows through the instructions, sharing out
// each instruction's numbers among its threads.

const VECTORS = TILE_ROWS / 4u;
const TURN = radians(360.0);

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
fn evaluate(it: Instruction, lane: u32, vector: u32, tile: u32) -> vec4f {
    let positions = vec4u(0u, 1u, 2u, 3u) + tile * TILE_ROWS + vector * 4u;
    switch it.op {
        case INPUT: {
            // Padding repeats a real row, so that its zero weight never meets an infinity.
            let at = job.first_row + min(positions, vec4u(job.rows - 1u));
            let cells = vec4u(round[at.x], round[at.y], round[at.z], round[at.w]) * job.columns + it.offset + lane;
            return vec4f(data[cells.x], data[cells.y], data[cells.z], data[cells.w]);
        }
        case ROW_WEIGHT: { return select(vec4f(), vec4f(1.0 / f32(job.rows)), positions < vec4u(job.rows)); }
        case CONSTANT: { return vec4f(it.value); }
        case PARAMETER: { return vec4f(state[it.offset + lane]); }
        case EXP_PARAMETER: { return vec4f(exp(state[it.offset + lane])); }
        case SPLINES: {
            let count = it.width / it.a_width;
            let centre = vec4f(f32(lane % count) - f32(count - 1u) / 2.0);
            let origin = select(vec4f(), spline(-centre, 0u), it.offset == 0u);
            return spline(load(it.a + lane / count, vector) - centre, it.offset) - origin;
        }
        case SPARSE: {
            var sum = vec4f();
            for (var term = tables[it.offset + lane]; term < tables[it.offset + lane + 1u]; term++) {
                sum += load(it.a + tables[term], vector);
            }
            return sum;
        }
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
        case DIV: { return a / b; }
        case EXP: { return exp(a); }
        // WGSL promises an accurate sine only within ±π.
        case SIN: { return sin(TURN * (fract((a + it.value) / TURN + 0.5) - 0.5)); }
        case LN: { return log(a); }
        // Some drivers give NaN for the tanh of a large number.
        case TANH: { return tanh(clamp(a, vec4f(-10.0), vec4f(10.0))); }
        case GATE, default: { return select(it.value * a, a, b > vec4f()); }
    }
}

// Adds the tile's rows to one entry of a total.
fn add_to_total(it: Instruction, entry: u32, group: u32, tile: u32) {
    var sum = vec4f();
    for (var vector = 0u; vector < VECTORS; vector++) {
        var shares = load(it.a + entry / max(it.b_width, 1u), vector);
        if it.op == OUTER_TOTAL {
            shares *= load(it.b + entry % it.b_width, vector);
        }
        sum += shares;
        if job.purpose == NATURAL {
            let first = (it.offset + entry) * padded_rows() + tile * TILE_ROWS + vector * 4u;
            for (var row = 0u; row < 4u; row++) {
                totals[first + row] += shares[row];
            }
        }
    }
    if job.purpose != NATURAL {
        totals[group * (job.parameters + 1u) + it.offset + entry] += dot(sum, vec4f(1.0));
    }
}

@compute @workgroup_size(THREADS)
fn interpret(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    first_lane = group.x * job.lanes;
    for (var tile = group.x; tile * TILE_ROWS < job.rows; tile += job.groups) {
        for (var index = 0u; index < job.instructions; index++) {
            let it = code[index];
            if it.op == TOTAL || it.op == OUTER_TOTAL {
                for (var entry = thread; entry < it.a_width * max(it.b_width, 1u); entry += THREADS) {
                    add_to_total(it, entry, group.x, tile);
                }
            }
            for (var item = thread; item < it.width * VECTORS; item += THREADS) {
                registers[place(it.result, item)] = evaluate(it, item / VECTORS, item % VECTORS, tile);
            }
            storageBarrier();
        }
    }
}
