//! Regresses a latent on any set of others, apart where it is hit and where it is spared.

use nalgebra::{DMatrix, DVector};
use ndarray::Array2;

use super::features::Feature;
use crate::graph::{Hardness, Nodes};
use crate::methods::matrices::{block, matrix};
use crate::methods::routine::Pace;

const CHUNK_ROWS: usize = 512;

/// The latents under one encoder, with the products of all their features.
pub struct Regressions {
    /// For each environment, as `[row][latent]`.
    pub latents: Vec<DMatrix<f64>>,
    pub features: Vec<Feature>,
    products: Vec<DMatrix<f64>>,
    hardness: Hardness,
}

pub struct Mechanism {
    pub parents: Nodes,
    /// Positions among the features, with their coefficients.
    pub terms: Vec<(usize, f64)>,
    pub variance: f64,
    /// The log marginal likelihood, up to a constant.
    pub evidence: f64,
}

impl Regressions {
    pub async fn new(latents: Vec<DMatrix<f64>>, hardness: Hardness, pace: &Pace) -> Self {
        let features = Feature::dictionary(latents[0].ncols());
        let (count, mut products) = (features.len(), Vec::new());
        for sample in &latents {
            let mut sum = DMatrix::zeros(count, count);
            for first in (0..sample.nrows()).step_by(CHUNK_ROWS) {
                let chunk = block(sample, first..sample.nrows().min(first + CHUNK_ROWS), 0..sample.ncols());
                let mut cells = Vec::with_capacity(count * chunk.nrows());
                features.iter().for_each(|feature| {
                    cells.extend(feature.values(&chunk).into_iter().map(|value| value as f32))
                });
                let table = Array2::from_shape_vec((count, chunk.nrows()), cells)
                    .expect("each feature has a value per row");
                sum.iter_mut()
                    .zip(&table.dot(&table.t()))
                    .for_each(|(sum, &product)| *sum += f64::from(product));
                pace.spend(count * count * chunk.nrows() / 3).await;
            }
            products.push(sum);
        }
        Self { latents, features, products, hardness }
    }

    /// The latent's mechanism where it is spared, and where it is hit.
    pub fn mechanisms(&self, latent: usize, parents: Nodes, hits: Nodes) -> [Mechanism; 2] {
        let kept = if self.hardness == Hardness::Soft { parents } else { Nodes::NONE };
        [self.fit(latent, parents, Nodes::below(self.latents.len()) - hits), self.fit(latent, kept, hits)]
    }

    /// At least 1, so that it can divide.
    pub fn rows(&self, environments: Nodes) -> f64 {
        environments.iter().map(|at| self.latents[at].nrows()).sum::<usize>().max(1) as f64
    }

    /// That of the latents, over these environments together.
    pub fn covariance(&self, environments: Nodes) -> DMatrix<f64> {
        let (size, rows) = (self.latents[0].ncols(), self.rows(environments));
        let mean = |a: usize, b: usize| self.product(environments, a, b) / rows;
        matrix(size, size, &|a, b| mean(a, b) - mean(a, size) * mean(b, size))
    }

    fn product(&self, environments: Nodes, a: usize, b: usize) -> f64 {
        environments.iter().map(|at| self.products[at][(a, b)]).sum()
    }

    fn fit(&self, latent: usize, parents: Nodes, environments: Nodes) -> Mechanism {
        let used: Vec<usize> =
            (0..self.features.len()).filter(|&at| self.features[at].support.is_within(parents)).collect();
        let (product, rows) = (|a, b| self.product(environments, a, b), self.rows(environments));
        let ridge = |at: usize| self.features[used[at]].ridge();
        let system = matrix(used.len(), used.len(), &|a, b| match a.cmp(&b) {
            std::cmp::Ordering::Less => 0.0,
            // The products were summed in single precision.
            std::cmp::Ordering::Equal => product(used[a], used[a]) * (1.0 + 1e-6) + ridge(a),
            std::cmp::Ordering::Greater => product(used[a], used[b]),
        });
        let Some(factor) = system.cholesky() else {
            return Mechanism { parents, terms: Vec::new(), variance: 1.0, evidence: f64::NEG_INFINITY };
        };
        let pull = DVector::from_fn(used.len(), |at, _| product(used[at], latent));
        let coefficients = factor.solve(&pull);
        let variance = ((product(latent, latent) - pull.dot(&coefficients)) / rows).max(1e-9);
        let occam: f64 =
            (0..used.len()).map(|at| libm::log(factor.l_dirty()[(at, at)] / ridge(at).sqrt())).sum();
        let terms = used.iter().copied().zip(coefficients.iter().copied()).collect();
        Mechanism { parents, terms, variance, evidence: -0.5 * rows * libm::log(variance) - occam }
    }

    /// The mean product of two latents' noises in one environment, each in units of its mechanism's.
    pub fn noise_product(&self, environment: usize, pair: [(usize, &Mechanism); 2]) -> f64 {
        let [first, second] =
            pair.map(|(latent, Mechanism { terms, .. })| terms.iter().copied().chain([(latent, -1.0)]));
        let products = &self.products[environment];
        let sum: f64 = first
            .map(|(a, left)| left * second.clone().map(|(b, right)| right * products[(b, a)]).sum::<f64>())
            .sum();
        sum / (pair[0].1.variance * pair[1].1.variance).sqrt() / self.latents[environment].nrows() as f64
    }
}
