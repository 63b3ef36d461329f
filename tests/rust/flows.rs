//! The laws that every flow obeys, and the gradients of the compute core.

use ndarray::Array2;
use pollster::block_on;
use proptest::prelude::*;
use unmix::compute::{Batch, Trainer};
use unmix::flows::{Architecture, Base, Order, PairFlow};
use unmix::random::{Purpose, normal, stream};

use crate::seeded;

struct Case {
    flow: PairFlow,
    trainer: Trainer,
    points: Array2<f32>,
}

prop_compose! {
    fn shapes()(layers in 1..4usize, depth in 1..3usize, width in 1..7usize, flags: [bool; 3], order in 0..3usize)
        -> (Architecture, Order)
    {
        let base = if flags[0] { Base::Gaussian } else { Base::Laplace };
        let order = if order < 2 { Order::Fixed { cause: order } } else { Order::Alternating { first: 0 } };
        (Architecture { layers, depth, width, bounded: flags[1], maps_source: flags[2], base }, order)
    }
}

/// A flow that a little training has moved away from the identity.
fn case((shape, order): (Architecture, Order), rows: usize, seed: u32) -> Case {
    let mut random = stream(seed, Purpose::Data);
    let points = Array2::from_shape_simple_fn((rows, 2), || 0.5 + normal(&mut random) as f32);
    let (flow, parameters) = PairFlow::new(shape, order, &mut random);
    let mut trainer = Trainer::new(flow.objective(), points.to_shared(), parameters, rows);
    block_on(trainer.run(&vec![Batch::learn((0..rows as u32).collect(), 0.01); 6]));
    Case { flow, trainer, points }
}

fn mean_loss(case: &Case, parameters: &[f32]) -> f64 {
    case.flow.to_noise(parameters, case.points.view()).column(PairFlow::LOSS).mapv(f64::from).mean().unwrap()
}

proptest! {
    #![proptest_config(seeded(40))]

    // The row counts leave partial tiles.
    #[test]
    fn gradients_match_finite_differences(shape in shapes(), rows in 100..200usize, seed: u32) {
        let case = case(shape, rows, seed);
        let probe = block_on(case.trainer.probe());
        prop_assert!((probe.loss - mean_loss(&case, case.trainer.parameters())).abs() < 1e-5);
        for (index, &slope) in probe.gradient.iter().enumerate() {
            let nudged = |step: f32| {
                let mut parameters = case.trainer.parameters().to_vec();
                parameters[index] += step;
                mean_loss(&case, &parameters)
            };
            let measured = (nudged(2e-4) - nudged(-2e-4)) / 4e-4;
            // One row that crosses a kink moves the difference by up to 2√2/rows.
            let tolerance = if shape.0.base == Base::Laplace { 0.03 } else { 0.002 };
            prop_assert!((measured - slope).abs() < tolerance, "parameter {index}: {slope} against {measured}");
            prop_assert!(slope != 0.0, "parameter {index} gets no gradient");
        }
    }

    #[test]
    fn the_inverse_undoes_the_flow(shape in shapes(), rows in 1..150usize, seed: u32) {
        let Case { flow, trainer, points } = case(shape, rows, seed);
        let noise = flow.to_noise(trainer.parameters(), points.view());
        let error = flow.to_data(trainer.parameters(), noise.view()) - &points;
        prop_assert!(error.iter().all(|error| error.abs() < 1e-4));
    }

    #[test]
    fn the_log_determinant_is_that_of_the_jacobian(shape in shapes(), seed: u32) {
        let Case { flow, trainer, points } = case(shape, 30, seed);
        let at = |shift: [f32; 2]| flow.to_noise(trainer.parameters(), (&points + &ndarray::arr1(&shift)).view());
        let [dx, dy] = [[1e-3, 0.0], [0.0, 1e-3]].map(|shift| (at(shift) - at(shift.map(|step| -step))) / 2e-3);
        for (row, log_scale) in at([0.0; 2]).column(PairFlow::LOG_SCALE).iter().enumerate() {
            let determinant = dx[[row, 0]] * dy[[row, 1]] - dx[[row, 1]] * dy[[row, 0]];
            prop_assert!((determinant.ln() + log_scale).abs() < 5e-3);
        }
    }

    #[test]
    fn the_density_integrates_to_one(shape in shapes(), seed: u32) {
        let Case { flow, trainer, .. } = case(shape, 30, seed);
        let grid = Array2::from_shape_fn((200 * 200, 2), |(cell, axis)| [cell % 200, cell / 200][axis] as f32 * 0.1 - 9.95);
        let losses = flow.to_noise(trainer.parameters(), grid.view());
        let mass: f32 = losses.column(PairFlow::LOSS).iter().map(|loss| (-loss).exp() * 0.01).sum();
        prop_assert!((mass - 1.0).abs() < 0.01, "{mass}");
    }
}
