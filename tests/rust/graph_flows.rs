//! What `order-flow`, `gran-dag` and `notears-mlp` all promise.

use pollster::block_on;
use rand::RngExt;
use serde_json::{Map, Value, json};
use unmix::graph::{Dag, Edge, EdgeKind};
use unmix::random::{Purpose, laplace, normal, stream};
use unmix::simulate::CausalGraph;
use unmix::{NoticeCode, Report, Run};

use crate::{experiment, fit};

const METHODS: [&str; 3] = ["order-flow", "gran-dag", "notears-mlp"];

pub fn table(columns: &[(String, Vec<f64>)]) -> Value {
    json!({ "kind": "table", "columns": Map::from_iter(columns.iter().map(|(name, values)| (name.clone(), json!(values)))) })
}

pub fn generated(seed: u32, settings: Value) -> Vec<(String, Vec<f64>)> {
    let (data, _) = serde_json::from_value::<CausalGraph>(settings).unwrap().generate(seed).unwrap();
    data.names.into_iter().zip(data.columns).collect()
}

pub fn edge(from: &str, to: &str) -> Value {
    json!({ "from": from, "to": to })
}

pub fn arrows(report: &Report) -> Vec<String> {
    let edges = report.findings.edges.iter().flatten();
    edges.map(|edge| format!("{} {} {}", edge.from, edge.kind.symbol(), edge.to)).collect()
}

/// a → b → c, through curves that cannot be inverted.
fn bent_chain() -> Vec<(String, Vec<f64>)> {
    let mut random = stream(3, Purpose::Data);
    let a: Vec<f64> = (0..400).map(|_| normal(&mut random)).collect();
    let b: Vec<f64> = a.iter().map(|a| 2.0 * (a + 0.5).abs() - 1.4 + 0.4 * normal(&mut random)).collect();
    let c = b.iter().map(|b| 2.0 * (1.2 * b).cos() + 0.4 * normal(&mut random)).collect();
    vec![("b".into(), b), ("c".into(), c), ("a".into(), a)]
}

#[test]
fn each_finds_a_chain_whatever_the_units_and_the_order_of_columns_and_rows() {
    let mut changed = bent_chain();
    changed.rotate_left(1);
    for ((_, values), unit) in changed.iter_mut().zip([1000.0, 0.003, 7.0]) {
        values.reverse();
        values.iter_mut().for_each(|value| *value = unit * (*value + 40.0));
    }
    for name in METHODS {
        let [first, second] =
            [&bent_chain(), &changed].map(|columns| fit(1, table(columns), json!({ "name": name })));
        assert_eq!(arrows(&first), ["a → b", "b → c"], "{name}");
        assert_eq!((first.digest, first.findings.notices), (second.digest, vec![]), "{name}");
    }
}

#[test]
fn independent_columns_give_no_edges() {
    let mut random = stream(8, Purpose::Data);
    let mut draw = |kind: usize| match kind {
        0 => normal(&mut random),
        1 => laplace(&mut random),
        2 => normal(&mut random).exp(),
        _ => random.random_range(0..5).into(),
    };
    let columns: Vec<_> =
        (0..4).map(|kind| (format!("x{kind}"), (0..500).map(|_| draw(kind)).collect())).collect();
    for name in METHODS {
        assert_eq!(arrows(&fit(1, table(&columns), json!({ "name": name }))), [""; 0], "{name}");
    }
}

#[test]
fn knowledge_holds_against_the_data_and_no_stop_shows_a_cycle() {
    let knowledge = json!({ "required": [edge("c", "a")], "forbidden": [edge("b", "c")] });
    let eager = [json!({}), json!({ "alpha": 1, "steps": 3000 }), json!({ "threshold": 0, "steps": 300 })];
    for (name, mut method) in METHODS.into_iter().zip(eager) {
        (method["name"], method["knowledge"]) = (json!(name), knowledge.clone());
        let mut run = block_on(Run::start(&experiment(1, table(&bent_chain()), method))).unwrap();
        loop {
            let report = run.report().unwrap();
            let found = arrows(&report);
            assert!(found.contains(&"c → a".into()) && !found.contains(&"b → c".into()), "{name}: {found:?}");
            let directed =
                report.findings.edges.iter().flatten().filter(|edge| edge.kind == EdgeKind::Directed);
            let edges: Vec<Edge> =
                directed.map(|edge| Edge { from: edge.from.clone(), to: edge.to.clone() }).collect();
            Dag::new(&report.findings.variables, &edges).unwrap();
            if run.progress().is_done() {
                break;
            }
            block_on(run.step()).unwrap();
        }
    }
}

#[test]
fn training_that_is_cut_short_says_so_and_still_gives_a_dag() {
    let methods = [
        json!({ "name": "gran-dag", "alpha": 1, "steps": 5 }),
        json!({ "name": "notears-mlp", "threshold": 0, "steps": 1 }),
    ];
    for method in methods {
        let findings = fit(1, json!({ "kind": "graph", "nodes": 5, "rows": 100 }), method).findings;
        assert_eq!(findings.notices[0].code, NoticeCode::StoppedEarly);
        let edges: Vec<Edge> =
            findings.edges.unwrap().into_iter().map(|edge| Edge { from: edge.from, to: edge.to }).collect();
        assert_eq!(edges.len(), 10);
        Dag::new(&findings.variables, &edges).unwrap();
    }
}

#[test]
fn a_wide_table_is_refused_with_a_method_that_would_cope() {
    for (name, nodes, other) in
        [("order-flow", 65, "ges"), ("gran-dag", 31, "order-flow"), ("notears-mlp", 31, "order-flow")]
    {
        let data = json!({ "kind": "graph", "nodes": nodes, "mechanisms": "linear", "rows": 100 });
        let error = unmix::run(&experiment(1, data, json!({ "name": name }))).unwrap_err();
        assert_eq!(error.code(), "too-many-variables");
        assert!(error.to_string().contains(&format!("Use {other}")), "{error}");
    }
}
