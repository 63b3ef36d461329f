//! The effects of one variable on another that a mixing matrix allows, if causes may be hidden.
//!
//! With x = e₁ + a·h and y = b·x + c·h + e₂, the columns are (0, 1), (1, b) and (a, ab + c). The first
//! marks y as the effect. Nothing says which of the others is x's own noise, so each slope could be b.

use nalgebra::DMatrix;
use schemars::JsonSchema;
use serde::Serialize;
use tsify::Tsify;

use crate::methods::standard::Standard;
use crate::numbers::Numbers;
use crate::stats::{Sorted, order};

/// A column within this many degrees of an axis, in standard units, reaches only that variable.
const AXIS_TOLERANCE: f64 = 7.0;

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, Tsify)]
pub struct Effects {
    pub cause: String,
    pub effect: String,
    /// The least-squares slope, which a hidden common cause biases.
    pub regression: f64,
    /// Each could be the change in `effect` for a unit change in `cause`, in ascending order. Empty
    /// if no source reaches only one of the variables, as the effect's own noise must.
    pub allowed: Numbers,
}

impl Effects {
    pub(super) fn new(standard: &Standard, mixing: &DMatrix<f64>) -> Self {
        let own_noise = |effect: usize| {
            let tilt =
                |source| libm::atan2(mixing[(1 - effect, source)].abs(), mixing[(effect, source)].abs());
            let tilts: Vec<f64> = (0..mixing.ncols()).map(|source| tilt(source).to_degrees()).collect();
            Some(order(&tilts)[0]).filter(|&source| tilts[source] < AXIS_TOLERANCE)
        };
        // If each has a source of its own, no effect at all is allowed either way, and the columns' order decides.
        let effect = usize::from(own_noise(1).is_some() || own_noise(0).is_none());
        let (cause, noise) = (1 - effect, own_noise(effect));
        let units = standard.scales[effect].spread / standard.scales[cause].spread;
        let others = (0..mixing.ncols()).filter(|&source| noise.is_some_and(|noise| noise != source));
        let slopes = others.map(|source| units * mixing[(effect, source)] / mixing[(cause, source)]);
        let [x, y] = [cause, effect].map(|variable| standard.values.row(variable));
        Self {
            cause: standard.names[cause].clone(),
            effect: standard.names[effect].clone(),
            regression: units * x.dot(&y) / x.dot(&x),
            allowed: Numbers(
                Sorted::new(&slopes.filter(|slope| slope.is_finite()).collect::<Vec<_>>()).to_vec(),
            ),
        }
    }
}
