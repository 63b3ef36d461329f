//! The settings of the `world` generator.

use indexmap::IndexMap;
use rand::RngExt;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::error::{Error, Result, check_range};
use crate::graph::{Design, Edge, Intervention, InterventionKind};
use crate::random::{Purpose, stream};

const MAX_ENVIRONMENTS: u32 = 30;
const MAX_EDGES: u32 = 45;
const MAX_TOTAL_ROWS: u32 = 500_000;

/// Causal latents z1, z2, …, seen only through an invertible mixture x1, x2, …
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Tsify)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct World {
    /// From 2 to 10. Default 3.
    pub latents: u32,
    /// Default: the chain z1 → z2 → …, or with `edgeChance` every edge from an earlier latent to a later one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub graph: Option<Vec<Edge>>,
    /// From 0.05 to 1. The seed keeps each edge with this probability, and draws again if it kept none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub edge_chance: Option<f64>,
    /// At most 30, labelled "1", "2", … The observational one, "0", is always there too.
    /// Default: one perfect intervention on each latent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub environments: Option<Vec<WorldEnvironment>>,
    pub mechanisms: WorldMechanisms,
    /// Each edge's weight is between half of this and all of it, with either sign. From 0.1 to 10. Default 1.
    pub strength: f64,
    /// From 0 to 0.9: the least weight as a share of `strength`, in place of a half.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub least_weight: Option<f64>,
    pub mixing: MixingFamily,
    /// Layers of mixing, from 1 to 8. Default 2. A linear mixing has one.
    pub depth: u32,
    /// Rows in each environment, from 50 to 100,000, and at most 500,000 in all. Default 4,000.
    pub rows: u32,
    pub told: Told,
}

/// One intervention, and the rows recorded under it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Tsify)]
#[serde(deny_unknown_fields)]
pub struct WorldEnvironment {
    /// With more than one, it is a fat-hand intervention.
    pub targets: Vec<String>,
    #[serde(default)]
    pub kind: InterventionKind,
    #[serde(default)]
    pub change: Change,
    /// Each target's shift, from −10 to 10, in place of the one that `change` picks.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shifts: Option<Vec<f64>>,
    /// The factor on each target's noise, from 0.1 to 10, in place of the one that `change` picks.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub spreads: Option<Vec<f64>>,
}

/// What an intervention does to each target's mechanism.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum Change {
    /// Shifts it by 2. Further environments with the same targets shift them in other directions.
    #[default]
    Shift,
    /// Draws a new shift, spread and weight for each parent, as "variability" needs.
    Varied,
    /// Makes noise above 2 more likely and keeps the shape of the rest, against "discrepancy".
    Tail,
}

/// How a latent follows from its parents.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum WorldMechanisms {
    /// A weighted sum, plus standard normal noise.
    #[default]
    LinearGaussian,
    /// A sum of S-shaped curves, plus normal noise whose spread also depends on the parents.
    LocationScale,
    /// A weighted sum, plus noise with a long right tail.
    Skewed,
}

/// One layer of the map from latents to observations.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum MixingFamily {
    /// The published one: a random matrix, then tanh a + 0.1a.
    #[default]
    Tanh,
    /// A rotation, then half of the coordinates shift and stretch the rest.
    Coupling,
    /// A rotation whose angle grows with the distance from the centre.
    Swirl,
    /// A random matrix.
    Linear,
}

/// What the experimenter learns about the interventions. The graph is always told.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum Told {
    /// Each environment's targets and kind.
    #[default]
    Targets,
    /// The same, but with the latents' names shuffled.
    UnnamedTargets,
    /// Nothing, so any environment may have changed any mechanism.
    Nothing,
}

impl Default for World {
    fn default() -> Self {
        Self {
            latents: 3,
            graph: None,
            edge_chance: None,
            environments: None,
            mechanisms: WorldMechanisms::default(),
            strength: 1.0,
            least_weight: None,
            mixing: MixingFamily::default(),
            depth: 2,
            rows: 4000,
            told: Told::default(),
        }
    }
}

impl World {
    pub(crate) fn validate(&self) -> Result<()> {
        check_range("latents", self.latents, 2..=10)?;
        check_range("strength", self.strength, 0.1..=10.0)?;
        check_range("edgeChance", self.edge_chance.unwrap_or(1.0), 0.05..=1.0)?;
        check_range("leastWeight", self.least_weight.unwrap_or(0.0), 0.0..=0.9)?;
        check_range("depth", self.depth, 1..=8)?;
        check_range("the number of edges", self.edges().len() as u32, 0..=MAX_EDGES)?;
        let environments = self.interventions();
        let count = environments.len() as u32;
        check_range("the number of environments", count, 0..=MAX_ENVIRONMENTS)?;
        check_range("rows", self.rows, 50..=(MAX_TOTAL_ROWS / (count + 1)).min(100_000))?;
        self.design(&self.edges())?;
        (1..).zip(&environments).try_for_each(|(label, environment)| environment.validate(label))
    }

    /// Writes out the defaults that depend on the number of latents, as a link needs.
    pub(crate) fn fill_defaults(&mut self) {
        (self.graph, self.environments) = (Some(self.edges()), Some(self.interventions()));
    }

    /// These edges with the targets as they really are.
    pub(super) fn design(&self, edges: &[Edge]) -> Result<Design> {
        let labelled = |(label, WorldEnvironment { targets, kind, .. }): (u32, _)| {
            (label.to_string(), Intervention { targets, kind })
        };
        let interventions: IndexMap<_, _> = (1..).zip(self.interventions()).map(labelled).collect();
        Design::new(&self.names(), edges, &interventions)
    }

    pub(super) fn interventions(&self) -> Vec<WorldEnvironment> {
        let on = |name| WorldEnvironment { targets: vec![name], ..WorldEnvironment::default() };
        self.environments.clone().unwrap_or_else(|| self.names().into_iter().map(on).collect())
    }

    pub(super) fn kept_edges(&self, seed: u32) -> Vec<Edge> {
        let (chance, mut random) = (self.edge_chance.unwrap_or(1.0), stream(seed, Purpose::LatentGraph));
        loop {
            let mut edges = self.edges();
            let had_none = edges.is_empty();
            edges.retain(|_| random.random::<f64>() < chance);
            if had_none || !edges.is_empty() {
                return edges;
            }
        }
    }

    fn edges(&self) -> Vec<Edge> {
        if let Some(graph) = &self.graph {
            return graph.clone();
        }
        let (names, mut edges) = (self.names(), Vec::new());
        for to in 1..names.len() {
            let first = if self.edge_chance.is_some() { 0 } else { to - 1 };
            for from in &names[first..to] {
                edges.push(Edge { from: from.clone(), to: names[to].clone() });
            }
        }
        edges
    }

    fn names(&self) -> Vec<String> {
        (1..=self.latents).map(|number| format!("z{number}")).collect()
    }
}

impl WorldEnvironment {
    fn validate(&self, label: u32) -> Result<()> {
        let refuse = |problem: &str| Err(Error::InvalidExperiment(format!("environment {label} {problem}")));
        let Self { targets, shifts, spreads, .. } = self;
        if targets.is_empty() {
            return refuse("needs a target");
        }
        if (1..targets.len()).any(|at| targets[..at].contains(&targets[at])) {
            return refuse("names a target twice");
        }
        if [shifts, spreads].into_iter().flatten().any(|values| values.len() != targets.len()) {
            return refuse("needs as many shifts or spreads as it has targets");
        }
        shifts.iter().flatten().try_for_each(|&shift| check_range("a shift", shift, -10.0..=10.0))?;
        spreads.iter().flatten().try_for_each(|&spread| check_range("a spread", spread, 0.1..=10.0))
    }
}
