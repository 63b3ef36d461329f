//! Measures recovered latents against the true ones.

use ndarray::Array2;

use super::{MeasuredDependence, RecoveryScore};
use crate::methods::cauca::LatentModel;
use crate::numbers::Numbers;
use crate::simulate::WorldTruth;
use crate::stats::{Matching, Regression, correlations, mean, rank_correlations};
use crate::table::Dataset;
use crate::theory::Theory;

/// The R² from which a recovered latent counts as a function of the true ones that it is allowed.
const ENOUGH_EXPLAINED: f64 = 0.9;

/// Some rows of a world, as they are and as a model sees them.
pub(super) struct Comparison<'a> {
    pub model: &'a dyn LatentModel,
    pub truth: &'a WorldTruth,
    /// As `[latent][row]`, like `recovered`.
    pub true_latents: Vec<Vec<f64>>,
    pub recovered: Vec<Vec<f64>>,
    rows: Vec<usize>,
    observations: Array2<f64>,
    environments: Vec<u32>,
}

impl<'a> Comparison<'a> {
    pub fn new(
        model: &'a dyn LatentModel,
        dataset: &Dataset,
        truth: &'a WorldTruth,
        rows: Vec<usize>,
    ) -> Self {
        let shape = (rows.len(), dataset.columns.len());
        let observations = Array2::from_shape_fn(shape, |(at, column)| dataset.columns[column][rows[at]]);
        let environment = |&row: &usize| dataset.environments.as_ref().map_or(0, |labels| labels.of_row[row]);
        let picked = |column: &Vec<f64>| rows.iter().map(|&row| column[row]).collect();
        Self {
            model,
            truth,
            true_latents: truth.latents.iter().map(picked).collect(),
            recovered: model
                .encode(observations.view())
                .columns()
                .into_iter()
                .map(|column| column.to_vec())
                .collect(),
            environments: rows.iter().map(environment).collect(),
            observations,
            rows,
        }
    }

    pub fn score(&self) -> RecoveryScore {
        let correlations = correlations(&self.recovered, &self.true_latents);
        let Matching { rows: matching, mean: mcc } = Matching::best(&correlations);
        let true_densities: Vec<f64> = self.rows.iter().map(|&row| self.truth.log_densities[row]).collect();
        RecoveryScore {
            latents: self.truth.design.graph.names().to_vec(),
            matching,
            correlations: correlations.into_iter().map(Numbers).collect(),
            mcc,
            spearman_mcc: Matching::best(&rank_correlations(&self.recovered, &self.true_latents)).mean,
            log_likelihood: mean(&self.model.log_likelihood(self.observations.view(), &self.environments)),
            true_log_likelihood: mean(&true_densities),
            dependence: None,
        }
    }

    pub fn dependence(&self, theory: &Theory) -> MeasuredDependence {
        let order = self.order(&theory.interchangeable);
        let regression = Regression::new(&self.true_latents, &self.recovered);
        let by_all = regression.explained(|_| true);
        let without: Vec<_> =
            (0..order.len()).map(|left_out| regression.explained(|input| input != left_out)).collect();
        let shares = |&latent: &usize| {
            let own: Vec<f64> =
                without.iter().map(|explained| (by_all[latent] - explained[latent]).max(0.0)).collect();
            let total = own.iter().sum::<f64>().max(f64::MIN_POSITIVE);
            own.iter().map(|part| part / total).collect()
        };
        let rows = order.iter().zip(&theory.dependence);
        let explained: Numbers =
            rows.map(|(&latent, allowed)| regression.explained(|input| allowed[input])[latent]).collect();
        // Anything is a function of all the latents, whether or not the regression can follow it.
        let agrees = |(&explained, allowed): (&f64, &Vec<bool>)| {
            explained >= ENOUGH_EXPLAINED || !allowed.contains(&false)
        };
        MeasuredDependence {
            shares: order.iter().map(shares).collect(),
            agrees: explained.iter().zip(&theory.dependence).map(agrees).collect(),
            explained,
            order,
        }
    }

    /// Sorts only what theory leaves unordered: a latent under the wrong name is otherwise a failure.
    fn order(&self, groups: &[Vec<usize>]) -> Vec<usize> {
        let correlations = rank_correlations(&self.recovered, &self.true_latents);
        let mut order: Vec<usize> = (0..correlations.len()).collect();
        for group in groups {
            let members: Vec<usize> = group.iter().map(|&row| order[row]).collect();
            let within = |&member: &usize| group.iter().map(|&latent| correlations[member][latent]).collect();
            let matching = Matching::best(&members.iter().map(within).collect::<Vec<_>>());
            group.iter().zip(matching.rows).for_each(|(&row, member)| order[row] = members[member]);
        }
        order
    }
}
