//! The flow's scale head: the logarithm of the noise's size, as a smooth function of the parents.

use libm::log;
use nalgebra::{DMatrix, DVector};
use wide::f32x4;

use super::basis::SLOW;
use super::hints::Leftover;
use super::sheet::Sheet;
use super::term::Term;
use crate::stats::lanes::{Column, dot, times};

const ITERATIONS: usize = 2;
/// In nats, for having a scale head at all.
const CHARGE: f64 = 2.0;

pub struct Spread {
    pub terms: Vec<Term>,
    pub weights: Vec<f64>,
    /// The errors, divided by their fitted scale.
    pub noise: Column,
    /// The gain in evidence under Gaussian noise.
    pub gain: f64,
}

impl Spread {
    /// Fits the errors' sizes by Fisher scoring, if any parent seems to bear on them.
    pub fn fit(sheet: &Sheet, regime: usize, errors: &Column, parents: &[usize]) -> Option<Self> {
        let rows = &sheet.regimes[regime];
        let mut sizes = Leftover::of_sizes(sheet, rows, errors);
        let terms: Vec<Term> = parents
            .iter()
            .filter(|&&parent| sizes.hint(Term::Spread(parent)) > 0.0)
            .map(|&parent| Term::Spread(parent))
            .collect();
        if terms.is_empty() {
            return None;
        }
        let (width, count) = (SLOW.len(), SLOW.len() * terms.len());
        let stiffness = DVector::from_fn(count, |at, _| terms[at / width].stiffness(at % width));
        let information = DMatrix::from_fn(count, count, |a, b| {
            let prior = if a == b { stiffness[a] } else { 0.0 };
            2.0 * sheet.products(regime, terms[a / width], terms[b / width]).at(a % width, b % width) + prior
        })
        .cholesky()?;

        let mut weights = DVector::zeros(count);
        let (mut noise, mut log_scales) = (Column::new(), Column::new());
        for iteration in 0..ITERATIONS {
            if iteration > 0 {
                sizes = Leftover::of_sizes(sheet, rows, &noise);
            }
            let slopes = DVector::from_iterator(count, terms.iter().flat_map(|&term| sizes.products(term)));
            weights += information.solve(&(slopes * 2.0 - stiffness.component_mul(&weights)));
            log_scales = vec![f32x4::ZERO; errors.len()];
            sheet.add_mix(&mut log_scales, &terms, weights.as_slice());
            log_scales = times(&log_scales, &rows.mask);
            noise = errors
                .iter()
                .zip(&log_scales)
                .map(|(&error, &log_scale)| error * (-log_scale).exp())
                .collect();
        }
        sheet.count(40 * ITERATIONS);

        let squares = |values: &Column| dot(values, values);
        let fit = 0.5 * rows.rows * log(squares(errors) / squares(&noise)) - dot(&log_scales, &rows.mask);
        let factor = information.l_dirty();
        let cost = |at: usize| {
            0.5 * stiffness[at] * weights[at] * weights[at] + log(factor[(at, at)] / stiffness[at].sqrt())
        };
        let gain = fit - (0..count).map(cost).sum::<f64>() - CHARGE;
        gain.is_finite().then(|| Self { terms, weights: weights.as_slice().to_vec(), noise, gain })
    }
}
