//! How one latent follows from its parents.

use libm::{exp, log, tanh};
use rand::RngExt;

use super::{Noise, World, WorldMechanisms};
use crate::random::Stream;

/// latent = shift + Σ effect(parent) + spread · Π widening(parent) · noise.
#[derive(Clone, Debug, PartialEq)]
pub struct Mechanism {
    pub influences: Vec<Influence>,
    pub shift: f64,
    pub spread: f64,
    pub noise: Noise,
}

/// With s = tanh(parent − centre), the effect is slope · parent + bend · s, and the widening exp(widening · s).
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Influence {
    pub parent: usize,
    pub slope: f64,
    pub bend: f64,
    pub centre: f64,
    pub widening: f64,
}

impl Influence {
    pub(super) fn draw(parent: usize, world: &World, random: &mut Stream) -> Self {
        let mut signed =
            |least: f64| random.random_range(least..1.0) * if random.random() { 1.0 } else { -1.0 };
        let weight = world.strength * signed(world.least_weight.unwrap_or(0.5));
        let (widening, centre) = (0.5 * signed(0.5), 0.5 * signed(0.5));
        match world.mechanisms {
            WorldMechanisms::LocationScale => {
                Self { parent, slope: 0.0, bend: 2.0 * weight, centre, widening }
            }
            _ => Self { parent, slope: weight, ..Self::default() },
        }
    }
}

impl Mechanism {
    /// The latent's value for a normal score, given the parents' values among `latents`.
    pub fn respond(&self, latents: &[f64], score: f64) -> f64 {
        let (location, scale) = self.location_and_scale(latents);
        location + scale * self.noise.at(score)
    }

    /// The inverse of [`Mechanism::respond`].
    pub fn score(&self, latents: &[f64], value: f64) -> f64 {
        let (location, scale) = self.location_and_scale(latents);
        self.noise.score((value - location) / scale)
    }

    pub fn log_density(&self, latents: &[f64], value: f64) -> f64 {
        let (location, scale) = self.location_and_scale(latents);
        self.noise.log_density((value - location) / scale) - log(scale)
    }

    fn location_and_scale(&self, latents: &[f64]) -> (f64, f64) {
        let (mut location, mut scale) = (self.shift, self.spread);
        for &Influence { parent, slope, bend, centre, widening } in &self.influences {
            location += slope * latents[parent];
            if bend != 0.0 || widening != 0.0 {
                let curve = tanh(latents[parent] - centre);
                location += bend * curve;
                scale *= exp(widening * curve);
            }
        }
        (location, scale)
    }
}
