//! Labelled matrices. Libraries disagree on which way they run, so each says it in its corner.

use indexmap::IndexMap;
use nalgebra::DMatrix;

use super::graph_text::{Graph, marks};
use super::sheet::{Number, line};
use crate::graph::{FoundEdge, Mark};
use crate::numbers::Numbers;
use crate::table::guard;

const FROM_TO: &str = "from (row) to (column)";

/// Also gives its convention in a sentence.
pub fn adjacency(graph: &Graph) -> (&'static str, String) {
    if !graph.needs_marks() {
        let entries = |edge: &FoundEdge| [1.0, edge.kind.is_symmetric().into()];
        let convention =
            "A 1 is an edge from the row’s node to the column’s, and an undirected one has both.";
        return (convention, of_edges(FROM_TO, graph, &entries));
    }
    let entries = |edge: &FoundEdge| {
        let [at_from, at_to] = marks(edge.kind).map(|mark| match mark {
            Mark::Circle => 1.0,
            Mark::Arrow => 2.0,
            Mark::Tail => 3.0,
        });
        [at_to, at_from]
    };
    (
        "Each entry is the mark at the column’s end of an edge: 1 a circle, 2 an arrowhead, 3 a tail.",
        of_edges("mark at the column's end (1 circle / 2 arrowhead / 3 tail)", graph, &entries),
    )
}

/// If any edge has one. Those that do not are left empty.
pub fn weights(graph: &Graph) -> Option<String> {
    let entries = |edge: &FoundEdge| {
        [edge.weight.unwrap_or(f64::NAN), if edge.kind.is_symmetric() { f64::NAN } else { 0.0 }]
    };
    graph.edges.iter().any(|edge| edge.weight.is_some()).then(|| of_edges(FROM_TO, graph, &entries))
}

pub fn mixing(variables: &[String], sources: &IndexMap<String, Numbers>) -> String {
    let matrix = DMatrix::from_fn(variables.len(), sources.len(), |row, column| sources[column][row]);
    labelled(
        "variable (row) by source (column)",
        variables,
        &Vec::from_iter(sources.keys().cloned()),
        &matrix,
    )
}

/// `entries` gives an edge's `[from][to]` and `[to][from]`. A 0 leaves room for the opposite edge's.
fn of_edges(corner: &str, graph: &Graph, entries: &dyn Fn(&FoundEdge) -> [f64; 2]) -> String {
    let nodes = &graph.nodes;
    let position = |name| nodes.iter().position(|node| node == name).expect("edges join nodes");
    let mut matrix = DMatrix::zeros(nodes.len(), nodes.len());
    for edge in &graph.edges {
        let (from, to, [forward, back]) = (position(&edge.from), position(&edge.to), entries(edge));
        matrix[(from, to)] += forward;
        matrix[(to, from)] += back;
    }
    labelled(corner, nodes, nodes, &matrix)
}

fn labelled(corner: &str, rows: &[String], columns: &[String], matrix: &DMatrix<f64>) -> String {
    let led_by = |label: &str, rest: Vec<String>| line(&[vec![guard(label).into()], rest].concat());
    let mut text = led_by(corner, columns.iter().map(|name| guard(name).into()).collect());
    for (name, entries) in rows.iter().zip(matrix.row_iter()) {
        text += &led_by(name, entries.iter().map(|&entry| Number(entry).to_string()).collect());
    }
    text
}
