//! Pictures of a flow as a density: its contours, its samples, and the data on their way to noise.

use ndarray::{Array2, ArrayView2, s};

use super::stack::Stack;
use crate::flows::PairFlow;
use crate::methods::pair::sample::Pair;
use crate::methods::pair::view::DensityView;
use crate::numbers::Numbers;
use crate::random::{Purpose, stream};
use crate::stats::Sorted;

const SIDE: usize = 64;
const POINTS: usize = 600;
const ENCLOSED_SHARES: [f64; 4] = [0.95, 0.8, 0.5, 0.2];

pub fn draw(
    stack: &Stack,
    pair: &Pair,
    points: ArrayView2<f32>,
    frame: [[f64; 2]; 2],
    seed: u32,
) -> DensityView {
    let (flow, parameters) = (&stack.flow, stack.trainer.parameters());
    let log_densities = |points: &Array2<f32>| -> Numbers {
        // The floor keeps contours well defined where the density underflows.
        let log_density = |&loss: &f32| -f64::from(loss.min(1e4)) - pair.log_area();
        flow.to_noise(parameters, points.view()).column(PairFlow::LOSS).iter().map(log_density).collect()
    };

    let cells = Array2::from_shape_fn((SIDE * SIDE, 2), |(cell, axis)| {
        let ([low, high], index) = (frame[axis], [cell % SIDE, cell / SIDE][axis]);
        pair.scales[axis].standardise(low + (high - low) * ((index as f64 + 0.5) / SIDE as f64)) as f32
    });

    // The same noise at every step lets the eye follow each sample.
    let mut random = stream(seed, Purpose::Samples);
    let noise = Array2::from_shape_simple_fn((POINTS, 2), || flow.base.sample(&mut random) as f32);
    let samples = flow.to_data(parameters, noise.view());
    let sample_densities = Sorted::new(&log_densities(&samples));

    let stages = flow.stages(parameters, points.slice(s![..POINTS.min(points.nrows()), ..]));
    let stage = |index: usize| [0, 1].map(|axis| stages.column(2 * index + axis).iter().copied().collect());
    DensityView {
        side: SIDE,
        grid: log_densities(&cells),
        levels: ENCLOSED_SHARES.iter().map(|share| sample_densities.quantile(1.0 - share)).collect(),
        samples: [0, 1].map(|axis| {
            samples.column(axis).iter().map(|&value| pair.scales[axis].restore(value.into())).collect()
        }),
        stages: (0..stages.ncols() / 2).map(stage).collect(),
    }
}
