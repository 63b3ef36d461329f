//! What the methods for sources make of tables with gaps, and of input that they cannot use.

use proptest::prelude::*;
use serde_json::{Value, json};
use unmix::random::{Purpose, laplace, stream};
use unmix::{Experiment, Report, Result};

use crate::{csv, seeded};

fn attempt(data: Value, method: Value) -> Result<Report> {
    unmix::run(&Experiment::from_value(
        json!({ "version": 1, "backend": "cpu", "data": data, "method": method }),
    )?)
}

/// Two series that each keep this share of their last value.
fn series(persistence: f64, rows: usize) -> Vec<[f64; 2]> {
    let (mut random, mut state) = (stream(5, Purpose::Data), [0.0; 2]);
    let next = |_| {
        state = state.map(|value| persistence * value + laplace(&mut random));
        state
    };
    (0..rows).map(next).collect()
}

fn text(text: String) -> Value {
    json!({ "kind": "csv", "text": text })
}

#[test]
fn refusals_name_their_cause() {
    let (mixed, subsampled) =
        (json!({ "kind": "overcomplete", "rows": 200 }), json!({ "name": "lfoica-subsampled" }));
    let lagged: Vec<[f64; 2]> = series(0.5, 300).windows(2).map(|pair| [pair[1][0], pair[0][0]]).collect();
    let every_other = csv(&series(0.5, 100)).replace('\n', "\nNA,1\n");
    for (data, method, code) in [
        (&mixed, json!({ "name": "lfoica", "sources": 9 }), "too-many-sources"),
        (&mixed, json!({ "name": "lfoica-mlp", "sources": 4_000_000_000u32 }), "too-many-sources"),
        (&mixed, json!({ "name": "lfoica", "sources": 1 }), "too-few-sources"),
        (&mixed, json!({ "name": "lfoica-subsampled", "factor": 0 }), "out-of-range"),
        (&mixed, json!({ "name": "lfoica-subsampled", "factor": -2 }), "out-of-range"),
        (&mixed, json!({ "name": "lfoica-mlp", "start": "random" }), "invalid-experiment"),
        (&mixed, json!({ "name": "lfoica-mlp", "factor": 2 }), "invalid-experiment"),
        (
            &json!({ "kind": "overcomplete", "directions": [0, 90] }),
            json!({ "name": "lfoica" }),
            "invalid-experiment",
        ),
        (&json!({ "kind": "overcomplete", "rows": 20 }), json!({ "name": "lfoica" }), "too-few-rows"),
        (
            &json!({ "kind": "graph", "nodes": 11 }),
            json!({ "name": "lfoica-measurement-error" }),
            "too-many-variables",
        ),
        (
            &json!({ "kind": "subsampled" }),
            json!({ "name": "lfoica", "commonCause": true }),
            "too-many-columns",
        ),
        (&text(csv(&series(1.0, 2000))), subsampled.clone(), "unstable-series"),
        (&text(csv(&series(1.05, 2000))), subsampled.clone(), "unstable-series"),
        (&text(csv(&lagged)), subsampled.clone(), "predictable-series"),
        (&text(every_other), subsampled.clone(), "broken-series"),
    ] {
        assert_eq!(attempt(data.clone(), method.clone()).unwrap_err().code(), code, "{method}");
    }
}

#[test]
fn a_gap_in_a_series_is_not_closed() {
    // Closing a gap at every third row would pull the persistence from −0.8 to about −0.1.
    for gap in ["NA,1", ",", "sensor offline,"] {
        let lines = series(-0.8, 3000).into_iter().enumerate().map(|(row, [x, y])| {
            if row % 3 == 2 && row > 200 { format!("{gap}\n") } else { format!("{x},{y}\n") }
        });
        let method = json!({ "name": "lfoica-subsampled", "factor": 1 });
        let findings = attempt(text(format!("x,y\n{}", lines.collect::<String>())), method).unwrap().findings;
        assert!((findings.edges.unwrap()[0].weight.unwrap() + 0.8).abs() < 0.05, "{gap}");
        assert!(findings.notices.iter().any(|notice| notice.message.starts_with("Breaks in the series")));
    }
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn odd_tables_get_finite_answers_or_refusals(
        rows in prop::collection::vec(prop::array::uniform2(prop_oneof![12 => Just(0.0), 3 => Just(1.0), 2 => -3.0..3.0, 1 => -1e9..1e9]), 50..120),
    ) {
        for method in [
            json!({ "name": "lfoica", "commonCause": true }),
            json!({ "name": "lfoica-measurement-error" }),
            json!({ "name": "lfoica-subsampled", "factor": 2, "restarts": 3 }),
            json!({ "name": "lfoica-mlp", "sources": 3, "steps": 2, "batch": 32 }),
        ] {
            if let Ok(report) = attempt(text(csv(&rows)), method) {
                prop_assert!(!serde_json::to_string(&report.findings).unwrap().contains("null"));
            }
        }
    }
}
