//! What the pair methods find, what they refuse to claim, and what must not change their answer.

use pollster::block_on;
use proptest::prelude::*;
use serde_json::{Value, json};
use unmix::experiment::Outcome;
use unmix::methods::Answer;
use unmix::{NoticeCode, Report, Run};

use crate::{cubic, experiment, fit, seeded};

const METHODS: [&str; 3] = ["cause-effect", "carefl", "realnvp"];

fn outcomes(data: Value, method: &str, seeds: u32, outcome: Outcome) -> usize {
    (0..seeds)
        .filter(|&seed| fit(seed, data.clone(), json!({ "name": method })).score.unwrap().outcome == outcome)
        .count()
}

fn table(points: &[[f64; 2]]) -> Value {
    let (x, y): (Vec<f64>, Vec<f64>) = points.iter().map(|&[x, y]| (x, y)).unzip();
    json!({ "kind": "table", "columns": { "x": x, "y": y } })
}

fn losses(report: &Report) -> Vec<f64> {
    report.findings.evidence.as_ref().unwrap().models.iter().map(|model| model.loss).collect()
}

#[test]
fn the_default_orients_every_identifiable_family() {
    for family in ["cubic-laplace", "linear-laplace", "additive-gp", "location-scale", "sigmoid-modulation"] {
        let data = json!({ "kind": "pair", "family": family });
        assert!(outcomes(data.clone(), "cause-effect", 40, Outcome::Right) >= 37, "{family}");
        assert_eq!(outcomes(data, "cause-effect", 40, Outcome::Wrong), 0, "{family}");
    }
}

#[test]
fn linear_gaussian_pairs_and_moons_stay_undecided() {
    for (method, seeds) in METHODS.into_iter().zip([50, 20, 3]) {
        for rows in [100, 1000] {
            let data = json!({ "kind": "pair", "family": "linear-gaussian", "rows": rows });
            assert!(
                outcomes(data, method, seeds, Outcome::Undecided) as f64 >= 0.95 * f64::from(seeds),
                "{method} {rows}"
            );
        }
        assert_eq!(outcomes(json!({ "kind": "moons" }), method, 3, Outcome::Right), 3, "{method}");
    }
}

#[test]
fn the_alternating_stack_wins_on_the_moons() {
    for seed in 0..3 {
        let report = fit(seed, json!({ "kind": "moons" }), json!({ "name": "realnvp" }));
        let [forward, backward, alternating] = losses(&report)[..] else { panic!("three stacks") };
        assert!(alternating < forward.min(backward) - 0.2);
        assert!(report.findings.verdict.contains("beats both"));
    }
}

#[test]
fn the_causal_stack_matches_the_alternating_one_and_beats_its_reverse() {
    for seed in 0..3 {
        let report = fit(seed, json!({ "kind": "pair", "rows": 2000 }), json!({ "name": "realnvp" }));
        let [forward, backward, alternating] = losses(&report)[..] else { panic!("three stacks") };
        assert!(
            forward < alternating + 0.03 && forward < backward - 0.1,
            "{forward} {backward} {alternating}"
        );
    }
}

#[test]
fn row_order_column_order_and_units_do_not_matter() {
    let points = cubic(400);
    for method in METHODS {
        let run = |points: Vec<[f64; 2]>| fit(1, table(&points), json!({ "name": method }));
        let plain = run(points.clone());
        assert_eq!(run(points.iter().rev().copied().collect()), plain, "{method}");

        let swapped = run(points.iter().map(|&[x, y]| [y, x]).collect());
        assert_eq!(swapped.findings.direction.as_ref().unwrap().cause, "y");
        assert!((losses(&swapped)[1] - losses(&plain)[0]).abs() < 1e-5, "{method}");

        let rescaled = run(points.iter().map(|&[x, y]| [1e200 * x, 1e-3 * y + 1e3]).collect());
        assert_eq!(rescaled.findings.direction, plain.findings.direction, "{method}");
    }
}

#[test]
fn looking_at_a_run_does_not_change_it() {
    for method in METHODS {
        let experiment = experiment(2, json!({ "kind": "pair", "rows": 200 }), json!({ "name": method }));
        let mut run = block_on(Run::start(&experiment)).unwrap();
        while !run.progress().is_done() {
            run.view();
            assert_eq!(run.report().unwrap().findings.notices.last().unwrap().code, NoticeCode::StoppedEarly);
            block_on(run.step()).unwrap();
        }
        assert_eq!(run.report(), unmix::run(&experiment));
    }
}

#[test]
fn interventions_and_counterfactuals_follow_the_true_equation() {
    for method in METHODS {
        let mut experiment =
            experiment(1, json!({ "kind": "pair", "rows": 4000 }), json!({ "name": method }));
        let observed = json!({ "x": 0.0, "y": 0.4 });
        let queries = json!([{ "set": "x", "to": 1, "observed": observed }, { "set": "y", "to": 900, "observed": observed }]);
        experiment.queries = serde_json::from_value(queries).unwrap();
        let answers = unmix::run(&experiment).unwrap().answers;
        let [Answer::Pair(cause_set), Answer::Pair(effect_set)] = &answers[..] else { panic!("two answers") };

        // y = 1 + ½ + e, and a Laplace of scale ½ has its 95% point at 1.15.
        for (index, truth) in [(0, 0.35), (2, 1.5), (4, 2.65)] {
            assert!((cause_set.quantiles[index] - truth).abs() < 0.25, "{method}: {:?}", cause_set.quantiles);
        }
        assert!((cause_set.counterfactual.unwrap() - 1.9).abs() < 0.2, "{method}");
        let mass = cause_set.densities.iter().sum::<f64>() * (cause_set.values[1] - cause_set.values[0]);
        assert!((mass - 1.0).abs() < 0.01 && !cause_set.extrapolated);
        assert!(!effect_set.responds && effect_set.extrapolated && effect_set.quantiles[2].abs() < 0.05);
        assert_eq!(effect_set.counterfactual, Some(0.0));
    }
}

#[test]
fn data_that_cannot_be_oriented_say_why() {
    let points = cubic(400);
    let mapped = |map: fn(f64, f64) -> [f64; 2]| points.iter().map(|&[x, y]| map(x, y)).collect::<Vec<_>>();
    let unrelated = points.iter().zip(&points[1..]).map(|(a, b)| [a[0], b[1]]).collect();
    for (points, reason) in [
        (points[..20].to_vec(), "too few"),
        (unrelated, "no clear dependence"),
        (mapped(|x, _| [x, 32.0 - 1.8 * x]), "determine each other"),
        (mapped(|x, y| [f64::from(x > 0.0), y]), "two values"),
    ] {
        let findings = fit(1, table(&points), json!({ "name": "cause-effect" })).findings;
        assert!(
            findings.verdict.contains(reason) && !findings.direction.unwrap().decided,
            "{}",
            findings.verdict
        );
    }
}

#[test]
fn a_diverging_fit_names_the_learning_rate() {
    for method in ["carefl", "realnvp"] {
        let error = unmix::run(&experiment(
            1,
            json!({ "kind": "pair" }),
            json!({ "name": method, "learningRate": 10 }),
        ));
        assert_eq!(error.unwrap_err().code(), "diverged");
    }
}

#[test]
fn every_preset_teaches_what_it_says() {
    let methods = ["cause-effect", "carefl", "realnvp"];
    for preset in
        unmix::presets().into_iter().filter(|preset| methods.contains(&preset.experiment.method.label()))
    {
        let report = unmix::run(&preset.experiment).unwrap();
        let expected = if preset.breaks { Outcome::Undecided } else { Outcome::Right };
        assert_eq!(report.score.unwrap().outcome, expected, "{}", preset.name);
        if preset.name == "wrong-noise" {
            assert_eq!(report.findings.direction.unwrap().cause, "y");
        }
    }
}

fn awkward_value() -> impl Strategy<Value = f64> {
    prop_oneof![20 => -3.0..3.0, 30 => (0..3).prop_map(f64::from), 1 => Just(1e300), 1 => Just(1e-300), 1 => Just(-1e12)]
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn awkward_columns_get_finite_figures(points in prop::collection::vec([awkward_value(), awkward_value()], 12..70)) {
        for method in [json!({ "name": "cause-effect" }), json!({ "name": "carefl", "epochs": 20 }), json!({ "name": "realnvp", "steps": 5 })] {
            let mut run = block_on(Run::start(&experiment(1, table(&points), method))).unwrap();
            while !block_on(run.step()).unwrap().is_done() {}
            run.view();
            let report = run.report().unwrap();
            prop_assert!(losses(&report).iter().all(|loss| loss.is_finite()), "{report:?}");
        }
    }
}
