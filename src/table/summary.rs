//! What a preview shows of a table.

use serde::Serialize;
use tsify::Tsify;

use super::cells::is_missing;
use super::checks::few_values;
use super::{Column, Table};

const BINS: usize = 24;
/// A column with more distinct cells than this is not offered as the environment column.
const OFFERED_LABELS: usize = 64;

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct TableSummary {
    /// What links know the table by.
    pub hash: String,
    pub rows: usize,
    pub columns: Vec<ColumnSummary>,
}

#[derive(Clone, Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ColumnSummary {
    pub name: String,
    pub numeric: bool,
    pub kind: ColumnKind,
    /// Its distinct cells, sorted as text, if they are few enough to name environments. Else empty.
    pub labels: Vec<String>,
    /// Likewise those that stand for no label, such as "" and "NA".
    pub blank_labels: Vec<String>,
    /// How many cells are missing or infinite.
    pub missing: usize,
    /// The least and the greatest number, for a numeric column.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub range: Option<[f64; 2]>,
    /// The rows in each of some equal bins over `range`, or else with each of `labels`.
    pub histogram: Vec<u32>,
    /// What to know before fitting it, in a few words each.
    pub remarks: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum ColumnKind {
    Continuous,
    FewValues,
    Constant,
    /// It goes up by one from row to row.
    Counter,
    Text,
    Empty,
}

impl Table {
    pub fn summary(&self) -> TableSummary {
        let summary = |column: &Column| {
            let mut summary = column.summary();
            if self.columns.iter().filter(|other| other.name == column.name).count() > 1 {
                summary.remarks.push("repeated name".into());
            }
            summary
        };
        let columns = self.columns.iter().map(summary).collect();
        TableSummary { hash: self.fingerprint().into(), rows: self.rows(), columns }
    }
}

impl Column {
    fn summary(&self) -> ColumnSummary {
        let numeric = self.is_numeric();
        let (blank, labels): (Vec<_>, Vec<_>) =
            self.label_counts().into_iter().partition(|(label, _)| is_missing(label));
        let range = numeric.then(|| {
            let widen = |[least, most]: [f64; 2], value| {
                [if value < least { value } else { least }, if value > most { value } else { most }]
            };
            self.numbers().fold([f64::INFINITY, f64::NEG_INFINITY], widen)
        });
        let missing = self.values.len() - self.numbers().count() - self.text_cells;
        let (kind, nature) = self.kind();
        let stray = self.first_text.as_ref().filter(|_| numeric);
        let remarks = [
            nature,
            stray.map(|(line, text)| format!("\"{text}\" on line {line} is not a number")),
            (missing > 0 && numeric).then(|| format!("{missing} missing")),
        ];
        ColumnSummary {
            name: self.name.clone(),
            numeric,
            kind,
            missing,
            range,
            histogram: match range {
                Some(range) => self.histogram(range),
                None => labels.iter().map(|&(_, count)| count).collect(),
            },
            labels: labels.into_iter().map(|(label, _)| label).collect(),
            blank_labels: blank.into_iter().map(|(label, _)| label).collect(),
            remarks: remarks.into_iter().flatten().collect(),
        }
    }

    fn numbers(&self) -> impl Iterator<Item = f64> {
        self.values.iter().copied().filter(|value| value.is_finite())
    }

    fn kind(&self) -> (ColumnKind, Option<String>) {
        let (kind, remark) = match (self.is_numeric(), few_values(&self.values), &self.first_text) {
            (false, _, Some((_, text))) => (ColumnKind::Text, format!("text, such as \"{text}\"")),
            (false, ..) => (ColumnKind::Empty, "empty".into()),
            (_, Some(1), _) => (ColumnKind::Constant, "constant".into()),
            (_, Some(count), _) => (ColumnKind::FewValues, format!("only {count} values")),
            _ if self.is_counter() => (ColumnKind::Counter, "counts the rows".into()),
            _ => return (ColumnKind::Continuous, None),
        };
        (kind, Some(remark))
    }

    fn label_counts(&self) -> Vec<(String, u32)> {
        let offered = self.labels.as_ref().filter(|labels| labels.distinct.len() <= OFFERED_LABELS);
        let Some(labels) = offered else { return Vec::new() };
        let mut counts: Vec<_> = labels.distinct.keys().map(|label| (label.clone(), 0)).collect();
        labels.of_row.iter().for_each(|&at| counts[usize::from(at)].1 += 1);
        counts.retain(|&(_, count)| count > 0);
        counts.sort();
        counts
    }

    fn histogram(&self, [least, most]: [f64; 2]) -> Vec<u32> {
        // Halves keep the widest range finite.
        let half_span = most / 2.0 - least / 2.0;
        // Whole numbers in a short range get a bin each, or some bins would catch two and others one.
        let is_short = half_span < BINS as f64 && self.numbers().all(|value| value.fract() == 0.0);
        let bins = if is_short || half_span == 0.0 { (2.0 * half_span) as usize + 1 } else { BINS };
        let (mut counts, scale) = (vec![0; bins], bins as f64 / half_span);
        for value in self.numbers() {
            counts[(((value / 2.0 - least / 2.0) * scale) as usize).min(bins - 1)] += 1;
        }
        counts
    }
}
