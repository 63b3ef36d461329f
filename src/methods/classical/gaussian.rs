//! Tests and scores that need only the correlations.

use std::cell::RefCell;
use std::f64::consts::FRAC_1_SQRT_2;

use libm::{atanh, erfc, log};
use nalgebra::DMatrix;

use crate::graph::Nodes;
use crate::methods::standard::Standard;
use crate::stats::Sorted;

/// The false discovery rate among correlated pairs, and so the chance of any edge between independent columns.
const LEVEL: f64 = 0.01;

pub struct Gaussian {
    correlation: DMatrix<f64>,
    rows: f64,
    /// The share of pairs that are correlated, by Benjamini and Hochberg's rule. At least one counts.
    related: f64,
    /// Room for a list of nodes and a Cholesky factor, since allocating would cost more than a test.
    scratch: RefCell<(Vec<usize>, Vec<f64>)>,
}

impl Gaussian {
    pub fn new(data: &Standard) -> Self {
        let size = data.size();
        let scratch = RefCell::new((Vec::new(), vec![0.0; size * size]));
        let mut gaussian =
            Self { correlation: data.correlation.clone(), rows: data.rows() as f64, related: 1.0, scratch };
        let p: Vec<f64> = Nodes::below(size).pairs().map(|(a, b)| gaussian.p(a, b, Nodes::NONE)).collect();
        let (pairs, p) = (p.len() as f64, Sorted::new(&p));
        let found = (1..=p.len()).rfind(|&rank| p[rank - 1] <= LEVEL * rank as f64 / pairs);
        gaussian.related = found.unwrap_or(1) as f64 / pairs;
        gaussian
    }

    /// Near the usual 0.01 if most columns are related, and Bonferroni's bound if none are.
    pub fn default_alpha(&self) -> f64 {
        LEVEL * self.related
    }

    /// What plain BIC charges for an edge, in units of twice the log-likelihood.
    pub fn bic_cost(&self) -> f64 {
        log(self.rows)
    }

    /// The same plus the prior odds against an edge: one per node, or fewer if few pairs are related.
    pub fn default_cost(&self) -> f64 {
        let others = self.correlation.nrows() as f64 - 1.0;
        self.bic_cost() - 2.0 * log(self.related.min(2.0 / others))
    }

    /// Twice the log-likelihood that a partial correlation with this square is worth.
    pub fn evidence(&self, square: f64) -> f64 {
        -self.rows * log(1.0 - square)
    }

    /// Fisher's z-test that two nodes are independent, given others.
    pub fn p(&self, a: usize, b: usize, given: Nodes) -> f64 {
        let (square, freedom) = (self.squared_partial(a, b, given), self.rows - given.len() as f64 - 3.0);
        // Ten standard errors are beyond any alpha.
        if square * freedom > 100.0 {
            0.0
        } else {
            erfc(atanh(square.sqrt()) * freedom.sqrt() * FRAC_1_SQRT_2)
        }
    }

    /// From the last row of the Cholesky factor of the correlations among `given`, `a` and `b`.
    pub fn squared_partial(&self, a: usize, b: usize, given: Nodes) -> f64 {
        let (nodes, factor) = &mut *self.scratch.borrow_mut();
        nodes.clear();
        nodes.extend(given.iter().chain([a, b]));
        let (size, all) = (nodes.len(), self.correlation.nrows());
        let (mut shared, mut unexplained) = (0.0, 1.0);
        for (at, &node) in nodes.iter().enumerate() {
            let (above, row) = factor.split_at_mut(at * size);
            let correlations = &self.correlation.as_slice()[node * all..][..all];
            unexplained = 1.0;
            for (column, earlier) in above.chunks_exact(size).enumerate() {
                let known: f64 = row[..column].iter().zip(earlier).map(|(a, b)| a * b).sum();
                shared = (correlations[nodes[column]] - known) * earlier[column];
                row[column] = shared;
                unexplained -= shared * shared;
            }
            // The diagonal holds reciprocals.
            row[at] = unexplained.sqrt().recip();
        }
        shared * shared / (shared * shared + unexplained)
    }

    /// About how many operations that takes with so many nodes given.
    pub fn work(given: usize) -> usize {
        (given + 5).pow(3) / 3
    }
}
