//! Learned mechanisms beside the true ones, in the true latents' units.

use ndarray::Array2;

use super::recovery::Comparison;
use super::{MechanismBand, MechanismCurve, RecoveryScore};
use crate::numbers::Numbers;
use crate::stats::Sorted;

const POINTS: usize = 25;
/// A curve leaves out this share of the parent's values at either end.
const MARGIN: f64 = 0.03;
const OBSERVATIONAL_ROWS: usize = 500;

/// Converts between a true latent and its match by equal ranks, which undoes any monotone distortion.
struct Units {
    /// The match's position among the recovered latents.
    position: usize,
    is_reversed: bool,
    truth: Sorted,
    recovered: Sorted,
}

impl Units {
    fn recovered_at(&self, value: f64) -> f64 {
        self.recovered.quantile(self.oriented(self.truth.share_below(value)))
    }

    fn true_at(&self, value: f64) -> f64 {
        self.truth.quantile(self.oriented(self.recovered.share_below(value)))
    }

    fn oriented(&self, share: f64) -> f64 {
        if self.is_reversed { 1.0 - share } else { share }
    }
}

pub(super) fn mechanism_curves(shown: &Comparison, score: &RecoveryScore) -> Vec<MechanismCurve> {
    let (graph, model) = (&shown.truth.design.graph, &shown.truth.model);
    if graph.is_empty() || shown.recovered[0].len() < 2 {
        return Vec::new();
    }
    let units_of = |(latent, &position): (usize, &usize)| Units {
        position,
        is_reversed: score.correlations[position][latent] < 0.0,
        truth: Sorted::new(&shown.true_latents[latent]),
        recovered: Sorted::new(&shown.recovered[position]),
    };
    let units: Vec<Units> = score.matching.iter().enumerate().map(units_of).collect();
    let observational = |column: &Vec<f64>| {
        let values = column.iter().step_by(model.environments()).take(OBSERVATIONAL_ROWS);
        Sorted::new(&values.copied().collect::<Vec<_>>())
    };
    let usual: Vec<Sorted> = shown.truth.latents.iter().map(observational).collect();

    let curve = |(parent, child): (usize, usize)| {
        let [low, high] = [MARGIN, 1.0 - MARGIN].map(|share| usual[parent].quantile(share));
        let at: Numbers =
            (0..POINTS).map(|point| low + (high - low) * point as f64 / (POINTS - 1) as f64).collect();
        let mut inputs = vec![usual.iter().map(|values| values.quantile(0.5)).collect::<Vec<_>>(); POINTS];
        let mut recovered = Array2::zeros((POINTS, units.len()));
        for (point, input) in inputs.iter_mut().enumerate() {
            input[parent] = at[point];
            for (units, &value) in units.iter().zip(&*input) {
                recovered[[point, units.position]] = units.recovered_at(value);
            }
        }
        let (mechanism, units) = (&model.mechanisms[0][child], &units[child]);
        let learned = |noise: f64| {
            let responses =
                shown.model.respond(recovered.view(), 0, if units.is_reversed { -noise } else { noise });
            responses.column(units.position).iter().map(|&value| units.true_at(value)).collect()
        };
        MechanismCurve {
            latent: graph.names()[child].clone(),
            parent: graph.names()[parent].clone(),
            truth: band(|noise| inputs.iter().map(|input| mechanism.respond(input, noise)).collect()),
            learned: band(learned),
            at,
        }
    };
    let edges =
        (0..units.len()).flat_map(|child| graph.parents(child).iter().map(move |&parent| (parent, child)));
    edges.map(curve).collect()
}

fn band(at_noise: impl Fn(f64) -> Numbers) -> MechanismBand {
    MechanismBand { low: at_noise(-1.0), median: at_noise(0.0), high: at_noise(1.0) }
}
