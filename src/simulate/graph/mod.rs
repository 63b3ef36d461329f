//! Observed variables that follow a causal graph.

mod key;
mod mechanism;
mod settings;

pub use key::GraphKey;
pub use mechanism::{GraphMechanisms, NoiseShape};
pub use settings::{CausalGraph, CountOrList};

use self::mechanism::{Equation, signed};
use crate::error::{Error, Result};
use crate::graph::{Design, FoundEdge, InterventionKind};
use crate::random::{Purpose, task_stream};
use crate::table::{Dataset, Environments};

impl CausalGraph {
    /// # Errors
    ///
    /// If a setting is out of range, the graph has a cycle, or a target is not an observed node.
    pub fn generate(&self, seed: u32) -> Result<(Dataset, GraphKey)> {
        self.validate()?;
        let graph = self.dag(seed)?;
        let observed = self.observed(&graph, seed);
        let interventions = self.interventions(&observed, seed);
        if let Some(name) =
            interventions.iter().flat_map(|one| &one.targets).find(|name| !observed.contains(name))
        {
            return Err(Error::InvalidGraph(format!("the target \"{name}\" is not an observed node")));
        }

        let (rows, environments) = (self.rows as usize, interventions.len() + 1);
        let mut columns = vec![Vec::new(); graph.names().len()];
        let mut key = GraphKey::new(&graph, &observed)?;
        for &node in graph.order() {
            let stream = |purpose| task_stream(seed, purpose, node as u32);
            let noise = self.noise.sample(rows * environments, &mut stream(Purpose::Data));
            let equation =
                Equation { seed, node, parents: graph.parents(node), columns: &columns, observational: rows };
            let (mut values, weights) = equation.respond(self.mechanisms, &noise);
            for (&parent, weight) in graph.parents(node).iter().zip(weights) {
                key.weighted_edges.push(FoundEdge::weighted(
                    &graph.names()[parent],
                    &graph.names()[node],
                    weight,
                ));
            }
            let mut random = stream(Purpose::Interventions);
            let later = values.chunks_mut(rows).zip(noise.chunks(rows)).skip(1);
            for ((values, noise), intervention) in later.zip(&interventions) {
                let shift = signed(1.0, 2.0, &mut random);
                if intervention.targets.contains(&graph.names()[node]) {
                    if intervention.kind == InterventionKind::Perfect {
                        values.copy_from_slice(noise);
                    }
                    values.iter_mut().for_each(|value| *value += shift);
                }
            }
            columns[node] = values;
        }

        let mut take = |name: &String| Ok(std::mem::take(&mut columns[graph.position(name)?]));
        key.hidden_columns =
            key.hidden().iter().map(|name| Ok((name.clone(), take(name)?))).collect::<Result<_>>()?;
        let columns = observed.iter().map(take).collect::<Result<_>>()?;
        let mut dataset = Dataset { names: observed, columns, ..Dataset::default() };
        if environments > 1 {
            let labels = (0..rows * environments).map(|row| (row / rows).to_string());
            dataset.environments = Some(Environments::new("0", labels));
            // The experimenter knows the targets, but none of the edges.
            let labelled = (1..).map(|label: u32| label.to_string()).zip(interventions).collect();
            dataset.design = Some(Design::new(&dataset.names, &[], &labelled)?);
        }
        Ok((dataset, key))
    }
}
