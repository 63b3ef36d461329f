//! The settings of the `multi-node` generator.

use rand::RngExt;
use rand::seq::SliceRandom;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::error::{Error, Result, check_range};
use crate::graph::{Dag, Edge, Hardness, Nodes};
use crate::random::{Purpose, stream};

const MAX_ENVIRONMENTS: u32 = 40;
/// A report holds each latent's value in every row.
const MAX_LATENT_CELLS: u32 = 30_000_000;

/// Latents z1, z2, … under interventions on several at once, seen through a linear mixture x1, x2, …
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Tsify)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct MultiNode {
    /// From 2 to 20. Default 4.
    pub latents: u32,
    /// Observed variables, from `latents` to 200. Default 20.
    pub observed: u32,
    /// Default: the seed draws each edge from an earlier latent to a later one with probability ½.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub graph: Option<Vec<Edge>>,
    /// The targets of the environments "1", "2", …, at most 40. The observational one is "0".
    /// Default: the seed draws one environment per latent, with a target matrix of full rank.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub targets: Option<Vec<Vec<String>>>,
    /// Default "hard".
    pub interventions: Hardness,
    pub mechanisms: LatentMechanisms,
    /// Rows in each environment, from 2 to 1,000,000. Default 10,000.
    pub rows: u32,
    /// The variance of the noise on each sensor, as a share of the mean observed one, from 0 to 0.5. Default 0.
    pub sensor_noise: f64,
    /// The factor on a target's noise variance, from 0.05 to 20. Default 0.25.
    pub variance_factor: f64,
    /// The factor on the parents' effect on a soft target, from 0 to 2. Default 0.5.
    pub parent_factor: f64,
    /// Hands `umni-paper` the exact scores, blurred to this signal-to-noise ratio in decibels, from 0 to 200.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score_snr: Option<f64>,
}

/// How the parents p act on a latent. Normal noise is added to that.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum LatentMechanisms {
    /// A weighted sum.
    #[default]
    Linear,
    /// √(pᵀKᵀKp), for a random matrix K.
    Quadratic,
    /// A weighted sum of S-shaped curves.
    Sigmoid,
}

impl Default for MultiNode {
    fn default() -> Self {
        Self {
            latents: 4,
            observed: 20,
            graph: None,
            targets: None,
            interventions: Hardness::Hard,
            mechanisms: LatentMechanisms::default(),
            rows: 10_000,
            sensor_noise: 0.0,
            variance_factor: 0.25,
            parent_factor: 0.5,
            score_snr: None,
        }
    }
}

impl MultiNode {
    pub(crate) fn validate(&self) -> Result<()> {
        check_range("latents", self.latents, 2..=20)?;
        check_range("observed", self.observed, self.latents..=200)?;
        let environments = self.targets.as_ref().map_or(self.latents, |targets| targets.len() as u32);
        check_range("the number of environments", environments, 0..=MAX_ENVIRONMENTS)?;
        let most_rows = MAX_LATENT_CELLS / self.latents / (environments + 1);
        check_range("rows", self.rows, 2..=most_rows.min(1_000_000))?;
        check_range("sensorNoise", self.sensor_noise, 0.0..=0.5)?;
        check_range("varianceFactor", self.variance_factor, 0.05..=20.0)?;
        check_range("parentFactor", self.parent_factor, 0.0..=2.0)?;
        if let Some(decibels) = self.score_snr {
            check_range("scoreSnr", decibels, 0.0..=200.0)?;
            if self.sensor_noise > 0.0 {
                return Err(Error::InvalidExperiment("scoreSnr needs a sensorNoise of 0".into()));
            }
        }
        self.hits(&self.dag(0)?, 0).map(drop)
    }

    pub(super) fn dag(&self, seed: u32) -> Result<Dag> {
        let names: Vec<String> = (1..=self.latents).map(|number| format!("z{number}")).collect();
        let mut random = stream(seed, Purpose::LatentGraph);
        let drawn = Nodes::below(names.len()).pairs().filter(|_| random.random());
        let drawn = drawn.map(|(from, to)| Edge { from: names[from].clone(), to: names[to].clone() });
        Dag::new(&names, &self.graph.clone().unwrap_or_else(|| drawn.collect()))
    }

    /// Each environment's targets, the observational one first.
    pub(super) fn hits(&self, dag: &Dag, seed: u32) -> Result<Vec<Nodes>> {
        let mut hits = vec![Nodes::NONE];
        if let Some(targets) = &self.targets {
            for names in targets {
                hits.push(names.iter().map(|name| dag.position(name)).collect::<Result<_>>()?);
            }
            return Ok(hits);
        }
        // One latent of its own and any earlier ones: the matrix is triangular, so of full rank.
        let mut random = stream(seed, Purpose::LatentTargets);
        for own in 0..dag.names().len() {
            hits.push((0..own).filter(|_| random.random()).collect::<Nodes>().with(own));
        }
        hits[1..].shuffle(&mut random);
        Ok(hits)
    }
}
