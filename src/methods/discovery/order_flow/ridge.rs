//! Bayesian regression that grows by a term at a time, by extending its Cholesky factor.

use libm::log;
use wide::f64x4;

use super::sheet::Sheet;
use super::term::Term;
use crate::stats::bulk::dot;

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
        let (width, known) = (term.features().len(), self.projections.len());
        let mut rows = Vec::with_capacity(known + width);
        for feature in 0..width {
            let (index, start, lane) = (self.projections.len(), self.factor.len(), feature % 4);
            // Four new rows are solved at once against those that the factor has.
            if lane == 0 {
                let last = width - 1;
                let (b, c, d) = ((feature + 1).min(last), (feature + 2).min(last), (feature + 3).min(last));
                rows.clear();
                for (other, with) in self.terms.iter().zip(&products) {
                    let four = |at| {
                        f64x4::from_array([
                            with.at(feature, at),
                            with.at(b, at),
                            with.at(c, at),
                            with.at(d, at),
                        ])
                    };
                    rows.extend((0..other.features().len()).map(four));
                }
                substitute(&self.factor, &mut rows[..index]);
            }
            self.factor.extend(rows[..index + 1].iter().map(|four| four.as_array()[lane]));
            let (earlier, row) = self.factor.split_at_mut(start);
            for at in index - lane..index {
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
        self.sheet.work.update(|work| work + width * (self.factor.len() + 500));
        self.history.push((errors, charge + term.charge() + 0.5 * log(shrinkage)));
    }

    pub fn pop(&mut self) {
        let features = self.projections.len() - self.terms.pop().map_or(0, |term| term.features().len());
        self.projections.truncate(features);
        self.factor.truncate(features * (features + 1) / 2);
        self.history.truncate(self.terms.len() + 1);
    }

    /// Keeps whichever of the terms raises the evidence most, if any does. The largest should come last.
    pub fn offer(&mut self, terms: &[Term]) {
        let mut best = (self.evidence(), None);
        for (at, &term) in terms.iter().enumerate() {
            self.push(term);
            if self.evidence() > best.0 {
                if at + 1 == terms.len() {
                    return;
                }
                best = (self.evidence(), Some(term));
            }
            self.pop();
        }
        if let Some(term) = best.1 {
            self.push(term);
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

/// Forward substitution, for four right-hand sides.
fn substitute(mut factor: &[f64], sides: &mut [f64x4]) {
    for at in 0..sides.len() {
        let (row, rest) = factor.split_at(at + 1);
        let (solved, entries) = (sides[..at].as_chunks::<2>().0, row[..at].as_chunks::<2>().0);
        let (mut even, mut odd) = (sides[at], f64x4::ZERO);
        for (solved, entries) in solved.iter().zip(entries) {
            even -= solved[0] * entries[0];
            odd -= solved[1] * entries[1];
        }
        if at % 2 == 1 {
            odd -= sides[at - 1] * row[at - 1];
        }
        (sides[at], factor) = ((even + odd) * row[at].recip(), rest);
    }
}
