//! Real fits of the `cauca` presets, held against theory and the truth.

use pollster::block_on;
use serde_json::json;
use unmix::experiment::Outcome;
use unmix::theory::{AssumptionStatus, Guarantee};
use unmix::{Experiment, NoticeCode, Run};

use crate::worlds::generate;
use crate::{experiment, fit};

fn preset(name: &str) -> Experiment {
    unmix::presets().into_iter().find(|preset| preset.name == name).unwrap().experiment
}

#[test]
fn every_preset_teaches_what_it_says() {
    for preset in unmix::presets().into_iter().filter(|preset| preset.name.starts_with("cauca")) {
        let report = unmix::run(&preset.experiment).unwrap();
        let (name, score, theory) = (&*preset.name, report.score.unwrap(), report.theory.unwrap());
        let recovery = score.recovery.unwrap();
        let gap = recovery.true_log_likelihood - recovery.log_likelihood;
        if name == "cauca-linear" {
            assert!(score.outcome == Outcome::Wrong && gap > 0.3, "{}", score.summary);
            continue;
        }
        let expected = if preset.breaks { Outcome::Undecided } else { Outcome::Right };
        assert!(score.outcome == expected && gap.abs() < 0.15, "{name}: {}", score.summary);
        for (shares, allowed) in recovery.dependence.unwrap().shares.iter().zip(&theory.dependence) {
            let forbidden: f64 =
                shares.iter().zip(allowed).filter(|(_, is)| !**is).map(|(share, _)| share).sum();
            assert!(forbidden < 0.1, "{name}: {shares:?}");
        }
        let is_warned =
            report.findings.notices.iter().any(|notice| notice.code == NoticeCode::NotIdentifiable);
        assert_eq!(is_warned, theory.verdict > Guarantee::UpToOrder, "{name}");
        assert!(!preset.breaks || report.spurious.is_some(), "{name}");
    }
}

#[test]
fn a_snapshot_has_theory_from_the_start_and_the_true_mechanism_at_the_end() {
    let mut run = block_on(Run::start(&preset("cauca"))).unwrap();
    let first = serde_json::to_value(run.view()).unwrap();
    assert_eq!((&first["lab"], &first["theory"]["verdict"]), (&json!("components"), &json!("each-latent")));
    let rows = |columns: &serde_json::Value| columns[0].as_array().unwrap().len();
    assert_eq!(rows(&first["recovery"]["truth"]), rows(&first["recovered"]));
    assert!(first["recovery"]["dependence"].is_null());

    while !block_on(run.step()).unwrap().is_done() {}
    let last = run.view().assessment.recovery.unwrap();
    assert!(last.score.mcc > 0.98 && last.score.mcc > first["recovery"]["mcc"].as_f64().unwrap() + 0.05);
    assert_eq!(Some(last.score), run.report().unwrap().score.unwrap().recovery);
    let [curve] = &last.mechanisms[..] else { panic!("one edge") };
    for (learned, truth) in
        [(&curve.learned.median, &curve.truth.median), (&curve.learned.high, &curve.truth.high)]
    {
        assert!(learned.iter().zip(truth.iter()).all(|(a, b)| (a - b).abs() < 0.3), "{curve:?}");
    }
}

#[test]
fn a_table_gets_theory_on_stated_assumptions_and_no_score() {
    let (dataset, _) =
        generate(json!({ "latents": 2, "environments": [{ "targets": ["z1"] }], "rows": 200 }), 1);
    let columns = json!({ "a": dataset.columns[0], "b": dataset.columns[1], "arm": dataset.environments.unwrap().of_row });
    let report = fit(
        1,
        json!({ "kind": "table", "columns": columns, "environment": { "column": "arm", "observational": 0 } }),
        json!({
            "name": "cauca", "effort": 0.02, "restarts": 1, "latents": ["dose", "response"],
            "graph": [{ "from": "dose", "to": "response" }], "interventions": { "1": { "targets": ["dose"] } }
        }),
    );
    let theory = report.theory.unwrap();
    assert!(theory.summary.starts_with("response is not identifiable"), "{}", theory.summary);
    assert!(theory.assumptions.iter().all(|it| it.status == AssumptionStatus::Assumed));
    assert!(report.findings.notices.iter().any(|notice| notice.code == NoticeCode::NotIdentifiable));
    assert!(report.score.is_none() && report.spurious.is_none());
}

#[test]
fn a_fit_that_is_not_told_the_truth_is_promised_nothing() {
    for mut method in [
        json!({ "baseline": "graph-ignored" }),
        json!({ "baseline": "environments-ignored" }),
        json!({ "latents": ["z1", "z2"], "interventions": { "1": { "targets": ["z2"] }, "2": { "targets": ["z1"] } } }),
    ] {
        method["name"] = "cauca".into();
        let run = block_on(Run::start(&experiment(
            1,
            json!({ "kind": "world", "latents": 2, "rows": 100 }),
            method,
        )))
        .unwrap();
        assert_eq!(run.view().assessment.theory.unwrap().verdict, Guarantee::NoKnownResult);
    }
}

#[test]
fn extreme_worlds_are_scored_or_refused_with_a_code() {
    for mut data in [
        json!({ "latents": 2, "rows": 50, "environments": [] }),
        json!({ "latents": 10, "rows": 50, "strength": 10, "mixing": "swirl", "depth": 8 }),
        json!({ "latents": 4, "rows": 50, "strength": 10, "depth": 8, "told": "nothing" }),
    ] {
        data["kind"] = "world".into();
        match unmix::run(&experiment(1, data, json!({ "name": "cauca", "effort": 0.02, "restarts": 1 }))) {
            Ok(report) => assert!((0.0..=1.0).contains(&report.score.unwrap().recovery.unwrap().mcc)),
            Err(error) => assert!(["design-mismatch", "too-few-rows"].contains(&error.code()), "{error}"),
        }
    }
}
