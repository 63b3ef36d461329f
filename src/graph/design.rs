//! What an experimenter knows: the latent graph, and what each environment intervened on.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::{Dag, Edge};
use crate::error::{Error, Result};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum InterventionKind {
    /// Cuts each target loose from its parents.
    #[default]
    Perfect,
    /// Changes each target's mechanism, which may still use its parents.
    Imperfect,
}

/// The same distinction, in the words of the literature on unknown targets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Hardness {
    /// Cuts each target loose from its parents.
    Hard,
    /// Changes each target's mechanism, which may still use its parents.
    #[default]
    Soft,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Tsify)]
#[serde(deny_unknown_fields)]
pub struct Intervention {
    /// With more than one, it is a fat-hand intervention.
    pub targets: Vec<String>,
    #[serde(default)]
    pub kind: InterventionKind,
}

/// The targets of one environment's intervention, by position and in ascending order.
#[derive(Clone, Debug, PartialEq)]
pub struct Target {
    pub nodes: Vec<usize>,
    pub kind: InterventionKind,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Design {
    pub graph: Dag,
    /// By the environment's label. The observational one is not among them.
    pub interventions: IndexMap<String, Target>,
}

impl Design {
    /// # Errors
    ///
    /// Those of [`Dag::new`], and [`Error::UnknownTarget`].
    pub fn new(
        latents: &[String],
        edges: &[Edge],
        interventions: &IndexMap<String, Intervention>,
    ) -> Result<Self> {
        let graph = Dag::new(latents, edges)?;
        let resolve = |(label, Intervention { targets, kind }): (&String, &Intervention)| {
            let unknown = |target: &String| Error::UnknownTarget {
                environment: label.clone(),
                target: target.clone(),
                latents: crate::error::quoted_list(latents),
            };
            let nodes = targets.iter().map(|name| graph.position(name).map_err(|_| unknown(name)));
            let mut nodes = nodes.collect::<Result<Vec<_>>>()?;
            nodes.sort_unstable();
            nodes.dedup();
            Ok((label.clone(), Target { nodes, kind: *kind }))
        };
        let interventions = interventions.iter().map(resolve).collect::<Result<_>>()?;
        Ok(Self { graph, interventions })
    }

    /// The interventions as [`Design::new`] takes them.
    pub fn named_interventions(&self) -> IndexMap<String, Intervention> {
        let named = |(label, Target { nodes, kind }): (&String, &Target)| {
            let targets = nodes.iter().map(|&node| self.graph.names()[node].clone()).collect();
            (label.clone(), Intervention { targets, kind: *kind })
        };
        self.interventions.iter().map(named).collect()
    }
}
