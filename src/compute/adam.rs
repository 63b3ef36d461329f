//! The Adam optimiser (Kingma and Ba, 2015).

use super::state::State;

pub(super) const MEAN_DECAY: f32 = 0.9;
pub(super) const SQUARE_DECAY: f32 = 0.999;
const EPSILON: f64 = 1e-8;

/// One update, with the bias corrections folded in: `parameter −= size · mean / (√square + floor)`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Update {
    pub size: f32,
    pub floor: f32,
}

impl Update {
    /// The `count`-th update of a run, from 1.
    pub fn new(learning_rate: f32, count: u32) -> Self {
        let warmed = |decay: f32| 1.0 - libm::pow(decay.into(), count.into());
        let spread = warmed(SQUARE_DECAY).sqrt();
        let size = f64::from(learning_rate) * spread / warmed(MEAN_DECAY);
        Self { size: size as f32, floor: (EPSILON * spread) as f32 }
    }
}

pub(super) fn apply(state: &mut State, gradient: &[f32], update: Update) {
    let [parameters, means, squares, mobility] = state.arrays_mut();
    let moments = means.iter_mut().zip(squares);
    for (((parameter, (mean, square)), slope), mobility) in
        parameters.iter_mut().zip(moments).zip(gradient).zip(mobility)
    {
        *mean = MEAN_DECAY * *mean + (1.0 - MEAN_DECAY) * slope;
        *square = SQUARE_DECAY * *square + (1.0 - SQUARE_DECAY) * slope * slope;
        *parameter -= *mobility * update.size * *mean / (square.sqrt() + update.floor);
    }
}
