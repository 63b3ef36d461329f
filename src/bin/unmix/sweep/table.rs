//! A sweep's summary as text for a terminal.

use unmix::Sweep;
use unmix::experiment::{CellSummary, Measure, Spread, SweepSummary};

use super::arguments::Shard;
use super::runs;
use crate::summary::printable;

/// After the first measure, which also gets its quartiles.
const OTHERS_SHOWN: usize = 2;

pub fn of(sweep: &Sweep, summary: &SweepSummary, shard: Option<Shard>) -> String {
    let mut measures = summary.measures.clone();
    measures.sort_by_key(|Measure { id, .. }| (Some(*id) != sweep.measure.as_deref(), *id != "seconds"));
    // The time is there only on request, so it shows, but it is not the main result.
    if measures.len() > 1 && measures[0].id == "seconds" && sweep.measure.as_deref() != Some("seconds") {
        measures.swap(0, 1);
    }
    let (shown, hidden) = measures.split_at(measures.len().min(1 + OTHERS_SHOWN));

    let mut heading = sweep.names();
    heading.extend(["runs".into(), "refused".into()]);
    for (at, measure) in shown.iter().enumerate() {
        heading.push(measure.id.into());
        heading.extend(["median", "quartiles"].into_iter().filter(|_| at == 0).map(String::from));
    }
    let rows: Vec<_> =
        [heading].into_iter().chain(summary.cells.iter().map(|cell| row(cell, shown))).collect();

    let part = shard.map(|Shard { index, count }| format!("Shard {index}/{count}: ")).unwrap_or_default();
    let (done, total) = (summary.done, runs(summary.total as usize));
    let mut lines = vec![format!("{part}{done} of {total}, {} refused.", summary.refused), String::new()];
    lines.extend(aligned(&rows, sweep.vary.len()));
    if !shown.is_empty() {
        lines.extend([
            String::new(),
            "Means ± standard errors. Brackets give the number of runs where some lack the measure.".into(),
        ]);
        lines.extend(shown.iter().map(|Measure { id, label }| format!("  {id}: {label}")));
    }
    if !hidden.is_empty() {
        let ids: Vec<_> = hidden.iter().map(|measure| measure.id).collect();
        lines.push(format!("With --measure, --csv or --json: {}.", ids.join(", ")));
    }
    if let Some(wanted) = sweep.measure.as_ref().filter(|&id| measures.iter().all(|measure| measure.id != id))
    {
        lines.push(format!("No run has the measure {wanted}."));
    }
    for CellSummary { labels, refusal, .. } in &summary.cells {
        let place = if labels.is_empty() { String::new() } else { format!(" at {}", labels.join(", ")) };
        lines.extend(refusal.iter().map(|message| format!("Refused{place}: {message}")));
    }
    lines.iter().map(|line| printable(line) + "\n").collect()
}

fn row(cell: &CellSummary, measures: &[Measure]) -> Vec<String> {
    let mut fields = cell.labels.clone();
    fields.extend([cell.done, cell.refused].map(|count| count.to_string()));
    for (at, measure) in measures.iter().enumerate() {
        let texts = cell
            .measures
            .get(measure.id)
            .map_or(["–"; 3].map(String::from), |spread| texts(spread, cell.done));
        fields.extend(texts.into_iter().take(if at == 0 { 3 } else { 1 }));
    }
    fields
}

fn texts(spread: &Spread, done: u32) -> [String; 3] {
    let Spread { count, mean, standard_error, lower_quartile, median, upper_quartile } = *spread;
    let error = standard_error.map(|error| format!(" ± {error:.3}")).unwrap_or_default();
    let count = if count < done { format!(" [{count}]") } else { String::new() };
    [
        format!("{mean:.3}{error}{count}"),
        format!("{median:.3}"),
        format!("{lower_quartile:.3} to {upper_quartile:.3}"),
    ]
}

/// The first `labels` columns are flush left, and the numbers flush right.
fn aligned(rows: &[Vec<String>], labels: usize) -> Vec<String> {
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..rows[0].len()).map(width).collect();
    let pad = |(column, (text, &width)): (usize, (&String, &usize))| {
        if column < labels { format!("  {text:width$}") } else { format!("  {text:>width$}") }
    };
    rows.iter().map(|row| row.iter().zip(&widths).enumerate().map(pad).collect()).collect()
}
