//! Reports as text for a terminal.

use indexmap::IndexMap;
use unmix::compute::Backend;
use unmix::experiment::RecoveryScore;
use unmix::graph::FoundEdge;
use unmix::methods::cauca::{ComponentsFindings, LatentAnswer, MechanismSummary};
use unmix::methods::discovery::{GraphAnswer, Outlook, Response};
use unmix::methods::pair::{PairAnswer, PairEvidence};
use unmix::methods::{Answer, Query};
use unmix::theory::{AssumptionStatus, SpuriousFamily, Theory};
use unmix::{Experiment, NoticeCode, Report};

use crate::sources;

const EXTRAPOLATED: &str = "That value lies beyond the data, so this is a guess.";

pub fn of(experiment: &Experiment, report: &Report) -> String {
    let findings = &report.findings;
    let mut lines = vec![findings.verdict.clone()];
    lines.extend(report.score.iter().map(|score| score.summary.clone()));
    lines.extend(findings.evidence.iter().flat_map(|evidence| evidence_lines(evidence, &findings.variables)));
    lines.extend(findings.edges.iter().flat_map(|edges| edge_lines(edges)));
    lines.extend(findings.targets.iter().flat_map(target_lines));
    lines.extend(sources::mixing_lines(findings));
    lines.extend(
        findings.sources.iter().flat_map(|details| sources::detail_lines(details, &findings.variables)),
    );
    lines.extend(report.theory.iter().flat_map(theory_lines));
    if let Some((score, theory)) = report.score.as_ref().zip(report.theory.as_ref()) {
        lines.extend(score.recovery.iter().flat_map(|recovery| dependence_lines(recovery, theory)));
    }
    lines.extend(report.spurious.iter().flat_map(spurious_lines));
    lines.extend(findings.components.iter().flat_map(mechanism_lines));
    lines.extend(
        experiment
            .queries
            .iter()
            .zip(&report.answers)
            .flat_map(|(query, answer)| answer_lines(query, answer, &findings.variables)),
    );
    lines.push(String::new());
    // That notice repeats the theory, which is printed above.
    let notices = findings
        .notices
        .iter()
        .filter(|notice| report.theory.is_none() || notice.code != NoticeCode::NotIdentifiable);
    lines.extend(notices.map(|notice| format!("Note: {}", notice.message)));
    let doubts = report.checks.iter().filter_map(|check| check.doubt.as_ref());
    let untold = doubts.filter(|&doubt| findings.notices.iter().all(|notice| notice.message != *doubt));
    lines.extend(untold.map(|doubt| format!("Note: {doubt}")));
    let passed: Vec<&str> = report
        .checks
        .iter()
        .filter(|check| check.doubt.is_none())
        .map(|check| check.label.as_str())
        .collect();
    if !passed.is_empty() {
        lines.push(format!("Checks passed: {}.", passed.join(". ")));
    }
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
    let turns_text = |letter| matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.replace(|letter: char| letter.is_control() || turns_text(letter), " ")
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

pub fn edge_lines(edges: &[FoundEdge]) -> Vec<String> {
    let line = |FoundEdge { from, to, kind, weight }: &FoundEdge| {
        let weight = weight.map(|weight| format!("  (weight {})", significant(weight))).unwrap_or_default();
        format!("  {from} {} {to}{weight}", kind.symbol())
    };
    edges.first().map(|_| String::new()).into_iter().chain(edges.iter().map(line)).collect()
}

fn target_lines(targets: &IndexMap<String, Vec<String>>) -> Vec<String> {
    let line = |(label, latents): (&String, &Vec<String>)| {
        format!(
            "  in environment {label}: {}",
            if latents.is_empty() { "none".into() } else { latents.join(", ") }
        )
    };
    [String::new(), "Latents intervened on:".into()].into_iter().chain(targets.iter().map(line)).collect()
}

fn theory_lines(theory: &Theory) -> Vec<String> {
    let mut lines = vec![String::new(), format!("Theory: {}", theory.summary)];
    for assumption in &theory.assumptions {
        let status = match assumption.status {
            AssumptionStatus::Holds => "holds",
            AssumptionStatus::Fails => "fails",
            AssumptionStatus::Assumed => "assumed",
        };
        lines.push(format!("  {status:7}  {}", assumption.statement));
    }
    lines
}

fn dependence_lines(recovery: &RecoveryScore, theory: &Theory) -> Vec<String> {
    let Some(measured) = &recovery.dependence else { return Vec::new() };
    let width = theory.latents.iter().map(|name| name.chars().count()).max().unwrap_or(0);
    let heading: String = recovery.latents.iter().map(|name| format!("{name:>6} ")).collect();
    let mut lines = vec![
        String::new(),
        "Each true latent’s share in each recovered one (* where theory allows it):".into(),
        format!("  {:width$}{heading}  R² from *", ""),
    ];
    for (row, &latent) in measured.order.iter().enumerate() {
        let cell = |(share, &is_allowed): (&f64, &bool)| {
            format!("{share:6.2}{}", if is_allowed { '*' } else { ' ' })
        };
        let cells: String = measured.shares[row].iter().zip(&theory.dependence[row]).map(cell).collect();
        lines.push(format!("  {:width$}{cells}  {:9.3}", theory.latents[latent], measured.explained[row]));
    }
    lines
}

fn spurious_lines(family: &SpuriousFamily) -> Vec<String> {
    let SpuriousFamily { summary, parameter, values, mcc, log_likelihood, .. } = family;
    let width = parameter.chars().count();
    let row = |at: usize| format!("  {:width$.1}  {:5.3}  {:14.6}", values[at], mcc[at], log_likelihood[at]);
    let heading = [String::new(), summary.clone(), format!("  {parameter}    MCC  log-likelihood")];
    heading.into_iter().chain((0..values.len()).step_by(5).map(row)).collect()
}

fn mechanism_lines(components: &ComponentsFindings) -> Vec<String> {
    let equation = |mechanism: &MechanismSummary| {
        let MechanismSummary { latent, environment, parents, weights, intercept, spread } = mechanism;
        let term = |(parent, weight): (&String, &f64)| {
            format!(" {} {:.2} {parent}", if *weight < 0.0 { '−' } else { '+' }, weight.abs())
        };
        let terms: String = parents.iter().zip(weights.iter()).map(term).collect();
        format!("  in environment {environment}: {latent} ≈ {intercept:.2}{terms} ± {spread:.2}")
    };
    let heading = format!(
        "Learned mechanisms, with a held-out log-likelihood of {:.3} per row:",
        components.log_likelihood
    );
    [String::new(), heading].into_iter().chain(components.mechanisms.iter().map(equation)).collect()
}

fn answer_lines(query: &Query, answer: &Answer, variables: &[String]) -> Vec<String> {
    match answer {
        Answer::Pair(answer) => pair_answer_lines(query, answer),
        Answer::Latent(answer) => latent_answer_lines(query, answer, variables),
        Answer::Graph(answer) => graph_answer_lines(query, answer),
    }
}

fn graph_answer_lines(query: &Query, answer: &GraphAnswer) -> Vec<String> {
    let range = |outlook: &Outlook| {
        let [low, median, high] = [0, 2, 4].map(|index| significant(outlook.quantiles[index]));
        format!("{median} ({low} to {high})")
    };
    let line = |Response { variable, before, after, counterfactual, .. }: &Response| {
        let point =
            counterfactual.map(|value| format!("; the observed point would have had {}", significant(value)));
        format!("  {variable}: from {} to {}{}", range(before), range(after), point.unwrap_or_default())
    };
    let moved: Vec<String> = answer.responses.iter().filter(|response| response.responds).map(line).collect();
    let outcome =
        if moved.is_empty() { "nothing else changes." } else { "these medians (and 90% ranges) change:" };
    let mut lines = vec![String::new(), format!("With {} set to {}, {outcome}", query.set, query.to)];
    lines.extend(moved);
    lines.extend(answer.extrapolated.then(|| EXTRAPOLATED.into()));
    lines.extend(answer.ambiguous.then(|| "This rests on an edge whose direction is undecided.".into()));
    lines
}

fn latent_answer_lines(query: &Query, answer: &LatentAnswer, variables: &[String]) -> Vec<String> {
    let shift = |(name, &shift): (&String, &f64)| format!("{name} by {}", significant(shift));
    let shifts: Vec<String> = variables.iter().zip(answer.shifts.iter()).map(shift).collect();
    let sentence = format!("With {} set to {}, the means move: {}.", query.set, query.to, shifts.join(", "));
    [String::new(), sentence].into_iter().chain(answer.extrapolated.then(|| EXTRAPOLATED.into())).collect()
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
    lines.extend(answer.extrapolated.then(|| EXTRAPOLATED.into()));
    lines
}

/// Four significant digits, and more only before the decimal point.
pub fn significant(value: f64) -> String {
    let decimals = (3.0 - value.abs().log10().floor()).clamp(0.0, 20.0) as usize;
    if value == 0.0 { "0".into() } else { format!("{value:.decimals$}") }
}
