//! Reports as text for a terminal.

use unmix::compute::Backend;
use unmix::methods::pair::{PairAnswer, PairEvidence};
use unmix::methods::{Answer, Query};
use unmix::{Experiment, Report};

pub fn of(experiment: &Experiment, report: &Report) -> String {
    let findings = &report.findings;
    let mut lines = vec![findings.verdict.clone()];
    lines.extend(report.score.iter().map(|score| score.summary.clone()));
    lines.extend(findings.evidence.iter().flat_map(|evidence| evidence_lines(evidence, &findings.variables)));
    lines.extend(
        experiment
            .queries
            .iter()
            .zip(&report.answers)
            .flat_map(|(query, answer)| answer_lines(query, answer)),
    );
    lines.push(String::new());
    lines.extend(findings.notices.iter().map(|notice| format!("Note: {}", notice.message)));
    let backend = if report.backend.kind == Backend::Gpu { "GPU" } else { "CPU" };
    let Report { method, seed, steps, digest, .. } = report;
    lines.push(format!(
        "{} on {} rows, seed {seed}: {steps} steps on the {backend}, digest {digest}",
        method.label(),
        findings.rows
    ));
    lines.iter().map(|line| printable(line)).collect::<Vec<_>>().join("\n")
}

pub fn preset_list() -> String {
    let lines: Vec<String> =
        unmix::presets().iter().map(|preset| format!("{:22} {}", preset.name, preset.title)).collect();
    lines.join("\n")
}

/// Keeps a column name from steering the terminal.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

fn evidence_lines(evidence: &PairEvidence, variables: &[String]) -> Vec<String> {
    let label = |cause: Option<&String>| match cause {
        Some(cause) => format!("{cause} → {}", variables[usize::from(*cause == variables[0])]),
        None => "alternating".into(),
    };
    let labels: Vec<String> = evidence.models.iter().map(|model| label(model.cause.as_ref())).collect();
    let width = labels.iter().map(|label| label.chars().count()).max().unwrap_or(0);
    let mut lines = vec![String::new(), format!("  {:width$}  loss per row  residual dependence", "flow")];
    for (label, model) in labels.iter().zip(&evidence.models) {
        lines.push(format!("  {label:width$}  {:12.3}  {:19.1}", model.loss, model.residual_dependence));
    }
    lines.push(format!("  Strength of evidence: {:.2} (1 is enough to decide)", evidence.strength));
    lines
}

fn answer_lines(query: &Query, answer: &Answer) -> Vec<String> {
    match answer {
        Answer::Pair(answer) => pair_answer_lines(query, answer),
        Answer::Latent(_) => Vec::new(),
    }
}

fn pair_answer_lines(query: &Query, answer: &PairAnswer) -> Vec<String> {
    let [low, median, high] = [0, 2, 4].map(|index| significant(answer.quantiles[index]));
    let change = if answer.responds { "has" } else { "is unchanged, with" };
    let (set, to, other) = (&query.set, query.to, &answer.variable);
    let mut lines = vec![
        String::new(),
        format!(
            "With {set} set to {to}, {other} {change} median {median}, and 90% between {low} and {high}."
        ),
    ];
    lines.extend(
        answer
            .counterfactual
            .map(|value| format!("The observed point would have had {other} = {}.", significant(value))),
    );
    lines.extend(answer.extrapolated.then(|| "That value lies beyond the data, so this is a guess.".into()));
    lines
}

/// Four significant digits, and more only before the decimal point.
fn significant(value: f64) -> String {
    let decimals = (3.0 - value.abs().log10().floor()).clamp(0.0, 20.0) as usize;
    if value == 0.0 { "0".into() } else { format!("{value:.decimals$}") }
}
