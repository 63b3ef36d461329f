//! Whatever comes in as a table, an experiment or a link gets a result or a refusal, and no panic.

use std::sync::Arc;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::{Value, json};
use unmix::experiment::{CsvData, LinkOptions};
use unmix::table::{ColumnRef, Environment, read};
use unmix::{Experiment, Link};

use crate::links::packed;
use crate::seeded;

const CELL: &str =
    "-?[0-9]{1,3}([.,][0-9]{1,3})?|[0-2]|-?1e30[78]|5e-324|NA||x|é−|total|\"|#|2024-0[1-9]-1[0-9]";

fn look_at(bytes: &[u8]) -> Result<(), TestCaseError> {
    let Ok(table) = read(bytes) else { return Ok(()) };
    let summary = table.summary();
    for (column, shown) in table.columns().iter().zip(&summary.columns) {
        prop_assert_eq!(column.values.len(), summary.rows);
        prop_assert!(shown.histogram.iter().sum::<u32>() as usize <= summary.rows);
    }
    let table = Some(Arc::new(table));
    for environment in [None, Some(Environment { column: ColumnRef::Position(0), observational: "0".into() })]
    {
        let check = CsvData { table: table.clone(), environment, ..CsvData::default() }.check()?;
        prop_assert!(check.rows <= summary.rows);
    }
    Ok(())
}

/// Rows of one width, whose cells are all drawn from `cell`.
fn grid(cell: &'static str) -> impl Strategy<Value = String> {
    let rows = (1..5usize)
        .prop_flat_map(move |width| prop::collection::vec(prop::collection::vec(cell, width), 1..30));
    (rows, select(&[",", ";", "\t", " ", "|"][..]), select(&["\n", "\r\n", "\r"][..]))
        .prop_map(|(rows, delimiter, ending)| rows.iter().map(|row| row.join(delimiter) + ending).collect())
}

/// A preset with its defaults written out, and then some of its values replaced.
fn mangled_preset() -> impl Strategy<Value = Value> {
    let presets: Vec<Value> = unmix::presets().iter().map(|preset| json!(preset.experiment)).collect();
    let awkward = json!([null, true, 0, 1, -1, 0.5, 1e308, 4294967295u32, u64::MAX, "", "z0", "__proto__", [], [[]], [0], {}, { "": {} }]);
    let edits = prop::collection::vec((any::<Index>(), select(awkward.as_array().unwrap().clone())), 1..3);
    (select(presets), edits).prop_map(|(mut experiment, edits)| {
        for (place, value) in edits {
            let pointer = place.get(&pointers(&experiment)).clone();
            *experiment.pointer_mut(&pointer).unwrap() = value;
        }
        experiment
    })
}

fn pointers(value: &Value) -> Vec<String> {
    let parts: Vec<(String, &Value)> = match value {
        Value::Object(fields) => fields.iter().map(|(key, part)| (key.clone(), part)).collect(),
        Value::Array(items) => items.iter().enumerate().map(|(at, part)| (at.to_string(), part)).collect(),
        _ => Vec::new(),
    };
    let below = parts
        .into_iter()
        .flat_map(|(key, part)| pointers(part).into_iter().map(move |rest| format!("/{key}{rest}")));
    below.chain([String::new()]).collect()
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn any_text_gives_even_columns_or_a_refusal(text in "([0-9]{1,4}|[,;\t |\n\r\n\".#(é−-]|NA|x|\\)|total){0,80}") {
        look_at(text.as_bytes())?;
    }

    #[test]
    fn any_bytes_do_too(start in select(vec![&b""[..], b"\xff\xfe", b"\xfe\xff", b"a,b\n1,"]), rest: Vec<u8>) {
        look_at(&[start, &rest].concat())?;
    }

    #[test]
    fn a_mangled_experiment_is_refused_or_survives_its_link(value in mangled_preset()) {
        let read = Experiment::from_json(&value.to_string());
        let linked = Link::parse(&packed(&json!({ "experiment": value, "options": {} }).to_string()));
        prop_assert_eq!(&linked.map(|link| link.experiment), &read);
        if let Ok(experiment) = read {
            let fragment = Link::new(&experiment, LinkOptions::default())?.fragment()?;
            prop_assert_eq!(Link::parse(&fragment)?.experiment, experiment);
        }
    }

    #[test]
    fn stray_text_is_neither_a_link_nor_an_experiment(text in "(#?v[0-9]{0,21}\\.(eN)?)?[ -~é]{0,60}") {
        prop_assert!(Link::parse(&text).is_err() && Link::parse(&packed(&text)).is_err());
        prop_assert!(Experiment::from_json(&text).is_err());
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn any_grid_of_cells_can_be_previewed(text in prop_oneof![grid(CELL), grid("[0-2]|-?1e30[78]|5e-324|0\\.[0-9]")]) {
        look_at(text.as_bytes())?;
    }
}
