//! A fit of sources as text for a terminal.

use unmix::methods::Findings;
use unmix::methods::lfoica::{Compared, SourcesFindings};

use crate::summary::{edge_lines, significant};

/// Each source's column, whichever method found it.
pub fn mixing_lines(findings: &Findings) -> Vec<String> {
    let Some(mixing) = &findings.mixing else { return Vec::new() };
    let width = findings.variables.iter().map(|name| name.chars().count()).fold(10, usize::max);
    let row = |label: &str, cells: Vec<String>| {
        format!("  {label:6}{}", cells.iter().map(|cell| format!(" {cell:>width$}")).collect::<String>())
    };
    let mut lines = vec![
        String::new(),
        "Mixing matrix, with a row for each source:".into(),
        row("", findings.variables.clone()),
    ];
    for (source, (name, column)) in mixing.iter().enumerate() {
        let uncertainty = findings.sources.as_ref().and_then(|details| details.learned[source].uncertainty);
        let uncertainty = uncertainty.map(|degrees| format!("   ± {degrees:.1}°")).unwrap_or_default();
        lines.push(row(name, column.iter().copied().map(significant).collect()) + &uncertainty);
    }
    lines
}

pub fn detail_lines(details: &SourcesFindings, variables: &[String]) -> Vec<String> {
    let mut lines = Vec::new();
    for rival in &details.rivals {
        lines.extend([String::new(), format!("A rival, with a gap of {:.1}:", rival.gap)]);
        lines.extend(edge_lines(&rival.edges).into_iter().skip(1));
    }
    if !details.sensor_noise.is_empty() {
        let noise = |(name, &noise): (&String, &f64)| format!("{name} {}", significant(noise));
        let noises: Vec<String> = variables.iter().zip(details.sensor_noise.iter()).map(noise).collect();
        lines
            .extend([String::new(), format!("Sensor noise, with a leaf’s own shock: {}", noises.join(", "))]);
    }
    if !details.compared.is_empty() {
        let heading = if details.series.is_some() { "factor" } else { "sources" };
        let row =
            |Compared { count, misfit, gap }: &Compared| format!("  {count:7}  {misfit:8.2}  {gap:9.1}");
        lines.extend([String::new(), format!("  {heading:>7}    misfit        gap")]);
        lines.extend(details.compared.iter().map(row));
    }
    lines.extend([
        String::new(),
        format!("Misfit: {:.2} (1 is what sampling noise alone gives)", details.misfit),
    ]);
    lines
}
