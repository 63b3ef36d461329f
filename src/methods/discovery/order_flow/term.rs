//! The parts from which a mechanism is summed, and their priors.

use std::ops::Range;

use super::basis::{COSINES, CURVE, FEATURES, Form, SLOW};

/// Where a twist's features are among an interaction's.
pub const TWIST: [usize; 3] = [0, 1, SLOW.end - SLOW.start];

/// A run of features that enters a mechanism as a whole.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Term {
    /// The constant, which is kept among this variable's features.
    One(usize),
    Line(usize, Form),
    Curve(usize),
    /// The products of two variables' slow cosines.
    Interaction(usize, usize),
    /// Acts on the logarithm of the noise's scale, where the others act on its location.
    Spread(usize),
    /// The slowest part of a curve, which costs less where there is no more to it.
    Bend(usize),
    /// Likewise for an interaction: its three slowest products.
    Twist(usize, usize),
    /// The product of three variables' slowest cosines.
    Triple(usize, usize, usize),
}

impl Term {
    /// The variables whose features it uses. Terms share a block only if they are of one variable.
    pub fn block(self) -> [usize; 3] {
        match self {
            Self::One(a) | Self::Line(a, _) | Self::Curve(a) | Self::Bend(a) | Self::Spread(a) => [a; 3],
            Self::Interaction(a, b) => [a, b, b],
            Self::Twist(a, b) => [a, a, b],
            Self::Triple(a, b, c) => [a, b, c],
        }
    }

    pub fn is_product(self) -> bool {
        matches!(self, Self::Interaction(..) | Self::Twist(..) | Self::Triple(..))
    }

    /// Its place among its block's features.
    pub fn features(self) -> Range<usize> {
        match self {
            Self::One(_) | Self::Triple(..) => 0..1,
            Self::Line(_, form) => form as usize..form as usize + 1,
            Self::Curve(_) => CURVE,
            Self::Bend(_) => SLOW.start..SLOW.start + 3,
            Self::Interaction(..) => 0..SLOW.len() * SLOW.len(),
            Self::Twist(..) => 0..TWIST.len(),
            Self::Spread(_) => SLOW,
        }
    }

    /// For each of the block's variables, its factor in one of the term's features. Feature 0 is 1.
    pub fn factors(self, feature: usize) -> [usize; 3] {
        let pair = |at: usize| [SLOW.start + at / SLOW.len(), 0, SLOW.start + at % SLOW.len()];
        match self {
            Self::Interaction(..) => pair(feature),
            Self::Twist(..) => pair(TWIST[feature]),
            Self::Triple(..) => [SLOW.start; 3],
            _ => [self.features().start + feature, 0, 0],
        }
    }

    /// One of its features, from a table of every variable's.
    #[inline]
    pub fn feature(self, feature: usize, table: &[[f64; FEATURES]]) -> f64 {
        let ([a, b, c], [i, j, k]) = (self.block(), self.factors(feature));
        table[a][i] * table[b][j] * table[c][k]
    }

    /// The prior's inverse variance for one weight: faster waves are held closer to zero. Lines have
    /// no prior, so that equivalent linear Gaussian graphs score exactly the same.
    pub fn stiffness(self, feature: usize) -> f64 {
        let frequency = (feature + 1) as f64;
        match self {
            Self::One(_) | Self::Line(..) => 0.0,
            Self::Curve(_) if feature >= COSINES => 9.0,
            Self::Curve(_) => frequency * frequency,
            Self::Bend(_) => 4.0 * frequency * frequency * frequency,
            Self::Interaction(..) => {
                let both = ((feature / SLOW.len() + 1) * (feature % SLOW.len() + 1)) as f64;
                3.0 * both * both.sqrt()
            }
            Self::Twist(..) if feature == 0 => 4.0,
            Self::Twist(..) => 10.0,
            Self::Triple(..) => 2.0,
            Self::Spread(_) => 20.0 * frequency,
        }
    }

    /// In nats, beside the prior. Small terms are many, and chance alone would pay for some.
    pub fn charge(self) -> f64 {
        if matches!(self, Self::Bend(_) | Self::Twist(..) | Self::Triple(..)) { 0.75 } else { 0.0 }
    }

    /// Its weighted sum in one row, given every variable's features there.
    pub fn evaluate(self, weights: &[f64], row: &[[f64; FEATURES]]) -> f64 {
        let mix =
            |weights: &[f64], features: &[f64]| weights.iter().zip(features).map(|(w, f)| w * f).sum::<f64>();
        match self {
            Self::One(_) => weights[0],
            Self::Interaction(a, b) => weights
                .chunks(SLOW.len())
                .zip(&row[a][SLOW])
                .map(|(weights, a)| a * mix(weights, &row[b][SLOW]))
                .sum(),
            Self::Twist(..) | Self::Triple(..) => {
                weights.iter().enumerate().map(|(at, weight)| weight * self.feature(at, row)).sum()
            }
            _ => mix(weights, &row[self.block()[0]][self.features()]),
        }
    }
}
