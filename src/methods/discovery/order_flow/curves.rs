//! Each edge's fitted mechanism, as a curve to draw.

use serde::Serialize;
use tsify::Tsify;

use super::flow::Flow;
use super::parents::Chooser;
use crate::numbers::Numbers;
use crate::stats::Sorted;

const CURVE_POINTS: usize = 48;
const SHOWN_ROWS: usize = 200;
/// The 95% point of a standard Gaussian.
const BAND: f64 = 1.644_853_627;

/// `to` against `from`, with its other parents at their medians, in the user's units. For an
/// undirected edge it is the direction that the flow happens to use.
#[derive(Clone, Debug, Serialize, Tsify)]
pub struct EdgeMechanism {
    pub from: String,
    pub to: String,
    /// The other parents of `to`.
    pub others: Vec<String>,
    /// Evenly spaced values of `from`.
    pub at: Numbers,
    /// The 5%, 50% and 95% points of `to` at each.
    pub low: Numbers,
    pub median: Numbers,
    pub high: Numbers,
    /// Some rows, as `[from, to]`. Each keeps its own noise, and has the other parents' part taken out.
    pub points: [Numbers; 2],
}

impl Flow {
    pub(super) async fn curves(&self, chooser: &Chooser) -> Vec<EdgeMechanism> {
        let data = &self.data;
        let sorted: Vec<Sorted> = data.values.iter().map(|values| Sorted::new(values)).collect();
        let medians =
            self.density.features(&sorted.iter().map(|values| values.quantile(0.5)).collect::<Vec<_>>());
        let mut curves = Vec::new();
        for &to in &data.places {
            let (mechanism, parents) = (&self.density.mechanisms[to], self.dag.parents(to));
            let spared = chooser.sheet.regimes[chooser.own_regime(to)]
                .select((0..data.rows.len()).map(|row| row as f64));
            let rows: Vec<usize> = spared.into_iter().take(SHOWN_ROWS).map(|row| row as usize).collect();
            let mut features = medians.clone();
            let encode = |&row: &usize| {
                parents
                    .iter()
                    .for_each(|at| features[at] = self.density.bases[at].features(data.values[at][row]));
                mechanism.encode(data.values[to][row], &features).0
            };
            let gaussians: Vec<f64> = rows.iter().map(encode).collect();

            for from in parents.iter() {
                features.clone_from(&medians);
                let mut respond = |value: f64, gaussian: f64| {
                    features[from] = self.density.bases[from].features(value);
                    data.scales[to].restore(mechanism.decode(gaussian, &features))
                };
                let [first, last] = [0.005, 0.995].map(|share| sorted[from].quantile(share));
                let at = (0..CURVE_POINTS)
                    .map(|step| first + (last - first) * step as f64 / (CURVE_POINTS - 1) as f64);
                let [low, median, high] = [-BAND, 0.0, BAND]
                    .map(|gaussian| at.clone().map(|value| respond(value, gaussian)).collect());
                let shown = rows.iter().map(|&row| data.values[from][row]).zip(&gaussians);
                let shown = shown.filter(|(value, _)| (first..=last).contains(value));
                let restore = |value: f64| data.scales[from].restore(value);
                curves.push(EdgeMechanism {
                    from: data.names[from].clone(),
                    to: data.names[to].clone(),
                    others: parents.without(from).iter().map(|other| data.names[other].clone()).collect(),
                    at: at.map(restore).collect(),
                    low,
                    median,
                    high,
                    points: [
                        shown.clone().map(|(value, _)| restore(value)).collect(),
                        shown.map(|(value, &gaussian)| respond(value, gaussian)).collect(),
                    ],
                });
                chooser.sheet.work.update(|work| work + 1000 * SHOWN_ROWS);
                chooser.rest().await;
            }
        }
        curves
    }
}
