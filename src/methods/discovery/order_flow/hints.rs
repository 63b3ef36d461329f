//! Cheap guesses at what a term would add to the evidence, so that only promising ones are fitted.

use std::slice::from_ref;

use wide::f32x4;

use super::basis::SLOW;
use super::sheet::{Regime, Sheet};
use super::term::{TWIST, Term};
use crate::stats::lanes::{Column, cross, dot, sum_of, times};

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
        let variance = dot(&values, &values) / regime.rows + 1e-18;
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
        cross(from_ref(&self.values), &self.sheet.features(term.block()[0])[term.features()])
    }

    /// For a term of one variable.
    pub fn hint(&self, term: Term) -> f64 {
        self.weigh(term, &self.products(term))
    }

    /// The products of `first` with each of the `others` that promise a gain: the better of an interaction
    /// and its twist, and a triple with each of the `middles` before that other.
    pub fn joint_hints(&self, first: usize, middles: &[usize], others: &[usize]) -> Vec<(f64, Term)> {
        let slow = |variable: usize| &self.sheet.features(variable)[SLOW];
        let with_first: Vec<Column> = slow(first).iter().map(|wave| times(wave, &self.values)).collect();
        let with_middles: Vec<Column> =
            middles.iter().map(|&middle| times(&with_first[0], &slow(middle)[0])).collect();
        let mut hints = Vec::new();
        for &other in others {
            let products = cross(&with_first, slow(other));
            let (interaction, twist) = (Term::Interaction(first, other), Term::Twist(first, other));
            let rough = self.weigh(interaction, &products);
            let gentle = self.weigh(twist, &TWIST.map(|at| products[at]));
            hints.push(if gentle > rough { (gentle, twist) } else { (rough, interaction) });

            let before = middles.iter().take_while(|&&middle| middle != other).count();
            for (&middle, product) in middles.iter().zip(cross(&slow(other)[..1], &with_middles[..before])) {
                let triple = Term::Triple(first, middle, other);
                hints.push((self.weigh(triple, &[product]), triple));
            }
            self.sheet.count(products.len() + before);
        }
        hints.retain(|(hint, _)| *hint > 0.0);
        hints
    }

    fn weigh(&self, term: Term, products: &[f64]) -> f64 {
        // The scale's features count twice in its information, and once in these products.
        let information = if matches!(term, Term::Spread(_)) { 2.0 } else { 1.0 };
        let (mut explained, mut shrinkage) = (0.0, 1.0);
        for (at, product) in products.iter().enumerate() {
            let squares = information * self.rows * term.feature(at, &self.sheet.powers);
            let stiffness = term.stiffness(at);
            explained += information * product * product / (squares + stiffness);
            shrinkage *= 1.0 + squares / stiffness;
        }
        (0.5 * (explained / self.variance - LENIENCY * libm::log(shrinkage)) - term.charge()).max(0.0)
    }
}
