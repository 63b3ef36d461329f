//! Reads the graph and the latents off a fitted model, by the Wald scores of its entries.

use nalgebra::DMatrix;

use super::Model;
use crate::graph::{Hardness, Nodes};
use crate::methods::matrices::{block, mapped, matrix, picked, quadratic, scaled};
use crate::methods::routine::Pace;
use crate::methods::umni::reduce::Reduced;
use crate::stats::symmetric::inverse;

/// A soft intervention is tried with each of these many factors on the parents, from 0 to 0.8.
const FACTORS: u32 = 80;

pub struct Reading {
    pub model: Model,
    /// That of the free entries of L.
    covariance: DMatrix<f64>,
    /// A squared score above this counts. It is the BIC's charge, raised for the number of pairs.
    cut: f64,
    dispersion: f64,
}

impl Reading {
    /// `dispersion` is how much wider than a Gaussian's the sampling error is.
    pub async fn new(model: Model, reduced: &Reduced, dispersion: f64, pace: &Pace) -> Option<Self> {
        let (size, (_, information)) = (reduced.size(), model.slope(reduced)?);
        let (first, free) = (size * size, model.free.len());
        pace.spend(information.nrows().pow(3) / 2).await;
        // The last block of the Cholesky factor is that of the information left once A is fitted.
        let factor = block(&information.cholesky()?.unpack(), first..first + free, first..first + free);
        let covariance = scaled(&inverse(&(&factor * &factor.transpose()))?, dispersion);
        Some(Self {
            model,
            covariance,
            dispersion,
            cut: libm::log(reduced.rows()) + 2.0 * libm::log(size as f64),
        })
    }

    /// How far a free entry of L is from no change.
    fn shift(&self, at: usize) -> f64 {
        let (row, column) = self.model.free[at];
        self.model.change[(row, column)] - f64::from(row == column)
    }

    /// The squared Wald score of that shift.
    fn evidence(&self, at: usize) -> f64 {
        self.shift(at).powi(2) / self.covariance[(at, at)]
    }

    /// An intervention shows in the noises of exactly the latent's ancestors.
    pub fn ancestors(&self) -> Vec<Nodes> {
        let mut causes = vec![Nodes::NONE; self.model.hits.len()];
        for (at, &(row, column)) in self.model.free.iter().enumerate() {
            if row != column && self.evidence(at) > self.cut {
                causes[row] = causes[row].with(column);
            }
        }
        Nodes::closure(&causes)
    }

    /// The least evidence that a latent's spread changes.
    pub fn faintest_change(&self) -> f64 {
        let own = self.model.free.iter().enumerate().filter(|(_, (row, column))| row == column);
        own.fold(f64::INFINITY, |least, (at, _)| least.min(self.evidence(at)))
    }

    /// Whether both have the same targets and ancestors, in whichever order.
    pub fn agrees_with(&self, other: &Self) -> bool {
        let (ours, theirs) = (self.ancestors(), other.ancestors());
        let twin = |latent: usize| other.model.hits.iter().position(|&hits| hits == self.model.hits[latent]);
        (0..ours.len()).all(|latent| {
            twin(latent).is_some_and(|at| theirs[at] == ours[latent].iter().filter_map(twin).collect())
        })
    }

    /// The targets, but for those of a latent whose mechanism does not measurably change.
    pub fn clear_hits(&self, environments: usize) -> Vec<Nodes> {
        let clear = |(latent, &hits): (usize, &Nodes)| {
            let own: Vec<usize> =
                (0..self.model.free.len()).filter(|&at| self.model.free[at].0 == latent).collect();
            let shift = matrix(own.len(), 1, &|at, _| self.shift(own[at]));
            let weight = inverse(&picked(&self.covariance, &own, &own));
            // The search picked the best of many splits, so chance alone gives more than usual.
            let chance = self.cut + 2.0 * (environments + own.len()) as f64;
            if weight.is_some_and(|weight| quadratic(&weight, &shift) > chance) { hits } else { Nodes::NONE }
        };
        self.model.hits.iter().enumerate().map(clear).collect()
    }

    /// The model with no entry of L outside these ancestors.
    pub fn restricted(&self, ancestors: &[Nodes], reduced: &Reduced) -> Model {
        let is_kept = |row: usize, column| row == column || ancestors[row].has(column);
        let mut model = self.model.clone();
        model.free.retain(|&(row, column)| is_kept(row, column));
        model.change =
            mapped(&model.change, &|row, column, entry| if is_kept(row, column) { entry } else { 0.0 });
        model.measured(reduced)
    }

    /// The latents, if an intervention keeps this share of the parents' effect.
    pub fn encoder(&self, kept: f64) -> DMatrix<f64> {
        self.model.total_effects(kept) * &self.model.observational
    }

    /// The direct causes under hard interventions.
    pub fn parents(&self) -> Vec<Nodes> {
        let mut parents = vec![Nodes::NONE; self.model.hits.len()];
        for ((row, column), _) in self.edge_scores(0.0).into_iter().filter(|&(_, score)| score > self.cut) {
            parents[row] = parents[row].with(column);
        }
        parents
    }

    /// Soft interventions leave the latents open up to their ancestors. Of those that fit equally,
    /// this picks the ones with the sparsest graph, supposing that all keep one share of their parents.
    pub async fn sparsest_share(&self, hardness: Hardness, pace: &Pace) -> f64 {
        let mut best = (self.score(0.0) - self.cut / 2.0, 0.0);
        for step in 0..if hardness == Hardness::Soft { FACTORS } else { 0 } {
            let kept = 0.8 * f64::from(step + 1) / f64::from(FACTORS);
            let score = self.score(kept);
            if score < best.0 {
                best = (score, kept);
            }
            pace.spend(self.model.free.len().pow(3) / 4).await;
        }
        best.1
    }

    /// Roughly the deviance without the idle direct effects, plus the charge for the others.
    pub fn score(&self, kept: f64) -> f64 {
        let charges = self.edge_scores(kept).into_iter().map(|(_, score)| score.min(self.cut));
        self.model.deviance / self.dispersion + charges.sum::<f64>()
    }

    /// The squared Wald score of each direct effect, by the delta method.
    fn edge_scores(&self, kept: f64) -> Vec<((usize, usize), f64)> {
        let Model { change, free, .. } = &self.model;
        let total = self.model.total_effects(kept);
        let size = total.nrows();
        let direct = total.solve_lower_triangular(&DMatrix::identity(size, size)).expect("its diagonal is 1");
        let score = |&(row, column): &(usize, usize)| {
            let slope = |(at, &(k, l)): (usize, &(usize, usize))| {
                // The entry L[k, k] divides all of row k, whose product with `direct` is known.
                let through = if k == l {
                    direct[(k, column)] - f64::from(k == column)
                } else {
                    direct[(l, column)] / (1.0 - kept)
                };
                (at, direct[(row, k)] * through / change[(k, k)])
            };
            let slopes: Vec<(usize, f64)> =
                free.iter().enumerate().map(slope).filter(|&(_, slope)| slope != 0.0).collect();
            let pull = |at: usize| {
                slopes.iter().map(|&(other, slope)| self.covariance[(other, at)] * slope).sum::<f64>()
            };
            let variance: f64 = slopes.iter().map(|&(at, slope)| slope * pull(at)).sum();
            ((row, column), direct[(row, column)].powi(2) / variance)
        };
        free.iter().filter(|(row, column)| row != column).map(score).collect()
    }
}

impl Model {
    /// T, which makes the latents from their own noises.
    pub fn total_effects(&self, kept: f64) -> DMatrix<f64> {
        mapped(&self.change, &|row, column, entry| {
            if row == column { 1.0 } else { entry / self.change[(row, row)] / (1.0 - kept) }
        })
    }
}
