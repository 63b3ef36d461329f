//! `umni` and `umni-paper`, on generated worlds and on tables made from them.

use nalgebra::DMatrix;
use pollster::block_on;
use proptest::prelude::*;
use serde_json::{Value, json};
use unmix::compute::{Moments, Seat};
use unmix::experiment::{MatchedLatents, TableData};
use unmix::graph::Claim;
use unmix::random::{Purpose, normal, stream};
use unmix::simulate::MultiNode;
use unmix::stats::correlations;
use unmix::table::{ColumnRef, Environment};
use unmix::{Data, Experiment, NoticeCode, Report, Run};

use crate::{experiment, fit, seeded};

fn world(mut settings: Value) -> Value {
    settings["kind"] = "multi-node".into();
    settings
}

fn hard(name: &str) -> Value {
    json!({ "name": name, "interventions": "hard" })
}

fn matched(report: &Report) -> MatchedLatents {
    report.score.clone().unwrap().unmixing.unwrap().matched.expect("the number of latents is right")
}

fn is_exact(report: &Report) -> bool {
    matched(report).graph.shd == 0 && matched(report).wrong_targets == 0
}

/// A generated world as a user's table, after an edit of each cell by its column and environment.
fn table(settings: MultiNode, edit: impl Fn(usize, u32, f64) -> f64) -> Experiment {
    let data = settings.generate(3).unwrap().0.held().unwrap();
    let of_row = &data.environments.as_ref().unwrap().of_row;
    let edited = |(at, column): (usize, &Vec<f64>)| {
        column.iter().zip(of_row).map(|(&value, &of)| edit(at, of, value)).collect()
    };
    let mut columns: indexmap::IndexMap<_, _> =
        data.names.iter().cloned().zip(data.columns.iter().enumerate().map(edited)).collect();
    columns.insert("env".into(), of_row.iter().map(|&of| of.into()).collect());
    let environment = Some(Environment { column: ColumnRef::Name("env".into()), observational: "0".into() });
    Experiment {
        data: Data::Table(TableData { columns, select: None, environment }),
        ..experiment(0, world(json!({})), hard("umni"))
    }
}

fn assert_undecided(report: &Report, code: NoticeCode) {
    let findings = &report.findings;
    assert_eq!((findings.claim, findings.edges.as_deref()), (Some(Claim::Undecided), Some(&[][..])));
    assert!(
        findings.verdict.starts_with("Undecided")
            && findings.notices.iter().any(|notice| notice.code == code),
        "{:?}",
        findings.notices
    );
}

#[test]
fn it_finds_the_count_latents_graph_and_targets() {
    for (seed, latents) in [(1, 2), (2, 5), (3, 8), (4, 12)] {
        let report = fit(seed, world(json!({ "latents": latents })), hard("umni"));
        assert!(is_exact(&report) && matched(&report).mcc > 0.999, "{:?}", report.score.unwrap().summary);
        assert_eq!((report.findings.claim, report.findings.notices.len()), (Some(Claim::Dag), 0));
    }
}

#[test]
fn soft_interventions_give_only_the_closure() {
    let chain = json!([{ "from": "z1", "to": "z2" }, { "from": "z2", "to": "z3" }]);
    let report = fit(
        1,
        world(json!({ "latents": 3, "graph": chain, "interventions": "soft" })),
        json!({ "name": "umni" }),
    );
    assert!(is_exact(&report) && matched(&report).wrongly_mixed == 0.0);
    assert_eq!(
        (report.findings.claim, report.findings.edges.unwrap().len()),
        (Some(Claim::TransitiveClosure), 3)
    );
}

#[test]
fn a_faintly_changed_root_does_not_take_on_its_effects_targets() {
    for seed in [11011, 11014] {
        let data = world(json!({ "latents": 8, "observed": 50, "varianceFactor": 0.8 }));
        assert!(is_exact(&fit(seed, data, hard("umni"))), "seed {seed}");
    }
}

#[test]
fn few_rows_can_leave_two_latents_order_open() {
    let data = world(json!({ "latents": 5, "observed": 50, "interventions": "soft", "rows": 500 }));
    let reports = (11100..11104).map(|seed| fit(seed, data.clone(), json!({ "name": "umni" })).findings);
    let tied: Vec<_> = reports.filter(|findings| findings.verdict.contains("Undecided: how u")).collect();
    assert_eq!(tied.len(), 1);
    assert_eq!(tied[0].notices[0].code, NoticeCode::NotIdentifiable);
    assert_eq!(tied[0].claim, Some(Claim::TransitiveClosure));
}

#[test]
fn it_measures_and_sees_through_sensor_noise() {
    let report = fit(2, world(json!({ "latents": 5, "sensorNoise": 0.03 })), hard("umni"));
    assert!(is_exact(&report) && matched(&report).mcc > 0.97);
    assert!((0.02..0.08).contains(&report.findings.unmixing.unwrap().sensor_noise));
}

#[test]
fn it_needs_no_hint_for_quadratic_latents() {
    let graph =
        json!([{ "from": "z1", "to": "z2" }, { "from": "z1", "to": "z3" }, { "from": "z2", "to": "z3" }]);
    // With the second targets, the covariances alone fit a linear model with no edges.
    for (latents, graph, targets) in
        [(4, graph.clone(), Value::Null), (2, json!([graph[0]]), json!([["z2"], ["z1", "z2"]]))]
    {
        let settings =
            json!({ "latents": latents, "graph": graph, "targets": targets, "mechanisms": "quadratic" });
        let report = fit(1, world(settings), hard("umni"));
        assert!(is_exact(&report) && matched(&report).mcc > 0.998, "{:?}", report.score.unwrap().summary);
        assert!(report.findings.unmixing.unwrap().nonlinear);
    }
}

#[test]
fn units_and_offsets_change_nothing() {
    for sensor_noise in [0.0, 0.01] {
        let settings = MultiNode { rows: 3000, sensor_noise, ..MultiNode::default() };
        let rescale = |column: usize, _, value: f64| (value + 1e7) * 10_f64.powi(column as i32 - 9);
        let [plain, odd] = [table(settings.clone(), |_, _, value| value), table(settings, rescale)]
            .map(|table| unmix::run(&table).unwrap().findings);
        assert_eq!((&plain.edges, &plain.targets, plain.claim), (&odd.edges, &odd.targets, Some(Claim::Dag)));
        for (plain, odd) in plain.latents.unwrap().into_values().zip(odd.latents.unwrap().into_values()) {
            assert!(correlations(&[plain.0], &[odd.0])[0][0] > 0.999_99);
        }
    }
}

#[test]
fn it_gives_no_graph_for_targets_that_are_not_diverse() {
    let together = json!({ "latents": 3, "targets": [["z1"], ["z2", "z3"], ["z1", "z2", "z3"]] });
    for settings in [together, json!({ "varianceFactor": 1 })] {
        assert_undecided(&fit(1, world(settings), hard("umni")), NoticeCode::NotIdentifiable);
    }
}

#[test]
fn it_gives_no_graph_where_the_model_is_wrong() {
    let square = MultiNode { observed: 4, rows: 3000, ..MultiNode::default() };
    let gain_drifts = |column: usize, environment: u32, value: f64| {
        value * (1.0 + 0.2 * f64::from((environment + column as u32) % 3))
    };
    assert_undecided(&unmix::run(&table(square, gain_drifts)).unwrap(), NoticeCode::Misfit);
    let too_few = json!({ "name": "umni", "latentCount": 3 });
    assert_undecided(&fit(1, world(json!({ "sensorNoise": 0.01 })), too_few), NoticeCode::Misfit);
}

#[test]
fn each_refusal_names_its_cause() {
    let generated = |settings, method| experiment(1, world(settings), method);
    let csv = |environment| {
        experiment(
            1,
            json!({ "kind": "csv", "text": "a,b,env\n1,2,1\n2,1,2\n", "environment": environment }),
            hard("umni"),
        )
    };
    let small = MultiNode { observed: 4, rows: 100, ..MultiNode::default() };
    for (experiment, code, words) in [
        (generated(json!({ "targets": [] }), hard("umni")), "one-environment", "only one environment"),
        (
            generated(json!({ "targets": [["z1"], ["z2"]] }), hard("umni")),
            "too-few-environments",
            "4 latents need",
        ),
        (
            generated(json!({ "targets": [["z1"], ["z2"]], "sensorNoise": 0.01 }), hard("umni")),
            "too-few-environments",
            "have 2",
        ),
        (
            generated(json!({ "rows": 12 }), hard("umni")),
            "small-environment",
            "12 rows, and the data have 20 dimensions",
        ),
        (generated(json!({}), json!({ "name": "umni", "latentCount": 3 })), "wrong-latent-count", "span 4"),
        (generated(json!({ "latents": 16 }), hard("umni-paper")), "search-too-long", "hours"),
        (
            generated(json!({}), json!({ "name": "umni-paper", "scores": "given" })),
            "invalid-experiment",
            "scoreSnr",
        ),
        (csv(Value::Null), "no-environments", "environment column"),
        (
            csv(json!({ "column": "env", "observational": "0" })),
            "unknown-environment",
            "observational label \"0\"",
        ),
        (
            table(small.clone(), |column, _, value| if column == 1 { 7.0 } else { value }),
            "constant-column",
            "\"x2\"",
        ),
        (
            table(small, |column, of, value| if (column, of) == (1, 2) { 0.0 } else { value }),
            "flat-environment",
            "\"2\"",
        ),
    ] {
        let error = unmix::run(&experiment).unwrap_err();
        assert!(error.code() == code && error.to_string().contains(words), "{code}: {error}");
    }
}

fn three_environments(mechanisms: &str, rows: u32) -> Value {
    let graph = json!([{ "from": "z1", "to": "z3" }, { "from": "z2", "to": "z3" }]);
    let targets = json!([["z1"], ["z1", "z3"], ["z2", "z3"]]);
    world(
        json!({ "latents": 3, "observed": 6, "graph": graph, "targets": targets, "mechanisms": mechanisms, "rows": rows }),
    )
}

#[test]
fn weights_that_isolate_a_root_bring_the_rank_to_one() {
    let mut run =
        block_on(Run::start(&experiment(1, three_environments("linear", 30_000), hard("umni")))).unwrap();
    assert_eq!(run.combine(&[1.0; 3]).unwrap_err().code(), "invalid-query");
    while !block_on(run.step()).unwrap().is_done() {}
    let ranks = [[0, 0, 0], [1, 0, 0], [1, -1, 1], [-1, 1, 0], [0, 1, 1]]
        .map(|weights| run.combine(&weights.map(f64::from)).unwrap().rank);
    assert_eq!(ranks, [0, 1, 1, 2, 3]);
    assert_eq!(
        run.combine(&[1.0, -1.0, 1.0]).unwrap().net_targets.iter().map(|net| net.abs()).sum::<f64>(),
        1.0
    );
    assert!(run.combine(&[1.0]).is_err() && run.combine(&[f64::NAN; 3]).is_err());
}

#[test]
fn the_published_algorithm_works_from_each_kind_of_score() {
    let solve = |seed, mechanisms, rows, scores: &str| {
        let mut data = three_environments(mechanisms, rows);
        (data["interventions"], data["scoreSnr"]) = ("soft".into(), 200.into());
        matched(&fit(seed, data, json!({ "name": "umni-paper", "scores": scores })))
    };
    assert_eq!(solve(3, "linear", 100_000, "gaussian").graph.shd, 0);
    assert_eq!(solve(1, "quadratic", 5000, "given").graph.shd, 0);
    assert!(solve(1, "quadratic", 30_000, "learned").mcc > 0.99);
}

#[test]
fn a_failed_search_says_so_and_gives_its_best_attempt() {
    let method = json!({ "name": "umni-paper", "interventions": "hard", "threshold": 1e-9 });
    let report = fit(1, world(json!({})), method);
    assert!(
        report.findings.verdict.contains("best attempt")
            && report.findings.notices[0].code == NoticeCode::Misfit
    );
    assert!(matched(&report).mcc > 0.8);
}

#[test]
fn streamed_moments_match_those_of_all_rows_at_once() {
    let mut random = stream(1, Purpose::Data);
    let rows = DMatrix::from_fn(3, 100_001, |at, _| (normal(&mut random) + at as f64) as f32);
    let (mut moments, seat) = (Moments::new(3), Seat::default());
    for row in rows.as_slice().chunks(3) {
        moments.push(row);
        if moments.is_full() {
            block_on(moments.add_up(&seat));
        }
    }
    block_on(moments.add_up(&seat));
    let (rows, mean) = (rows.map(f64::from), rows.map(f64::from).column_mean());
    let covariance = &rows * rows.transpose() / 100_001.0 - &mean * mean.transpose();
    assert!((moments.mean() - mean).amax() < 1e-5 && (moments.covariance() - covariance).amax() < 1e-5);
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn any_small_world_gives_finite_latents_or_a_refusal(
        seed in 0..1000_u32,
        (latents, spare, rows) in (2..5_usize, 0..4_usize, 2..120_u32),
        hits in prop::collection::vec(0..16_u32, 0..6),
        noise in prop::sample::select(&[0.0, 1e-9, 1e-5, 0.5][..]),
        mechanisms in prop::sample::select(&["linear", "quadratic", "sigmoid"][..]),
        name in prop::sample::select(&["umni", "umni-paper"][..]),
    ) {
        let names = |bits: &u32| (0..latents).filter(|at| bits >> at & 1 == 1).map(|at| format!("z{}", at + 1)).collect();
        let targets: Vec<Vec<String>> = hits.iter().map(names).collect();
        let settings = json!({ "latents": latents, "observed": latents + spare, "rows": rows, "targets": targets, "sensorNoise": noise, "mechanisms": mechanisms });
        match unmix::run(&experiment(seed, world(settings), hard(name))) {
            Ok(report) => prop_assert!(report.findings.latents.unwrap().values().all(|values| values.iter().all(|value| value.is_finite()))),
            Err(error) => prop_assert!(error.code().contains("environment"), "{error}"),
        }
    }
}
