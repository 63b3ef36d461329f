//! How many columns each graph method takes.

use crate::error::{Error, Result};
use crate::table::Dataset;

/// Each method and its limit, in the order in which a refusal recommends them.
const LIMITS: &[(&str, usize)] = &[
    ("order-flow", 64),
    ("ges", 100),
    ("pc", 100),
    ("direct-lingam", 100),
    ("ica-lingam", 100),
    ("fastica", 100),
    ("fci", 60),
    ("gran-dag", 30),
    ("notears-mlp", 30),
    ("sgs", 16),
];

/// Refuses a table that is too wide for the method, and names one that would cope.
pub fn check_width(method: &'static str, data: &Dataset) -> Result<()> {
    let count = data.names.len();
    let Some(&(_, limit)) = LIMITS.iter().find(|&&(name, limit)| name == method && count > limit) else {
        return Ok(());
    };
    let advice = match LIMITS.iter().find(|&&(_, limit)| count <= limit) {
        Some((other, limit)) => format!("Use {other}, which takes {limit}, or select fewer columns"),
        None => "No graph method takes so many, so select fewer columns".into(),
    };
    Err(Error::TooManyVariables { method, limit, count, advice })
}
