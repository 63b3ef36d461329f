// Adds up the workgroups' totals and clears them; then keeps a batch mean, records the loss or moves a
// parameter.
@compute @workgroup_size(UPDATE_THREADS)
fn adam(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) grid: vec3u) {
    let count = job.parameters;
    let first = select(id.x, count + id.x, job.purpose == MEASURE && job.end_of_means == 0u);
    for (var index = first; index <= count; index += grid.x * UPDATE_THREADS) {
        var total = 0.0;
        for (var group = 0u; group < job.groups; group++) {
            let at = group * (count + 1u) + index;
            total += totals[at];
            totals[at] = 0.0;
        }
        if job.purpose == BATCH_MEAN {
            if index >= job.first_mean && index < job.end_of_means {
                state[index] = total;
            }
            continue;
        }
        if index == count {
            record_loss(total);
            return;
        }
        if job.purpose == MEASURE {
            continue;
        }
        let mean = MEAN_DECAY * state[count + index] + (1.0 - MEAN_DECAY) * total;
        let square = SQUARE_DECAY * state[2u * count + index] + (1.0 - SQUARE_DECAY) * total * total;
        state[index] -= state[3u * count + index] * job.update_size * mean / (sqrt(square) + job.update_floor);
        state[count + index] = mean;
        state[2u * count + index] = square;
    }
}
