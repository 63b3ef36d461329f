//! Picks the columns and rows of a table that a method will see.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::environment::Labelling;
use super::{Column, Dataset, Environment, Table};
use crate::error::{Error, Result, quoted_list};
use crate::notice::{Notice, NoticeCode};

/// A column's name, or its position from 0.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Tsify)]
#[serde(untagged, expecting = "expected a column's name or position")]
pub enum ColumnRef {
    Position(usize),
    Name(String),
}

impl Table {
    /// The chosen columns, or else all numeric ones, without the rows where one of them is missing.
    /// The cells are copied only if someone else holds the table too.
    ///
    /// # Errors
    ///
    /// If a column is unknown, shares its name or has text among its numbers, or no row is complete.
    pub fn select(
        mut self: Arc<Self>,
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
        let (variables, text) = (columns(&numeric), columns(&text));
        check_usable(&variables)?;

        let mut notices = self.notices.clone();
        notices.extend(column_notices(&variables, &text));
        let labelling = labels
            .zip(environment)
            .map(|(at, environment)| Labelling::new(&self.columns[at], &environment.observational))
            .transpose()?;
        let rows = complete_rows(&variables, labelling.as_ref(), &mut notices)?;
        let mut dataset = Dataset {
            names: names(&variables),
            text_columns: names(&text),
            environments: labelling.map(|labels| labels.environments(&rows, &mut notices)).transpose()?,
            gaps: self.gaps_among(&rows),
            ..Dataset::default()
        };
        for at in numeric {
            let mut values = match Arc::get_mut(&mut self) {
                Some(table) => std::mem::take(&mut table.columns[at].values),
                None => self.columns[at].values.clone(),
            };
            if rows.len() < values.len() {
                values = rows.iter().map(|&row| values[row]).collect();
            }
            dataset.columns.push(values);
        }
        Ok((dataset, notices))
    }

    /// A name may be in another case, if that leaves no doubt.
    pub(crate) fn find(&self, wanted: &ColumnRef) -> Result<usize> {
        let count = self.columns.len();
        let (found, wanted) = match wanted {
            &ColumnRef::Position(position) => {
                ((position < count).then_some(position), format!("at position {position}"))
            }
            ColumnRef::Name(name) => {
                let mut matches: Vec<usize> =
                    (0..count).filter(|&at| self.columns[at].name.eq_ignore_ascii_case(name)).collect();
                if matches.len() > 1 {
                    matches.retain(|&at| self.columns[at].name == *name);
                }
                if matches.len() > 1 {
                    return Err(Error::RepeatedColumn { column: name.clone() });
                }
                (matches.pop(), format!("\"{name}\""))
            }
        };
        found.ok_or_else(|| Error::UnknownColumn {
            wanted,
            columns: quoted_list(self.columns.iter().map(|column| &column.name)),
        })
    }

    /// The positions in `rows` of those that do not follow straight on the one before.
    fn gaps_among(&self, rows: &[usize]) -> Vec<usize> {
        let follows_gap =
            |&at: &usize| rows[at] > rows[at - 1] + 1 || self.gaps.binary_search(&rows[at]).is_ok();
        (1..rows.len()).filter(follows_gap).collect()
    }
}

fn names(columns: &[&Column]) -> Vec<String> {
    columns.iter().map(|column| column.name.clone()).collect()
}

pub(super) fn check_usable(columns: &[&Column]) -> Result<()> {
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

fn column_notices(variables: &[&Column], left_out: &[&Column]) -> Vec<Notice> {
    let named = |columns: &[&Column], test: fn(&Column) -> bool| {
        let list = quoted_list(columns.iter().filter(|column| test(column)).map(|column| &column.name));
        Some(list).filter(|list| !list.is_empty())
    };
    let dropped = |why, test| {
        let list = named(left_out, test)?;
        Some(NoticeCode::DroppedColumn.says(format!("Columns left out because they are {why}: {list}.")))
    };
    let counters = named(variables, Column::is_counter).map(|list| {
        NoticeCode::RowCounter
            .says(format!("Columns that only count the rows, and are fitted all the same: {list}."))
    });
    let text = dropped("not numeric", |column| column.text_cells > 0);
    [text, dropped("empty", |column| column.text_cells == 0), counters].into_iter().flatten().collect()
}

/// The rows that have every variable and a label.
fn complete_rows(
    variables: &[&Column],
    labelling: Option<&Labelling>,
    notices: &mut Vec<Notice>,
) -> Result<Vec<usize>> {
    let total = variables.first().map_or(0, |column| column.values.len());
    let mut rows: Vec<usize> = (0..total).collect();
    let mut keep = |is_kept: &dyn Fn(usize) -> bool, lack: String| {
        let before = rows.len();
        rows.retain(|&row| is_kept(row));
        match before - rows.len() {
            0 => {}
            _ if rows.is_empty() => return Err(Error::NoCompleteRows { rows: total, lack }),
            dropped => notices
                .push(NoticeCode::DroppedRows.says(format!("Dropped {dropped} of {total} rows for {lack}."))),
        }
        Ok(())
    };
    let gapped: Vec<&Column> = variables.iter().copied().filter(|column| column.has_gaps()).collect();
    if !gapped.is_empty() {
        let lack = format!("a missing or infinite value in {}", quoted_list(&names(&gapped)));
        keep(&|row| gapped.iter().all(|column| column.values[row].is_finite()), lack)?;
    }
    if let Some(labels) = labelling {
        let lack = format!("a missing environment label in \"{}\"", labels.column.name);
        keep(&|row| labels.has_label(row), lack)?;
    }
    Ok(rows)
}
