//! Picks the columns and rows of a table that a method will see.

use std::hash::Hash;

use indexmap::IndexSet;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::{Column, Table};
use crate::error::{Error, Result, quoted_list};
use crate::graph::Design;
use crate::notice::{Notice, NoticeCode};

/// A column's name, or its position from 0.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Tsify)]
#[serde(untagged, expecting = "expected a column's name or position")]
pub enum ColumnRef {
    Position(usize),
    Name(String),
}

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

/// Named columns of finite numbers, all of one length. It is all that a method is given.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Dataset {
    pub names: Vec<String>,
    pub columns: Vec<Vec<f64>>,
    /// The table's columns that hold no numbers, for messages.
    pub text_columns: Vec<String>,
    /// Absent without an environment column.
    pub environments: Option<Environments>,
    /// What a generator tells the experimenter about how it made the environments.
    pub design: Option<Design>,
    /// The rows that follow a dropped one, in ascending order. A time series breaks before each.
    pub gaps: Vec<usize>,
}

/// Under which conditions each row was recorded.
#[derive(Clone, Debug, PartialEq)]
pub struct Environments {
    /// The observational label, then the others that occur, sorted as text.
    pub labels: Vec<String>,
    /// Each row's position in `labels`.
    pub of_row: Vec<u32>,
}

impl Environments {
    pub fn new(observational: &str, rows: impl Iterator<Item = String>) -> Self {
        Self::keyed(observational, rows, |label| label)
    }

    /// The same from any key for each row, so that each label is written out only once.
    pub fn keyed<K: Hash + Eq>(
        observational: &str,
        rows: impl Iterator<Item = K>,
        label: impl Fn(K) -> String,
    ) -> Self {
        let mut keys = IndexSet::new();
        let mut of_row: Vec<u32> = rows.map(|key| keys.insert_full(key).0 as u32).collect();
        let seen: Vec<String> = keys.into_iter().map(label).collect();
        let mut labels: IndexSet<&str> = seen.iter().map(String::as_str).chain([observational]).collect();
        labels.sort_by_key(|&label| (label != observational, label));
        let positions: Vec<usize> =
            seen.iter().filter_map(|label| labels.get_index_of(label.as_str())).collect();
        of_row.iter_mut().for_each(|at| *at = positions[*at as usize] as u32);
        Self { labels: labels.into_iter().map(String::from).collect(), of_row }
    }
}

impl Dataset {
    pub fn rows(&self) -> usize {
        self.columns.first().map_or(0, Vec::len)
    }
}

impl Table {
    /// The chosen columns, or else all numeric ones, without the rows where one of them is missing.
    ///
    /// # Errors
    ///
    /// If a column is unknown, shares its name or has text among its numbers.
    pub fn select(
        mut self,
        chosen: Option<&[ColumnRef]>,
        environment: Option<&Environment>,
    ) -> Result<(Dataset, Vec<Notice>)> {
        let labels = environment.map(|environment| self.find(&environment.column)).transpose()?;
        let mut candidates = match chosen {
            Some(chosen) => chosen.iter().map(|wanted| self.find(wanted)).collect::<Result<Vec<_>>>()?,
            None => (0..self.columns.len()).collect(),
        };
        candidates.retain(|&at| labels != Some(at));
        let (numeric, text): (Vec<usize>, Vec<usize>) =
            candidates.into_iter().partition(|&at| self.columns[at].is_numeric());
        let columns = |positions: &[usize]| positions.iter().map(|&at| &self.columns[at]).collect::<Vec<_>>();
        check_usable(&columns(&numeric))?;

        let rows = numeric.first().map_or(0, |&at| self.columns[at].values.len());
        let gapped: Vec<&Column> = columns(&numeric).into_iter().filter(|column| column.has_gaps()).collect();
        let complete: Vec<usize> =
            (0..rows).filter(|&row| gapped.iter().all(|column| column.values[row].is_finite())).collect();
        let follows_gap = |&row: &usize| {
            complete[row] > complete[row - 1] + 1 || self.gaps.binary_search(&complete[row]).is_ok()
        };
        let environments = labels
            .zip(environment)
            .map(|(at, environment)| self.columns[at].environments(&environment.observational, &complete));
        let mut dataset = Dataset {
            names: names(&columns(&numeric)),
            text_columns: names(&columns(&text)),
            environments: environments.transpose()?,
            gaps: (1..complete.len()).filter(follows_gap).collect(),
            ..Dataset::default()
        };

        let mut notices = self.notices;
        if !text.is_empty() {
            let message = format!(
                "Columns left out because they are not numeric: {}.",
                quoted_list(&dataset.text_columns)
            );
            notices.push(NoticeCode::DroppedColumn.says(message));
        }
        if complete.len() < rows {
            let (dropped, gapped) = (rows - complete.len(), quoted_list(&names(&gapped)));
            let message =
                format!("Dropped {dropped} of {rows} rows for a missing or infinite value in {gapped}.");
            notices.push(NoticeCode::DroppedRows.says(message));
        }

        for at in numeric {
            let values = std::mem::take(&mut self.columns[at].values);
            let is_whole = complete.len() == rows;
            dataset.columns.push(if is_whole {
                values
            } else {
                complete.iter().map(|&row| values[row]).collect()
            });
        }
        Ok((dataset, notices))
    }

    fn find(&self, wanted: &ColumnRef) -> Result<usize> {
        let count = self.columns.len();
        let (found, wanted) = match wanted {
            &ColumnRef::Position(position) => {
                ((position < count).then_some(position), format!("at position {position}"))
            }
            ColumnRef::Name(name) => {
                let mut matches = (0..count).filter(|&at| self.columns[at].name == *name);
                let first = matches.next();
                if matches.next().is_some() {
                    return Err(Error::RepeatedColumn { column: name.clone() });
                }
                (first, format!("\"{name}\""))
            }
        };
        found.ok_or_else(|| Error::UnknownColumn {
            wanted,
            columns: quoted_list(self.columns.iter().map(|column| &column.name)),
        })
    }
}

impl Column {
    fn has_gaps(&self) -> bool {
        // With no early exit, the loop is vectorised.
        self.values.iter().fold(false, |has_gaps, value| has_gaps | !value.is_finite())
    }

    fn environments(&self, observational: &str, rows: &[usize]) -> Result<Environments> {
        let environments = match &self.labels {
            Some(labels) => {
                Environments::keyed(observational, rows.iter().map(|&row| &labels[row]), |label| {
                    label.clone()
                })
            }
            None => {
                // Adding zero turns −0 into 0.
                let numbers = rows.iter().map(|&row| (self.values[row] + 0.0).to_bits());
                Environments::keyed(observational, numbers, |bits| f64::from_bits(bits).to_string())
            }
        };
        if rows.is_empty() || environments.of_row.contains(&0) {
            return Ok(environments);
        }
        Err(Error::UnknownEnvironment {
            column: self.name.clone(),
            label: observational.into(),
            labels: quoted_list(&environments.labels[1..]),
        })
    }
}

fn names(columns: &[&Column]) -> Vec<String> {
    columns.iter().map(|column| column.name.clone()).collect()
}

fn check_usable(columns: &[&Column]) -> Result<()> {
    for (index, column) in columns.iter().enumerate() {
        // Dropping cells such as "<0.5" would quietly cut off one end of the data.
        if let Some((line, text)) = column.first_text.clone() {
            return Err(Error::NotANumber { column: column.name.clone(), text, line });
        }
        if columns[..index].iter().any(|other| other.name == column.name) {
            return Err(Error::RepeatedColumn { column: column.name.clone() });
        }
    }
    Ok(())
}
