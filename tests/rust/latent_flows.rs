//! The laws that the encoders and mechanisms obey, and their gradients.

use nalgebra::DMatrix;
use ndarray::{Array2, s};
use pollster::block_on;
use proptest::prelude::*;
use unmix::compute::{Batch, Trainer};
use unmix::flows::latent::{Architecture, ConditionerSize, Family, LatentFlow, Mechanism, Wiring};
use unmix::random::{Purpose, normal, stream};

use crate::seeded;

const SIZE: usize = 3;
const ROWS: usize = 150;

struct Case {
    flow: LatentFlow,
    trainer: Trainer,
    rows: Array2<f32>,
}

fn architectures() -> impl Strategy<Value = Architecture> {
    let published = |(layers, blocks)| Architecture::Autoregressive {
        layers,
        conditioner: ConditionerSize { width: 5, blocks },
    };
    prop_oneof![(0..3usize).prop_map(Architecture::Blocks), (1..3usize, 0..2usize).prop_map(published)]
}

fn families() -> impl Strategy<Value = Family> {
    prop::sample::select(vec![Family::Linear, Family::LocationScale, Family::Nonparametric])
}

/// A collider whose child is cut loose in the second environment, after a little training.
fn case(architecture: Architecture, family: Family, seed: u32) -> Case {
    let mechanism = |node, parents: &[usize], environments: &[usize]| Mechanism {
        node,
        parents: parents.to_vec(),
        environments: environments.to_vec(),
    };
    let mechanisms = vec![
        mechanism(0, &[], &[0, 1]),
        mechanism(1, &[], &[0, 1]),
        mechanism(2, &[0, 1], &[0]),
        mechanism(2, &[], &[1]),
    ];
    let mut random = stream(seed, Purpose::Data);
    let (flow, start) = LatentFlow::new(
        architecture,
        &Wiring { order: vec![0, 1, 2], environments: 2, mechanisms },
        family,
        &mut random,
    );
    // Wide enough to reach past the splines' ends.
    let cell = |(row, column)| {
        if column < SIZE {
            0.3 + 1.4 * normal(&mut random) as f32
        } else {
            f32::from(row % 2 == column - SIZE)
        }
    };
    let rows = Array2::from_shape_fn((ROWS, SIZE + 2), cell);
    let (optimiser, rate): (fn(_, _, _, _) -> Trainer, _) = match architecture {
        Architecture::Blocks(_) => (Trainer::natural, 0.05),
        Architecture::Autoregressive { .. } => (Trainer::new, 0.01),
    };
    let mut trainer = optimiser(flow.objective(), rows.to_shared(), start, ROWS);
    block_on(trainer.run(&vec![Batch::learn((0..ROWS as u32).collect(), rate); 5]));
    Case { flow, trainer, rows }
}

/// The parameters after a step in one of them, which is a relative step in an affine map.
fn nudged(Case { flow, trainer, .. }: &Case, index: usize, step: f32) -> Vec<f32> {
    let mut parameters = trainer.parameters().to_vec();
    let mut change = vec![0.0; parameters.len()];
    change[index] = step;
    match flow.affines().into_iter().find(|map| map.read(&change).amax() > 0.0) {
        Some(map) => {
            let (before, change) = (map.read(&parameters), map.read(&change));
            let mut after = &before + change.columns(0, SIZE) * &before;
            after.column_mut(SIZE).axpy(1.0, &change.column(SIZE), 1.0);
            map.write(&mut parameters, &after);
        }
        None => parameters[index] += step,
    }
    parameters
}

proptest! {
    #![proptest_config(seeded(14))]

    #[test]
    fn gradients_match_finite_differences(architecture in architectures(), family in families(), seed: u32) {
        let case = case(architecture, family, seed);
        let loss = |index, step| -case.flow.log_likelihood(&nudged(&case, index, step), case.rows.view()).iter().sum::<f64>() / ROWS as f64;
        for (index, slope) in block_on(case.trainer.probe()).gradient.iter().enumerate() {
            let measured = (loss(index, 5e-4) - loss(index, -5e-4)) / 1e-3;
            // A rational spline's log slope has kinks at its knots.
            let tolerance = if matches!(architecture, Architecture::Blocks(_)) { 2e-3 } else { 0.03 };
            prop_assert!((measured - slope).abs() < tolerance, "parameter {index}: {slope} against {measured}");
        }
    }

    #[test]
    fn decoding_undoes_encoding_and_responding_undoes_the_noise(architecture in architectures(), family in families(), seed: u32) {
        let Case { flow, trainer, mut rows } = case(architecture, family, seed);
        let parameters = trainer.parameters();
        let latents = flow.encode(parameters, rows.view());
        let is_small = |errors: Array2<f32>| errors.iter().all(|error| error.abs() < 1e-3);
        prop_assert!(is_small(flow.decode(parameters, latents.view()) - rows.slice(s![.., ..SIZE])));
        rows.slice_mut(s![.., ..SIZE]).assign(&latents);
        prop_assert!(is_small(flow.respond(parameters, rows.view(), flow.noise(parameters, rows.view()).view()) - latents));
    }

    #[test]
    fn the_likelihood_has_the_full_jacobian(architecture in architectures(), family in families(), seed: u32) {
        let Case { flow, trainer, rows } = case(architecture, family, seed);
        let parameters = trainer.parameters();
        let noise = |column: usize, step: f32| {
            let mut rows = rows.clone();
            rows.column_mut(column).mapv_inplace(|value| value + step);
            let latents = flow.encode(parameters, rows.view());
            rows.slice_mut(s![.., ..SIZE]).assign(&latents);
            flow.noise(parameters, rows.view()).mapv(f64::from)
        };
        let slopes: Vec<_> = (0..SIZE).map(|column| (noise(column, 2e-3) - noise(column, -2e-3)) / 4e-3).collect();
        for (row, (likelihood, z)) in flow.log_likelihood(parameters, rows.view()).iter().zip(noise(0, 0.0).rows()).enumerate() {
            let jacobian = DMatrix::from_fn(SIZE, SIZE, |output, input| slopes[input][[row, output]]);
            let expected = jacobian.determinant().abs().ln() - 0.5 * z.dot(&z) - 1.5 * std::f64::consts::TAU.ln();
            prop_assert!((likelihood - expected).abs() < 0.01, "row {row}: {likelihood} against {expected}");
        }
    }
}
