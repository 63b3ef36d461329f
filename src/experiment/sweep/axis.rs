//! A setting, the values that it takes, and their labels.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tsify::Tsify;

use super::settings::Change;
use crate::error::{Error, Result};

const MAX_LABEL: usize = 100;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(deny_unknown_fields)]
pub struct Axis {
    /// A dotted path into the experiment, such as `data.rows` or `method`. Left out, each value is an
    /// object of paths and their values, for settings that change together.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub setting: Option<String>,
    /// What a plot calls it, and a table too if there is no `setting`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    /// Any JSON. `null` stands for the setting's default.
    #[tsify(type = "unknown[]")]
    pub values: Vec<Value>,
    /// One for each value. Left out, they are made from the values.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub labels: Vec<String>,
}

impl Axis {
    pub(super) fn name(&self) -> &str {
        self.setting.as_deref().or(self.title.as_deref()).unwrap_or("case")
    }

    pub(super) fn label(&self, at: usize) -> String {
        let label = self.labels.get(at).cloned().unwrap_or_else(|| in_words(&self.values[at]));
        match label.char_indices().nth(MAX_LABEL) {
            Some((end, _)) => format!("{}… ({})", &label[..end], at + 1),
            None => label,
        }
    }

    pub(super) fn changes(&self, at: usize) -> Vec<Change<'_>> {
        match (&self.setting, &self.values[at]) {
            (Some(setting), value) => vec![(setting, value)],
            (None, Value::Object(all)) => all.iter().map(|(path, value)| (path.as_str(), value)).collect(),
            (None, _) => Vec::new(),
        }
    }

    pub(super) fn check(&self) -> Result<()> {
        let refuse = |problem: &str| Err(Error::InvalidSweep(format!("{} {problem}", self.name())));
        if self.setting.is_none() && !self.values.iter().all(Value::is_object) {
            return Err(Error::InvalidSweep("an axis needs a setting, such as data.rows".into()));
        }
        if !self.labels.is_empty() && self.labels.len() != self.values.len() {
            return refuse("needs one label for each value");
        }
        let mut labels = Vec::new();
        for (at, value) in self.values.iter().enumerate() {
            let label = self.label(at);
            if labels.contains(&label) || self.values[..at].contains(value) {
                return refuse(&format!("has {label} twice"));
            }
            labels.push(label);
        }
        Ok(())
    }
}

/// Such as `carefl layers=3`.
fn in_words(value: &Value) -> String {
    let mut words = Vec::new();
    match value {
        Value::Null => return "default".into(),
        Value::String(text) => return text.clone(),
        Value::Object(settings) => {
            for (key, value) in settings {
                let is_tag = key == "name" || key == "kind";
                words.push(if is_tag { in_words(value) } else { format!("{key}={}", in_words(value)) });
            }
        }
        // JavaScript writes 1.0 as 1.
        other => return other.to_string().trim_end_matches(".0").into(),
    }
    words.join(" ")
}
