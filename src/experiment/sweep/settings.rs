//! Changes an experiment's settings by their paths in its JSON.

use std::borrow::Cow;

use serde_json::{Map, Value};

use crate::compute::BackendChoice;
use crate::error::{Error, Result};
use crate::experiment::{CsvData, Data, Experiment};

/// A dotted path, and the value to put there.
pub type Change<'a> = (&'a str, &'a Value);

/// These options describe the problem rather than the method, so a change of `method.name` keeps them.
const PROBLEM: [&str; 5] = ["interventions", "latentCount", "sources", "factor", "knowledge"];

/// An experiment as JSON, with a user's table set aside so that no cell copies it.
pub struct Base<'a> {
    json: Value,
    csv: Option<Cow<'a, CsvData>>,
}

impl<'a> Base<'a> {
    pub fn of(experiment: &'a Experiment) -> Result<Self> {
        let csv = experiment.data.as_csv()?;
        let data =
            csv.as_ref().map_or_else(|| experiment.data.clone(), |csv| Data::Csv(csv.without_contents()));
        let bare = Experiment { data, method: experiment.method.clone(), queries: Vec::new(), ..*experiment };
        // By way of text, which links need anyway, so that the wasm holds one serialiser less.
        let text = serde_json::to_vec(&bare).expect("an experiment is plain data");
        Ok(Self { json: serde_json::from_slice(&text).expect("it was just written"), csv })
    }

    /// The changed experiment, still without its table, or what is wrong with it.
    pub fn with(&self, changes: &[Change]) -> std::result::Result<Experiment, String> {
        let mut json = self.json.clone();
        // A whole method or generator goes in first, so that another axis can set one of its options.
        for stage in 0..3 {
            for (at, &(path, value)) in changes.iter().enumerate() {
                if changes[..at].iter().any(|&(earlier, _)| earlier == path) {
                    return Err(format!("{path} is varied twice"));
                }
                match (stage, path) {
                    (0, "data" | "method" | "backend") => json[path] = value.clone(),
                    (1, "data.kind") => switch(&mut json, "data", "kind", value, &["rows"]),
                    (1, "method.name") => switch(&mut json, "method", "name", value, &PROBLEM),
                    (_, "data" | "method" | "backend" | "data.kind" | "method.name") | (0 | 1, _) => {}
                    _ => set(&mut json, path, value)?,
                }
            }
        }
        let experiment = Experiment::from_value(json).map_err(|error| match error {
            Error::InvalidExperiment(problem) => problem,
            other => other.to_string(),
        })?;
        match &experiment.data {
            Data::Csv(own) if self.csv.as_deref().is_some_and(|csv| stands_for(own, csv)) => Ok(experiment),
            Data::Csv(_) | Data::Table(_) => Err("a sweep cannot bring in a table of its own".into()),
            _ => Ok(experiment),
        }
    }

    /// Makes the result of [`Base::with`] ready to run.
    pub fn finish(self, mut experiment: Experiment, seed: u32) -> Experiment {
        if let (Data::Csv(own), Some(csv)) = (&mut experiment.data, self.csv) {
            *own = CsvData {
                select: own.select.take(),
                environment: own.environment.take(),
                ..csv.into_owned()
            };
        }
        // `auto` goes by a clock, which would make results depend on the load.
        if experiment.backend == BackendChoice::Auto {
            experiment.backend = BackendChoice::Cpu;
        }
        Experiment { seed, ..experiment }
    }
}

fn stands_for(own: &CsvData, csv: &CsvData) -> bool {
    own.text.is_none() && own.bytes.is_none() && (own.hash.is_none() || own.hash == csv.hash)
}

/// Goes over to another method or generator with its defaults, and those of `kept` that it can take.
fn switch(json: &mut Value, part: &str, tag: &str, label: &Value, kept: &[&str]) {
    if json[part][tag] == *label {
        return;
    }
    let old = std::mem::replace(&mut json[part], Value::Object(Map::new()));
    json[part][tag] = label.clone();
    for &option in kept {
        let Some(value) = old.get(option) else { continue };
        let mut tried = json.clone();
        tried[part][option] = value.clone();
        if Experiment::from_value(tried.clone()).is_ok() {
            *json = tried;
        }
    }
}

/// The last step of the path may be new, since an optional setting is not always written out.
fn set(json: &mut Value, path: &str, value: &Value) -> std::result::Result<(), String> {
    if !path.starts_with("data.") && !path.starts_with("method.") {
        let guess = ["data", "method"].into_iter().find(|&part| json[part].get(path).is_some());
        return Err(match (path, guess) {
            ("seed", _) => "the seed always varies, so give the number of seeds instead".into(),
            (_, Some(part)) => format!("there is no such setting. Try {part}.{path}"),
            _ => "a setting is data, method or backend, or begins with \"data.\" or \"method.\"".into(),
        });
    }
    let (mut place, mut steps) = (json, path.split('.').peekable());
    while let Some(step) = steps.next() {
        let is_last = steps.peek().is_none();
        place = match place {
            Value::Object(settings) => {
                if is_last && value.is_null() && settings.shift_remove(step).is_some() {
                    return Ok(());
                }
                if !is_last && !settings.contains_key(step) {
                    let known: Vec<&str> = settings.keys().map(String::as_str).collect();
                    return Err(format!("there is no \"{step}\" among {}", known.join(", ")));
                }
                settings.entry(step).or_insert(Value::Null)
            }
            Value::Array(items) => (step.parse().ok().and_then(|at: usize| items.get_mut(at)))
                .ok_or_else(|| format!("the list has no item \"{step}\". Count from 0"))?,
            _ => return Err(format!("there is no \"{step}\" inside a single value")),
        };
    }
    *place = value.clone();
    Ok(())
}
