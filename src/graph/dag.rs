//! Directed acyclic graphs over named nodes.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::error::{Error, Result, quoted_list};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Tsify)]
#[serde(deny_unknown_fields)]
pub struct Edge {
    pub from: String,
    pub to: String,
}

/// Nodes are known by their position in `names`.
#[derive(Clone, Debug, PartialEq)]
pub struct Dag {
    names: Vec<String>,
    parents: Vec<Vec<usize>>,
    order: Vec<usize>,
}

impl Dag {
    /// # Errors
    ///
    /// [`Error::InvalidGraph`] for a repeated or unknown name, and [`Error::CyclicGraph`].
    pub fn new(names: &[String], edges: &[Edge]) -> Result<Self> {
        if let Some((_, name)) = names.iter().enumerate().find(|&(at, name)| names[..at].contains(name)) {
            return Err(Error::InvalidGraph(format!("more than one node is called \"{name}\"")));
        }
        let mut dag =
            Self { names: names.to_vec(), parents: vec![Vec::new(); names.len()], order: Vec::new() };
        for edge in edges {
            let (from, to) = (dag.position(&edge.from)?, dag.position(&edge.to)?);
            if let Err(place) = dag.parents[to].binary_search(&from) {
                dag.parents[to].insert(place, from);
            }
        }
        while dag.order.len() < names.len() {
            let is_placed = |node: &usize| dag.order.contains(node);
            let ready =
                (0..names.len()).find(|node| !is_placed(node) && dag.parents[*node].iter().all(is_placed));
            dag.order.push(ready.ok_or_else(|| Error::CyclicGraph { cycle: dag.describe_cycle() })?);
        }
        Ok(dag)
    }

    pub fn edges(&self) -> Vec<Edge> {
        let edge =
            |from: usize, to: usize| Edge { from: self.names[from].clone(), to: self.names[to].clone() };
        (0..self.names.len())
            .flat_map(|to| self.parents[to].iter().map(move |&from| edge(from, to)))
            .collect()
    }

    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// # Errors
    ///
    /// [`Error::InvalidGraph`] if there is no such node.
    pub fn position(&self, name: &str) -> Result<usize> {
        let unknown = || {
            Error::InvalidGraph(format!("\"{name}\" is not one of the nodes {}", quoted_list(&self.names)))
        };
        self.names.iter().position(|other| other == name).ok_or_else(unknown)
    }

    /// In ascending order.
    pub fn parents(&self, node: usize) -> &[usize] {
        &self.parents[node]
    }

    /// All nodes, each after its parents.
    pub fn order(&self) -> &[usize] {
        &self.order
    }

    /// The node and its ancestors, in ascending order.
    pub fn lineage(&self, node: usize) -> Vec<usize> {
        let mut lineage = vec![node];
        for other in self.order.iter().rev() {
            if lineage.contains(other) {
                lineage.extend(&self.parents[*other]);
            }
        }
        lineage.sort_unstable();
        lineage.dedup();
        lineage
    }

    /// Whether the node has no children.
    pub fn is_leaf(&self, node: usize) -> bool {
        !self.parents.iter().any(|parents| parents.contains(&node))
    }

    /// Whether there are no edges.
    pub fn is_empty(&self) -> bool {
        self.parents.iter().all(Vec::is_empty)
    }

    /// Every node that is left out of the order has such a parent, so walking up must come round.
    fn describe_cycle(&self) -> String {
        let is_left = |node: &usize| !self.order.contains(node);
        let mut path: Vec<usize> = (0..self.names.len()).find(is_left).into_iter().collect();
        while let Some(parent) =
            path.last().and_then(|&node| self.parents[node].iter().copied().find(is_left))
        {
            if let Some(start) = path.iter().position(|&node| node == parent) {
                path = [&path[start..], &[parent]].concat();
                break;
            }
            path.push(parent);
        }
        path.iter().rev().map(|&node| self.names[node].as_str()).collect::<Vec<_>>().join(" → ")
    }
}
