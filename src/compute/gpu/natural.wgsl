// One natural-gradient step from the rows' gradients, in a single workgroup. See `natural/mod.rs`.

var<workgroup> partial_sums: array<vec2f, UPDATE_THREADS>;

// Three arrays of one number per parameter follow the kept rows.
const SLOPE = 0u;
const WORK = 1u;
const DIRECTION = 2u;

fn scratch(which: u32, index: u32) -> u32 {
    return 2u * job.count + job.parameters * (job.count * KEPT_ROWS + which) + index;
}

fn factor(row: u32, column: u32) -> f32 {
    return bitcast<f32>(round[job.factor + row * job.block + column % job.block]);
}

fn sum_rows(total: u32) -> f32 {
    var sum = 0.0;
    for (var row = 0u; row < job.rows; row++) {
        sum += totals[total * padded_rows() + row];
    }
    return sum;
}

fn pull_from_next(index: u32) -> f32 {
    return state[2u * job.parameters + index] * (state[index + 1u] - state[index]);
}

fn find_slope(thread: u32) {
    for (var index = thread; index < job.parameters; index += UPDATE_THREADS) {
        var slope = sum_rows(index) - pull_from_next(index);
        if index > 0u {
            slope += pull_from_next(index - 1u);
        }
        results[scratch(SLOPE, index)] = slope;
        results[scratch(DIRECTION, index)] = slope;
        let kept = 2u * job.count + (index * job.count + job.index) * KEPT_ROWS;
        for (var row = 0u; row < min(KEPT_ROWS, job.rows); row++) {
            results[kept + row] = totals[index * padded_rows() + row] * f32(job.rows);
        }
    }
}

// Substitutes forwards from DIRECTION into WORK, and backwards into DIRECTION again.
fn solve(thread: u32) {
    for (var index = 0u; index < job.parameters; index++) {
        storageBarrier();
        let known = results[scratch(DIRECTION, index)] / factor(index, index);
        let end = min(job.parameters, (index / job.block + 1u) * job.block);
        for (var row = index + 1u + thread; row < end; row += UPDATE_THREADS) {
            results[scratch(DIRECTION, row)] -= factor(row, index) * known;
        }
        if thread == 0u {
            results[scratch(WORK, index)] = known;
        }
    }
    for (var left = job.parameters; left > 0u; left--) {
        storageBarrier();
        let index = left - 1u;
        let known = results[scratch(WORK, index)] / factor(index, index);
        for (var row = index / job.block * job.block + thread; row < index; row += UPDATE_THREADS) {
            results[scratch(WORK, row)] -= factor(index, row) * known;
        }
        if thread == 0u {
            results[scratch(DIRECTION, index)] = known;
        }
    }
    storageBarrier();
}

fn step_size(thread: u32) -> f32 {
    var sums = vec2f();
    for (var index = thread; index < job.parameters; index += UPDATE_THREADS) {
        sums.x += results[scratch(DIRECTION, index)] * results[scratch(SLOPE, index)];
    }
    for (var row = thread; row < job.rows; row += UPDATE_THREADS) {
        var along = 0.0;
        for (var index = 0u; index < job.parameters; index++) {
            along += totals[index * padded_rows() + row] * results[scratch(DIRECTION, index)];
        }
        sums.y += along * along * f32(job.rows);
    }
    partial_sums[thread] = sums;
    workgroupBarrier();
    sums = vec2f();
    for (var other = 0u; other < UPDATE_THREADS; other++) {
        sums += partial_sums[other];
    }
    return min(job.update_size, sqrt(TRUST / max(max(sums.x, sums.y), 1e-30)));
}

// How far a parameter moves, given the velocities, which are relative in an invertible layer.
fn absolute_move(index: u32) -> f32 {
    let velocity = job.parameters;
    let weights = tables[2u * index];
    let size = tables[2u * index + 1u];
    if size == 0u {
        return state[velocity + index];
    }
    let bias = weights + size * size;
    let is_bias = index >= bias;
    let row = select((index - weights) / size, index - bias, is_bias);
    var change = select(0.0, state[velocity + index], is_bias);
    for (var k = 0u; k < size; k++) {
        let mixed = select(weights + k * size + (index - weights) % size, bias + k, is_bias);
        change += state[velocity + weights + row * size + k] * state[mixed];
    }
    return change;
}

@compute @workgroup_size(UPDATE_THREADS)
fn natural(@builtin(local_invocation_index) thread: u32) {
    let count = job.parameters;
    if thread == 0u {
        add_to_loss(sum_rows(count));
    }
    find_slope(thread);
    solve(thread);
    let size = step_size(thread);
    for (var index = thread; index < count; index += UPDATE_THREADS) {
        state[count + index] = MOMENTUM * state[count + index] - size * results[scratch(DIRECTION, index)];
    }
    storageBarrier();
    for (var index = thread; index < count; index += UPDATE_THREADS) {
        results[scratch(WORK, index)] = absolute_move(index);
    }
    storageBarrier();
    for (var index = thread; index < count; index += UPDATE_THREADS) {
        state[index] += results[scratch(WORK, index)];
    }
    for (var at = thread; at < (count + 1u) * padded_rows(); at += UPDATE_THREADS) {
        totals[at] = 0.0;
    }
}
