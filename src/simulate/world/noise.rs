//! The noise of a mechanism: a normal score, perhaps with its upper tail raised, perhaps skewed.

use std::f64::consts::{FRAC_1_SQRT_2, TAU};

use libm::{asinh, cosh, erfc, exp, log, sinh};
use rand::RngExt;
use rand_distr::Exp1;

use crate::random::{Stream, normal};

/// A raised tail multiplies the score's density by 1 + TAIL_WEIGHT · max(0, score − TAIL_START)³.
pub const TAIL_START: f64 = 2.0;
/// Puts about a third of the rows in the tail.
const TAIL_WEIGHT: f64 = 100.0;
/// The sinh–arcsinh skew of Jones and Pewsey (2009).
const SKEW: f64 = 0.6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Noise {
    pub is_skewed: bool,
    pub has_raised_tail: bool,
}

impl Noise {
    /// The noise that a score gives. It increases with the score, and is 0 at 0.
    pub fn at(self, score: f64) -> f64 {
        if self.is_skewed { (sinh(asinh(score) + SKEW) - sinh(SKEW)) / cosh(SKEW) } else { score }
    }

    /// The inverse of [`Noise::at`].
    pub fn score(self, noise: f64) -> f64 {
        if self.is_skewed { sinh(asinh(unscaled(noise)) - SKEW) } else { noise }
    }

    pub fn log_density(self, noise: f64) -> f64 {
        let score = self.score(noise);
        let mut density = -0.5 * (score * score + log(TAU));
        if self.is_skewed {
            let unscaled = unscaled(noise);
            density += log(cosh(SKEW) * ((1.0 + score * score) / (1.0 + unscaled * unscaled)).sqrt());
        }
        if self.has_raised_tail {
            let excess = (score - TAIL_START).max(0.0);
            density += log((1.0 + TAIL_WEIGHT * excess * excess * excess) / (1.0 + added_mass()));
        }
        density
    }

    pub fn draw_score(self, random: &mut Stream) -> f64 {
        if !self.has_raised_tail || random.random::<f64>() * (1.0 + added_mass()) < 1.0 {
            return normal(random);
        }
        // The excess t has density ∝ t³·exp(−TAIL_START·t)·exp(−t²/2): a gamma draw, thinned.
        loop {
            let excess = (0..4).map(|_| random.sample::<f64, _>(Exp1)).sum::<f64>() / TAIL_START;
            if random.random::<f64>() < exp(-0.5 * excess * excess) {
                return TAIL_START + excess;
            }
        }
    }
}

fn unscaled(noise: f64) -> f64 {
    noise * cosh(SKEW) + sinh(SKEW)
}

/// TAIL_WEIGHT · E[max(0, n − a)³] for a standard normal n, which is (a² + 2)·φ(a) − a(a² + 3)·Φ(−a).
fn added_mass() -> f64 {
    let a = TAIL_START;
    let (height, beyond) = (exp(-0.5 * a * a) / TAU.sqrt(), 0.5 * erfc(a * FRAC_1_SQRT_2));
    TAIL_WEIGHT * ((a * a + 2.0) * height - a * (a * a + 3.0) * beyond)
}
