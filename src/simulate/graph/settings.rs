//! The settings of the `graph` generator.

use indexmap::IndexSet;
use rand::seq::SliceRandom;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::{GraphMechanisms, NoiseShape};
use crate::error::{Error, Result, check_range};
use crate::graph::{Dag, Edge, Intervention, InterventionKind};
use crate::random::{Purpose, Stream, task_stream};

const MAX_NODES: u32 = 100;
const MAX_EDGES: u32 = 500;
const MAX_ENVIRONMENTS: u32 = 30;
const MAX_CELLS: u32 = 1_000_000;
const USUAL_NODES: u32 = 6;

/// How many to pick at random, or which ones.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Tsify)]
#[serde(untagged, expecting = "expected a count or a list")]
pub enum CountOrList<T> {
    Count(u32),
    List(Vec<T>),
}

use CountOrList::{Count, List};

impl<T> CountOrList<T> {
    fn count(&self) -> u32 {
        match self {
            Count(count) => *count,
            List(list) => list.len() as u32,
        }
    }
}

/// Variables that follow a drawn or random graph, each with mean 0 and variance 1.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Tsify)]
#[serde(default, deny_unknown_fields)]
pub struct CausalGraph {
    /// From 2 to 100 names, or a count for x1, x2, … Default: those that `edges` names, or else 6.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nodes: Option<CountOrList<String>>,
    /// At most 500 edges, or how many to draw along a random order. Default: as many as nodes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub edges: Option<CountOrList<Edge>>,
    /// The nodes that get no column, or how many to pick, common causes first. Default 0.
    pub hidden: CountOrList<String>,
    pub mechanisms: GraphMechanisms,
    pub noise: NoiseShape,
    /// At most 30 more environments, labelled "1", "2", …, or how many to make by setting one
    /// random variable each. Methods are told their targets. Default 0.
    pub interventions: CountOrList<Intervention>,
    /// Rows in each environment, from 10 to 100,000, and at most a million values in all. Default 1,000.
    pub rows: u32,
}

impl Default for CausalGraph {
    fn default() -> Self {
        Self {
            nodes: None,
            edges: None,
            hidden: Count(0),
            mechanisms: GraphMechanisms::default(),
            noise: NoiseShape::default(),
            interventions: Count(0),
            rows: 1000,
        }
    }
}

impl CausalGraph {
    /// Checks what does not depend on the seed.
    pub(crate) fn validate(&self) -> Result<()> {
        let nodes = self.nodes().count();
        check_range("the number of nodes", nodes, 2..=MAX_NODES)?;
        check_range("the number of edges", self.edges().count(), 0..=most_edges(nodes))?;
        check_range("the number of hidden nodes", self.hidden.count(), 0..=nodes - 2)?;
        let environments = self.interventions.count();
        check_range("the number of interventions", environments, 0..=MAX_ENVIRONMENTS)?;
        check_range("rows", self.rows, 10..=(MAX_CELLS / nodes / (environments + 1)).min(100_000))?;
        let graph = self.dag(0)?;
        if let List(hidden) = &self.hidden {
            hidden.iter().try_for_each(|name| graph.position(name).map(drop))?;
        }
        if matches!(&self.interventions, List(all) if all.iter().any(|one| one.targets.is_empty())) {
            return Err(Error::InvalidExperiment("each intervention needs a target".into()));
        }
        Ok(())
    }

    /// Writes out the defaults that depend on each other, as a link needs.
    pub(crate) fn fill_defaults(&mut self) {
        (self.nodes, self.edges) = (Some(self.nodes()), Some(self.edges()));
    }

    pub(super) fn dag(&self, seed: u32) -> Result<Dag> {
        let names = match self.nodes() {
            Count(count) => (1..=count).map(|number| format!("x{number}")).collect(),
            List(names) => names,
        };
        let edges = match self.edges() {
            List(edges) => edges,
            Count(count) => {
                let mut random = task_stream(seed, Purpose::Structure, 0);
                let (size, order) = (names.len(), shuffled(names.len(), &mut random));
                let name = |place: usize| names[order[place]].clone();
                let cells =
                    shuffled(size * size, &mut random).into_iter().map(|cell| (cell / size, cell % size));
                let forward = cells.filter(|(from, to)| from < to).take(count as usize);
                forward.map(|(from, to)| Edge { from: name(from), to: name(to) }).collect()
            }
        };
        Dag::new(&names, &edges)
    }

    /// The columns, in an order that says nothing about the graph.
    pub(super) fn observed(&self, graph: &Dag, seed: u32) -> Vec<String> {
        let (names, mut random) = (graph.names(), task_stream(seed, Purpose::Structure, 1));
        let hidden = match &self.hidden {
            List(hidden) => hidden.clone(),
            &Count(count) => {
                let children =
                    |node| (0..names.len()).filter(|&to| graph.parents(to).contains(&node)).count();
                let (common, others): (Vec<_>, Vec<_>) =
                    shuffled(names.len(), &mut random).into_iter().partition(|&node| children(node) > 1);
                common.iter().chain(&others).take(count as usize).map(|&node| names[node].clone()).collect()
            }
        };
        // People list causes first, whereas a random graph has an order of its own.
        let is_drawn = matches!(self.edges, Some(List(_)));
        let order = if is_drawn { shuffled(names.len(), &mut random) } else { (0..names.len()).collect() };
        order.into_iter().map(|node| names[node].clone()).filter(|name| !hidden.contains(name)).collect()
    }

    pub(super) fn interventions(&self, observed: &[String], seed: u32) -> Vec<Intervention> {
        let on = |node: usize| Intervention {
            targets: vec![observed[node].clone()],
            kind: InterventionKind::Perfect,
        };
        match &self.interventions {
            List(interventions) => interventions.clone(),
            &Count(count) => {
                let order = shuffled(observed.len(), &mut task_stream(seed, Purpose::Structure, 2));
                order.into_iter().cycle().take(count as usize).map(on).collect()
            }
        }
    }

    fn nodes(&self) -> CountOrList<String> {
        match (&self.nodes, &self.edges) {
            (Some(nodes), _) => nodes.clone(),
            (None, Some(List(edges))) => {
                let ends = edges.iter().flat_map(|edge| [edge.from.clone(), edge.to.clone()]);
                List(ends.collect::<IndexSet<_>>().into_iter().collect())
            }
            (None, _) => Count(USUAL_NODES),
        }
    }

    fn edges(&self) -> CountOrList<Edge> {
        let nodes = self.nodes().count();
        self.edges.clone().unwrap_or(Count(nodes.min(most_edges(nodes))))
    }
}

fn most_edges(nodes: u32) -> u32 {
    (nodes * (nodes - 1) / 2).min(MAX_EDGES)
}

fn shuffled(count: usize, random: &mut Stream) -> Vec<usize> {
    let mut order: Vec<usize> = (0..count).collect();
    order.shuffle(random);
    order
}
