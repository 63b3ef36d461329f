//! How one latent follows from its parents.

use nalgebra::DMatrix;
use rand::RngExt;

use super::LatentMechanisms;
use crate::random::Stream;
use crate::stats::symmetric::Spectrum;

/// The published protocol redraws K until its singular values are this large.
const LEAST_STRETCH: f64 = 0.1;

pub struct Mechanism {
    pub parents: Vec<usize>,
    /// The standard deviation of its noise, when it is not a target.
    pub spread: f64,
    family: LatentMechanisms,
    /// One row of weights on the parents, or the square matrix K.
    weights: DMatrix<f64>,
}

impl Mechanism {
    pub fn draw(family: LatentMechanisms, parents: &[usize], latents: usize, random: &mut Stream) -> Self {
        let spread = random.random_range(0.5..1.5_f64).sqrt();
        // One for every latent, so that adding an edge leaves the other weights as they were.
        let all = DMatrix::from_fn(1, latents, |_, _| {
            random.random_range(0.5..1.5) * if random.random() { 1.0 } else { -1.0 }
        });
        let mut weights = all.select_columns(parents);
        while family == LatentMechanisms::Quadratic && !parents.is_empty() {
            weights = DMatrix::from_fn(parents.len(), parents.len(), |_, _| random.random_range(-1.0..1.0));
            if Spectrum::of(&weights.tr_mul(&weights)).values.min() >= LEAST_STRETCH * LEAST_STRETCH {
                break;
            }
        }
        Self { parents: parents.to_vec(), spread, family, weights }
    }

    /// That of a parent, if the mechanism is linear.
    pub fn weight(&self, parent: usize) -> Option<f64> {
        let at = self.parents.iter().position(|&other| other == parent)?;
        (self.family == LatentMechanisms::Linear).then(|| self.weights[at])
    }

    /// The parents' effect in each row of `latents`, which is `[row][latent]`.
    pub fn effect(&self, latents: &DMatrix<f64>) -> Vec<f64> {
        let mut parents = latents.select_columns(&self.parents);
        if self.family == LatentMechanisms::Sigmoid {
            parents.apply(|value| *value = 1.5 * libm::tanh(2.0 * *value));
        }
        let sums = parents * self.weights.transpose();
        match self.family {
            LatentMechanisms::Quadratic => sums.row_iter().map(|row| row.norm()).collect(),
            _ => sums.data.into(),
        }
    }
}
