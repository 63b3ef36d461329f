//! The column that names each row's environment.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::cells::is_missing;
use super::column::{Labels, MAX_LABELS};
use super::{Column, ColumnRef, Environments};
use crate::error::{Error, Result, quoted_list};
use crate::notice::{Notice, NoticeCode};

/// A label on this few rows, in a table of some size, is more likely a slip than an environment.
const STRAY_ROWS: usize = 2;

/// The column that says under which conditions each row was recorded. It is never a variable.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Tsify)]
#[serde(deny_unknown_fields)]
pub struct Environment {
    pub column: ColumnRef,
    /// The label of the rows where nothing was intervened on.
    #[serde(deserialize_with = "label")]
    pub observational: String,
}

fn label<'de, D: serde::Deserializer<'de>>(deserializer: D) -> std::result::Result<String, D::Error> {
    Ok(match serde_json::Value::deserialize(deserializer)? {
        serde_json::Value::String(text) => text,
        other => other.to_string(),
    })
}

/// An environment column, with its labels as written or as numbers.
pub(super) struct Labelling<'a> {
    pub column: &'a Column,
    written: Option<&'a Labels>,
    /// For each written label, whether it stands for none.
    is_blank: Vec<bool>,
    observational: &'a str,
}

impl<'a> Labelling<'a> {
    pub fn new(column: &'a Column, observational: &'a str) -> Result<Self> {
        // pandas and NumPy write the label 0 as "0.0", so numbers are tried where the text has no match.
        let is_text = column.text_cells > 0;
        let written = column.labels.as_ref().filter(|labels| {
            is_text || labels.distinct.contains_key(observational) || observational.parse::<f64>().is_err()
        });
        if is_text && written.is_none() {
            return Err(Error::TooManyLabels { column: column.name.clone(), limit: MAX_LABELS });
        }
        let labels = written.iter().flat_map(|labels| labels.distinct.keys());
        let is_blank = labels.map(|label| is_missing(label) && label != observational).collect();
        Ok(Self { column, written, is_blank, observational })
    }

    pub fn has_label(&self, row: usize) -> bool {
        match self.written {
            Some(labels) => !self.is_blank[usize::from(labels.of_row[row])],
            None => self.column.values[row].is_finite(),
        }
    }

    pub fn environments(&self, rows: &[usize], notices: &mut Vec<Notice>) -> Result<Environments> {
        let environments = match self.written {
            Some(Labels { distinct, of_row, .. }) => {
                let labels: Vec<&String> = distinct.keys().collect();
                let positions = rows.iter().map(|&row| u64::from(of_row[row]));
                Environments::keyed(self.observational, positions, |at| labels[at as usize].clone())
            }
            None => {
                // Adding zero turns −0 into 0.
                let numbers = rows.iter().map(|&row| (self.column.values[row] + 0.0).to_bits());
                Environments::keyed(self.observational, numbers, |bits| f64::from_bits(bits).to_string())
            }
        };
        if !rows.is_empty() && !environments.of_row.contains(&0) {
            return Err(Error::UnknownEnvironment {
                column: self.column.name.clone(),
                label: self.observational.into(),
                labels: quoted_list(&environments.labels[1..]),
            });
        }
        notices.extend(self.written.and_then(|_| self.doubtful_labels(&environments)));
        Ok(environments)
    }

    /// Each spelling is an environment of its own, which a slip of the hand should not make unnoticed.
    fn doubtful_labels(&self, Environments { labels, of_row }: &Environments) -> Option<Notice> {
        let mut counts = vec![0; labels.len()];
        of_row.iter().for_each(|&at| counts[at as usize] += 1);
        let plain: Vec<String> = labels.iter().map(|label| label.to_lowercase().replace(' ', "")).collect();
        let is_doubtful = |&at: &usize| {
            let is_stray = counts[at] <= STRAY_ROWS && of_row.len() > 10 * labels.len();
            is_stray || plain.iter().filter(|&other| *other == plain[at]).count() > 1
        };
        let doubtful = quoted_list((0..labels.len()).filter(is_doubtful).map(|at| &labels[at]));
        (!doubtful.is_empty()).then(|| {
            NoticeCode::DoubtfulLabel.says(format!(
                "Check the spelling of {doubtful} in column \"{}\": each spelling counts as an environment of its own.",
                self.column.name
            ))
        })
    }
}
