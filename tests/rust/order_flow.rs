//! `order-flow`: the graphs that it finds, and the flow that it fits.

use pollster::block_on;
use serde_json::{Value, json};
use unmix::graph::{Claim, EdgeKind};
use unmix::methods::discovery::{GraphAnswer, SampleRequest};
use unmix::methods::{Answer, View};
use unmix::random::{Purpose, laplace, normal, stream};
use unmix::stats::{mean, standard_deviation};
use unmix::{NoticeCode, Report, Run};

use crate::graph_flows::{arrows, edge, generated, table};
use crate::{experiment, fit};

fn order_flow() -> Value {
    json!({ "name": "order-flow" })
}

fn shd(report: &Report) -> u32 {
    report.score.as_ref().unwrap().graph.as_ref().unwrap().shd
}

fn finish(data: Value) -> Run {
    let mut run = block_on(Run::start(&experiment(1, data, order_flow()))).unwrap();
    while !block_on(run.step()).unwrap().is_done() {}
    run
}

/// a → b → c, where b = 2·sin(a) + noise, and ln(c) = b/2 + noise.
fn chain(seed: u32, rows: usize) -> Vec<(String, Vec<f64>)> {
    let mut random = stream(seed, Purpose::Data);
    let a: Vec<f64> = (0..rows).map(|_| normal(&mut random)).collect();
    let b: Vec<f64> = a.iter().map(|a| 2.0 * a.sin() + 0.3 * laplace(&mut random)).collect();
    let c = b.iter().map(|b| (0.5 * b + 0.4 * normal(&mut random)).exp()).collect();
    vec![("c".into(), c), ("a".into(), a), ("b".into(), b)]
}

fn ask(run: &Run, query: Value) -> GraphAnswer {
    let Ok(Answer::Graph(answer)) = run.ask(&serde_json::from_value(query).unwrap()) else {
        panic!("no answer")
    };
    answer
}

#[test]
fn it_finds_graphs_of_every_kind_of_mechanism() {
    for (mechanisms, noise) in [("gp", "gaussian"), ("location-scale", "gaussian"), ("linear", "uniform")] {
        let data =
            json!({ "kind": "graph", "nodes": 7, "edges": 10, "mechanisms": mechanisms, "noise": noise });
        let errors: u32 = (0..3).map(|seed| shd(&fit(seed, data.clone(), order_flow()))).sum();
        assert!(errors <= 2, "{mechanisms}: {errors} errors in 30 edges");
    }
}

#[test]
fn skewed_columns_and_stray_values_leave_the_graph_alone() {
    let mut columns = generated(3, json!({ "nodes": 6, "edges": 8, "mechanisms": "gp" }));
    let plain = fit(1, table(&columns), order_flow());
    columns.iter_mut().flat_map(|(_, values)| values).for_each(|value| *value = (1.5 * *value).exp());
    columns[2].1[17] = -99_999.0;
    let skewed = fit(1, table(&columns), order_flow());
    assert_eq!(arrows(&skewed), arrows(&plain));
    assert_eq!(arrows(&plain).len(), 8);
    assert_eq!(skewed.findings.notices[0].code, NoticeCode::DroppedRows);
}

#[test]
fn linear_gaussian_edges_are_directed_only_by_colliders_interventions_or_knowledge() {
    let edges = [edge("a", "b"), edge("b", "c"), edge("x", "z"), edge("y", "z")];
    let mut data = json!({ "kind": "graph", "edges": edges, "mechanisms": "linear", "noise": "gaussian" });
    let is_right = |report: &Report, undirected: usize| {
        let edges = report.findings.edges.iter().flatten();
        shd(report) == 0 && edges.filter(|edge| edge.kind == EdgeKind::Undirected).count() == undirected
    };
    // Now and then a Gaussian sample does not look it.
    assert!((0..40).filter(|&seed| is_right(&fit(seed, data.clone(), order_flow()), 2)).count() >= 37);
    assert!(ask(&finish(data.clone()), json!({ "set": "b", "to": 1 })).ambiguous);
    assert!(!ask(&finish(data.clone()), json!({ "set": "x", "to": 1 })).ambiguous);

    let told = json!({ "name": "order-flow", "knowledge": { "tiers": [["a"], ["b"]] } });
    assert_eq!(arrows(&fit(0, data.clone(), told)), ["a → b", "b → c", "x → z", "y → z"]);
    for kind in ["perfect", "imperfect"] {
        data["interventions"] = json!([{ "targets": ["b"], "kind": kind }]);
        assert!(is_right(&fit(0, data.clone(), order_flow()), 0), "{kind}");
    }
}

#[test]
fn coarse_columns_leave_edges_undirected_rather_than_reversed() {
    for (seed, coarse) in (0..6).flat_map(|seed| [(seed, 0), (seed, 1)]) {
        let mut random = stream(seed, Purpose::Data);
        let x: Vec<f64> = (0..1000).map(|_| normal(&mut random)).collect();
        let y = x.iter().map(|x| x + normal(&mut random)).collect();
        let mut columns = [("x".into(), x), ("y".into(), y)];
        let round = if seed % 2 == 0 { f64::signum } else { |value: f64| (value / 2.0).round() };
        columns[coarse].1.iter_mut().for_each(|value| *value = round(*value));
        let findings = fit(1, table(&columns), order_flow()).findings;
        assert_eq!(findings.edges.unwrap()[0].kind, EdgeKind::Undirected, "{seed}, {coarse}");
        assert!(findings.notices.iter().any(|notice| notice.message.contains("are coarse")));

        let told = json!({ "name": "order-flow", "knowledge": { "tiers": [["x"], ["y"]] } });
        assert_eq!(arrows(&fit(1, table(&columns), told)), ["x → y"]);
    }
}

#[test]
fn a_parent_that_acts_only_with_two_others_is_found() {
    let mut random = stream(2, Purpose::Data);
    let [a, b, c, noise]: [Vec<f64>; 4] = [(); 4].map(|()| (0..1000).map(|_| normal(&mut random)).collect());
    let effect = |row: usize| {
        let [a, b, c] = [&a, &b, &c].map(|values| values[row].tanh());
        a + b + 0.6 * a * b * c + 0.5 * noise[row]
    };
    let y = (0..1000).map(effect).collect();
    let columns = [("a".into(), a), ("b".into(), b), ("c".into(), c), ("y".into(), y)];
    assert_eq!(arrows(&fit(1, table(&columns), order_flow())), ["a → y", "b → y", "c → y"]);
}

#[test]
fn a_table_takes_its_targets_from_the_options() {
    let mut random = stream(5, Purpose::Data);
    let environment: Vec<f64> = (0..600).map(|row| f64::from(row % 2)).collect();
    let x: Vec<f64> =
        environment.iter().map(|&set| if set > 0.0 { 2.0 } else { normal(&mut random) }).collect();
    let y: Vec<f64> = x.iter().map(|x| x + normal(&mut random)).collect();
    let mut data = table(&[("y".into(), y), ("x".into(), x), ("env".into(), environment)]);
    data["environment"] = json!({ "column": "env", "observational": "0" });
    let told = |label: &str, target: &str| json!({ "name": "order-flow", "interventions": { label: { "targets": [target] } } });

    assert_eq!(arrows(&fit(1, data.clone(), told("1", "x"))), ["x → y"]);
    let untold = fit(1, data.clone(), order_flow()).findings;
    assert_eq!((untold.rows, untold.claim), (300, Some(Claim::EquivalenceClass)));
    for wrong in [told("1", "w"), told("2", "x"), told("0", "x")] {
        assert_eq!(unmix::run(&experiment(1, data.clone(), wrong)).unwrap_err().code(), "design-mismatch");
    }
}

#[test]
fn the_density_integrates_to_one_and_is_close_to_the_truth() {
    let columns = chain(1, 2000);
    let flow = finish(table(&[columns[0].clone(), columns[2].clone()])).flow().unwrap();
    let grid = || (0..300 * 300).map(|cell| [cell / 300, cell % 300].map(|at| -6.0 + 0.04 * f64::from(at)));
    let cells = [grid().map(|[log_c, _]| log_c.exp()).collect(), grid().map(|[_, b]| b).collect()];
    let densities = flow.log_density(&cells).unwrap();
    let mass: f64 =
        densities.iter().zip(grid()).map(|(density, [log_c, _])| (density + log_c).exp() * 0.0016).sum();
    assert!((mass - 1.0).abs() < 0.01, "{mass}");

    let fresh: Vec<Vec<f64>> = chain(2, 2000).into_iter().map(|(_, values)| values).collect();
    let truth = |row: usize| {
        let [c, a, b] = [0, 1, 2].map(|column| fresh[column][row]);
        let squares = a * a + ((c.ln() - 0.5 * b) / 0.4).powi(2);
        -0.5 * squares - (b - 2.0 * a.sin()).abs() / 0.3 - (std::f64::consts::TAU * 0.4 * 0.6 * c).ln()
    };
    let learned = finish(table(&columns)).flow().unwrap().log_density(&fresh).unwrap();
    let gap = mean(&(0..2000).map(truth).collect::<Vec<_>>()) - mean(&learned);
    assert!((-0.01..0.08).contains(&gap), "{gap} nats per row");
    assert_eq!(flow.log_density(&fresh).unwrap_err().code(), "invalid-query");
}

#[test]
fn samples_interventions_and_counterfactuals_follow_the_equations() {
    let columns = chain(1, 2000);
    let run = finish(table(&columns));
    assert_eq!(arrows(&run.report().unwrap()), ["a → b", "b → c"]);
    let mut request = SampleRequest { rows: 4000, ..SampleRequest::default() };
    for (drawn, (_, seen)) in run.flow().unwrap().sample(&request).unwrap().iter().zip(&columns) {
        assert!((mean(drawn) - mean(seen)).abs() < 0.1);
        assert!((standard_deviation(drawn) / standard_deviation(seen) - 1.0).abs() < 0.1);
    }
    request.set.insert("b".into(), 1.0);
    assert!((mean(&run.flow().unwrap().sample(&request).unwrap()[0]) - 0.58_f64.exp()).abs() < 0.1);

    let observed = json!({ "a": 0.3, "b": 0.0, "c": 1.5 });
    let [c, a] = &ask(&run, json!({ "set": "b", "to": 1, "observed": observed })).responses[..] else {
        panic!()
    };
    assert!(!a.responds && a.before == a.after && a.counterfactual == Some(0.3));
    assert!(c.responds && (c.after.quantiles[2] - 0.5_f64.exp()).abs() < 0.1);
    assert!((c.counterfactual.unwrap() - 1.5 * 0.5_f64.exp()).abs() < 0.15);
    // Setting a variable to the value that it had changes nothing, so decoding undoes encoding.
    let same = ask(&run, json!({ "set": "a", "to": 0.3, "observed": observed }));
    assert!((same.responses[0].counterfactual.unwrap() - 1.5).abs() < 1e-9 && !same.extrapolated);
    assert!(ask(&run, json!({ "set": "a", "to": 9 })).extrapolated);
    let absurd = serde_json::from_value(json!({ "set": "b", "to": 1e300 })).unwrap();
    assert_eq!(run.ask(&absurd).unwrap_err().code(), "invalid-query");
}

#[test]
fn each_edge_has_a_curve_whose_band_holds_most_points() {
    let View::Graph(view) = finish(table(&chain(1, 2000))).view().view else { panic!() };
    assert_eq!((view.order.concat(), view.mechanisms.len()), ("abc".into(), 2));
    let curve = view.mechanisms.iter().find(|curve| curve.to == "b").unwrap();
    assert!(curve.at.iter().zip(curve.median.iter()).all(|(a, b)| (b - 2.0 * a.sin()).abs() < 0.2));
    let is_inside = |(a, b): (&f64, &f64)| {
        let at = curve.at.partition_point(|at| at < a).min(curve.at.len() - 1);
        f64::from(u8::from((curve.low[at]..curve.high[at]).contains(b)))
    };
    let share = mean(&curve.points[0].iter().zip(curve.points[1].iter()).map(is_inside).collect::<Vec<_>>());
    assert!((0.82..0.96).contains(&share), "{share}");
}

#[test]
fn awkward_tables_give_finite_answers() {
    let columns = |rows: u32, make: fn(f64, f64) -> [f64; 3]| {
        let mut random = stream(rows, Purpose::Data);
        let rows: Vec<_> = (0..rows).map(|_| make(normal(&mut random), normal(&mut random))).collect();
        table(&[0, 1, 2].map(|at| (format!("x{at}"), rows.iter().map(|row| row[at]).collect())))
    };
    let cases: [fn(f64, f64) -> [f64; 3]; 4] = [
        |a, _| [a, a * a, a.exp()],
        |a, b| [a.signum(), (a + b).round(), b.max(1.0)],
        |a, b| [1e-200 * a, 1e200 * (a + b), a / b],
        |a, b| [(8.0 * a).exp(), (a + b).powi(9), b],
    ];
    for (rows, make) in [21, 333].into_iter().flat_map(|rows| cases.map(|make| (rows, make))) {
        let run = finish(columns(rows, make));
        let flow = run.flow().unwrap();
        let drawn = flow.sample(&SampleRequest::default()).unwrap();
        let densities =
            flow.log_density(&drawn.into_iter().map(|column| column.0).collect::<Vec<_>>()).unwrap();
        assert!(densities.iter().all(|density| density.is_finite()));
        let answer = ask(&run, json!({ "set": "x0", "to": 0 }));
        assert!(
            answer.responses.iter().all(|response| response
                .after
                .densities
                .iter()
                .all(|value| value.is_finite()))
        );
    }
}
