//! The `cauca` estimator on a user's table.

use serde_json::{Value, json};
use unmix::methods::Answer;
use unmix::methods::cauca::Mechanisms;
use unmix::random::{Purpose, normal, stream};
use unmix::stats::{mean, standard_deviation};
use unmix::{Experiment, NoticeCode, Report};

use crate::{experiment, fit};

/// Rows of [a, b, environment, cause, effect]. Environment 1 sets the cause, and 2 the effect.
fn world() -> Vec<[f64; 5]> {
    let mut random = stream(5, Purpose::Data);
    let row = |index: u32| {
        let environment = index % 3;
        let cause = normal(&mut random) + if environment == 1 { 2.0 } else { 0.0 };
        let effect = normal(&mut random) + if environment == 2 { 2.0 } else { 0.8 * cause };
        let a = cause + (0.7 * effect).sin() * 2.0;
        [a, effect + 0.2 * a * a, environment.into(), cause, effect]
    };
    (0..4500).map(row).collect()
}

fn column(rows: &[[f64; 5]], index: usize) -> Vec<f64> {
    rows.iter().map(|row| row[index]).collect()
}

fn on_table(rows: &[[f64; 5]], changes: Value) -> Experiment {
    let columns = json!({ "a": column(rows, 0), "b": column(rows, 1), "env": column(rows, 2) });
    let mut method = json!({
        "name": "cauca", "effort": 0.25, "restarts": 2,
        "latents": ["effect", "cause"],
        "graph": [{ "from": "cause", "to": "effect" }],
        "interventions": { "1": { "targets": ["cause"] }, "2": { "targets": ["effect"] } },
    });
    method.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    experiment(
        1,
        json!({ "kind": "table", "columns": columns, "environment": { "column": "env", "observational": 0 } }),
        method,
    )
}

fn latent(report: &Report, name: &str) -> Vec<f64> {
    report.findings.latents.as_ref().unwrap()[name].to_vec()
}

fn correlation(a: &[f64], b: &[f64]) -> f64 {
    let products: Vec<f64> = a.iter().zip(b).map(|(a, b)| a * b).collect();
    (mean(&products) - mean(a) * mean(b)) / standard_deviation(a) / standard_deviation(b)
}

#[test]
fn it_recovers_named_latents_their_mechanism_and_the_effect_of_setting_one() {
    let rows = world();
    let mut experiment = on_table(&rows, json!({}));
    experiment.queries =
        serde_json::from_value(json!([{ "set": "cause", "to": 1 }, { "set": "effect", "to": 1 }])).unwrap();
    let report = unmix::run(&experiment).unwrap();
    let (cause, effect) = (column(&rows, 3), column(&rows, 4));
    assert!(correlation(&latent(&report, "cause"), &cause) > 0.98);
    assert!(correlation(&latent(&report, "effect"), &effect) > 0.98);
    assert_eq!(report.findings.notices, []);

    let components = report.findings.components.unwrap();
    assert_eq!(components.family, Mechanisms::LinearGaussian);
    let weight =
        components.mechanisms[0].weights[0] * standard_deviation(&effect) / standard_deviation(&cause);
    assert!((weight - 0.8).abs() < 0.12, "{weight}");

    let [Answer::Latent(cause_set), Answer::Latent(effect_set)] = &report.answers[..] else {
        panic!("two answers")
    };
    let true_cause = mean(&cause) + standard_deviation(&cause);
    assert!(
        (mean(&cause_set.latents[0]) * standard_deviation(&effect) + mean(&effect) - 0.8 * true_cause).abs()
            < 0.3
    );
    assert!((mean(&effect_set.latents[1]) * standard_deviation(&cause) + mean(&cause)).abs() < 0.3);
}

#[test]
fn workers_row_order_and_units_do_not_matter() {
    let (rows, quick) = (world(), json!({ "effort": 0.05, "restarts": 3 }));
    let plain = unmix::run_with(&on_table(&rows, quick.clone()), Some(1), |_| ()).unwrap();
    for workers in [2, 3] {
        assert!(unmix::run_with(&on_table(&rows, quick.clone()), Some(workers), |_| ()).unwrap() == plain);
    }
    let changed: Vec<_> = rows
        .iter()
        .rev()
        .map(|&[a, b, env, cause, effect]| [1024.0 * a, b / 4096.0, env, cause, effect])
        .collect();
    let mut reversed = latent(&unmix::run(&on_table(&changed, quick)).unwrap(), "cause");
    reversed.reverse();
    assert!(reversed == latent(&plain, "cause"));
}

#[test]
fn the_default_picks_richer_mechanisms_when_the_data_have_them() {
    let world = json!({ "kind": "world", "latents": 2, "mechanisms": "location-scale", "mixing": "linear", "strength": 2 });
    let report = fit(1, world, json!({ "name": "cauca", "encoder": "linear" }));
    assert!(report.findings.components.unwrap().family > Mechanisms::LinearGaussian);
}

#[test]
fn a_model_that_cannot_fit_says_so() {
    let world = json!({ "kind": "world", "latents": 2, "mixing": "swirl" });
    let report =
        fit(1, world, json!({ "name": "cauca", "encoder": "linear", "mechanisms": "linear-gaussian" }));
    assert!(report.findings.notices.iter().any(|notice| notice.code == NoticeCode::Misfit));
}

#[test]
fn a_bad_design_or_table_names_its_cause() {
    let rows = world();
    let both = |extra: Value| json!({ "1": { "targets": ["cause"] }, "2": extra });
    let edges = json!([{ "from": "cause", "to": "effect" }, { "from": "effect", "to": "cause" }]);
    let collinear: Vec<_> = rows.iter().map(|&[a, _, env, ..]| [a, 3.0 * a, env, 0.0, 0.0]).collect();
    let no_second: Vec<_> = rows.iter().copied().filter(|row| row[2] < 2.0).collect();
    let diverging = json!({ "encoder": "published", "published": { "learningRate": 10, "steps": 200 } });
    for (rows, changes, code, cause) in [
        (&rows[..], json!({ "graph": edges }), "cyclic-graph", "effect → cause → effect"),
        (&rows, json!({ "interventions": both(json!({ "targets": ["z9"] })) }), "unknown-target", "\"z9\""),
        (
            &rows,
            json!({ "interventions": { "1": { "targets": [] } } }),
            "design-mismatch",
            "\"2\" has rows but no",
        ),
        (
            &rows,
            json!({ "latents": ["z"], "graph": [], "interventions": {} }),
            "design-mismatch",
            "2 numeric columns",
        ),
        (&no_second, json!({}), "design-mismatch", "\"2\" has no rows"),
        (&rows[..30], json!({}), "design-mismatch", "at least 20"),
        (&collinear, json!({}), "collinear-columns", "\"a\", \"b\""),
        (&rows, diverging, "diverged", "learning rate"),
    ] {
        let error = unmix::run(&on_table(rows, changes)).err().unwrap_or_else(|| panic!("no {code}"));
        assert!(error.code() == code && error.to_string().contains(cause), "{error}");
    }
}
