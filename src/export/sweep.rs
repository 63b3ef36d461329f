//! A sweep's runs as CSV.

use super::sheet::{Number, line};
use crate::experiment::{Measure, Sweep, SweepRow};
use crate::table::guard;

/// A line for each run, in order. Only `has_time` adds anything that a repeat would change.
pub fn sweep_csv(sweep: &Sweep, rows: &[SweepRow], has_time: bool) -> String {
    let rows = sweep.in_order(rows);
    let measures = Measure::among(&rows, has_time);
    let mut text = String::new();
    let mut write = |fields: &[&[String]]| {
        text += &line(&fields.concat().iter().map(|field| guard(field).into()).collect::<Vec<_>>());
    };
    let words = |words: &[&str]| words.iter().map(|&word| word.into()).collect::<Vec<String>>();
    let ids: Vec<&str> = measures.iter().map(|measure| measure.id).collect();
    write(&[
        &words(&["run"]),
        &sweep.names(),
        &words(&["seed", "outcome"]),
        &words(&ids),
        &words(&["digest", "notices", "error", "message"]),
    ]);
    for row in rows {
        let (code, message) = row.error.as_ref().map_or(("", ""), |error| (&error.code, &error.message));
        write(&[
            &[row.run.to_string()],
            &sweep.labels(row.run),
            &words(&[&row.seed.to_string(), row.outcome.map_or("", Into::into)]),
            &ids.iter().map(|id| Number(row.value(id).unwrap_or(f64::NAN)).to_string()).collect::<Vec<_>>(),
            &words(&[row.digest.as_deref().unwrap_or_default(), &row.notices.join(" "), code, message]),
        ]);
    }
    text
}
