//! How close are the found mixing matrix, graph, transition or effects to the true ones?

use schemars::JsonSchema;
use serde::Serialize;
use tsify::Tsify;

use super::graph::counts;
use crate::experiment::{Outcome, Score};
use crate::graph::{Claim, FoundEdge, GraphScore};
use crate::methods::Findings;
use crate::methods::lfoica::SourcesFindings;
use crate::numbers::Numbers;
use crate::simulate::sources::{SourceShape, SourcesKey};
use crate::stats::{Matching, mean};

/// The largest errors that count as right: in degrees, and in a weight.
const RIGHT_ANGLE: f64 = 5.0;
const RIGHT_WEIGHT: f64 = 0.1;

/// Each figure is present where both the method and the generator have what it compares.
#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct SourcesScore {
    /// The mean angle in degrees between a true column of the mixing matrix and the one matched with it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub angle: Option<f64>,
    /// The mean squared error of the mixing matrix's absolute entries, with the columns matched and each
    /// matrix divided by the length of its first. Present if the number of sources is right.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub mixing_mse: Option<f64>,
    /// The root mean square error over all entries of the weight matrix.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub rmse: Option<f64>,
    /// For a series, the same for plain VAR and for its root.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub baseline_rmse: Option<[f64; 2]>,
}

/// A true source, and the found one that points most nearly its way.
#[derive(Clone, Copy, Debug, Serialize, Tsify)]
pub struct SourceMatch {
    pub found: usize,
    pub degrees: f64,
    /// Whether they have opposite signs.
    pub flipped: bool,
}

pub fn score(key: &SourcesKey, findings: &Findings) -> Option<Score> {
    let details = findings.sources.as_ref();
    let matches = matches(key, findings);
    let edges = findings.edges.as_deref().filter(|_| !key.weights.is_empty());
    let series = details.and_then(|details| details.series.as_ref()).filter(|_| key.series.is_some());
    let figures = SourcesScore {
        angle: matches.first().map(|_| mean(&matches.iter().map(|found| found.degrees).collect::<Vec<_>>())),
        mixing_mse: mixing_mse(key, findings, &matches),
        rmse: edges.map(|edges| rmse(key, edges)),
        baseline_rmse: series.map(|series| [rmse(key, &series.var), rmse(key, &series.root)]),
    };
    let graph = edges
        .filter(|_| key.series.is_none())
        .map(|edges| GraphScore::new(edges, &true_edges(key), Claim::Dag));
    let effects = details.and_then(|details| details.effects.as_ref()).filter(|_| key.weights.nrows() == 2);

    let (is_right, summary) = match (effects, &graph, &figures) {
        (Some(effects), ..) => {
            let truth = key.weights[(1, 0)];
            let is_allowed = effects.cause == key.variables[0]
                && effects.allowed.iter().any(|effect| (effect - truth).abs() < RIGHT_WEIGHT);
            (is_allowed, format!("the true effect is {truth}"))
        }
        (_, Some(graph), &SourcesScore { rmse: Some(rmse), .. }) => {
            let counted = match graph.shd {
                0 => "it matches the true graph".into(),
                _ => format!("its edges are {}", counts(graph)),
            };
            (graph.shd == 0 && rmse < RIGHT_WEIGHT, format!("{counted}, and the weights’ RMSE is {rmse:.3}"))
        }
        (.., &SourcesScore { rmse: Some(rmse), baseline_rmse, .. }) => {
            let others = baseline_rmse
                .map(|[var, root]| format!(", against {var:.3} for VAR and {root:.3} for its root"));
            (rmse < RIGHT_WEIGHT, format!("the transition’s RMSE is {rmse:.3}{}", others.unwrap_or_default()))
        }
        (.., &SourcesScore { angle: Some(angle), .. }) => {
            let (count, found) = (key.mixing.ncols(), findings.mixing.as_ref()?.len());
            (
                angle < RIGHT_ANGLE && found == count,
                format!("the {count} true directions are on average {angle:.1}° from those found"),
            )
        }
        _ => return None,
    };
    let (outcome, judgement) = match details {
        Some(SourcesFindings { identified: false, .. }) => (Outcome::Undecided, "Against the truth"),
        _ if is_right => (Outcome::Right, "Right"),
        _ => (Outcome::Wrong, "Wrong"),
    };
    let summary = format!("{judgement}: {summary}.{}", obstacle(key).unwrap_or_default());
    Some(Score { sources: Some(figures), graph, ..Score::new(outcome, summary) })
}

/// One for each true source, and one to one if as many were found. Empty without two mixing matrices.
pub fn matches(key: &SourcesKey, findings: &Findings) -> Vec<SourceMatch> {
    let Some(found) = findings.mixing.as_ref().filter(|found| !found.is_empty()) else { return Vec::new() };
    let pairing = |source: usize, at: usize| {
        let cosine = cosine(key.mixing.column(source).as_slice(), &found[at]);
        SourceMatch { found: at, degrees: libm::acos(cosine.abs()).to_degrees(), flipped: cosine < 0.0 }
    };
    let sources = 0..key.mixing.ncols();
    if found.len() == sources.len() {
        let closeness =
            |at: usize| sources.clone().map(|source| 90.0 - pairing(source, at).degrees).collect();
        let rows = Matching::best(&sources.clone().map(closeness).collect::<Vec<_>>()).rows;
        return sources.map(|source| pairing(source, rows[source])).collect();
    }
    let nearest = |source| {
        (0..found.len()).map(|at| pairing(source, at)).min_by(|a, b| a.degrees.total_cmp(&b.degrees))
    };
    sources.filter_map(nearest).collect()
}

pub fn true_edges(key: &SourcesKey) -> Vec<FoundEdge> {
    FoundEdge::of_matrix(&key.variables, &key.weights)
}

fn cosine(a: &[f64], b: &Numbers) -> f64 {
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    Some(dot(a, b) / (dot(a, a) * dot(b, b)).sqrt())
        .filter(|cosine| cosine.is_finite())
        .unwrap_or(0.0)
        .clamp(-1.0, 1.0)
}

/// The measure of Ding et al. (2019), who need no matching because they start near the truth.
fn mixing_mse(key: &SourcesKey, findings: &Findings, matches: &[SourceMatch]) -> Option<f64> {
    let found = findings.mixing.as_ref()?;
    let first = matches.first().filter(|_| found.len() == matches.len())?;
    let found_length = found[first.found].iter().map(|entry| entry * entry).sum::<f64>().sqrt();
    let (true_length, mut sum) = (key.mixing.column(0).norm(), 0.0);
    for (column, matched) in key.mixing.column_iter().zip(matches) {
        for (truth, entry) in column.iter().zip(found[matched.found].iter()) {
            let error = truth.abs() / true_length - entry.abs() / found_length;
            sum += error * error;
        }
    }
    Some(sum / key.mixing.len() as f64).filter(|mse| mse.is_finite())
}

fn rmse(key: &SourcesKey, edges: &[FoundEdge]) -> f64 {
    let (mut errors, position) =
        (key.weights.clone(), |name: &String| key.variables.iter().position(|other| other == name));
    for edge in edges {
        if let Some(at) = position(&edge.to).zip(position(&edge.from)) {
            errors[at] -= edge.weight.unwrap_or(0.0);
        }
    }
    errors.norm() / errors.nrows() as f64
}

/// What in the truth keeps any method from finding it.
fn obstacle(key: &SourcesKey) -> Option<&'static str> {
    let column = |source: usize| key.mixing.column(source).normalize();
    if key.shapes.iter().filter(|&&shape| shape == SourceShape::Gaussian).count() > 1 {
        return Some(" Gaussian sources can be remixed without changing the data.");
    }
    let has_parallel =
        (0..key.mixing.ncols()).any(|a| (0..a).any(|b| column(a).dot(&column(b)).abs() > 0.999));
    has_parallel.then_some(" Two true columns are parallel, so their sources add up to one.")
}
