//! Graph algorithms against brute force, and the `graph` generator with its scoring.

use proptest::prelude::*;
use serde_json::{Value, json};
use unmix::experiment::Outcome;
use unmix::graph::{Claim, Dag, Edge, EdgeKind, FoundEdge, Mark, Nodes, PartialGraph};
use unmix::simulate::{CausalGraph, GraphKey};
use unmix::stats::{correlations, mean, standard_deviation};
use unmix::table::Dataset;

use crate::{experiment, fit, seeded};

pub fn names(count: usize) -> Vec<String> {
    (0..count).map(|node| format!("v{node}")).collect()
}

pub fn dag(size: usize, arrows: &[(usize, usize)]) -> Option<Dag> {
    let names = names(size);
    let edge = |&(from, to): &(usize, usize)| Edge { from: names[from].clone(), to: names[to].clone() };
    Dag::new(&names, &arrows.iter().map(edge).collect::<Vec<_>>()).ok()
}

/// The edges of a random DAG, along a random order.
pub fn arrows(size: usize, most: usize) -> impl Strategy<Value = Vec<(usize, usize)>> {
    let pairs =
        proptest::sample::subsequence(Nodes::below(size).pairs().collect::<Vec<_>>(), most / 2..=most);
    (pairs, Just(Vec::from_iter(0..size)).prop_shuffle())
        .prop_map(|(pairs, order)| pairs.into_iter().map(|(a, b)| (order[a], order[b])).collect())
}

/// Follows every simple path, as the definition of d-separation does.
fn has_open_path(graph: &PartialGraph, path: &[usize], goal: usize, given: Nodes) -> bool {
    let node = path[path.len() - 1];
    node == goal
        || graph.adjacent(node).iter().filter(|next| !path.contains(next)).any(|next| {
            let is_open = match path {
                [.., previous, _] if Nodes::one(*previous).with(next).is_within(graph.parents(node)) => {
                    graph.lineage(given).has(node)
                }
                _ => !given.has(node),
            };
            is_open && has_open_path(graph, &[path, &[next]].concat(), goal, given)
        })
}

fn questions(size: usize) -> impl Iterator<Item = (usize, usize, Nodes)> {
    let all = Nodes::below(size);
    (0..size).flat_map(move |count| {
        all.pairs()
            .flat_map(move |(a, b)| all.without(a).without(b).subsets(count).map(move |given| (a, b, given)))
    })
}

/// The ends that all graphs with the independences of `truth` share, among those on this skeleton.
/// With three kinds of edge, the third is a hidden common cause.
fn shared_ends(truth: &PartialGraph, skeleton: &PartialGraph, kinds: usize) -> PartialGraph {
    let (size, pairs) = (skeleton.size(), skeleton.pairs());
    let facts: Vec<_> =
        questions(size).map(|(a, b, given)| (a, b, given, truth.separates(a, b, given))).collect();
    let candidate = |code: usize| {
        let edges =
            pairs.iter().enumerate().flat_map(|(at, &(a, b))| match code / kinds.pow(at as u32) % kinds {
                0 => vec![(a, b)],
                1 => vec![(b, a)],
                _ => vec![(size + at, a), (size + at, b)],
            });
        Some(PartialGraph::of_dag(&dag(size + pairs.len(), &edges.collect::<Vec<_>>())?))
    };
    let equivalent: Vec<_> = (0..kinds.pow(pairs.len() as u32))
        .filter_map(candidate)
        .filter(|graph| facts.iter().all(|&(a, b, given, fact)| graph.separates(a, b, given) == fact))
        .collect();
    let mut shared = skeleton.skeleton();
    for (other, end) in pairs.iter().flat_map(|&(a, b)| [(a, b), (b, a)]) {
        match equivalent.iter().filter(|graph| graph.lineage(Nodes::one(other)).has(end)).count() {
            0 => shared.settle(other, end, Mark::Arrow),
            causes => causes == equivalent.len() && shared.settle(other, end, Mark::Tail),
        };
    }
    shared
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn subsets_come_once_each(members in proptest::sample::subsequence(Vec::from_iter(120..128), 0..=8), size in 0..9usize) {
        let set: Nodes = members.into_iter().collect();
        let subsets: std::collections::HashSet<_> = set.subsets(size).collect();
        prop_assert_eq!(subsets.len(), set.count_subsets(size).round() as usize);
        prop_assert_eq!(subsets.len(), set.subsets(size).count());
        prop_assert!(subsets.iter().all(|subset| subset.len() == size && subset.is_within(set)));
    }

    #[test]
    fn d_separation_blocks_every_path(arrows in arrows(6, 9)) {
        let graph = PartialGraph::of_dag(&dag(6, &arrows).unwrap());
        for (a, b, given) in questions(6) {
            prop_assert_eq!(graph.separates(a, b, given), !has_open_path(&graph, &[a], b, given));
        }
    }

    #[test]
    fn a_class_keeps_the_directions_that_equivalent_dags_share(arrows in arrows(6, 9)) {
        let graph = PartialGraph::of_dag(&dag(6, &arrows).unwrap());
        let class = graph.equivalence_class(None);
        prop_assert_eq!(&class, &shared_ends(&graph, &graph, 2));
        prop_assert_eq!(class.extension().unwrap().equivalence_class(None), class);
    }

    #[test]
    fn an_ancestral_class_keeps_the_ends_that_equivalent_graphs_share(arrows in arrows(7, 13)) {
        let graph = PartialGraph::of_dag(&dag(7, &arrows).unwrap());
        let ancestral = graph.ancestral_graph(5);
        prop_assume!(ancestral.pairs().len() <= 8);
        prop_assert_eq!(ancestral.ancestral_class(), shared_ends(&graph, &ancestral, 3));
    }
}

#[test]
fn a_circle_without_chords_or_colliders_means_selection() {
    let mut graph = PartialGraph::empty(6);
    [(0, 1), (1, 2), (2, 3), (3, 0), (0, 4), (4, 5)].into_iter().for_each(|(a, b)| graph.join(a, b));
    graph.complete_ancestral(&|_, _, _| Some(false));
    let edges = spelt(&graph.edges(&names(6), Claim::AncestralGraph));
    assert_eq!(edges, ["v0 — v1", "v0 — v3", "v0 —o v4", "v1 — v2", "v2 — v3", "v4 —o v5"]);
}

/// Sorted, and with the ends of a symmetric edge in order.
pub fn spelt(edges: &[FoundEdge]) -> Vec<String> {
    let spell = |FoundEdge { from, to, kind, .. }: &FoundEdge| {
        let (from, to) = if kind.is_symmetric() && from > to { (to, from) } else { (from, to) };
        format!("{from} {} {to}", kind.symbol())
    };
    let mut edges: Vec<String> = edges.iter().map(spell).collect();
    edges.sort();
    edges
}

/// From pairs of letters, such as "ab bc".
pub fn drawn(edges: &str) -> Value {
    edges.split(' ').map(|edge| json!({ "from": edge[..1], "to": edge[1..] })).collect()
}

pub fn generate(seed: u32, settings: Value) -> (Dataset, GraphKey) {
    serde_json::from_value::<CausalGraph>(settings).unwrap().generate(seed).unwrap()
}

#[test]
fn neither_order_nor_variance_gives_the_graph_away() {
    let kinds = ["linear", "gp", "mlp", "location-scale", "post-nonlinear"];
    for (nodes, edges) in [(json!(5), json!(4)), (Value::Null, drawn("ab bc cd de"))] {
        let mut forward = 0;
        for seed in 0..100 {
            let mechanisms = kinds[seed as usize % 5];
            let (data, key) = generate(
                seed,
                json!({ "nodes": nodes, "edges": edges, "mechanisms": mechanisms, "rows": 20 }),
            );
            let place = |name: &String| data.names.iter().position(|other| other == name);
            assert_eq!(key.edges().len(), 4);
            forward += key.edges().iter().filter(|edge| place(&edge.from) < place(&edge.to)).count();
            assert!(
                data.columns
                    .iter()
                    .all(|column| mean(column).abs() + (standard_deviation(column) - 1.0).abs() < 1e-9)
            );
        }
        assert!((170..230).contains(&forward), "{forward} of 400 edges follow the columns");
    }
}

#[test]
fn an_intervention_tells_its_targets_and_no_edge() {
    let (data, _) = generate(1, json!({ "edges": drawn("ab bc"), "interventions": [{ "targets": ["b"] }] }));
    let place = |name: &str| data.names.iter().position(|other| other == name).unwrap();
    let design = data.design.as_ref().unwrap();
    assert!(design.graph.is_empty());
    assert_eq!(design.interventions["1"].nodes, [place("b")]);
    let [a, b, c] = ["a", "b", "c"].map(|name| data.columns[place(name)][1000..].to_vec());
    assert!(mean(&a).abs() < 0.15 && mean(&b).abs() > 0.9);
    let with_b = &correlations(&[b], &[a, c])[0];
    assert!(with_b[0].abs() < 0.1 && with_b[1].abs() > 0.3);
}

#[test]
fn each_claim_has_its_own_best_answer() {
    let (data, key) = generate(0, json!({ "edges": drawn("ab hb hc dc"), "hidden": ["h"] }));
    assert_eq!((data.names.len(), key.hidden()), (4, &["h".to_owned()][..]));
    let best = |claim, found: &[FoundEdge]| spelt(&key.best_answer(claim, found));
    assert_eq!(best(Claim::Dag, &[]), ["a → b", "d → c"]);
    assert_eq!(best(Claim::EquivalenceClass, &[]), ["a — b", "c — d"]);
    assert_eq!(
        best(Claim::EquivalenceClass, &[FoundEdge::new("b", "a", EdgeKind::Directed)]),
        ["a → b", "c — d"]
    );
    assert_eq!(best(Claim::AncestralGraph, &[]), ["a o→ b", "b ↔ c", "d o→ c"]);

    let data = json!({ "kind": "graph", "edges": drawn("ab hb hc dc"), "hidden": ["h"] });
    assert_eq!(fit(0, data.clone(), json!({ "name": "fci" })).score.unwrap().outcome, Outcome::Right);
    assert_eq!(fit(0, data.clone(), json!({ "name": "pc" })).score.unwrap().outcome, Outcome::Wrong);
    let run = pollster::block_on(unmix::Run::start(&experiment(0, data, json!({ "name": "ges" })))).unwrap();
    let shown = run.view().assessment.true_graph.unwrap();
    assert_eq!((shown.edges.len(), shown.score.shd), (4, 2));
}

#[test]
fn bad_settings_are_refused() {
    for (settings, code) in [
        (json!({ "nodes": 4_000_000_000u32 }), "out-of-range"),
        (json!({ "nodes": 0 }), "out-of-range"),
        (json!({ "nodes": 3, "edges": 4 }), "out-of-range"),
        (json!({ "nodes": 3, "hidden": 2 }), "out-of-range"),
        (json!({ "nodes": 100, "rows": 100_000 }), "out-of-range"),
        (json!({ "edges": drawn("ab bc ca") }), "cyclic-graph"),
        (json!({ "hidden": ["y"] }), "invalid-graph"),
        (json!({ "hidden": ["x1"], "interventions": [{ "targets": ["x1"] }] }), "invalid-graph"),
    ] {
        let graph: CausalGraph = serde_json::from_value(settings).unwrap();
        assert_eq!(graph.generate(0).unwrap_err().code(), code);
    }
}
