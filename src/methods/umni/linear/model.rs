//! The likelihood of all environments' covariances, and its maximum by Fisher scoring.

use nalgebra::{DMatrix, DVector};

use crate::graph::Nodes;
use crate::methods::matrices::{across, mapped, matrix, plus, scaled};
use crate::methods::routine::Pace;
use crate::methods::umni::reduce::{Environment, Reduced};
use crate::stats::symmetric::{inverse, log_determinant, transformed, whitener};

const MOST_STEPS: usize = 50;
/// Per row. A step that must be damped more than this leads nowhere.
const MOST_DAMPING: f64 = 100.0;
/// In units of deviance.
const SETTLED: f64 = 0.01;

/// In environment m, LₘA turns the signal into the latents' own noises. Lₘ has the rows of L for
/// the latents that are hit there, and those of the identity for the others.
#[derive(Clone)]
pub struct Model {
    /// A.
    pub observational: DMatrix<f64>,
    /// L, which is lower triangular.
    pub change: DMatrix<f64>,
    /// For each latent, the environments that intervene on it.
    pub hits: Vec<Nodes>,
    /// The entries of L that are fitted. The others are zero.
    pub free: Vec<(usize, usize)>,
    pub deviance: f64,
}

impl Model {
    /// The first k rows of `basis` span the first k latents.
    pub fn start(reduced: &Reduced, basis: &DMatrix<f64>, hits: &[Nodes]) -> Option<Self> {
        let size = reduced.size();
        let mut rows = [DMatrix::zeros(size, size), DMatrix::zeros(size, size)];
        for (latent, side) in (0..2 * size).map(|at| (at / 2, at % 2)) {
            let (mut sum, mut count) = (DMatrix::zeros(size, size), 0.0);
            for (at, environment) in reduced.environments.iter().enumerate() {
                if usize::from(hits[latent].has(at)) == side {
                    (sum, count) =
                        (plus(&sum, &environment.signal, environment.rows), count + environment.rows);
                }
            }
            let map = &whitener(&transformed(&scaled(&sum, count.recip()), basis))? * basis;
            (0..size).for_each(|column| rows[side][(latent, column)] = map[(latent, column)]);
        }
        let [observational, hit] = rows;
        let change = &hit * &observational.clone().try_inverse()?;
        let change = mapped(&change, &|row, column, entry| if column <= row { entry } else { 0.0 });
        let free = (0..size).flat_map(|row| (0..=row).map(move |column| (row, column))).collect();
        Some(Self { observational, change, hits: hits.to_vec(), free, deviance: 0.0 }.measured(reduced))
    }

    pub fn measured(self, reduced: &Reduced) -> Self {
        let deviance = (0..reduced.environments.len()).map(|at| self.deviance_in(reduced, at)).sum();
        Self { deviance, ..self }
    }

    /// Lₘ.
    pub fn change_in(&self, environment: usize) -> DMatrix<f64> {
        let keep = |row: usize, column, entry| {
            if self.hits[row].has(environment) { entry } else { f64::from(row == column) }
        };
        mapped(&self.change, &keep)
    }

    /// The covariance of the latents' own noises: as seen, and as the model expects with sensor noise.
    fn whitened(&self, reduced: &Reduced, at: usize) -> [DMatrix<f64>; 2] {
        let (size, map) = (reduced.size(), self.change_in(at) * &self.observational);
        [
            transformed(&reduced.environments[at].covariance, &map),
            plus(&transformed(&reduced.noise, &map), &DMatrix::identity(size, size), 1.0),
        ]
    }

    fn deviance_in(&self, reduced: &Reduced, at: usize) -> f64 {
        let [seen, expected] = self.whitened(reduced, at);
        let per_row = || {
            let ratio = transformed(&seen, &whitener(&expected)?);
            Some(ratio.trace() - log_determinant(&ratio)? - ratio.nrows() as f64)
                .filter(|deviance| deviance.is_finite())
        };
        per_row().map_or(f64::INFINITY, |deviance| deviance * reduced.environments[at].rows)
    }

    /// The log-likelihood's gradient and the lower triangle of the Fisher information: for U in A + UA, row by
    /// row, and then for the free entries of L. Each parameter turns a whitener B into B + u·vᵀB.
    pub fn slope(&self, reduced: &Reduced) -> Option<(DVector<f64>, DMatrix<f64>)> {
        let size = reduced.size();
        let pairs: Vec<(usize, usize)> = (0..size * size)
            .map(|at| (at / size, at % size))
            .chain(self.free.iter().map(|&(row, column)| (size + row, column)))
            .collect();
        let (mut gradient, mut information) =
            (DVector::zeros(pairs.len()), DMatrix::zeros(pairs.len(), pairs.len()));
        for (at, &Environment { rows, .. }) in reduced.environments.iter().enumerate() {
            let (change, [seen, expected]) = (self.change_in(at), self.whitened(reduced, at));
            let us = matrix(size, 2 * size, &|row, column| match column.checked_sub(size) {
                None => change[(row, column)],
                Some(latent) => f64::from(latent == row && self.hits[latent].has(at)),
            });
            let (vs, weight) = (change.try_inverse()?.transpose(), inverse(&expected)?);
            let (weighted_us, weighted_vs) = (&weight * &us, &weight * &vs);
            let pull = across(&weighted_us, &(&plus(&expected, &seen, -1.0) * &weighted_vs));
            let (uu, vv) = (scaled(&across(&us, &weighted_us), rows), across(&vs, &weighted_vs));
            let uv = scaled(&across(&us, &weighted_vs), rows.sqrt());
            let vu = uv.transpose();
            for (first, (&(u, v), column)) in
                pairs.iter().zip(information.as_mut_slice().chunks_mut(pairs.len())).enumerate()
            {
                gradient[first] += rows * pull[(u, v)];
                let [uu, vv, uv, vu] = [(&uu, u), (&vv, v), (&uv, v), (&vu, u)]
                    .map(|(matrix, at)| &matrix.as_slice()[at * matrix.nrows()..]);
                for (entry, &(other_u, other_v)) in column.iter_mut().zip(&pairs).skip(first) {
                    *entry += uu[other_u] * vv[other_v] + uv[other_u] * vu[other_v];
                }
            }
        }
        // Targets that are not diverse leave some directions free.
        (0..pairs.len()).for_each(|at| information[(at, at)] += 1e-9 * information[(at, at)] + 1e-6);
        Some((gradient, information))
    }

    pub fn moved(&self, reduced: &Reduced, step: &[f64]) -> Self {
        let (size, mut model) = (reduced.size(), self.clone());
        let turn = matrix(size, size, &|row, column| step[row * size + column] + f64::from(row == column));
        model.observational = &turn * &self.observational;
        self.free.iter().zip(&step[size * size..]).for_each(|(&entry, step)| model.change[entry] += step);
        model.measured(reduced)
    }

    /// Refines the parameters and the targets in turn.
    pub async fn settle(&mut self, reduced: &Reduced, pace: &Pace) {
        loop {
            self.refine(reduced, f64::INFINITY, pace).await;
            if !self.reassign_targets(reduced) {
                return;
            }
        }
    }

    /// Gives up early once the deviance is unlikely to fall below `bar`.
    pub async fn refine(&mut self, reduced: &Reduced, bar: f64, pace: &Pace) {
        let mut damping = 1e-3;
        for _ in 0..MOST_STEPS {
            let Some((gradient, information)) = self.slope(reduced) else { return };
            let start = self.deviance;
            while self.deviance >= start && damping < MOST_DAMPING {
                pace.spend(gradient.len().pow(2) * (gradient.len() / 3 + 2 * reduced.environments.len()))
                    .await;
                let mut damped = information.clone();
                (0..gradient.len()).for_each(|at| damped[(at, at)] += damping * reduced.rows());
                match damped.cholesky().map(|factor| self.moved(reduced, factor.solve(&gradient).as_slice()))
                {
                    Some(better) if better.deviance < start => (*self, damping) = (better, damping / 8.0),
                    _ => damping = (8.0 * damping).max(1e-4),
                }
            }
            let gain = start - self.deviance;
            if gain < SETTLED + 1e-4 * start || self.deviance - 3.0 * gain > bar || !self.deviance.is_finite()
            {
                return;
            }
        }
    }

    /// Switches each target on or off where that fits its environment better, and says if any moved.
    fn reassign_targets(&mut self, reduced: &Reduced) -> bool {
        let start = self.deviance;
        for at in 1..reduced.environments.len() {
            let mut deviance = self.deviance_in(reduced, at);
            for latent in 0..self.hits.len() {
                let hits = self.hits[latent];
                self.hits[latent] = if hits.has(at) { hits.without(at) } else { hits.with(at) };
                let gain = deviance - self.deviance_in(reduced, at);
                if gain > SETTLED {
                    (deviance, self.deviance) = (deviance - gain, self.deviance - gain);
                } else {
                    self.hits[latent] = hits;
                }
            }
        }
        self.deviance < start
    }

    /// How many of the covariances' entries the full model has no parameter for.
    pub fn freedom(reduced: &Reduced) -> f64 {
        let size = reduced.size();
        ((reduced.environments.len() - 1) * size * (size + 1) / 2 - size * size).max(1) as f64
    }
}
