//! What-if questions for the whole graph: interventions and counterfactuals.

use schemars::JsonSchema;
use serde::Serialize;
use tsify::Tsify;

use super::flow::{Flow, finite};
use crate::error::Result;
use crate::methods::Query;
use crate::methods::pair::BAND_SHARES;
use crate::numbers::Numbers;
use crate::random::{Purpose, stream};
use crate::stats::{Sorted, mean};

/// Both outlooks use the same draws, so their difference is far more exact than either.
const DRAWS: usize = 2000;
const BINS: usize = 32;

/// The reply to a [`Query`], in the user's units.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, Tsify)]
pub struct GraphAnswer {
    /// One for each variable but the one that was set, in the order of `variables`.
    pub responses: Vec<Response>,
    /// Whether the value lies beyond the data, where the fit is a guess.
    pub extrapolated: bool,
    /// Whether an undirected edge bears on the answer, which then assumes one of its directions.
    pub ambiguous: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, Tsify)]
pub struct Response {
    pub variable: String,
    /// Whether it descends from the variable that was set. If not, nothing about it changes.
    pub responds: bool,
    /// Evenly spaced values, at which both outlooks give their densities.
    pub values: Numbers,
    /// With nothing set.
    pub before: Outlook,
    /// Under the intervention.
    pub after: Outlook,
    /// What the observed point's value would have been.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub counterfactual: Option<f64>,
}

/// One variable's distribution.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, Tsify)]
pub struct Outlook {
    pub mean: f64,
    /// Its 5%, 25%, 50%, 75% and 95% points.
    pub quantiles: Numbers,
    pub densities: Numbers,
}

impl Flow {
    /// The query's names must have been checked.
    pub(super) fn answer(&self, query: &Query) -> Result<GraphAnswer> {
        let (data, set) = (&self.data, self.position(&query.set)?);
        let (value, downstream) = (finite(data.scales[set].standardise(query.to))?, self.downstream(set));
        // Only the descendants are worked out again, each from its own noise.
        let intervene = |gaussians: &[f64], row: &[f64]| {
            let mut held: Vec<_> =
                (0..row.len()).map(|at| (!downstream.has(at)).then_some(row[at])).collect();
            held[set] = Some(value);
            self.decode(gaussians, &held)
        };

        let (mut random, free) = (stream(0, Purpose::Samples), vec![None; data.size()]);
        let draw = |_| {
            let gaussians = self.draw(&mut random);
            let before = self.decode(&gaussians, &free);
            let after = intervene(&gaussians, &before);
            [before, after]
        };
        let draws: Vec<[Vec<f64>; 2]> = (0..DRAWS).map(draw).collect();
        let counterfactual = query.observed.as_ref().map(|observed| {
            let row = self.density.standardise(data.places.iter().map(|&at| observed[&data.names[at]]));
            let gaussians: Vec<f64> =
                self.density.encode(&row).into_iter().map(|(gaussian, _)| gaussian).collect();
            (observed, intervene(&gaussians, &row))
        });

        let respond = |&at: &usize| {
            let (variable, responds) = (data.names[at].clone(), downstream.has(at));
            let restore = |standard: f64| finite(data.scales[at].restore(standard));
            let sample =
                |side: usize| draws.iter().map(|rows| restore(rows[side][at])).collect::<Result<Vec<_>>>();
            let (values, [before, after]) = outlooks([Sorted::new(&sample(0)?), Sorted::new(&sample(1)?)]);
            finite(after.mean)?;
            let point = counterfactual
                .as_ref()
                .map(|(observed, row)| if responds { restore(row[at]) } else { Ok(observed[&variable]) });
            Ok(Response { counterfactual: point.transpose()?, variable, responds, values, before, after })
        };
        let [low, high] = self.density.bases[set].ends;
        Ok(GraphAnswer {
            responses: data.places.iter().filter(|&&at| at != set).map(respond).collect::<Result<_>>()?,
            extrapolated: !(low..=high).contains(&value),
            ambiguous: downstream.iter().any(|node| !self.class.undecided(node).is_empty()),
        })
    }
}

/// Summarises two samples on one grid.
fn outlooks(samples: [Sorted; 2]) -> (Numbers, [Outlook; 2]) {
    let low = samples[0].quantile(0.005).min(samples[1].quantile(0.005));
    let width = (samples[0].quantile(0.995).max(samples[1].quantile(0.995)) - low) / BINS as f64;
    let values: Numbers = (0..BINS).map(|bin| low + (bin as f64 + 0.5) * width).collect();
    let outlook = |sample: &Sorted| {
        // Overlapping windows smooth the histogram.
        let density =
            |&at: &f64| (sample.share_below(at + width) - sample.share_below(at - width)) / (2.0 * width);
        Outlook {
            mean: mean(sample),
            quantiles: BAND_SHARES.iter().map(|&share| sample.quantile(share)).collect(),
            densities: values.iter().map(density).collect(),
        }
    };
    let outlooks = samples.each_ref().map(outlook);
    (values, outlooks)
}
