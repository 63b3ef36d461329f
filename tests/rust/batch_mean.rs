//! A loss on a mean over the batch, as an MMD is.

use ndarray::Array2;
use pollster::block_on;
use unmix::compute::{Objective, Parameters, Probe, Tracer, Trainer};

fn probe(slopes: [f32; 2]) -> Probe {
    let (mut parameters, tracer) = (Parameters::default(), Tracer::default());
    let slopes = parameters.starting_at(slopes);
    let slots = parameters.frozen(|parameters| parameters.vector(2, 0.0));
    let gap = (tracer.input(0).repeat(2) * tracer.parameter(slopes)).sin().batch_mean(slots) - 0.2;
    let objective = Objective::minimising((gap * gap).sum(), parameters.count());
    // 70 rows leave a partial tile.
    let data = Array2::from_shape_fn((70, 1), |(row, _)| row as f32 / 30.0);
    block_on(Trainer::new(objective, data.into_shared(), parameters, 70).probe())
}

#[test]
fn its_value_is_the_formulas_and_its_gradient_matches_finite_differences() {
    let loss = |slopes: [f64; 2]| -> f64 {
        let mean = |slope: f64| (0..70).map(|row| (slope * f64::from(row) / 30.0).sin()).sum::<f64>() / 70.0;
        slopes.map(|slope| (mean(slope) - 0.2).powi(2)).iter().sum()
    };
    let found = probe([0.7, -3.0]);
    assert!((found.loss - loss([0.7, -3.0])).abs() < 1e-5);
    for (slope, nudged) in found.gradient.iter().zip([[0.7 + 1e-6, -3.0], [0.7, -3.0 + 1e-6]]) {
        assert!((slope - (loss(nudged) - loss([0.7, -3.0])) / 1e-6).abs() < 1e-4);
    }
}
