//! The generator's graph and targets spelled out, whether they were given or left to the seed.

use serde::Serialize;
use tsify::Tsify;

use super::MultiNode;
use crate::error::Result;
use crate::graph::{Edge, Nodes};

#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
pub struct MultiNodeDesign {
    pub graph: Vec<Edge>,
    /// Those of the environments "1", "2", …
    pub targets: Vec<Vec<String>>,
    /// That of the environment-by-target matrix.
    pub rank: u32,
}

impl MultiNode {
    /// Settings that have this graph and these targets generate the same rows.
    ///
    /// # Errors
    ///
    /// Those of [`MultiNode::generate`].
    pub fn design(&self, seed: u32) -> Result<MultiNodeDesign> {
        self.validate()?;
        let dag = self.dag(seed)?;
        let (names, hits) = (dag.names(), self.hits(&dag, seed)?);
        let edges_into = |to: usize| {
            dag.parents(to).iter().map(move |&from| Edge { from: names[from].clone(), to: names[to].clone() })
        };
        Ok(MultiNodeDesign {
            graph: (0..names.len()).flat_map(edges_into).collect(),
            targets: hits[1..].iter().map(|hit| hit.iter().map(|at| names[at].clone()).collect()).collect(),
            rank: Nodes::rank(&hits) as u32,
        })
    }
}
