//! Snapshots of a pair fit for drawing, in the user's units unless noted.

use serde::Serialize;
use tsify::Tsify;

use super::equation::{BAND_SHARES, Equation};
use super::sample::Pair;
use crate::methods::LossCurve;
use crate::numbers::Numbers;
use crate::stats::Sorted;

/// More would only blacken a plot.
pub const MAX_POINTS: usize = 1500;
const CURVE_POINTS: usize = 100;

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct PairView {
    pub variables: [String; 2],
    /// The fitted rows, or a random 1,500 of them, by variable.
    pub points: [Numbers; 2],
    /// The range worth showing for each variable. It leaves out far outliers.
    pub frame: [[f64; 2]; 2],
    /// How many of the points lie outside the frame.
    pub outside: u32,
    pub models: Vec<ModelView>,
}

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct ModelView {
    /// The position of the cause. The alternating stack has none.
    #[tsify(optional)]
    pub cause: Option<usize>,
    pub losses: LossCurve,
    #[tsify(optional)]
    pub equation: Option<EquationView>,
    #[tsify(optional)]
    pub density: Option<DensityView>,
}

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct EquationView {
    /// Values of the cause, as far as both the data and the frame reach.
    pub causes: Numbers,
    /// The effect's 5%, 25%, 50%, 75% and 95% points at each of them.
    pub bands: [Numbers; 5],
    /// Each point's noise, in units of the fitted scale.
    pub residuals: Numbers,
}

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct DensityView {
    /// Cells along each side of the grid, which covers the frame.
    pub side: usize,
    /// The log density at each cell's centre, row after row, with the first variable along a row.
    pub grid: Numbers,
    /// The log densities whose contours enclose 95%, 80%, 50% and 20% of the flow's mass.
    pub levels: Numbers,
    pub samples: [Numbers; 2],
    /// The first points in standard units: as observed, then after each layer.
    pub stages: Vec<[Numbers; 2]>,
}

impl PairView {
    /// The data alone, with no models yet.
    pub fn of(pair: &Pair) -> Self {
        let points = pair.raw.each_ref().map(|values| Numbers(shown(values).to_vec()));
        let frame = points.each_ref().map(|values| frame(values));
        let is_outside =
            |row: &usize| (0..2).any(|axis| !(frame[axis][0]..=frame[axis][1]).contains(&points[axis][*row]));
        let outside = (0..points[0].len()).filter(is_outside).count() as u32;
        Self { variables: pair.names.clone(), points, frame, outside, models: Vec::new() }
    }

    pub fn draw_equation(&self, pair: &Pair, equation: &dyn Equation) -> EquationView {
        let (cause, effect) = (equation.cause(), 1 - equation.cause());
        let sorted = Sorted::new(&self.points[cause]);
        let (low, high) =
            (sorted[0].max(self.frame[cause][0]), sorted.quantile(1.0).min(self.frame[cause][1]));
        let causes: Numbers = (0..CURVE_POINTS)
            .map(|at| low + (high - low) * (at as f64 / (CURVE_POINTS - 1) as f64))
            .collect();
        let standard: Vec<f64> = causes.iter().map(|&value| pair.scales[cause].standardise(value)).collect();
        let (curve, noise) = (equation.location_scale(&standard), equation.noise());
        let bands = BAND_SHARES.map(|share| {
            let z = noise.quantile(share);
            curve.iter().map(|[location, scale]| pair.scales[effect].restore(location + scale * z)).collect()
        });
        let residuals =
            Numbers(equation.residuals(shown(&pair.standard[cause]), shown(&pair.standard[effect])));
        EquationView { causes, bands, residuals }
    }
}

fn shown(values: &[f64]) -> &[f64] {
    &values[..values.len().min(MAX_POINTS)]
}

fn frame(values: &[f64]) -> [f64; 2] {
    let sorted = Sorted::new(values);
    let [least, low, high, most] = [0.0, 0.01, 0.99, 1.0].map(|share| sorted.quantile(share));
    let reach = if high > low { 0.3 * (high - low) } else { most - least };
    let (from, to) = (least.max(low - reach), most.min(high + reach));
    let margin = 0.06 * (to - from);
    [from - margin, to + margin]
}
