//! Causal latents under interventions, seen through a nonlinear mixture.

mod mechanism;
mod mixing;
mod model;
mod noise;
mod settings;

pub use mechanism::{Influence, Mechanism};
pub use mixing::Mixing;
pub use model::CausalModel;
pub use noise::{Noise, TAIL_START};
pub use settings::{Change, MixingFamily, Told, World, WorldEnvironment, WorldMechanisms};

use rand::RngExt;

use crate::error::Result;
use crate::graph::{Design, InterventionKind, Target};
use crate::random::{Purpose, stream};
use crate::stats::Scale;
use crate::table::{Dataset, Environments};

const TYPICAL_ROWS: usize = 256;

/// How a world's data came about. Methods never see it.
#[derive(Clone, Debug)]
pub struct WorldTruth {
    /// The graph and the targets as they really are.
    pub design: Design,
    pub told: Told,
    pub model: CausalModel,
    pub mixing: Mixing,
    /// As `[latent][row]`.
    pub latents: Vec<Vec<f64>>,
    /// Each row's exact log density as an observation, in its own environment.
    pub log_densities: Vec<f64>,
    /// Latents from all environments, as `[row][latent]`. They do not depend on the number of rows.
    pub typical: Vec<Vec<f64>>,
}

impl World {
    /// # Errors
    ///
    /// If a setting is out of range, the graph has a cycle, or a target is unknown.
    pub fn generate(&self, seed: u32) -> Result<(Dataset, WorldTruth)> {
        self.validate()?;
        let design = self.design(&self.kept_edges(seed))?;
        let model = CausalModel::draw(self, &design.graph, seed)?;
        let count = model.latents();
        let typical: Vec<Vec<f64>> =
            model.rows(stream(seed, Purpose::TypicalRows)).take(TYPICAL_ROWS).map(|(row, _)| row).collect();
        let scale = |node| Scale::of(&typical.iter().map(|row| row[node]).collect::<Vec<_>>());
        let scales = (0..count).map(scale).collect();
        let mixing = Mixing::draw(self.mixing, self.depth, scales, &mut stream(seed, Purpose::Mixing));

        let rows = self.rows as usize * model.environments();
        let [mut latents, mut columns] = [(); 2].map(|()| vec![Vec::new(); count]);
        let mut log_densities = Vec::with_capacity(rows);
        for (mut point, environment) in model.rows(stream(seed, Purpose::Data)).take(rows) {
            latents.iter_mut().zip(&point).for_each(|(column, &value)| column.push(value));
            let latent_density = model.log_density(&point, environment);
            log_densities.push(latent_density - mixing.apply(&mut point));
            columns.iter_mut().zip(&point).for_each(|(column, &value)| column.push(value));
        }

        let labels = (0..rows).map(|row| (row % model.environments()).to_string());
        let dataset = Dataset {
            names: (1..=count).map(|number| format!("x{number}")).collect(),
            columns,
            environments: Some(Environments::new("0", labels)),
            design: Some(self.told.of(&design, seed)),
            ..Dataset::default()
        };
        Ok((dataset, WorldTruth { design, told: self.told, model, mixing, latents, log_densities, typical }))
    }
}

impl WorldTruth {
    /// One row's latents, and its environment in the model.
    pub fn row(&self, row: usize) -> (Vec<f64>, usize) {
        (self.latents.iter().map(|column| column[row]).collect(), row % self.model.environments())
    }
}

impl Told {
    fn of(self, design: &Design, seed: u32) -> Design {
        let count = design.graph.names().len();
        // Moving every name along by the same step leaves none in its place.
        let step = stream(seed, Purpose::Aliases).random_range(1..count as u32) as usize;
        let mut told = design.clone();
        for Target { nodes, kind } in told.interventions.values_mut() {
            match self {
                Self::Targets => {}
                Self::UnnamedTargets => {
                    nodes.iter_mut().for_each(|node| *node = (*node + step) % count);
                    nodes.sort_unstable();
                }
                Self::Nothing => (*nodes, *kind) = ((0..count).collect(), InterventionKind::Imperfect),
            }
        }
        told
    }
}
