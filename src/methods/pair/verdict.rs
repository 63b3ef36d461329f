//! Turns the comparison of two directions into a verdict.

use schemars::JsonSchema;
use serde::Serialize;
use tsify::Tsify;

use super::sample::Pair;
use crate::methods::Findings;
use crate::methods::fitted::{Form, RowMap};
use crate::notice::NoticeCode;
use crate::stats::{RankCosines, dependence};

const ROWS_TO_DECIDE: usize = 30;
/// Independent columns exceed this [`dependence`] in about 1 sample of 1,000.
const DEPENDENT: f64 = 17.0;

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, Tsify)]
pub struct Direction {
    /// Always the best guess, even when undecided.
    pub cause: String,
    pub effect: String,
    /// False when the evidence is weak.
    pub decided: bool,
}

/// The figures behind a [`Direction`].
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct PairEvidence {
    /// The weight of evidence for the best guess, scaled so that 1 is just enough to decide.
    pub strength: f64,
    /// The log-likelihood of the best guess less that of its reverse, in nats per row.
    pub likelihood_ratio: f64,
    /// The flow with the first variable as its cause, then the second; then any without a cause.
    pub models: Vec<ModelScore>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ModelScore {
    /// Absent for the alternating stack.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub cause: Option<String>,
    /// The mean negative log-likelihood in nats per row, in the user's units. It is taken on
    /// held-out rows; `cause-effect` uses all rows and adds a charge for complexity.
    pub loss: f64,
    /// How much the two noise terms still depend on each other. Independent ones score about 6.
    pub residual_dependence: f64,
}

impl PairEvidence {
    pub(crate) fn numbers(&self) -> impl Iterator<Item = f64> {
        let models = self.models.iter().flat_map(|model| [model.loss, model.residual_dependence]);
        [self.strength].into_iter().chain(models)
    }
}

/// The position of the best guess for the cause.
pub fn guessed_cause(findings: &Findings) -> usize {
    findings.direction.as_ref().is_some_and(|direction| direction.cause == findings.variables[1]).into()
}

/// The log-likelihood ratio per row that it takes to decide. Linear-Gaussian pairs, which have no
/// direction to find, stay below it.
pub fn decisive_ratio(rows: usize) -> f64 {
    3.0 / rows as f64 + 0.25 / (rows as f64).sqrt()
}

/// A method's own comparison of the two directions.
pub struct Comparison {
    /// Positive when the first variable looks like the cause.
    pub lean: f64,
    /// At 1 it is enough to decide.
    pub strength: f64,
    pub models: Vec<ModelScore>,
    /// A sentence to follow the verdict.
    pub remark: Option<String>,
}

impl Comparison {
    /// Applies the doubts that all methods share, and words the result.
    pub fn conclude(self, pair: &Pair) -> Findings {
        let cause = if self.lean == 0.0 { pair.lead } else { (self.lean < 0.0).into() };
        let (from, to) = (&pair.names[cause], &pair.names[1 - cause]);
        let mut notices = pair.notices.clone();
        let mut obstacle = obstacle(pair);
        if obstacle.is_none() && self.models[cause].residual_dependence > DEPENDENT {
            obstacle =
                Some(format!("“{from} causes {to}” is the better guess, but its flow does not fit the data"));
            notices.push(NoticeCode::Misfit.says(format!(
                "The noise left in {to} still depends on {from}. There may be a hidden common cause, or a mechanism that this flow has not learned."
            )));
        }

        let strength = if obstacle.is_some() { 0.0 } else { self.strength };
        let decided = strength >= 1.0;
        let verdict = match obstacle {
            Some(obstacle) => format!("Undecided: {obstacle}."),
            None if decided => format!("The data favour “{from} causes {to}”."),
            None => format!("Undecided: the data lean towards “{from} causes {to}”, but not clearly enough."),
        };
        let likelihood_ratio = self.models[1 - cause].loss - self.models[cause].loss;
        Findings {
            verdict: self.remark.map_or(verdict.clone(), |remark| format!("{verdict} {remark}")),
            variables: pair.names.to_vec(),
            rows: pair.rows() as u32,
            direction: Some(Direction { cause: from.clone(), effect: to.clone(), decided }),
            evidence: Some(PairEvidence { strength, likelihood_ratio, models: self.models }),
            notices,
            ..Findings::default()
        }
    }
}

/// Why no comparison of flows could be believed on these data, if that is so.
fn obstacle(pair: &Pair) -> Option<String> {
    let [first, second] = &pair.names;
    let [a, b] = pair.standard.each_ref().map(|values| RankCosines::of(values));
    if pair.rows() < ROWS_TO_DECIDE {
        Some(format!("{} rows are too few to tell, and it takes at least {ROWS_TO_DECIDE}", pair.rows()))
    } else if pair.distinct_values <= 2 {
        Some("a column with two values has no shape for a flow to compare".into())
    } else if dependence(&a, &b) < DEPENDENT {
        Some(format!("{first} and {second} show no clear dependence, so there may be nothing to orient"))
    } else if is_monotone(&pair.raw) {
        Some(format!(
            "{first} and {second} determine each other, which leaves no noise to tell the directions apart"
        ))
    } else {
        None
    }
}

/// Whether the second column only ever rises, or only ever falls, as the first one rises.
fn is_monotone([x, y]: &[Vec<f64>; 2]) -> bool {
    [1.0, -1.0].into_iter().any(|sign| {
        let mut points: Vec<(f64, f64)> = x.iter().zip(y).map(|(&x, y)| (x, sign * y)).collect();
        points.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
        points.is_sorted_by_key(|point| point.1)
    })
}

/// `form` is the flow in the guessed direction.
pub fn noise_map(findings: &Findings, form: Form) -> RowMap {
    let mut map = RowMap::to_noise(&findings.variables, form);
    if let Some(Direction { cause, effect, decided, .. }) = &findings.direction {
        let doubt = if *decided { "" } else { ", which the data leave undecided" };
        map.about += &format!(" It assumes “{cause} causes {effect}”{doubt}.");
    }
    map
}
