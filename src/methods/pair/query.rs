//! What-if questions: interventions and counterfactuals.

use schemars::JsonSchema;
use serde::Serialize;
use tsify::Tsify;

use super::equation::{BAND_SHARES, Equation, Noise};
use super::sample::Pair;
use crate::error::{Error, Result};
use crate::methods::Query;
use crate::methods::query::is_beyond;
use crate::numbers::Numbers;
use crate::stats::Sorted;

const DENSITY_POINTS: usize = 80;

/// The reply to a [`Query`], in the user's units. It assumes the report's `direction`.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, Tsify)]
pub struct PairAnswer {
    /// The variable that was not set. The rest describes it.
    pub variable: String,
    /// False when the effect was set, which leaves its cause as it was.
    pub responds: bool,
    /// Whether the value lies beyond the data, where the fit is a guess.
    pub extrapolated: bool,
    /// The 5%, 25%, 50%, 75% and 95% points of its distribution under the intervention.
    pub quantiles: Numbers,
    /// Evenly spaced values, and that distribution's density at each.
    pub values: Numbers,
    pub densities: Numbers,
    /// What the observed point's value would have been.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub counterfactual: Option<f64>,
}

pub fn answer(pair: &Pair, equation: &dyn Equation, query: &Query) -> Result<PairAnswer> {
    let set = usize::from(query.set == pair.names[1]);
    let other = 1 - set;
    let responds = set == equation.cause();

    // The other variable's location and scale in the user's units, given the one that is set.
    let units = pair.scales[other];
    let map_at = |value: f64| {
        let standard = pair.scales[set].standardise(value);
        let [location, scale] = if responds { equation.location_scale(&[standard])[0] } else { [0.0, 1.0] };
        [units.restore(location), units.spread * scale]
    };
    let noise = if responds { equation.noise() } else { Noise::Measured(Sorted::new(&pair.standard[other])) };
    let [location, scale] = map_at(query.to);

    let counterfactual = query.observed.as_ref().map(|observed| {
        let point = pair.names.each_ref().map(|name| observed[name]);
        // The point keeps its own noise.
        let [old_location, old_scale] = map_at(point[set]);
        if responds { location + scale * (point[other] - old_location) / old_scale } else { point[other] }
    });
    if !(location.is_finite() && scale.is_normal() && counterfactual.is_none_or(f64::is_finite)) {
        return Err(Error::InvalidQuery("its values lie too far outside the data".into()));
    }

    let (low, high) = (noise.quantile(0.002), noise.quantile(0.998));
    let width = ((high - low) * 1.2 / DENSITY_POINTS as f64).max(1e-9);
    let edge = |index: usize| (low + high) / 2.0 + (index as f64 - DENSITY_POINTS as f64 / 2.0) * width;
    let shares: Vec<f64> = (0..=DENSITY_POINTS).map(|index| noise.cdf(edge(index))).collect();
    Ok(PairAnswer {
        variable: pair.names[other].clone(),
        responds,
        extrapolated: is_beyond(query.to, &pair.raw[set]),
        quantiles: BAND_SHARES.iter().map(|&share| location + scale * noise.quantile(share)).collect(),
        values: (0..DENSITY_POINTS).map(|index| location + scale * (edge(index) + width / 2.0)).collect(),
        densities: shares.windows(2).map(|ends| (ends[1] - ends[0]) / (width * scale)).collect(),
        counterfactual,
    })
}
