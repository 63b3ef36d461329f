//! Holds a method's findings against a generator's answer key, with a file for each kind of key.

mod pair;

use super::{Assessment, Score};
use crate::methods::{Findings, View};
use crate::simulate::AnswerKey;

/// Nothing, if the method says nothing about what the key holds.
pub fn score(key: &AnswerKey, findings: &Findings) -> Option<Score> {
    match key {
        AnswerKey::Pair(truth) => Some(pair::score(truth, findings.direction.as_ref()?)),
    }
}

/// What to draw of the truth beside a view.
pub fn assess(key: &AnswerKey, _view: &View) -> Assessment {
    match key {
        AnswerKey::Pair(_) => Assessment::default(),
    }
}
