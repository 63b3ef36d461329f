//! The checked and standardised data, with everything that all restarts share.

use nalgebra::DMatrix;
use ndarray::{ArcArray2, Array2, ArrayView2, Axis, s};
use rand::seq::SliceRandom;

use super::{CaucaOptions, Encoder, design};
use crate::compute::Parameters;
use crate::error::{Error, Result};
use crate::flows::latent::{Architecture, ConditionerSize, Family, LatentFlow, Wiring};
use crate::graph::Design;
use crate::notice::{Notice, NoticeCode};
use crate::random::{Purpose, stream, task_stream};
use crate::stats::Scale;
use crate::stats::symmetric::Spectrum;
use crate::table::{Dataset, Environments, check_independent, check_variety};

/// Many coarse blocks fit badly conditioned mixings sooner than a few fine ones.
const BLOCKS: usize = 24;
const LEAST_ROWS_PER_ENVIRONMENT: usize = 20;
const MOST_TRAINING_ROWS: usize = 300_000;
const MOST_HELD_OUT_ROWS: usize = 5000;
/// The least variance of any mix of standardised columns. Single precision cannot resolve less.
const LEAST_VARIANCE: f64 = 1e-11;

pub struct Problem {
    pub options: CaucaOptions,
    pub seed: u32,
    pub design: Design,
    pub wiring: Wiring,
    pub variables: Vec<String>,
    pub labels: Vec<String>,
    pub scales: Vec<Scale>,
    /// `[row][variable]` in the user's units and order, and each row's environment.
    pub observations: Array2<f64>,
    pub environments: Vec<u32>,
    pub held_out: Vec<u32>,
    /// The flow's data: see [`LatentFlow`].
    pub training: ArcArray2<f32>,
    pub validation: Array2<f32>,
    /// Turns standardised observations into uncorrelated ones.
    pub whitening: DMatrix<f64>,
    pub notices: Vec<Notice>,
}

impl Problem {
    pub fn new(options: &CaucaOptions, data: &Dataset, seed: u32) -> Result<Self> {
        let environments = data.environments.clone().unwrap_or_else(|| Environments {
            labels: vec!["observational".into()],
            of_row: vec![0; data.rows()],
        });
        let design = design::resolve(options, data, &environments.labels)?;
        check_rows(&environments)?;
        let Environments { labels, of_row: environments } = environments;
        let observations =
            Array2::from_shape_fn((data.rows(), data.names.len()), |(row, column)| data.columns[column][row]);

        let mut held_out = shuffled_rows(data, &environments, seed);
        let mut training = held_out.split_off((held_out.len() / 8).min(MOST_HELD_OUT_ROWS));
        let mut notices = Vec::new();
        if training.len() > MOST_TRAINING_ROWS {
            training.truncate(MOST_TRAINING_ROWS);
            notices.push(
                NoticeCode::Subsampled
                    .says(format!("Trained on a random {MOST_TRAINING_ROWS} of the {} rows.", data.rows())),
            );
        }
        let scales = data
            .names
            .iter()
            .zip(&data.columns)
            .map(|(name, column)| scale(name, column, &training, &mut notices))
            .collect::<Result<_>>()?;

        let mut problem = Self {
            wiring: design::wiring(&design, &labels),
            options: options.clone(),
            variables: data.names.clone(),
            training: ArcArray2::default((0, 0)),
            validation: Array2::default((0, 0)),
            whitening: DMatrix::zeros(0, 0),
            seed,
            design,
            labels,
            scales,
            observations,
            environments,
            held_out,
            notices,
        };
        problem.training = problem.flow_rows_at(&training).into_shared();
        problem.validation = problem.flow_rows_at(&problem.held_out);
        let standard = problem.training.slice(s![.., ..problem.size()]);
        problem.whitening = whitening(standard, &data.names, &mut problem.notices)?;
        Ok(problem)
    }

    pub fn size(&self) -> usize {
        self.variables.len()
    }

    pub fn architecture(&self) -> Architecture {
        let size = &self.options.published;
        match self.options.encoder {
            Encoder::Fast => Architecture::Blocks(BLOCKS),
            Encoder::Linear => Architecture::Blocks(0),
            Encoder::Published => Architecture::Autoregressive {
                layers: size.layers as usize,
                conditioner: ConditionerSize { width: size.width as usize, blocks: size.blocks as usize },
            },
        }
    }

    pub fn flow(&self, restart: u32, family: Family) -> (LatentFlow, Parameters) {
        LatentFlow::new(
            self.architecture(),
            &self.wiring,
            family,
            &mut task_stream(self.seed, Purpose::Weights, restart),
        )
    }

    pub fn standardise(&self, observations: ArrayView2<f64>) -> Array2<f32> {
        Array2::from_shape_fn(observations.dim(), |(row, column)| {
            self.scales[column].standardise(observations[[row, column]]) as f32
        })
    }

    /// Appends one indicator per environment to each row.
    pub fn with_indicators(
        &self,
        values: ArrayView2<f32>,
        environment: impl Fn(usize) -> u32,
    ) -> Array2<f32> {
        let size = values.ncols();
        let cell = |(row, column)| {
            if column < size {
                values[[row, column]]
            } else {
                f32::from(environment(row) as usize == column - size)
            }
        };
        Array2::from_shape_fn((values.nrows(), size + self.labels.len()), cell)
    }

    /// What to take from a log density in standard units to have it in the user's.
    pub fn log_volume(&self) -> f64 {
        self.scales.iter().map(|scale| libm::log(scale.spread)).sum()
    }

    fn flow_rows_at(&self, rows: &[u32]) -> Array2<f32> {
        let picked =
            self.observations.select(Axis(0), &rows.iter().map(|&row| row as usize).collect::<Vec<_>>());
        self.with_indicators(self.standardise(picked.view()).view(), |at| {
            self.environments[rows[at] as usize]
        })
    }
}

fn check_rows(environments: &Environments) -> Result<()> {
    let mut counts = environments.counts().into_iter().zip(&environments.labels);
    match counts.find(|&(rows, _)| rows < LEAST_ROWS_PER_ENVIRONMENT) {
        Some((rows, label)) => Err(Error::DesignMismatch(format!(
            "environment \"{label}\" has {rows} complete rows, and each needs at least {LEAST_ROWS_PER_ENVIRONMENT}"
        ))),
        None => Ok(()),
    }
}

/// Sorting first makes the shuffle independent of the order that the rows came in.
fn shuffled_rows(data: &Dataset, environments: &[u32], seed: u32) -> Vec<u32> {
    let mut rows: Vec<u32> = (0..data.rows() as u32).collect();
    rows.sort_unstable_by(|&a, &b| {
        let mut orders = data.columns.iter().map(|column| column[a as usize].total_cmp(&column[b as usize]));
        orders
            .find(|order| order.is_ne())
            .unwrap_or_else(|| environments[a as usize].cmp(&environments[b as usize]))
    });
    rows.shuffle(&mut stream(seed, Purpose::RowOrder));
    rows
}

fn scale(name: &str, column: &[f64], rows: &[u32], notices: &mut Vec<Notice>) -> Result<Scale> {
    let values: Vec<f64> = rows.iter().map(|&row| column[row as usize]).collect();
    notices.extend(check_variety(name, &values)?);
    Ok(Scale::of(&values))
}

fn whitening(standard: ArrayView2<f32>, names: &[String], notices: &mut Vec<Notice>) -> Result<DMatrix<f64>> {
    let values = standard.mapv(f64::from);
    let correlation = values.t().dot(&values) / values.nrows() as f64;
    let correlation = DMatrix::from_fn(names.len(), names.len(), |a, b| correlation[[a, b]]);
    notices.extend(check_independent(names, &correlation, LEAST_VARIANCE)?);
    Ok(Spectrum::of(&correlation).scaled(names.len(), -0.5).transpose())
}
