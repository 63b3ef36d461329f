//! What a method is given.

use std::hash::Hash;

use indexmap::IndexSet;

use crate::graph::Design;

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
    /// The rows that follow a dropped or absent one, in ascending order. A time series breaks before each.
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

    /// How many rows each label has.
    pub fn counts(&self) -> Vec<usize> {
        let mut counts = vec![0; self.labels.len()];
        self.of_row.iter().for_each(|&environment| counts[environment as usize] += 1);
        counts
    }
}

impl Dataset {
    pub fn rows(&self) -> usize {
        self.columns.first().map_or(0, Vec::len)
    }
}
