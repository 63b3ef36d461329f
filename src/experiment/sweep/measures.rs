//! What a sweep keeps of each run.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::error::{Error, Result};
use crate::experiment::{Outcome, Report};
use crate::graph::Claim;

/// One run of a sweep. On the CPU, all but `seconds` is the same whenever it is repeated.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
pub struct SweepRow {
    /// From 0.
    pub run: u32,
    pub seed: u32,
    /// Present for generated data.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub outcome: Option<Outcome>,
    /// By id. A measure that does not apply to the run is left out.
    #[tsify(type = "Record<string, number>")]
    pub measures: IndexMap<String, f64>,
    /// That of the run's report.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub digest: Option<String>,
    /// The codes of the report's notices.
    pub notices: Vec<String>,
    /// Present if the run was refused.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<RowError>,
    /// The time for the data and the fit, on one thread.
    pub seconds: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
pub struct RowError {
    pub code: String,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Tsify)]
pub struct Measure {
    pub id: &'static str,
    pub label: &'static str,
}

const SECONDS: &str = "seconds";

/// The most telling come first. Links hold these ids, so never rename one.
const MEASURES: [(&str, &str); 29] = [
    ("mcc", "MCC"),
    ("angle", "Angle to the true sources, in degrees"),
    ("rmse", "RMSE of the weights"),
    ("shd", "SHD"),
    ("right", "Share right"),
    ("wrong", "Share wrong"),
    ("guessRight", "Share of best guesses right"),
    ("strength", "Strength of evidence"),
    ("firstCauses", "Share with the first column as the cause"),
    ("forwardGap", "Extra loss of x → y over alternating"),
    ("backwardGap", "Extra loss of y → x over alternating"),
    ("precision", "Precision of the edges"),
    ("recall", "Recall of the edges"),
    ("spearmanMcc", "MCC by Spearman’s correlation"),
    ("likelihoodGap", "Log-likelihood short of the truth’s"),
    ("wrongTargets", "Wrong targets"),
    ("wronglyMixed", "Share of weights wrongly mixed"),
    ("failed", "Share failed or undecided"),
    ("shdUnlessFailed", "SHD without the failed runs"),
    ("mccUnlessFailed", "MCC without the failed runs"),
    ("mixingMse", "MSE of the mixing matrix"),
    ("varRmse", "RMSE of plain VAR"),
    ("rootRmse", "RMSE of VAR’s root"),
    ("logLikelihood", "Held-out log-likelihood"),
    ("misfit", "Misfit"),
    ("edges", "Edges found"),
    ("latents", "Latents or sources found"),
    ("decided", "Share decided"),
    (SECONDS, "Seconds per run"),
];

pub(super) fn check_known(id: &str) -> Result<()> {
    let ids = MEASURES.map(|(id, _)| id);
    if ids.contains(&id) {
        return Ok(());
    }
    Err(Error::InvalidSweep(format!("the measure is \"{id}\", but must be one of {}", ids.join(", "))))
}

impl Measure {
    /// Those that some row has. The time is among them only if it is asked for.
    pub(crate) fn among(rows: &[&SweepRow], has_time: bool) -> Vec<Self> {
        let is_present = |id| (has_time || id != SECONDS) && rows.iter().any(|row| row.value(id).is_some());
        MEASURES.iter().filter(|(id, _)| is_present(id)).map(|&(id, label)| Self { id, label }).collect()
    }
}

impl SweepRow {
    /// A measure by its id, which may be `seconds`.
    pub fn value(&self, id: &str) -> Option<f64> {
        if id == SECONDS {
            self.error.is_none().then_some(self.seconds)
        } else {
            self.measures.get(id).copied()
        }
    }

    /// `is_doubted` says whether a search for unknown interventions has failed or is undecided.
    pub(crate) fn of(run: u32, report: &Report, is_doubted: bool) -> Self {
        let mut row = Self { run, seed: report.seed, digest: Some(report.digest.clone()), ..Self::default() };
        for notice in &report.findings.notices {
            let code = <&str>::from(notice.code).into();
            if !row.notices.contains(&code) {
                row.notices.push(code);
            }
        }
        row.note_score(report, is_doubted);
        row.note_findings(report);
        row
    }

    fn note_score(&mut self, Report { score, findings, .. }: &Report, is_doubted: bool) {
        let Some(score) = score else { return };
        self.outcome = Some(score.outcome);
        self.note_whether("right", score.outcome == Outcome::Right);
        self.note_whether("wrong", score.outcome == Outcome::Wrong);
        let cause = score.truth.as_ref().and_then(|truth| truth.cause.as_ref());
        if let Some((cause, direction)) = cause.zip(findings.direction.as_ref()) {
            self.note_whether("guessRight", *cause == direction.cause);
        }
        if let Some(recovery) = &score.recovery {
            self.note("mcc", recovery.mcc);
            self.note("spearmanMcc", recovery.spearman_mcc);
            self.note("likelihoodGap", recovery.true_log_likelihood - recovery.log_likelihood);
        }
        if let Some(graph) = &score.graph {
            self.note("shd", graph.shd.into());
            self.note("precision", graph.precision);
            self.note("recall", graph.recall);
        }
        if let Some(unmixing) = &score.unmixing {
            self.note_whether("failed", is_doubted || unmixing.matched.is_none());
            if let Some(matched) = &unmixing.matched {
                self.note("mcc", matched.mcc);
                self.note("wrongTargets", matched.wrong_targets.into());
                self.note("wronglyMixed", matched.wrongly_mixed);
                if !is_doubted {
                    self.note("shdUnlessFailed", matched.graph.shd.into());
                    self.note("mccUnlessFailed", matched.mcc);
                }
            }
        }
        if let Some(sources) = &score.sources {
            let [var, root] = sources.baseline_rmse.unwrap_or([f64::NAN; 2]);
            self.note("angle", sources.angle.unwrap_or(f64::NAN));
            self.note("rmse", sources.rmse.unwrap_or(f64::NAN));
            self.note("mixingMse", sources.mixing_mse.unwrap_or(f64::NAN));
            self.note("varRmse", var);
            self.note("rootRmse", root);
        }
    }

    /// What can be said without a truth.
    fn note_findings(&mut self, Report { findings, .. }: &Report) {
        if let Some((direction, evidence)) = findings.direction.as_ref().zip(findings.evidence.as_ref()) {
            self.note_whether("decided", direction.decided);
            self.note_whether("firstCauses", direction.cause == findings.variables[0]);
            self.note("strength", evidence.strength);
            if let [forward, backward, alternating] = &evidence.models[..] {
                self.note("forwardGap", forward.loss - alternating.loss);
                self.note("backwardGap", backward.loss - alternating.loss);
            }
        }
        if let Some(edges) = &findings.edges {
            self.note_whether("decided", findings.claim != Some(Claim::Undecided));
            self.note("edges", edges.len() as f64);
        }
        if let Some(mixing) = &findings.mixing {
            self.note("latents", mixing.len() as f64);
        }
        if let Some(components) = &findings.components {
            self.note("logLikelihood", components.log_likelihood);
        }
        if let Some(unmixing) = &findings.unmixing {
            self.note("misfit", unmixing.misfit.unwrap_or(f64::NAN));
        }
        if let Some(sources) = &findings.sources {
            self.note_whether("decided", sources.identified);
            self.note("misfit", sources.misfit);
        }
    }

    /// JSON has only finite numbers, so any other is left out.
    fn note(&mut self, id: &str, value: f64) {
        debug_assert!(check_known(id).is_ok());
        if value.is_finite() {
            self.measures.insert(id.into(), value);
        }
    }

    fn note_whether(&mut self, id: &str, holds: bool) {
        self.note(id, holds.into());
    }
}
