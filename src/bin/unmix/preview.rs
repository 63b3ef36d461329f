//! A table and its checks as text for a terminal.

use unmix::methods::TableCheck;
use unmix::table::{ColumnSummary, TableSummary};

use crate::summary::{printable, significant};

const BARS: [char; 9] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
const HISTOGRAM_WIDTH: usize = 24;

pub fn of(summary: &TableSummary, check: &TableCheck) -> String {
    let width = summary.columns.iter().map(|column| column.name.chars().count()).max().unwrap_or(0).min(40);
    let line = |column: &ColumnSummary| {
        let range =
            column.range.map(|[least, most]| format!("{} to {}", significant(least), significant(most)));
        let words: Vec<String> = range.into_iter().chain(column.remarks.iter().cloned()).collect();
        format!(
            "  {:width$}  {:HISTOGRAM_WIDTH$}  {}",
            column.name,
            bars(&column.histogram),
            words.join("; ")
        )
    };
    let heading =
        format!("{} rows and {} columns, hash {}", summary.rows, summary.columns.len(), summary.hash);
    let mut lines = vec![heading, String::new()];
    lines.extend(summary.columns.iter().map(line));
    lines.push(String::new());
    lines.extend(check.notices.iter().map(|notice| format!("Note: {}", notice.message)));
    lines.extend(check.problems.iter().map(|problem| format!("Problem: {}", problem.message)));
    lines.extend(check.problems.is_empty().then(|| format!("{} rows are ready to fit.", check.rows)));
    lines.iter().map(|line| printable(line)).collect::<Vec<_>>().join("\n")
}

fn bars(histogram: &[u32]) -> String {
    let pooled = histogram.len().div_ceil(HISTOGRAM_WIDTH).max(1);
    let counts: Vec<u32> = histogram.chunks(pooled).map(|bins| bins.iter().sum()).collect();
    let most = counts.iter().copied().fold(1, u32::max);
    counts.iter().map(|&count| BARS[(8 * count).div_ceil(most) as usize]).collect()
}
