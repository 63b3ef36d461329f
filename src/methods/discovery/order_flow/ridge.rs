//! Bayesian regression that grows by a term at a time, by extending its Cholesky factor.

use libm::log;
use wide::f64x2;

use super::basis::Term;
use super::sheet::Sheet;

/// As a share of the target's sum of squares. The inner products are not more exact than this.
pub const RESOLUTION: f64 = 2e-6;

#[derive(Clone)]
pub struct Ridge<'s> {
    sheet: &'s Sheet,
    regime: usize,
    target: Term,
    /// Multiplies every term's stiffness. It should grow with the noise's variance.
    pub penalty: f64,
    pub terms: Vec<Term>,
    /// The lower triangle, row after row.
    factor: Vec<f64>,
    /// The target's inner products with the orthonormalised features.
    projections: Vec<f64>,
    /// After each term: the penalised sum of squared errors, and the nats that the priors cost.
    history: Vec<(f64, f64)>,
}

impl<'s> Ridge<'s> {
    pub fn new(sheet: &'s Sheet, regime: usize, target: Term) -> Self {
        let history = vec![(sheet.products(regime, target, target).at(0, 0), 0.0)];
        Self {
            sheet,
            regime,
            target,
            penalty: 1.0,
            terms: Vec::new(),
            factor: Vec::new(),
            projections: Vec::new(),
            history,
        }
    }

    pub fn variance(&self) -> f64 {
        self.history[self.terms.len()].0.max(0.0) / self.rows() + RESOLUTION
    }

    /// The log marginal likelihood under Gaussian noise, up to a constant per row.
    pub fn evidence(&self) -> f64 {
        -0.5 * self.rows() * log(self.variance()) - self.history[self.terms.len()].1
    }

    pub fn push(&mut self, term: Term) {
        let (mut errors, charge) = self.history[self.terms.len()];
        self.terms.push(term);
        let products: Vec<_> =
            self.terms.iter().map(|&other| self.sheet.products(self.regime, term, other)).collect();
        let with_target = self.sheet.products(self.regime, term, self.target);
        let mut shrinkage = 1.0;
        for feature in 0..term.features().len() {
            let (index, start) = (self.projections.len(), self.factor.len());
            for (other, products) in self.terms.iter().zip(&products) {
                self.factor.extend((0..other.features().len()).map(|at| products.at(feature, at)));
            }
            self.factor.truncate(start + index + 1);
            let (earlier, row) = self.factor.split_at_mut(start);
            for at in 0..index {
                let above = &earlier[at * (at + 1) / 2..][..=at];
                row[at] = (row[at] - dot(&row[..at], &above[..at])) / above[at];
            }
            // The floor keeps rounding from making a feature that the others span seem informative.
            let floor = RESOLUTION * (row[index] + 1.0);
            let stiffness = self.penalty * term.stiffness(feature);
            let square = (row[index] - dot(&row[..index], &row[..index])).max(floor) + stiffness;
            row[index] = square.sqrt();
            shrinkage *= if stiffness > 0.0 { square / stiffness } else { 1.0 };
            let projection =
                (with_target.at(feature, 0) - dot(&row[..index], &self.projections)) / row[index];
            self.projections.push(projection);
            errors -= projection * projection;
        }
        self.sheet.work.update(|work| work + term.features().len() * (self.factor.len() + 500));
        self.history.push((errors, charge + 0.5 * log(shrinkage)));
    }

    pub fn pop(&mut self) {
        let features = self.projections.len() - self.terms.pop().map_or(0, |term| term.features().len());
        self.projections.truncate(features);
        self.factor.truncate(features * (features + 1) / 2);
        self.history.truncate(self.terms.len() + 1);
    }

    /// Keeps the term only if it raises the evidence.
    pub fn offer(&mut self, term: Term) {
        let before = self.evidence();
        self.push(term);
        if self.evidence() <= before {
            self.pop();
        }
    }

    /// The sum of squares of the part of a line that the terms so far do not span.
    pub fn novelty(&mut self, line: Term) -> f64 {
        self.push(line);
        let pivot = self.factor[self.factor.len() - 1];
        self.pop();
        pivot * pivot
    }

    /// One for each feature of each term.
    pub fn weights(&self) -> Vec<f64> {
        let mut weights = self.projections.clone();
        for index in (0..weights.len()).rev() {
            let row = &self.factor[index * (index + 1) / 2..][..=index];
            let weight = weights[index] / row[index];
            weights.iter_mut().zip(row).for_each(|(other, entry)| *other -= weight * entry);
            weights[index] = weight;
        }
        weights
    }

    fn rows(&self) -> f64 {
        self.sheet.regimes[self.regime].rows
    }
}

#[inline]
fn dot(a: &[f64], b: &[f64]) -> f64 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<2>(), b.as_chunks::<2>());
    let pairs = a.iter().zip(b).fold(f64x2::ZERO, |sum, (&a, &b)| sum + f64x2::from(a) * f64x2::from(b));
    let [even, odd] = pairs.to_array();
    even + odd + a_rest.first().zip(b_rest.first()).map_or(0.0, |(a, b)| a * b)
}
