//! Where a restart of the fast encoder begins: at a linear fit, spread over randomly rotated blocks.

use nalgebra::DMatrix;

use super::problem::Problem;
use crate::compute::{Batch, Trainer};
use crate::flows::latent::{Architecture, Family, LatentFlow};
use crate::methods::batches::Batches;
use crate::random::{Purpose, Stream, normal, task_stream};

const LINEAR_ROUNDS: usize = 20;

/// Sets the encoder's affine maps, and the linear part of the mechanisms.
pub async fn start_at_linear_fit(problem: &Problem, restart: u32, flow: &LatentFlow, parameters: &mut [f32]) {
    let (size, mut random) = (problem.size(), task_stream(problem.seed, Purpose::Rotations, restart));
    let (linear, mut start) =
        LatentFlow::new(Architecture::Blocks(0), &problem.wiring, Family::Linear, &mut random);
    let with_bias = |matrix: DMatrix<f64>| matrix.insert_column(size, 0.0);
    linear.affines()[0]
        .write(&mut start.values, &with_bias(rotation(size, &mut random) * &problem.whitening));

    // It is too small to be worth a GPU.
    let mut batches =
        Batches::new(problem.training.nrows(), 256, task_stream(problem.seed, Purpose::Rotations, !restart));
    let mut trainer = Trainer::natural(linear.objective(), problem.training.clone(), start, batches.size());
    for round in 0..LINEAR_ROUNDS {
        let rate = 0.3 * (1.0 - round as f32 / LINEAR_ROUNDS as f32);
        trainer.run(&[(); 8].map(|()| Batch::learn(batches.draw(), rate))).await;
    }
    let fitted = trainer.parameters();
    let mechanisms = &fitted[fitted.len() - linear.mechanism_parameters()..];
    let first = parameters.len() - flow.mechanism_parameters();
    parameters[first..first + mechanisms.len()].copy_from_slice(mechanisms);

    // The first splines see the columns as they are, and the others see them whitened.
    let maps = flow.affines();
    let mut so_far = DMatrix::identity(size, size);
    for (index, map) in maps.iter().enumerate().take(maps.len() - 1).skip(1) {
        let turn = rotation(size, &mut random);
        let matrix = if index == 1 { turn * &problem.whitening } else { turn };
        so_far = &matrix * so_far;
        map.write(parameters, &with_bias(matrix));
    }
    let undo = so_far.insert_column(size, 0.0).insert_row(size, 0.0)
        + DMatrix::from_fn(size + 1, size + 1, |a, b| f64::from(a == size && b == size));
    let undo = undo.try_inverse().expect("rotations and whitening are invertible");
    maps[maps.len() - 1].write(parameters, &(linear.affines()[0].read(fitted) * undo));
}

fn rotation(size: usize, random: &mut Stream) -> DMatrix<f64> {
    DMatrix::from_fn(size, size, |_, _| normal(random)).qr().q()
}
