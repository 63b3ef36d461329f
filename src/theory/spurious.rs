//! Families of wrong solutions that fit a world's data exactly as well as the truth.

use schemars::JsonSchema;
use serde::Serialize;
use tsify::Tsify;

use super::construction::Construction;
use super::wording;
use crate::numbers::Numbers;
use crate::simulate::WorldTruth;
use crate::stats::{Matching, correlations, mean};
use crate::table::Environments;

const ROWS: usize = 600;
const STEPS: u32 = 20;

/// The positions of a slider, with a few hundred rows to draw at each. Nothing in it is trained.
#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
pub struct Spurious {
    #[serde(flatten)]
    pub family: SpuriousFamily,
    /// The environments' labels, with the observational one first, as in a view.
    pub environments: Vec<String>,
    /// Each row's position in `environments`.
    pub environment: Numbers,
    pub latents: Vec<String>,
    /// The rows' true values, by latent.
    pub truth: Vec<Numbers>,
    /// The same rows in each solution, as `[position][latent]`.
    pub solutions: Vec<Vec<Numbers>>,
}

/// A family of spurious solutions in figures. The first position is the truth.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct SpuriousFamily {
    pub cause: Loophole,
    /// What the slider does and why the data cannot tell, in a sentence or two.
    pub summary: String,
    /// The two latents that get mixed, by position.
    pub pair: [usize; 2],
    /// What the slider sets, with its unit.
    pub parameter: String,
    /// Its value at each position.
    pub values: Numbers,
    /// Each solution's mean correlation coefficient with the truth.
    pub mcc: Numbers,
    /// The rows' mean log density under each solution, from its own mechanisms and Jacobian.
    pub log_likelihood: Numbers,
}

/// What leaves room for spurious solutions. The first four are the paper's negative results.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum Loophole {
    /// The interventions leave the shape of the density alone over a whole region.
    NoDiscrepancy,
    /// A latent with a parent is never intervened on.
    UntargetedChild,
    /// Two independent latents are never intervened on.
    UntargetedPair,
    /// Any environment may have changed any latent.
    UnknownTargets,
    /// No intervention cuts a latent loose from its parent.
    ImperfectOnly,
    /// Two latents are only ever shifted together.
    SharedTargets,
}

impl Spurious {
    pub(super) fn new(construction: &Construction, truth: &WorldTruth, environments: &Environments) -> Self {
        let rows: Vec<_> = (0..ROWS.min(truth.log_densities.len())).map(|row| truth.row(row)).collect();
        let true_latents: Vec<_> = truth.latents.iter().map(|column| column[..rows.len()].to_vec()).collect();
        // Every solution first undoes the true mixing, so all share that part of the Jacobian.
        let stretches: Vec<f64> =
            rows.iter().map(|(latents, _)| truth.mixing.apply(&mut latents.clone())).collect();

        let values: Numbers =
            (0..=STEPS).map(|step| construction.limit() * f64::from(step) / f64::from(STEPS)).collect();
        let (mut solutions, mut mcc, mut log_likelihood) = (Vec::new(), Vec::new(), Vec::new());
        for &amount in values.iter() {
            let solution = construction.at(amount, &truth.model);
            let recovered: Vec<_> = rows.iter().map(|(latents, _)| solution.recover(latents)).collect();
            let columns: Vec<Vec<f64>> =
                (0..true_latents.len()).map(|node| recovered.iter().map(|row| row[node]).collect()).collect();
            let densities =
                rows.iter().map(|(latents, environment)| solution.log_density(latents, *environment));
            log_likelihood.push(mean(&densities.collect::<Vec<_>>()) - mean(&stretches));
            mcc.push(Matching::best(&correlations(&columns, &true_latents)).mean);
            solutions.push(columns.into_iter().map(Numbers).collect());
        }

        let latents = truth.design.graph.names().to_vec();
        let (parameter, summary) = wording::slider(construction, &latents);
        let Construction { cause, pair, .. } = *construction;
        let (mcc, log_likelihood) = (Numbers(mcc), Numbers(log_likelihood));
        Self {
            family: SpuriousFamily { cause, summary, pair, parameter, values, mcc, log_likelihood },
            environments: environments.labels.clone(),
            environment: environments.of_row[..rows.len()].iter().copied().collect(),
            latents,
            truth: true_latents.into_iter().map(Numbers).collect(),
            solutions,
        }
    }
}
