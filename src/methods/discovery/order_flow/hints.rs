//! Cheap guesses at what a term would add to the evidence, so that only promising ones are fitted.

use std::slice::from_ref;

use wide::f32x4;

use super::basis::{CURVE, SLOW, Term};
use super::lanes::{Column, cross, sum_of, times};
use super::sheet::{Regime, Sheet};

/// A guess takes the features to be orthogonal, which they are not, so it pays only this share of
/// what the prior would cost.
const LENIENCY: f64 = 0.6;

/// A column with mean 0 that a term might explain.
pub struct Leftover<'s> {
    sheet: &'s Sheet,
    pub values: Column,
    rows: f64,
    pub variance: f64,
}

impl<'s> Leftover<'s> {
    pub fn new(sheet: &'s Sheet, regime: &Regime, values: Column) -> Self {
        let variance = sum_of(&values, |value| value * value) / regime.rows + 1e-18;
        Self { sheet, values, rows: regime.rows, variance }
    }

    /// How far each value's size is from the mean size, as a share of it.
    pub fn of_sizes(sheet: &'s Sheet, regime: &Regime, noise: &[f32x4]) -> Self {
        let shrink = (regime.rows / (sum_of(noise, f32x4::abs) + 1e-9)) as f32;
        Self::new(
            sheet,
            regime,
            noise.iter().zip(&regime.mask).map(|(noise, &mask)| noise.abs() * shrink - mask).collect(),
        )
    }

    /// Its inner products with the features of a term of one variable.
    pub fn products(&self, term: Term) -> Vec<f64> {
        self.sheet.count(2 * term.features().len());
        cross(from_ref(&self.values), &self.sheet.features(term.block().0)[term.features()])
    }

    pub fn curve_hint(&self, variable: usize) -> f64 {
        let term = Term::Curve(variable);
        self.hint(term, &self.products(term), |at| self.sheet.powers[variable][CURVE.start + at])
    }

    pub fn spread_hint(&self, variable: usize) -> f64 {
        let term = Term::Spread(variable);
        self.hint(term, &self.products(term), |at| 2.0 * self.sheet.powers[variable][SLOW.start + at])
    }

    /// Gives the hint for the interaction of `variable` with any other.
    pub fn interaction_hints(&self, variable: usize) -> impl Fn(usize) -> f64 {
        let slow = |variable: usize| &self.sheet.features(variable)[SLOW];
        let weighted: Vec<Column> = slow(variable).iter().map(|wave| times(wave, &self.values)).collect();
        move |other| {
            self.sheet.count(SLOW.len() * SLOW.len());
            let [own, others] = [variable, other].map(|at| &self.sheet.powers[at][SLOW]);
            let power = |at: usize| own[at / SLOW.len()] * others[at % SLOW.len()];
            self.hint(Term::Interaction(variable, other), &cross(&weighted, slow(other)), power)
        }
    }

    fn hint(&self, term: Term, products: &[f64], power: impl Fn(usize) -> f64) -> f64 {
        // The scale's features count twice in its information, and once in these products.
        let information = if matches!(term, Term::Spread(_)) { 2.0 } else { 1.0 };
        let (mut explained, mut shrinkage) = (0.0, 1.0);
        for (at, product) in products.iter().enumerate() {
            let (squares, stiffness) = (self.rows * power(at), term.stiffness(at));
            explained += information * product * product / (squares + stiffness);
            shrinkage *= 1.0 + squares / stiffness;
        }
        (0.5 * (explained / self.variance - LENIENCY * libm::log(shrinkage))).max(0.0)
    }
}
