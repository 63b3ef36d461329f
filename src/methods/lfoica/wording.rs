//! The verdict, and the reasons to doubt it.

use super::engine::{Model, Sketch};
use super::search::{Board, MATCHED, TIE};
use super::{Compared, Effects, SourcesFindings, SourcesTask};
use crate::error::counted;
use crate::methods::Findings;
use crate::notice::{Notice, NoticeCode};

/// In degrees.
const LOOSE_DIRECTION: f64 = 10.0;

pub fn verdict(findings: &Findings, details: &SourcesFindings, is_gaussian: bool, is_astray: bool) -> String {
    let suggested = if details.compared.is_empty() { "" } else { ", the best of those compared" };
    let result = match (&details.effects, &details.series, &findings.edges) {
        (Some(effects), ..) => effects_sentence(effects),
        (_, Some(series), _) => format!(
            "The transition of a single step, with {} from row to row{suggested}.",
            counted(series.factor as usize, "step")
        ),
        (.., Some(edges)) => {
            format!("A graph with {} behind the noisy sensors.", counted(edges.len(), "edge"))
        }
        _ => format!("{} sources in {} columns{suggested}.", details.learned.len(), findings.variables.len()),
    };
    let standing = match details.rivals.len() {
        _ if is_gaussian && !details.identified => {
            "Undecided: the data are close to Gaussian, so many other answers match them too.".into()
        }
        _ if is_astray => "Undecided: the networks stopped short of the best fit.".into(),
        _ if details.misfit > MATCHED => {
            "The model does not match the data, so treat this with caution.".into()
        }
        1 => "It matches the data, and so does 1 rival.".into(),
        rivals @ 2.. => format!("It matches the data, and so do {rivals} rivals."),
        _ if !details.identified => "The model matches the data, but they do not pin it down.".into(),
        _ => "The model matches the data.".to_owned(),
    };
    format!("{result} {standing}")
}

fn effects_sentence(Effects { cause, effect, regression, allowed }: &Effects) -> String {
    let rounded = |value: &f64| {
        let digits = 2.0
            - libm::log10(allowed.iter().fold(regression.abs(), |top, other| top.max(other.abs()))).floor();
        format!("{value:.*}", digits.clamp(0.0, 12.0) as usize).replace('-', "−")
    };
    let slopes: Vec<String> = allowed.iter().map(rounded).collect();
    match &slopes[..] {
        [] => format!("No effect can be read off: neither {cause} nor {effect} has a source of its own."),
        [only] => format!("The effect of {cause} on {effect} is {only}, with no hidden common cause."),
        _ => format!(
            "The effect of {cause} on {effect} is {}, where regression says {}.",
            slopes.join(" or "),
            rounded(regression)
        ),
    }
}

/// Why the data leave the answer open, if they do.
pub fn doubts(board: &Board, sketch: &Sketch, model: &Model, details: &SourcesFindings) -> Vec<Notice> {
    // Regression alone identifies a series that is seen at every step.
    let is_regression =
        details.series.as_ref().is_some_and(|series| series.factor == 1) && details.compared.is_empty();
    if sketch.is_near_gaussian() && !is_regression {
        let message = format!(
            "The answer is not identified: these {} rows cannot be told from Gaussian data, whose \
             covariance many mixtures share. It takes sources that are not Gaussian, or more rows.",
            sketch.rows
        );
        return vec![NoticeCode::NotIdentifiable.says(message)];
    }
    if board.is_astray {
        return vec![NoticeCode::Misfit.says(
            "From their random start, the networks ended far from the default method’s answer, which is fitted \
             to all the rows at once. Start from that answer, or try more steps or another seed.",
        )];
    }
    let mut doubts = Vec::new();
    let gaussians =
        (0..details.learned.len()).filter(|&source| model.shape(source).is_near_gaussian()).count();
    if gaussians > 1 {
        doubts.push(format!(
            "{gaussians} of the sources are close to Gaussian, so their directions are not identified."
        ));
    }
    if let Some([a, b]) = sketch.parallel_pair(&model.mixing()).filter(|_| !details.learned.is_empty()) {
        let [a, b] = [a, b].map(|source| &details.learned[source].name);
        doubts.push(format!("The columns of {a} and {b} are nearly parallel, so they may be one source, and their shapes and sizes are not identified."));
    } else if board.has_spare_source {
        doubts.push(format!(
            "{} sources match the data as well as {}: two columns of the mixing matrix are parallel, \
             a source is absent or Gaussian, or there are too few rows to show it.",
            details.learned.len() - 1,
            details.learned.len()
        ));
    }
    let loose = details
        .learned
        .iter()
        .filter(|source| source.uncertainty.is_some_and(|angle| angle > LOOSE_DIRECTION));
    let loose: Vec<&str> = loose.map(|source| source.name.as_str()).collect();
    if !loose.is_empty() {
        doubts.push(format!(
            "With {} rows, the directions of these sources are uncertain by over {LOOSE_DIRECTION}°: {}.",
            sketch.rows,
            loose.join(", ")
        ));
    }
    // An idle source added to the best model always fits as well, so only fewer sources can tie.
    let could_tie =
        |other: &&Compared| details.series.is_some() || other.count as usize <= details.learned.len();
    let tied = details
        .compared
        .iter()
        .filter(could_tie)
        .filter(|other| other.gap < TIE)
        .map(|other| other.count.to_string());
    if let tied @ [_, _, ..] = &tied.collect::<Vec<_>>()[..] {
        let what = if details.series.is_some() { "factors" } else { "numbers of sources" };
        doubts.push(format!("These {what} fit about equally well: {}.", tied.join(", ")));
    }
    if !details.rivals.is_empty() {
        doubts.push(match details.task {
            SourcesTask::Subsampled => {
                "Rival transitions fit equally well, and the most persistent one is reported. \
                Symmetric shocks hide the sign of the transition when the factor is even."
                    .into()
            }
            _ => "Rival graphs fit equally well, so trust only the edges that they all share. Behind noisy \
                sensors, a variable with no children can trade places with its only or last parent."
                .into(),
        });
    }
    doubts.into_iter().map(|message| NoticeCode::NotIdentifiable.says(message)).collect()
}

pub fn misfit(&SourcesFindings { task, misfit, .. }: &SourcesFindings) -> Option<Notice> {
    let suspects = match task {
        SourcesTask::Overcomplete | SourcesTask::CommonCause => {
            "There may be more sources, or they may be dependent or not mixed linearly"
        }
        SourcesTask::MeasurementError => "The effects may not be linear, or a cause may be hidden",
        SourcesTask::Subsampled => {
            "The factor may be wrong, or the series may not be linear with independent shocks"
        }
    };
    let message =
        format!("The MMD² to the data is {misfit:.1} times what sampling noise explains. {suspects}.");
    (misfit > MATCHED).then(|| NoticeCode::Misfit.says(message))
}
