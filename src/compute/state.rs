//! Everything that an optimiser keeps per parameter.

use super::parameters::Parameters;

/// Four arrays end to end: the parameters, the optimiser's running mean, its second array, and 1
/// or 0 for whether each parameter may move. It is one buffer so that a single copy of the first
/// three from the GPU is a full checkpoint.
#[derive(Clone, Debug)]
pub(super) struct State(pub Vec<f32>);

impl State {
    pub fn starting_at(start: &Parameters) -> Self {
        let mut state =
            Self([&start.values[..], &vec![0.0; 2 * start.count()], &vec![1.0; start.count()]].concat());
        let [.., mobility] = state.arrays_mut();
        start.frozen.iter().for_each(|&index| mobility[index] = 0.0);
        state
    }

    pub fn parameters(&self) -> &[f32] {
        &self.0[..self.0.len() / 4]
    }

    pub fn arrays_mut(&mut self) -> [&mut [f32]; 4] {
        let count = self.0.len() / 4;
        let mut arrays = self.0.chunks_exact_mut(count);
        std::array::from_fn(|_| arrays.next().expect("there are four arrays"))
    }
}
