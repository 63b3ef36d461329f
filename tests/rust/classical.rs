//! PC, SGS, FCI, GES, the LiNGAMs and FastICA.

use std::f64::consts::PI;

use proptest::prelude::*;
use rand::RngExt;
use serde_json::{Map, Value, json};
use unmix::graph::{Claim, Dag, Edge, EdgeKind, FoundEdge, Nodes, PartialGraph};
use unmix::random::{Purpose, laplace, normal, stream};
use unmix::simulate::GraphKey;
use unmix::stats::{Matching, correlations, mean};
use unmix::{NoticeCode, Report, Run};

use crate::graphs::{arrows, dag, drawn, generate, names, spelt};
use crate::{experiment, fit, seeded};

const METHODS: [&str; 6] = ["pc", "sgs", "fci", "ges", "direct-lingam", "ica-lingam"];

fn table(names: &[String], columns: &[Vec<f64>]) -> Value {
    let columns: Map<_, _> = names.iter().cloned().zip(columns.iter().map(|column| json!(column))).collect();
    json!({ "kind": "table", "columns": columns })
}

fn edges(report: &Report) -> &[FoundEdge] {
    report.findings.edges.as_ref().unwrap()
}

fn has_notice(report: &Report, code: NoticeCode) -> bool {
    report.findings.notices.iter().any(|notice| notice.code == code)
}

/// Its noises are orthogonal, so a partial correlation is exactly 0 where d-separation holds. With
/// an alpha near 1 nothing else counts as independent, which makes the test an oracle.
fn oracle_table(graph: &Dag, observed: usize) -> Value {
    const ROWS: usize = 1024;
    let (mut columns, mut random) = (vec![Vec::new(); graph.names().len()], stream(0, Purpose::Mechanism));
    for &node in graph.order() {
        let wave = |row: usize| (PI * (node + 1) as f64 * (row as f64 + 0.5) / ROWS as f64).cos();
        let mut values: Vec<f64> = (0..ROWS).map(wave).collect();
        for &parent in graph.parents(node) {
            let weight = random.random_range(0.4..0.6);
            values.iter_mut().zip(&columns[parent]).for_each(|(value, cause)| *value += weight * cause);
        }
        columns[node] = values;
    }
    table(&names(observed), &columns)
}

fn against_oracle(name: &str, graph: &Dag, observed: usize) -> [Vec<String>; 2] {
    let report = fit(0, oracle_table(graph, observed), json!({ "name": name, "alpha": 0.9999 }));
    let best =
        GraphKey::new(graph, &names(observed)).unwrap().best_answer(report.findings.claim.unwrap(), &[]);
    [spelt(edges(&report)), spelt(&best)]
}

fn is_acyclic(report: &Report) -> bool {
    let directed = edges(report).iter().filter(|edge| edge.kind == EdgeKind::Directed);
    let directed: Vec<_> =
        directed.map(|edge| Edge { from: edge.from.clone(), to: edge.to.clone() }).collect();
    Dag::new(&report.findings.variables, &directed).is_ok()
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn with_an_oracle_pc_and_sgs_find_the_true_class(arrows in arrows(8, 14)) {
        for name in ["pc", "sgs"] {
            let [found, best] = against_oracle(name, &dag(8, &arrows).unwrap(), 8);
            prop_assert_eq!(found, best);
        }
    }

    #[test]
    fn with_an_oracle_fci_finds_the_true_ancestral_class(arrows in arrows(11, 18)) {
        let [found, best] = against_oracle("fci", &dag(11, &arrows).unwrap(), 8);
        prop_assert_eq!(found, best);
    }

    #[test]
    fn ges_finds_the_true_class_given_enough_evidence(arrows in arrows(6, 6)) {
        let graph = dag(6, &arrows).unwrap();
        let report = fit(0, oracle_table(&graph, 6), json!({ "name": "ges", "penalty": 0.001 }));
        let class = PartialGraph::of_dag(&graph).equivalence_class(None);
        prop_assert_eq!(spelt(edges(&report)), spelt(&class.edges(&names(6), Claim::EquivalenceClass)));
    }

    #[test]
    fn knowledge_holds_and_no_step_shows_a_cycle(
        seed in 0..1000u32,
        required in arrows(7, 3),
        forbidden in proptest::collection::vec((0..7usize, 0..7usize), 0..12),
        tiers in proptest::collection::vec(0..6usize, 7),
    ) {
        let name = |node: usize| format!("x{}", node + 1);
        let list = |pairs: &[(usize, usize)]| pairs.iter().map(|&(a, b)| json!({ "from": name(a), "to": name(b) })).collect::<Value>();
        let tier = |at| (0..7).filter(|&node| tiers[node] == at).map(name).collect::<Value>();
        let knowledge = json!({ "required": list(&required), "forbidden": list(&forbidden), "tiers": [tier(0), tier(1)] });
        let data = json!({ "kind": "graph", "nodes": 7, "edges": 12, "rows": 300 });
        for method in METHODS {
            let experiment = experiment(seed, data.clone(), json!({ "name": method, "knowledge": knowledge }));
            let mut run = match pollster::block_on(Run::start(&experiment)) {
                Err(error) if error.code() == "contradictory-knowledge" => return Err(TestCaseError::reject("contradictory")),
                other => other.unwrap(),
            };
            while !pollster::block_on(run.step()).unwrap().is_done() {
                prop_assert!(is_acyclic(&run.report().unwrap()));
            }
            let report = run.report().unwrap();
            prop_assert!(is_acyclic(&report));
            let found = spelt(edges(&report));
            let has = |a, kind, b| found.contains(&format!("{} {kind} {}", name(a), name(b)));
            prop_assert!(required.iter().all(|&(a, b)| has(a, "→", b)), "{method}: {found:?}");
            let backwards = Nodes::below(7).pairs().flat_map(|(a, b)| [(a, b), (b, a)]).filter(|&(a, b)| (tiers[a], tiers[b]) == (1, 0));
            for (a, b) in backwards.chain(forbidden.iter().copied()) {
                let allows = has(a, "→", b) || has(a, "o→", b) || ["—", "o—o"].iter().any(|kind| has(a, kind, b) || has(b, kind, a));
                prop_assert!(!allows, "{method}: {a} → {b} in {found:?}");
            }
        }
    }
}

#[test]
fn fci_looks_beyond_the_neighbours() {
    // Only a set with v2 in it separates v0 and v4 (Spirtes, Glymour and Scheines, 2000).
    let graph = dag(7, &[(5, 0), (5, 1), (6, 3), (6, 4), (2, 1), (2, 3), (1, 4), (3, 0)]).unwrap();
    let [found, best] = against_oracle("fci", &graph, 5);
    assert_eq!(found, best);
    assert_eq!(against_oracle("pc", &graph, 5)[0].len(), found.len() + 1);
}

#[test]
fn results_do_not_change_with_column_order_or_units() {
    for seed in 0..8 {
        let mechanisms = ["linear", "gp"][seed as usize % 2];
        let (data, _) = generate(
            seed,
            json!({ "nodes": 9, "edges": 16, "hidden": 1, "rows": 500, "mechanisms": mechanisms }),
        );
        let gains = [1e6, -1.0, 1e-5, -30.0].into_iter().cycle();
        let convert =
            |(column, gain): (&Vec<f64>, f64)| column.iter().map(|value| gain * (value + 7.0)).collect();
        let columns: Vec<_> = data.columns.iter().rev().zip(gains).map(convert).collect();
        let other = table(&data.names.iter().rev().cloned().collect::<Vec<_>>(), &columns);
        for name in METHODS {
            let found = |data| spelt(edges(&fit(0, data, json!({ "name": name }))));
            assert_eq!(found(table(&data.names, &data.columns)), found(other.clone()), "{name}, seed {seed}");
        }
    }
}

#[test]
fn independent_columns_give_no_edges() {
    for name in METHODS {
        let data = |seed| json!({ "kind": "graph", "nodes": if name == "sgs" { 10 } else { 4 + 2 * seed }, "edges": 0, "rows": 500 });
        let found: usize =
            (0..15).map(|seed| edges(&fit(seed, data(seed), json!({ "name": name }))).len()).sum();
        assert!(found <= 1, "{name} found {found} edges in 15 tables");
    }
}

#[test]
fn lingam_finds_the_dag_with_weights_in_the_users_units() {
    let mut random = stream(1, Purpose::Data);
    let dose: Vec<f64> = (0..2001).map(|_| 100.0 * laplace(&mut random)).collect();
    let response = dose.iter().map(|dose| 5.0 - 0.02 * dose + laplace(&mut random)).collect();
    let pair = table(&["response".into(), "dose".into()], &[response, dose]);
    for name in ["direct-lingam", "ica-lingam"] {
        let report = fit(0, pair.clone(), json!({ "name": name }));
        assert_eq!(report.findings.verdict, "A DAG with dose → response. Each arrow claims a direct cause.");
        assert!((edges(&report)[0].weight.unwrap() + 0.02).abs() < 0.001);
        let data = json!({ "kind": "graph", "nodes": 12, "edges": 24, "rows": 2000 });
        let shd = |seed| fit(seed, data.clone(), json!({ "name": name })).score.unwrap().graph.unwrap().shd;
        assert!((0..5).map(shd).sum::<u32>() <= 2);
    }
}

#[test]
fn lingam_does_not_guess_on_gaussian_noise() {
    for (seed, name) in (0..10).flat_map(|seed| [(seed, "direct-lingam"), (seed, "ica-lingam")]) {
        let data = json!({ "kind": "graph", "edges": drawn("ab bc"), "noise": "gaussian" });
        let report = fit(seed, data, json!({ "name": name }));
        assert_eq!((report.findings.claim, edges(&report).len()), (Some(Claim::Undecided), 0));
        assert!(report.findings.verdict.contains("Gaussian") && has_notice(&report, NoticeCode::Misfit));
    }
}

#[test]
fn fastica_unmixes_or_says_that_it_could_not() {
    let mut random = stream(2, Purpose::Data);
    let sources: Vec<Vec<f64>> = (0..4).map(|_| (0..3001).map(|_| laplace(&mut random)).collect()).collect();
    let mut mix = |_| {
        let weights = [(); 4].map(|()| 10.0 * normal(&mut random));
        (0..3001).map(|row| 3.0 + (0..4).map(|at| weights[at] * sources[at][row]).sum::<f64>()).collect()
    };
    let columns: Vec<Vec<f64>> = (0..4).map(&mut mix).collect();
    let findings = fit(0, table(&names(4), &columns), json!({ "name": "fastica" })).findings;
    let latents: Vec<_> = findings.latents.unwrap().into_values().map(|latent| latent.0).collect();
    assert!(findings.notices.is_empty() && Matching::best(&correlations(&latents, &sources)).mean > 0.995);
    for (at, column) in columns.iter().enumerate() {
        let parts = findings
            .mixing
            .as_ref()
            .unwrap()
            .values()
            .zip(&latents)
            .map(|(mixing, latent)| mixing[at] * latent[7]);
        assert!((parts.sum::<f64>() + mean(column) - column[7]).abs() < 1e-3);
    }

    let hurried = fit(0, table(&names(4), &columns), json!({ "name": "fastica", "iterations": 1 }));
    assert!(hurried.findings.verdict.starts_with("Undecided. FastICA did not converge"));
    for seed in 0..10 {
        let gaussian =
            fit(seed, json!({ "kind": "graph", "noise": "gaussian" }), json!({ "name": "fastica" }));
        assert!(has_notice(&gaussian, NoticeCode::Misfit));
    }
}

#[test]
fn a_wide_table_is_refused_with_advice() {
    let refusal = |name: &str, columns: usize| {
        let data = table(&names(columns), &vec![vec![0.0]; columns]);
        unmix::run(&experiment(0, data, json!({ "name": name }))).unwrap_err()
    };
    assert!(
        refusal("sgs", 17)
            .to_string()
            .starts_with("sgs takes at most 16 columns, and the table has 17. Use ")
    );
    for name in METHODS.into_iter().chain(["fastica"]) {
        assert_eq!(refusal(name, 101).code(), "too-many-variables");
    }
}

#[test]
fn a_dense_search_ends_and_says_so() {
    // A hidden cause of everything leaves no pair independent.
    let edges: Value = (2..=60).map(|to| json!({ "from": "x1", "to": format!("x{to}") })).collect();
    let data = json!({ "kind": "graph", "nodes": 60, "edges": edges, "hidden": ["x1"], "rows": 5000 });
    let report = fit(0, data, json!({ "name": "pc", "alpha": 0.5 }));
    assert!(has_notice(&report, NoticeCode::StoppedEarly) && is_acyclic(&report));
}
