//! `--stability`: a run, its refits, and their tally as text.

use anyhow::Result;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde_json::json;
use unmix::Experiment;
use unmix::experiment::{Stability, StabilityOptions};

use crate::arguments::Output;
use crate::summary::{self, printable};

pub fn conduct(experiment: &Experiment, output: &Output) -> Result<String> {
    let bar = ProgressBar::no_length()
        .with_style(ProgressStyle::with_template("{wide_bar} {pos}/{len} refits, {eta} left")?)
        .with_finish(ProgressFinish::AndClear);
    let options = StabilityOptions { vary: output.vary, repeats: output.repeats };
    let (report, stability) = unmix::stability_with(experiment, options, output.workers, |so_far| {
        bar.set_length(so_far.plan.repeats.into());
        bar.set_position(so_far.done.into());
    })?;
    if output.json {
        return Ok(serde_json::to_string_pretty(&json!({ "report": report, "stability": stability }))?);
    }
    Ok(format!("{}\n\n{}", summary::of(experiment, &report), text(&stability)))
}

fn text(stability: &Stability) -> String {
    let latents = stability.latents.iter().map(|latent| (latent.name.clone(), &latent.sentence));
    let edges = stability.edges.iter().map(|edge| {
        (
            if edge.reported { edge.label.clone() } else { format!("{} (not claimed)", edge.label) },
            &edge.sentence,
        )
    });
    let rows: Vec<_> = latents.chain(edges).collect();
    let width = rows.iter().map(|(label, _)| label.chars().count()).max().unwrap_or(0);
    let mut lines = vec![stability.summary.clone(), String::new()];
    lines.extend(rows.iter().map(|(label, sentence)| format!("  {label:width$}  {sentence}")));
    lines.extend([String::new(), stability.plan.scheme.clone()]);
    lines.iter().map(|line| printable(line)).collect::<Vec<_>>().join("\n")
}
