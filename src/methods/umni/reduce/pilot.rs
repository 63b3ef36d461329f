//! A first look at a few rows from every environment: the checks, and the units to read the rest in.

use std::collections::BTreeSet;

use nalgebra::{DMatrix, DVector};

use super::MOST_LATENTS;
use crate::error::{Error, Result, check_range};
use crate::methods::Findings;
use crate::methods::matrices::{across, scaled};
use crate::notice::Notice;
use crate::stats::Scale;
use crate::stats::symmetric::Spectrum;
use crate::table::{BLOCK_ROWS, Environments, Rows, check_independent, check_variety};

const MOST_VARIABLES: u32 = 200;
const MOST_ENVIRONMENTS: u32 = 64;
/// After a drop by this factor between two eigenvalues, the rest is rounding or too faint to matter.
const CLIFF: f64 = 1e-5;
/// Below this share of the largest eigenvalue, double precision resolves nothing.
const ROUNDING: f64 = 1e-14;

pub struct Pilot {
    pub rows: Rows,
    /// How many rows each environment has in all.
    pub counts: Vec<usize>,
    /// Each environment's rough mean. Taking it off first keeps large offsets from costing digits.
    pub centres: Vec<DVector<f64>>,
    /// Each variable's rough standard deviation.
    pub spreads: DVector<f64>,
    /// That of the standardised variables' covariance within environments.
    pub spectrum: Spectrum,
    /// The number of dimensions that the rows span, if that is fewer than the variables.
    pub exact_rank: Option<usize>,
    pub latent_count: Option<usize>,
    notices: Vec<Notice>,
}

impl Pilot {
    pub fn new(rows: &Rows, latent_count: Option<u32>) -> Result<Self> {
        let (names, latent_count) = (&rows.dataset.names, latent_count.map(|count| count as usize));
        rows.dataset.check_two_columns()?;
        check_range("the number of variables", names.len() as u32, 2..=MOST_VARIABLES)?;
        let environments = rows.dataset.environments.as_ref().ok_or(Error::NoEnvironments)?;
        let counts = count_rows(environments, names.len())?;

        let (mut sample, of_row) = sample(rows, environments);
        let (mut spreads, mut notices) = (DVector::zeros(names.len()), Vec::new());
        let mut centres = vec![DVector::zeros(names.len()); counts.len()];
        for (variable, values) in sample.as_mut_slice().chunks_mut(of_row.len()).enumerate() {
            notices.extend(check_variety(&names[variable], values)?);
            let scale = Scale::of(values);
            let mut totals = vec![(0.0, 0.0); counts.len()];
            for (value, &environment) in values.iter_mut().zip(&of_row) {
                *value = scale.standardise(*value);
                totals[environment] = (totals[environment].0 + *value, totals[environment].1 + 1.0);
            }
            let means: Vec<f64> = totals.into_iter().map(|(sum, count)| sum / count).collect();
            values.iter_mut().zip(&of_row).for_each(|(value, &environment)| *value -= means[environment]);
            centres.iter_mut().zip(means).for_each(|(centre, mean)| centre[variable] = scale.restore(mean));
            spreads[variable] = scale.spread;
        }
        let covariance = scaled(&across(&sample, &sample), 1.0 / of_row.len() as f64);
        let spectrum = Spectrum::of(&covariance);
        let floor = ROUNDING * spectrum.values[0].max(1.0);
        let exact_rank =
            (1..names.len()).rfind(|&at| spectrum.values[at].max(floor) < CLIFF * spectrum.values[at - 1]);
        // A mixture of few latents ties all its columns together. Noisy columns are tied only if some repeat others.
        let has_repeats = |rank: usize| {
            let flat = |variable| {
                (rank..names.len()).map(|at| spectrum.vectors[(variable, at)].powi(2)).sum::<f64>()
            };
            rank >= counts.len() && (0..names.len()).any(|variable| flat(variable) < 1e-6)
        };
        if spectrum.values[0] <= floor || exact_rank.is_some_and(has_repeats) {
            check_independent(names, &covariance, 2.0 * spectrum.values[exact_rank.unwrap_or(0)].max(floor))?;
        }

        let pilot = Self {
            rows: rows.clone(),
            counts,
            centres,
            spreads,
            spectrum,
            exact_rank,
            latent_count,
            notices,
        };
        let span = exact_rank.unwrap_or(names.len());
        if let Some(count) =
            latent_count.filter(|&count| count > span || exact_rank.is_some_and(|rank| rank != count))
        {
            return Err(Error::WrongLatentCount { count, span });
        }
        exact_rank.or(latent_count).map(|count| pilot.check_latents(count)).transpose()?;
        Ok(pilot)
    }

    pub fn environments(&self) -> &Environments {
        self.rows.dataset.environments.as_ref().expect("rows without environments were refused")
    }

    pub fn labels(&self) -> &[String] {
        &self.environments().labels
    }

    pub fn check_latents(&self, latents: usize) -> Result<()> {
        let interventions = self.counts.len() - 1;
        if latents > MOST_LATENTS {
            return Err(Error::TooManyLatents { latents, limit: MOST_LATENTS });
        }
        if latents > interventions {
            return Err(Error::TooFewEnvironments { latents, interventions });
        }
        Ok(())
    }

    pub fn findings(&self) -> Findings {
        Findings {
            verdict: "No latent is found yet.".into(),
            variables: self.rows.dataset.names.clone(),
            rows: self.rows.count() as u32,
            notices: self.notices.clone(),
            ..Findings::default()
        }
    }
}

fn count_rows(environments: &Environments, variables: usize) -> Result<Vec<usize>> {
    let Environments { labels, of_row } = environments;
    if labels.len() == 1 && !of_row.is_empty() {
        return Err(Error::OneEnvironment { label: labels[0].clone() });
    }
    check_range("the number of environments", labels.len() as u32, 1..=MOST_ENVIRONMENTS)?;
    let counts = environments.counts();
    match labels.iter().zip(&counts).find(|&(_, &rows)| rows <= variables) {
        Some((label, &rows)) => Err(Error::SmallEnvironment { label: label.clone(), rows, variables }),
        None => Ok(counts),
    }
}

/// Evenly spaced blocks, and the first of each environment. It gives each row's environment too.
fn sample(rows: &Rows, Environments { labels, of_row }: &Environments) -> (DMatrix<f64>, Vec<usize>) {
    let variables = rows.dataset.names.len();
    let spaced = (8 * variables).div_ceil(BLOCK_ROWS).max(4);
    let firsts =
        (0..labels.len() as u32).filter_map(|environment| of_row.iter().position(|&of| of == environment));
    let blocks: BTreeSet<usize> =
        (0..spaced).map(|at| at * rows.blocks() / spaced).chain(firsts.map(|row| row / BLOCK_ROWS)).collect();

    let environments: Vec<usize> =
        blocks.iter().flat_map(|&block| &of_row[rows.range(block)]).map(|&of| of as usize).collect();
    let mut sample = DMatrix::zeros(environments.len(), variables);
    for (at, block) in blocks.into_iter().map(|block| rows.block(block)).enumerate() {
        sample.rows_mut(at * BLOCK_ROWS, block.nrows()).copy_from(&block);
    }
    (sample, environments)
}
