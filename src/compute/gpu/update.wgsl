// A workgroup adds up one patch of the totals over all tiles, and uses it at once, so that a wide layer
// needs no gradient per tile. A thread owns 4 × 4 entries, SIDE apart.

const SIDE = PATCH / 4u;
// The gap after each lane spreads the lanes over the memory banks.
const LANE = VECTORS + 1u;

var<workgroup> staged_adjoints: array<vec4f, PATCH * LANE>;
var<workgroup> staged_units: array<vec4f, PATCH * LANE>;

// The thread's entries, as [output][input], of the product of the lanes from `a` on with those from `b` on.
fn outer_product(a: u32, b: u32, size: vec2u, thread: u32) -> mat4x4f {
    var sums = mat4x4f();
    for (var tile = 0u; tile < job.tiles; tile++) {
        for (var item = thread; item < PATCH * VECTORS; item += UPDATE_THREADS) {
            let lanes = min(vec2u(item / VECTORS), size - 1u);
            let slot = item + item / VECTORS;
            staged_adjoints[slot] = registers[place(tile, a + lanes.x) + item % VECTORS];
            staged_units[slot] = registers[place(tile, b + lanes.y) + item % VECTORS];
        }
        workgroupBarrier();
        if all(vec2u(thread / SIDE, thread % SIDE) < size) {
            for (var vector = 0u; vector < VECTORS; vector++) {
                let i = (vec4u(0u, 1u, 2u, 3u) * SIDE + thread / SIDE) * LANE + vector;
                let j = (vec4u(0u, 1u, 2u, 3u) * SIDE + thread % SIDE) * LANE + vector;
                sums += transpose(mat4x4f(staged_units[j.x], staged_units[j.y], staged_units[j.z], staged_units[j.w]))
                    * mat4x4f(staged_adjoints[i.x], staged_adjoints[i.y], staged_adjoints[i.z], staged_adjoints[i.w]);
            }
        }
        workgroupBarrier();
    }
    return sums;
}

// Records the loss, hands over the gradient, keeps a batch mean or takes Adam's step.
fn use_total(index: u32, of_pass: f32) {
    let count = job.parameters;
    if index == count {
        add_to_loss(of_pass);
        return;
    }
    var total = of_pass;
    if job.first_tile > 0u {
        total += totals[index];
    }
    if (job.first_tile + job.tiles) * TILE_ROWS < job.rows {
        totals[index] = total;
    } else if job.purpose == GRADIENT {
        results[2u * job.count + index] = total;
    } else if job.purpose == BATCH_MEAN {
        state[index] = total;
    } else {
        let mean = MEAN_DECAY * state[count + index] + (1.0 - MEAN_DECAY) * total;
        let square = SQUARE_DECAY * state[2u * count + index] + (1.0 - SQUARE_DECAY) * total * total;
        state[index] -= state[3u * count + index] * job.update_size * mean / (sqrt(square) + job.update_floor);
        state[count + index] = mean;
        state[2u * count + index] = square;
    }
}

@compute @workgroup_size(UPDATE_THREADS)
fn update(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let at = job.first_patch + group.x * PATCH_WORDS;
    let offset = tables[at];
    let len = tables[at + 1u];
    let inputs = tables[at + 2u];
    let corner = vec2u(tables[at + 3u], tables[at + 4u]);
    let size = vec2u(tables[at + 5u], tables[at + 6u]);
    let terms = vec2u(tables[at + 7u], tables[at + 8u]);

    var sums = mat4x4f();
    for (var term = terms.x; term < terms.y; term += 2u) {
        if IS_WIDE && tables[term + 1u] != NOWHERE {
            sums += outer_product(tables[term] + corner.x, tables[term + 1u] + corner.y, size, thread);
        }
    }
    for (var output = thread / SIDE; output < size.x; output += SIDE) {
        for (var input = thread % SIDE; input < size.y; input += SIDE) {
            let entry = (corner.x + output) * inputs + corner.y + input;
            if entry < len {
                var shares = vec4f();
                for (var term = terms.x; term < terms.y; term += 2u) {
                    for (var tile = 0u; tile < select(0u, job.tiles, tables[term + 1u] == NOWHERE); tile++) {
                        shares += registers[place(tile, tables[term]) + entry];
                    }
                }
                use_total(offset + entry, sums[output / SIDE][input / SIDE] + dot(shares, vec4f(1.0)));
            }
        }
    }
}
