//! What a method found, or what a generator knows. Both are written in the same formats.

use indexmap::IndexMap;

use super::graph_text::{self, Graph};
use super::sheet::{Sheet, line};
use super::{Contents, Exports, matrices};
use crate::graph::{Claim, EdgeKind, FoundEdge};
use crate::methods::Findings;
use crate::numbers::Numbers;
use crate::table::{Dataset, Rows, guard};

#[derive(Default)]
pub struct Facts {
    pub variables: Vec<String>,
    pub graph: Option<Graph>,
    /// Each source's column, in the order of `variables`.
    pub mixing: IndexMap<String, Numbers>,
    /// By the environment's label.
    pub targets: IndexMap<String, Vec<String>>,
    pub latents: Option<Rows>,
}

impl Facts {
    pub fn found(findings: &Findings, latents: Option<IndexMap<String, Numbers>>) -> Self {
        let nodes = latents.as_ref().map_or(findings.variables.clone(), |all| all.keys().cloned().collect());
        let graph = match (&findings.direction, &findings.edges, findings.claim) {
            (Some(direction), ..) => {
                let (kind, claim) = match direction.decided {
                    true => (EdgeKind::Directed, Claim::Dag),
                    false => (EdgeKind::Undirected, Claim::Undecided),
                };
                Some(Graph::new(
                    nodes,
                    vec![FoundEdge::new(&direction.cause, &direction.effect, kind)],
                    claim,
                ))
            }
            // An empty file would claim that there are no edges.
            (_, Some(edges), Some(Claim::Undecided)) if edges.is_empty() => None,
            (_, Some(edges), Some(claim)) => Some(Graph::new(nodes, edges.clone(), claim)),
            _ => None,
        };
        Self {
            variables: findings.variables.clone(),
            graph,
            mixing: findings.mixing.clone().unwrap_or_default(),
            targets: findings.targets.clone().unwrap_or_default(),
            latents: latents.and_then(|all| rows_of(all.into_iter().map(|(name, values)| (name, values.0)))),
        }
    }

    /// `prefix` goes before each file's name, and `adjective` into its description.
    pub fn add_to(self, exports: &mut Exports, prefix: &str, adjective: &str) {
        let mut add = |name: &str, about: &str, contents| {
            exports.add(&format!("{prefix}{name}"), &format!("The {adjective} {about}"), contents);
        };
        let text = |text| Ok(Contents::Text(text));
        if let Some(graph) = &self.graph {
            let reading = graph.reading();
            add("edges.csv", &format!("edges, by name. {reading}"), text(graph_text::csv(graph)));
            add("graph.dot", &format!("graph, for Graphviz. {reading}"), text(graph_text::dot(graph)));
            add("dagitty.txt", &format!("graph, for DAGitty. {reading}"), text(graph_text::dagitty(graph)));
            let (convention, matrix) = matrices::adjacency(graph);
            add("adjacency.csv", &format!("graph as a matrix. {convention} {reading}"), text(matrix));
            if let Some(matrix) = matrices::weights(graph) {
                add("weights.csv", "weights: the effect of the row’s node on the column’s.", text(matrix));
            }
        }
        if !self.mixing.is_empty() {
            let about = "mixing matrix, with a row for each variable and a column for each source.";
            add("mixing.csv", about, text(matrices::mixing(&self.variables, &self.mixing)));
        }
        if self.targets.values().any(|targets| !targets.is_empty()) {
            add("targets.csv", "targets of each environment, one to a line.", text(targets(&self.targets)));
        }
        if let Some(latents) = self.latents {
            let about = "latents, with a row for each fitted row, in the order of data.csv.";
            add("latents.csv", about, Sheet::new(latents, None).map(Contents::Sheet));
        }
    }
}

/// Nothing, if there are no columns.
pub fn rows_of(named: impl IntoIterator<Item = (String, Vec<f64>)>) -> Option<Rows> {
    let (names, columns): (Vec<_>, _) = named.into_iter().unzip();
    (!names.is_empty()).then(|| Dataset { names, columns, ..Dataset::default() }.into())
}

fn targets(targets: &IndexMap<String, Vec<String>>) -> String {
    let mut text = "environment,target\n".to_owned();
    for (label, names) in targets {
        text.extend(names.iter().map(|name| line(&[guard(label).into(), guard(name).into()])));
    }
    text
}
