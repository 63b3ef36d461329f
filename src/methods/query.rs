//! What-if questions for a fitted model.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::cauca::LatentAnswer;
use super::discovery::GraphAnswer;
use super::pair::PairAnswer;
use crate::error::{Error, Result, quoted_list};

/// What would the other variables do if this one were set to a value?
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Tsify)]
#[serde(deny_unknown_fields)]
pub struct Query {
    /// The variable or latent to set.
    pub set: String,
    /// Its new value.
    pub to: f64,
    /// One observed point, by variable name. With it, a pair method or `order-flow` also says where
    /// that very point would have been.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[tsify(type = "Record<string, number>", optional)]
    pub observed: Option<IndexMap<String, f64>>,
}

/// The reply to a [`Query`].
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, Tsify)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Answer {
    Pair(PairAnswer),
    Latent(LatentAnswer),
    Graph(GraphAnswer),
}

impl Query {
    /// Checks that it speaks of these variables, so that a typo need not wait for the fit.
    pub(crate) fn check_names(&self, variables: &[String]) -> Result<()> {
        if variables.is_empty() {
            return Err(Error::InvalidQuery("this method answers no what-if questions".into()));
        }
        let list = || quoted_list(variables);
        if !variables.contains(&self.set) {
            return Err(Error::InvalidQuery(format!(
                "it sets \"{}\", and the variables are {}",
                self.set,
                list()
            )));
        }
        if self.observed.as_ref().is_some_and(|point| variables.iter().any(|name| !point.contains_key(name)))
        {
            return Err(Error::InvalidQuery(format!(
                "the observed point needs a value for each of {}",
                list()
            )));
        }
        Ok(())
    }
}

/// Whether a value lies beyond all that were seen, where a fit is a guess.
pub(crate) fn is_beyond<'a>(value: f64, seen: impl IntoIterator<Item = &'a f64> + Copy) -> bool {
    seen.into_iter().all(|&other| value < other) || seen.into_iter().all(|&other| value > other)
}

/// Refuses columns that a fitted model cannot be applied to, and gives their length.
pub(crate) fn check_columns(columns: &[Vec<f64>], size: usize) -> Result<usize> {
    let rows = columns.first().map_or(0, Vec::len);
    let is_sound = |column: &Vec<f64>| column.len() == rows && column.iter().all(|value| value.is_finite());
    if columns.len() == size && columns.iter().all(is_sound) {
        return Ok(rows);
    }
    Err(Error::InvalidQuery(format!("it needs {size} columns of finite numbers, all of one length")))
}
