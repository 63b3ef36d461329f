//! Natural-gradient descent, with the Fisher matrix estimated from the gradients of single rows.
//!
//! Each step solves `C v = r`, for the mean gradient `r` and the damped Fisher matrix `C`, and moves
//! along `v` no further than a trust region allows. `C` is refactorised once per round of steps, on
//! the CPU. `gpu/natural.wgsl` takes the same steps on the device.

mod curvature;

pub(super) use curvature::Curvature;
use ndarray::{Array2, ArrayView2, s};

use super::cpu::RowGradients;
use super::parameters::{Dense, Parameters};
use super::state::State;

pub(super) const MOMENTUM: f32 = 0.6;
/// The most that a step may change the model, as twice a Kullback–Leibler divergence.
pub(super) const TRUST: f32 = 0.15;
/// The rows of each batch whose gradients go into the next Fisher matrix.
pub(super) const KEPT_ROWS: usize = 32;

#[derive(Clone, Debug)]
pub(super) struct NaturalGradient {
    pub curvature: Curvature,
    /// `[parameter][row]`, since the last refresh.
    pub kept: Array2<f32>,
    pub affines: Vec<Dense>,
}

impl NaturalGradient {
    /// The state's second array becomes each parameter's tie to the next.
    pub fn new(start: &Parameters, state: &mut State) -> Self {
        let [_, _, ties, _] = state.arrays_mut();
        start.ties.iter().for_each(|&(index, stiffness)| ties[index] = stiffness);
        Self {
            curvature: Curvature::new(ties),
            kept: Array2::zeros((start.count(), 0)),
            affines: start.affines.clone(),
        }
    }

    /// Takes in the kept gradients, and makes room for those of the next `steps`.
    pub fn refresh(&mut self, steps: usize) {
        self.curvature.absorb(self.kept.view());
        self.kept = Array2::zeros((self.kept.nrows(), steps * KEPT_ROWS));
    }

    /// The `index`-th step of a round.
    pub fn step(&mut self, state: &mut State, gradients: &RowGradients, index: usize, rate: f32) {
        gradients.copy_rows(self.kept.slice_mut(s![.., index * KEPT_ROWS..(index + 1) * KEPT_ROWS]));
        let [parameters, velocity, ties, _] = state.arrays_mut();
        let mut slope = gradients.means();
        slope.truncate(parameters.len());
        for (index, tie) in ties.iter().enumerate().filter(|(_, tie)| **tie > 0.0) {
            let pull = tie * (parameters[index + 1] - parameters[index]);
            slope[index] -= pull;
            slope[index + 1] += pull;
        }

        let direction = self.curvature.solve(&slope);
        // The batch's own curvature guards against a stale or block-diagonal matrix.
        let along: f32 = direction.iter().zip(&slope).map(|(v, r)| v * r).sum();
        let size = rate.min((TRUST / along.max(gradients.mean_square_along(&direction))).sqrt());
        velocity
            .iter_mut()
            .zip(&direction)
            .for_each(|(velocity, v)| *velocity = MOMENTUM * *velocity - size * v);

        let mut moves = velocity.to_vec();
        self.affines.iter().for_each(|&layer| make_absolute(layer, parameters, &mut moves));
        parameters.iter_mut().zip(moves).for_each(|(parameter, change)| *parameter += change);
    }
}

/// An invertible layer's step `(E, c)` changes its output `u` to `u + E·u + c`.
fn make_absolute(layer: Dense, parameters: &[f32], moves: &mut [f32]) {
    let (size, weights, bias) = (layer.outputs, layer.offset, layer.bias_offset());
    let relative = moves[weights..bias].to_vec();
    let relative = ArrayView2::from_shape((size, size), &relative).expect("the layer is square");
    for (row, factors) in relative.rows().into_iter().enumerate() {
        let mix = |first: usize, stride: usize| {
            (0..size).map(|k| factors[k] * parameters[first + k * stride]).sum::<f32>()
        };
        (0..size).for_each(|column| moves[weights + row * size + column] = mix(weights + column, size));
        moves[bias + row] += mix(bias, 1);
    }
}
