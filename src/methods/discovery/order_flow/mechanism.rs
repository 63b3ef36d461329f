//! One variable's row of the triangular flow: given its parents, a bijection with a Gaussian.

use libm::{exp, log};

use super::basis::FEATURES;
use super::family::Family;
use super::noise::NoiseMap;
use super::term::Term;
use super::warp::Warp;

/// Every variable's features in one row. Only the parents' are read.
pub type Features = [[f64; FEATURES]];

/// `warp(value) = location(parents) + scale(parents) · noise(gaussian)`, in standard units.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub struct Mechanism {
    /// Such a mechanism could as well be turned round.
    pub is_linear_gaussian: bool,
    warp: Option<Warp>,
    location: Head,
    log_scale: Head,
    noise: NoiseMap,
}

#[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
struct Head {
    terms: Vec<Term>,
    weights: Vec<f64>,
}

impl Head {
    fn at(&self, row: &Features) -> f64 {
        let mut weights = &self.weights[..];
        let value = |term: &Term| {
            term.evaluate(weights.split_off(..term.features().len()).expect("each feature has a weight"), row)
        };
        self.terms.iter().map(value).sum()
    }
}

impl Mechanism {
    pub fn fit(family: Family) -> Self {
        let fitted = family.fit();
        let noise = fitted.noise().iter().flat_map(|values| values.to_array()).map(f64::from);
        let is_linear = fitted.terms.len() == 1 + family.parents.len() && fitted.spread.is_none();
        Self {
            is_linear_gaussian: is_linear && fitted.shape_gain == 0.0,
            warp: family.sheet.bases[family.child].warp_for(fitted.form),
            noise: NoiseMap::new(
                &family.sheet.regimes[family.regime].select(noise),
                fitted.shape_gain == 0.0,
            ),
            location: Head { terms: fitted.terms, weights: fitted.weights },
            log_scale: fitted
                .spread
                .map_or_else(Head::default, |spread| Head { terms: spread.terms, weights: spread.weights }),
        }
    }

    /// Whether one that was read from a file can be evaluated among this many variables.
    pub fn is_sound(&self, size: usize) -> bool {
        let is_sound = |Head { terms, weights }: &Head| {
            terms.iter().flat_map(|term| term.block()).all(|variable| variable < size)
                && terms.iter().map(|term| term.features().len()).sum::<usize>() <= weights.len()
        };
        is_sound(&self.location) && is_sound(&self.log_scale) && self.noise.is_sound()
    }

    pub fn decode(&self, gaussian: f64, row: &Features) -> f64 {
        let warped = self.location.at(row) + exp(self.log_scale.at(row)) * self.noise.to_noise(gaussian);
        self.warp.map_or(warped, |warp| warp.undo(warped))
    }

    /// The inverse of [`Mechanism::decode`], and the logarithm of its slope.
    pub fn encode(&self, value: f64, row: &Features) -> (f64, f64) {
        let (warped, log_slope) =
            self.warp.map_or((value, 0.0), |warp| (warp.apply(value), warp.log_slope(value)));
        let log_scale = self.log_scale.at(row);
        let (gaussian, slope) = self.noise.to_gaussian((warped - self.location.at(row)) * exp(-log_scale));
        (gaussian, log_slope - log_scale + log(slope))
    }
}
