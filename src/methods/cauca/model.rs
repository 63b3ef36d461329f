//! A fitted unmixing, as others may use it.

use ndarray::{Array2, ArrayView2};

use crate::graph::Design;

/// Rows are `[row][variable]` in the user's units, or `[row][latent]`. An environment is a
/// position in the dataset's labels, with 0 the observational one.
pub trait LatentModel {
    /// The design that was fitted, after any baseline has withheld part of it.
    fn design(&self) -> &Design;

    fn encode(&self, observations: ArrayView2<f64>) -> Array2<f64>;

    fn decode(&self, latents: ArrayView2<f64>) -> Array2<f64>;

    /// Each row's log density, in nats.
    fn log_likelihood(&self, observations: ArrayView2<f64>, environments: &[u32]) -> Vec<f64>;

    /// Runs the learned mechanisms once: each latent as its mechanism would make it from the
    /// parents' values in `latents`, with this standard normal noise. Noise 0 gives the median.
    fn respond(&self, latents: ArrayView2<f64>, environment: u32, noise: f64) -> Array2<f64>;

    /// The dataset's rows that are kept out of training, in random order. A view shows the first ones.
    fn held_out(&self) -> &[u32];
}
