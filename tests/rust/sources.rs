//! Overcomplete ICA and its causal applications recover what generated the data.

use serde_json::{Value, json};
use unmix::experiment::{Outcome, SourcesScore};
use unmix::methods::lfoica::SourcesFindings;
use unmix::random::{Purpose, normal, stream};
use unmix::simulate::sources::SourceShape;
use unmix::{NoticeCode, Report, Run};

use crate::{experiment, fit};

fn figures(report: &Report) -> &SourcesScore {
    report.score.as_ref().unwrap().sources.as_ref().unwrap()
}

fn details(report: &Report) -> &SourcesFindings {
    report.findings.sources.as_ref().unwrap()
}

#[test]
fn every_shape_has_mean_0_and_variance_1() {
    use SourceShape::*;
    for shape in
        [Laplace, Exponential, Uniform, Bimodal, Student, LogNormal, ChiSquare, Discrete, Outliers, Gaussian]
    {
        let mut random = stream(1, Purpose::Data);
        let values: Vec<f64> = (0..100_000).map(|_| shape.draw(&mut random)).collect();
        assert!(unmix::stats::mean(&values).abs() < 0.015, "{shape:?}");
        assert!((unmix::stats::standard_deviation(&values) - 1.0).abs() < 0.04, "{shape:?}");
    }
}

#[test]
fn presets_work_or_say_why_not() {
    let is_fast = |preset: &unmix::experiment::Preset| {
        let method = preset.experiment.method.label();
        method.starts_with("lfoica") && method != "lfoica-mlp"
    };
    let reasons = [
        ("gaussian-sources", "Gaussian"),
        ("parallel-columns", "parallel"),
        ("few-mixed-rows", "rows"),
        ("rival-graphs", "Rival"),
    ];
    for preset in unmix::presets().into_iter().filter(is_fast) {
        let report = unmix::run(&preset.experiment).unwrap();
        let notices = &report.findings.notices;
        let expected = if preset.breaks { Outcome::Undecided } else { Outcome::Right };
        assert_eq!(report.score.as_ref().unwrap().outcome, expected, "{}: {notices:?}", preset.name);
        match reasons.iter().find(|(name, _)| *name == preset.name) {
            Some((_, word)) => {
                assert!(
                    notices
                        .iter()
                        .any(|notice| notice.code == NoticeCode::NotIdentifiable
                            && notice.message.contains(word)),
                    "{notices:?}"
                )
            }
            None => assert!(notices.is_empty() && !preset.breaks, "{}: {notices:?}", preset.name),
        }
    }
}

#[test]
fn directions_and_densities_are_learned_for_any_shapes() {
    for shapes in [json!(["student", "log-normal", "chi-square"]), json!(["outliers", "discrete", "bimodal"])]
    {
        let data =
            json!({ "kind": "overcomplete", "sensors": 3, "sources": 5, "shapes": shapes, "rows": 20_000 });
        let report = fit(2, data, json!({ "name": "lfoica", "sources": 5 }));
        assert!(figures(&report).angle.unwrap() < 3.0, "{shapes}: {:?}", figures(&report));
        for source in &details(&report).learned {
            assert!((0.1 * source.density.iter().sum::<f64>() - 1.0).abs() < 0.1, "{shapes}");
        }
    }
}

#[test]
fn the_mixing_keeps_the_users_units_and_ignores_wild_rows() {
    let (mut random, units) = (stream(3, Purpose::Data), [1e-6, 4e5]);
    let columns = [[1.0, 0.2], [0.5, 1.0], [-0.7, 0.8]];
    let mut table = [Vec::new(), Vec::new()];
    for row in 0..20_000 {
        let sources = [SourceShape::Exponential, SourceShape::Uniform, SourceShape::ChiSquare]
            .map(|shape| shape.draw(&mut random));
        for axis in 0..2 {
            let mixed: f64 = sources.iter().zip(columns).map(|(source, column)| source * column[axis]).sum();
            table[axis].push(
                units[axis] * (50.0 + if row % 101 == 0 { 300.0 * normal(&mut random) } else { mixed }),
            );
        }
    }
    let data = json!({ "kind": "table", "columns": { "a": table[0], "b": table[1] } });
    let mixing = fit(1, data, json!({ "name": "lfoica" })).findings.mixing.unwrap();
    assert_eq!(mixing.len(), 3);
    for column in columns {
        let is_close = |found: &[f64], sign: f64| {
            (0..2).all(|axis| (sign * found[axis] / units[axis] - column[axis]).abs() < 0.1)
        };
        assert!(mixing.values().any(|found| is_close(found, 1.0) || is_close(found, -1.0)), "{mixing:?}");
    }
}

#[test]
fn too_few_sources_are_a_misfit() {
    let data = json!({ "kind": "overcomplete", "shapes": ["log-normal"], "rows": 20_000 });
    let report = fit(1, data, json!({ "name": "lfoica", "sources": 2 }));
    assert!(details(&report).misfit > 3.0);
    assert!(report.findings.notices.iter().any(|notice| notice.code == NoticeCode::Misfit));
}

#[test]
fn graphs_are_found_behind_noisy_sensors() {
    for seed in 0..4 {
        let shapes = ["chi-square", "student", "bimodal"];
        let data = json!({ "kind": "measurement-error", "nodes": 4, "shapes": shapes, "noiseShape": "uniform", "rows": 10_000 });
        let report = fit(seed, data, json!({ "name": "lfoica-measurement-error" }));
        assert_eq!(report.score.as_ref().unwrap().graph.as_ref().unwrap().shd, 0, "seed {seed}");
        assert!(figures(&report).rmse.unwrap() < 0.04, "seed {seed}");
    }
}

#[test]
fn the_factor_is_chosen_when_none_is_given() {
    for factor in 1..=3 {
        let report = fit(
            4,
            json!({ "kind": "subsampled", "factor": factor }),
            json!({ "name": "lfoica-subsampled", "restarts": 6 }),
        );
        assert_eq!(details(&report).series.as_ref().unwrap().factor, factor);
        assert_eq!(details(&report).compared.len(), 5);
        assert!(figures(&report).rmse.unwrap() < 0.05);
    }
}

#[test]
fn symmetric_shocks_leave_the_sign_of_a_transition_open() {
    let data = json!({ "kind": "subsampled", "nodes": 2, "shapes": ["uniform", "laplace"] });
    let report = fit(1, data, json!({ "name": "lfoica-subsampled", "factor": 2 }));
    assert!(figures(&report).rmse.unwrap() < 0.05);
    for (ours, rival) in report.findings.edges.as_ref().unwrap().iter().zip(&details(&report).rivals[0].edges)
    {
        assert!((ours.weight.unwrap() + rival.weight.unwrap()).abs() < 0.05);
    }
}

#[test]
fn networks_serve_every_task_from_the_fast_answer() {
    for (data, count) in [
        (json!({ "kind": "overcomplete", "sources": 3 }), json!({ "sources": 3 })),
        (json!({ "kind": "common-cause" }), json!({})),
        (json!({ "kind": "measurement-error", "nodes": 3 }), json!({})),
        (json!({ "kind": "subsampled", "nodes": 2 }), json!({ "factor": 2 })),
    ] {
        let mut method = json!({ "name": "lfoica-mlp", "task": data["kind"], "steps": 30, "batch": 256 });
        method.as_object_mut().unwrap().extend(count.as_object().unwrap().clone());
        let report = fit(1, data, method);
        assert_eq!(report.score.as_ref().unwrap().outcome, Outcome::Right, "{:?}", report.score);
        assert!(details(&report).misfit < 2.0);
    }
}

#[test]
fn networks_learn_a_transition_from_a_random_start() {
    let method = json!({ "name": "lfoica-mlp", "task": "subsampled", "factor": 1, "start": "random", "steps": 300, "batch": 256, "learningRate": 0.1 });
    let report = fit(1, json!({ "kind": "subsampled", "nodes": 2, "factor": 1 }), method);
    assert!(figures(&report).rmse.unwrap() < 0.07, "{:?}", figures(&report));
}

#[test]
fn networks_that_stop_short_of_the_best_fit_say_so() {
    let method = json!({ "name": "lfoica-mlp", "sources": 4, "start": "random", "steps": 20, "batch": 128 });
    let report = fit(1, json!({ "kind": "overcomplete", "rows": 10_000 }), method);
    assert!(figures(&report).angle.unwrap() > 5.0 && !details(&report).identified);
    assert!(report.findings.verdict.contains("stopped short"), "{}", report.findings.verdict);
}

#[test]
fn sources_of_one_kind_share_their_shape() {
    let data = json!({ "kind": "overcomplete", "sensors": 3, "sources": 6, "shapes": ["laplace"] });
    let report = fit(1, data, json!({ "name": "lfoica", "sources": 6 }));
    assert!(figures(&report).angle.unwrap() < 4.0, "{:?}", figures(&report));
    let peaks: Vec<f64> = details(&report).learned.iter().map(|source| source.density[40]).collect();
    assert!(peaks.iter().all(|peak| (peak - peaks[0]).abs() < 0.01), "{peaks:?}");
}

#[test]
fn a_fit_can_be_drawn_and_reported_at_every_step() {
    let mlp = json!({ "name": "lfoica-mlp", "task": "measurement-error", "start": "random", "steps": 30, "batch": 64 });
    let cases: [(&str, Value); 4] = [
        ("overcomplete", json!({ "name": "lfoica" })),
        ("measurement-error", json!({ "name": "lfoica-measurement-error" })),
        ("measurement-error", mlp),
        ("subsampled", json!({ "name": "lfoica-subsampled", "restarts": 2 })),
    ];
    for (kind, method) in cases {
        let experiment = experiment(1, json!({ "kind": kind, "rows": 200 }), method);
        let digest = pollster::block_on(async {
            let mut run = Run::start(&experiment).await.unwrap();
            while !run.progress().is_done() {
                let picture = serde_json::to_string(&(run.view(), run.report().unwrap().findings)).unwrap();
                assert!(!picture.contains("null"), "{kind} has a number that is not finite");
                run.step().await.unwrap();
            }
            run.report().unwrap().digest
        });
        assert_eq!(digest, unmix::run(&experiment).unwrap().digest);
    }
}
