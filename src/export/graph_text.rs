//! A graph as a list of named edges: in CSV, in DOT and in DAGitty's language.

use std::fmt::Write;

use super::sheet::{Number, line};
use crate::graph::{Claim, EdgeKind, FoundEdge, Mark};
use crate::table::guard;

pub struct Graph {
    pub nodes: Vec<String>,
    /// Those of the nodes that are not observed.
    pub hidden: Vec<String>,
    pub edges: Vec<FoundEdge>,
    pub claim: Claim,
}

impl Graph {
    pub fn new(nodes: Vec<String>, edges: Vec<FoundEdge>, claim: Claim) -> Self {
        Self { nodes, hidden: Vec::new(), edges, claim }
    }

    pub fn reading(&self) -> &'static str {
        match self.claim {
            Claim::Dag => "Each edge is a direct cause.",
            Claim::EquivalenceClass => {
                "It is an equivalence class: an undirected edge could point either way."
            }
            Claim::AncestralGraph => "It is an ancestral graph, which allows for hidden causes.",
            Claim::TransitiveClosure => "Each edge is a cause, direct or not.",
            Claim::Lagged => "Each edge acts from one step to the next.",
            Claim::Undecided => "The method is undecided, so do not rely on it.",
        }
    }

    /// Whether it has an edge that a DAG's class cannot have.
    pub fn needs_marks(&self) -> bool {
        let is_plain = |edge: &FoundEdge| matches!(edge.kind, EdgeKind::Directed | EdgeKind::Undirected);
        self.claim == Claim::AncestralGraph || !self.edges.iter().all(is_plain)
    }
}

/// The marks at an edge's `from` and `to`.
pub fn marks(kind: EdgeKind) -> [Mark; 2] {
    match kind {
        EdgeKind::Directed => [Mark::Tail, Mark::Arrow],
        EdgeKind::Undirected => [Mark::Tail, Mark::Tail],
        EdgeKind::Bidirected => [Mark::Arrow, Mark::Arrow],
        EdgeKind::PartlyDirected => [Mark::Circle, Mark::Arrow],
        EdgeKind::Unresolved => [Mark::Circle, Mark::Circle],
        EdgeKind::PartlyUndirected => [Mark::Tail, Mark::Circle],
    }
}

pub fn csv(graph: &Graph) -> String {
    let row = |FoundEdge { from, to, kind, weight }: &FoundEdge| {
        let weight = Number(weight.unwrap_or(f64::NAN)).to_string();
        line(&[guard(from).into(), guard(to).into(), <&str>::from(kind).into(), weight])
    };
    "from,to,kind,weight\n".to_owned() + &graph.edges.iter().map(row).collect::<String>()
}

pub fn dot(graph: &Graph) -> String {
    // A node's name is also its label, in which a backslash starts an escape.
    let quote = |name: &str| {
        let name = name.replace('\\', r"\\").replace('"', "\\\"").replace('\n', r"\n");
        format!("\"{}\"", name.replace(char::is_control, " "))
    };
    let mut text = format!("// {}\ndigraph {{\n", graph.reading());
    for node in &graph.nodes {
        let style = if graph.hidden.contains(node) { " [style=dashed]" } else { "" };
        // A label would show "&lt;" as "<".
        let label = node.contains('&').then(|| format!(" [label={}]", quote(&node.replace('&', "&amp;"))));
        _ = writeln!(text, "  {}{}{style};", quote(node), label.unwrap_or_default());
    }
    for FoundEdge { from, to, kind, weight } in &graph.edges {
        _ = write!(text, "  {} -> {} [kind=\"{}\"", quote(from), quote(to), <&str>::from(kind));
        if *kind != EdgeKind::Directed {
            let [tail, head] = marks(*kind).map(|mark| match mark {
                Mark::Tail => "none",
                Mark::Arrow => "normal",
                Mark::Circle => "odot",
            });
            _ = write!(text, ", dir=both, arrowtail={tail}, arrowhead={head}");
        }
        // DOT's own `weight` steers the layout, and cannot be negative.
        if let Some(weight) = *weight {
            let rounded = Number(format!("{weight:.2e}").parse().unwrap_or(weight));
            _ = write!(text, ", effect=\"{}\", label=\"{rounded}\"", Number(weight));
        }
        text += "];\n";
    }
    text + "}\n"
}

pub fn dagitty(graph: &Graph) -> String {
    let is_directed = graph.edges.iter().all(|edge| edge.kind == EdgeKind::Directed);
    let kind = match (graph.needs_marks(), is_directed) {
        (true, _) => "pag",
        (_, true) => "dag",
        _ => "pdag",
    };
    // It has no cycles, so a series gets a node for each of two steps.
    let steps: &[&str] = if graph.claim == Claim::Lagged { &[" (t)", " (t+1)"] } else { &[""] };
    let quote = |name: &str, step: &str| {
        let name = format!("{name}{step}").replace(char::is_control, " ").replace('"', "\\\"");
        // It refuses two names, and has no way to end a string with a backslash.
        let is_padded = name == "graph" || name == "node" || name.ends_with('\\');
        format!("\"{name}{}\"", if is_padded { " " } else { "" })
    };
    let mut text = format!("{kind} {{\n");
    for node in &graph.nodes {
        let role = if graph.hidden.contains(node) { " [latent]" } else { "" };
        steps.iter().for_each(|step| _ = writeln!(text, "{}{role}", quote(node, step)));
    }
    for FoundEdge { from, to, kind, weight } in &graph.edges {
        let arrow = match kind {
            EdgeKind::Directed => "->",
            EdgeKind::Undirected => "--",
            EdgeKind::Bidirected => "<->",
            EdgeKind::PartlyDirected => "@->",
            EdgeKind::Unresolved => "@-@",
            EdgeKind::PartlyUndirected => "--@",
        };
        let beta = weight.map(|weight| format!(" [beta=\"{}\"]", Number(weight))).unwrap_or_default();
        _ = writeln!(text, "{} {arrow} {}{beta}", quote(from, steps[0]), quote(to, steps[steps.len() - 1]));
    }
    text + "}\n"
}

#[cfg(test)]
mod tests {
    use super::EdgeKind::*;
    use super::*;

    #[test]
    fn every_kind_of_edge_keeps_its_ends() {
        for (kind, arrow, ends, numbers) in [
            (Directed, "->", "kind=\"directed\"]", [2, 3]),
            (Undirected, "--", "arrowtail=none, arrowhead=none", [3, 3]),
            (Bidirected, "<->", "arrowtail=normal, arrowhead=normal", [2, 2]),
            (PartlyDirected, "@->", "arrowtail=odot, arrowhead=normal", [2, 1]),
            (Unresolved, "@-@", "arrowtail=odot, arrowhead=odot", [1, 1]),
            (PartlyUndirected, "--@", "arrowtail=none, arrowhead=odot", [1, 3]),
        ] {
            let edges = vec![FoundEdge::new("A", "B", kind)];
            let graph = Graph::new(vec!["A".into(), "B".into()], edges, Claim::AncestralGraph);
            assert_eq!(dagitty(&graph), format!("pag {{\n\"A\"\n\"B\"\n\"A\" {arrow} \"B\"\n}}\n"));
            assert!(dot(&graph).contains("\"A\" -> \"B\"") && dot(&graph).contains(ends));
            let (_, matrix) = super::super::matrices::adjacency(&graph);
            assert!(matrix.ends_with(&format!("A,0,{}\nB,{},0\n", numbers[0], numbers[1])), "{matrix}");
        }
    }

    #[test]
    fn names_cannot_end_their_quotes() {
        let graph = Graph::new(vec!["a\" -> \"b\\".into(), "node".into()], Vec::new(), Claim::Dag);
        assert!(dot(&graph).contains(r#"  "a\" -> \"b\\";"#));
        assert_eq!(dagitty(&graph), "dag {\n\"a\\\" -> \\\"b\\ \"\n\"node \"\n}\n");
    }
}
