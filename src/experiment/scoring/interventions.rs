//! How close are found latents, their graph and their targets to the true ones?

use indexmap::IndexMap;
use nalgebra::DMatrix;
use schemars::JsonSchema;
use serde::Serialize;
use tsify::Tsify;

use crate::experiment::{Outcome, Score};
use crate::graph::{Claim, FoundEdge, GraphScore, Nodes};
use crate::methods::Findings;
use crate::methods::umni::{InterventionsView, Stage};
use crate::numbers::Numbers;
use crate::simulate::MultiNodeKey;
use crate::stats::symmetric::inverse;
use crate::stats::{Matching, correlations, standard_deviation};

/// In standard units. A larger weight on a latent that should be absent counts as wrongly mixed.
const LEAST_MIXING: f64 = 0.1;

/// What lies behind generated data, and each of the view's stages held against it.
#[derive(Clone, Debug, Serialize, Tsify)]
pub struct TrueLatents {
    pub latents: Vec<String>,
    pub edges: Vec<FoundEdge>,
    #[tsify(type = "Record<string, string[]>")]
    pub targets: IndexMap<String, Vec<String>>,
    /// Each latent's effect on the variables, per standard deviation.
    pub mixing: Vec<Numbers>,
    pub stages: Vec<UnmixingScore>,
}

/// All is measured on observational rows.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, Tsify)]
pub struct UnmixingScore {
    /// Each found latent as a weighted sum of the true ones, in standard units: `[found][true]`.
    pub weights: Vec<Numbers>,
    /// Present if there are as many found latents as true ones.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub matched: Option<MatchedLatents>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct MatchedLatents {
    /// For each true latent, the position of the found one that is matched with it.
    pub matching: Vec<usize>,
    /// The mean absolute correlation of those pairs.
    pub mcc: f64,
    /// Of the weights that should be zero, the share above 0.1. A closure allows those on ancestors.
    pub wrongly_mixed: f64,
    /// The cells of the environment-by-target matrix that are wrong.
    pub wrong_targets: u32,
    /// In the true latents' names, and against the transitive closure if only that is claimed.
    pub graph: GraphScore,
}

/// What a stage or a report claims about its latents.
struct Claims<'a> {
    names: Vec<&'a String>,
    edges: &'a [FoundEdge],
    claim: Claim,
    targets: &'a IndexMap<String, Vec<String>>,
}

pub fn assess(key: &MultiNodeKey, view: &InterventionsView) -> TrueLatents {
    let (names, sample) = (key.dag.names(), key.sample());
    let stage = |Stage { latents, unmixing, edges, claim, targets, .. }: &Stage| {
        let values = unmixing.iter().map(|weights| {
            (&sample.observed * DMatrix::from_column_slice(weights.len(), 1, weights)).data.into()
        });
        compare(
            key,
            &values.collect::<Vec<_>>(),
            &Claims { names: latents.iter().collect(), edges, claim: *claim, targets },
        )
    };
    let targets = |(label, hits): (usize, &Nodes)| {
        (label.to_string(), hits.iter().map(|at| names[at].clone()).collect())
    };
    let effects = |(latent, values): (usize, &Vec<f64>)| {
        (key.mixing.column(latent) * standard_deviation(values)).iter().copied().collect()
    };
    TrueLatents {
        latents: names.to_vec(),
        edges: FoundEdge::from_parents(names, &key.parents()),
        targets: key.hits.iter().enumerate().map(targets).collect(),
        mixing: sample.latents.iter().enumerate().map(effects).collect(),
        stages: view.stages.iter().map(stage).collect(),
    }
}

pub fn score(key: &MultiNodeKey, findings: &Findings) -> Option<Score> {
    let (latents, claim) = (findings.latents.as_ref()?, findings.claim?);
    let claims = Claims {
        names: latents.keys().collect(),
        edges: findings.edges.as_ref()?,
        claim,
        targets: findings.targets.as_ref()?,
    };
    let sampled = |values: &Numbers| key.sample().rows.iter().map(|&row| values[row]).collect();
    let unmixing = compare(key, &latents.values().map(sampled).collect::<Vec<_>>(), &claims);
    let (outcome, summary) = match &unmixing.matched {
        None => {
            let outcome = if claim == Claim::Undecided { Outcome::Undecided } else { Outcome::Wrong };
            (outcome, format!("In truth there are {} latents, not {}.", key.dag.names().len(), latents.len()))
        }
        Some(matched) if claim == Claim::Undecided => {
            (Outcome::Undecided, format!("The latents as they stand have MCC {:.3}.", matched.mcc))
        }
        Some(MatchedLatents { mcc, wrong_targets, graph, .. }) => {
            let truth = if claim == Claim::TransitiveClosure {
                "the true transitive closure"
            } else {
                "the true graph"
            };
            let targets = if *wrong_targets == 0 {
                "every target right".into()
            } else {
                format!("targets wrong in {wrong_targets} of {} cells", latents.len() * (key.hits.len() - 1))
            };
            let is_right = graph.shd == 0 && *wrong_targets == 0;
            let (outcome, judgement) =
                if is_right { (Outcome::Right, "Right") } else { (Outcome::Wrong, "Not exact") };
            (outcome, format!("{judgement}: SHD {} against {truth}, MCC {mcc:.3}, and {targets}.", graph.shd))
        }
    };
    let graph = unmixing.matched.as_ref().map(|matched| matched.graph.clone());
    Some(Score { graph, unmixing: Some(unmixing), ..Score::new(outcome, summary) })
}

/// `found` has each latent's values in the key's sample.
fn compare(key: &MultiNodeKey, found: &[Vec<f64>], claims: &Claims) -> UnmixingScore {
    let (truth, names) = (&key.sample().latents, key.dag.names());
    let size = truth.len();
    let (across, among) = (correlations(found, truth), correlations(truth, truth));
    let matrix = |rows: &[Vec<f64>]| DMatrix::from_row_slice(rows.len(), size, &rows.concat());
    let weights = matrix(&across) * inverse(&matrix(&among)).unwrap_or_else(|| DMatrix::identity(size, size));

    let matched = (found.len() == size).then(|| {
        let Matching { rows: matching, mean: mcc } = Matching::best(&across);
        let true_name = |name: &String| {
            names
                .iter()
                .zip(&matching)
                .find(|&(_, &at)| claims.names[at] == name)
                .map_or(name, |(name, _)| name)
                .clone()
        };
        let renamed = |edge: &FoundEdge| FoundEdge {
            from: true_name(&edge.from),
            to: true_name(&edge.to),
            ..edge.clone()
        };
        let is_closure = claims.claim == Claim::TransitiveClosure;
        let causes = if is_closure { Nodes::closure(&key.parents()) } else { key.parents() };

        let cells = || (0..size).flat_map(|latent| (0..size).map(move |other| (latent, other)));
        let absent: Vec<_> = cells()
            .filter(|&(latent, other)| latent != other && !(is_closure && causes[latent].has(other)))
            .collect();
        let mixed = absent
            .iter()
            .filter(|&&(latent, other)| weights[(matching[latent], other)].abs() > LEAST_MIXING)
            .count();
        let wrong_in = |(label, hits): (usize, &Nodes)| {
            let found = claims.targets.get(&label.to_string()).map_or(&[][..], Vec::as_slice);
            (0..size)
                .filter(|&latent| hits.has(latent) != found.contains(claims.names[matching[latent]]))
                .count()
        };
        MatchedLatents {
            mcc,
            wrongly_mixed: mixed as f64 / absent.len() as f64,
            wrong_targets: key.hits.iter().enumerate().map(wrong_in).sum::<usize>() as u32,
            graph: GraphScore::new(
                &claims.edges.iter().map(renamed).collect::<Vec<_>>(),
                &FoundEdge::from_parents(names, &causes),
                claims.claim,
            ),
            matching,
        }
    });
    UnmixingScore { weights: Numbers::rows_of(&weights), matched }
}
