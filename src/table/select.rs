//! Picks the columns and rows of a table that a method will see.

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
        let mut labels = IndexSet::from([observational.to_owned()]);
        let first_seen: Vec<usize> = rows.map(|label| labels.insert_full(label).0).collect();
        let mut sorted = labels.clone();
        sorted.sort_by_cached_key(|label| (label != observational, label.clone()));
        let positions: Vec<u32> =
            labels.iter().filter_map(|label| sorted.get_index_of(label)).map(|at| at as u32).collect();
        Self {
            labels: sorted.into_iter().collect(),
            of_row: first_seen.into_iter().map(|at| positions[at]).collect(),
        }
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
        &self,
        chosen: Option<&[ColumnRef]>,
        environment: Option<&Environment>,
    ) -> Result<(Dataset, Vec<Notice>)> {
        let labels = environment.map(|environment| self.find(&environment.column)).transpose()?;
        let mut candidates = match chosen {
            Some(chosen) => chosen.iter().map(|wanted| self.find(wanted)).collect::<Result<Vec<_>>>()?,
            None => self.columns.iter().collect(),
        };
        candidates.retain(|column| labels.is_none_or(|labels| labels.name != column.name));
        let (numeric, text): (Vec<&Column>, Vec<&Column>) =
            candidates.into_iter().partition(|column| column.is_numeric());
        check_usable(&numeric)?;

        let rows = numeric.first().map_or(0, |column| column.values.len());
        let complete: Vec<usize> =
            (0..rows).filter(|&row| numeric.iter().all(|column| column.values[row].is_finite())).collect();
        let dataset = Dataset {
            names: names(&numeric),
            columns: numeric
                .iter()
                .map(|column| complete.iter().map(|&row| column.values[row]).collect())
                .collect(),
            text_columns: names(&text),
            environments: labels.zip(environment).map(|(labels, environment)| {
                Environments::new(&environment.observational, complete.iter().map(|&row| labels.label(row)))
            }),
            design: None,
            gaps: (1..complete.len()).filter(|&row| complete[row] > complete[row - 1] + 1).collect(),
        };
        if let (Some(column), Some(Environments { labels, of_row })) = (labels, &dataset.environments)
            && !of_row.is_empty()
            && !of_row.contains(&0)
        {
            return Err(Error::UnknownEnvironment { column: column.name.clone(), label: labels[0].clone() });
        }

        let mut notices = self.notices.clone();
        if !text.is_empty() {
            let message = format!(
                "Columns left out because they are not numeric: {}.",
                quoted_list(&dataset.text_columns)
            );
            notices.push(NoticeCode::DroppedColumn.says(message));
        }
        if complete.len() < rows {
            let gapped = numeric.iter().filter(|column| column.values.iter().any(|value| !value.is_finite()));
            let (dropped, gapped) = (rows - complete.len(), quoted_list(gapped.map(|column| &column.name)));
            let message =
                format!("Dropped {dropped} of {rows} rows for a missing or infinite value in {gapped}.");
            notices.push(NoticeCode::DroppedRows.says(message));
        }
        Ok((dataset, notices))
    }

    fn find(&self, wanted: &ColumnRef) -> Result<&Column> {
        let (found, wanted) = match wanted {
            ColumnRef::Position(position) => (self.columns.get(*position), format!("at position {position}")),
            ColumnRef::Name(name) => {
                let mut matches = self.columns.iter().filter(|column| column.name == *name);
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
    fn label(&self, row: usize) -> String {
        match &self.labels {
            Some(labels) => labels[row].clone(),
            // Adding zero turns −0 into 0.
            None => (self.values[row] + 0.0).to_string(),
        }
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
