//! The Adam optimiser (Kingma and Ba, 2015).

pub(super) const MEAN_DECAY: f32 = 0.9;
pub(super) const SQUARE_DECAY: f32 = 0.999;
const EPSILON: f64 = 1e-8;

/// One update, with the bias corrections folded in: `parameter −= size · mean / (√square + floor)`.
#[derive(Clone, Copy, Debug, Default)]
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

/// Parameters, then their gradients' running means, then running mean squares. It is one buffer
/// so that a single copy from the GPU is a full checkpoint.
#[derive(Clone, Debug)]
pub(super) struct State(pub Vec<f32>);

impl State {
    pub fn starting_at(parameters: &[f32]) -> Self {
        let mut values = parameters.to_vec();
        values.resize(3 * parameters.len(), 0.0);
        Self(values)
    }

    pub fn parameters(&self) -> &[f32] {
        &self.0[..self.0.len() / 3]
    }

    pub fn mean_gradient(&self) -> &[f32] {
        let count = self.0.len() / 3;
        &self.0[count..2 * count]
    }

    pub fn apply(&mut self, gradient: &[f32], update: Update) {
        let (parameters, moments) = self.0.split_at_mut(gradient.len());
        let (means, squares) = moments.split_at_mut(gradient.len());
        for (((parameter, mean), square), slope) in
            parameters.iter_mut().zip(means).zip(squares).zip(gradient)
        {
            *mean = MEAN_DECAY * *mean + (1.0 - MEAN_DECAY) * slope;
            *square = SQUARE_DECAY * *square + (1.0 - SQUARE_DECAY) * slope * slope;
            *parameter -= update.size * *mean / (square.sqrt() + update.floor);
        }
    }
}
