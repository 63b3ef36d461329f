//! The features of all rows, and their inner products. Both are worked out only when first wanted.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use foldhash::fast::FixedState;

use super::basis::{Basis, FEATURES, Form};
use super::term::Term;
use super::warp::Warp;
use crate::stats::lanes::{Column, add_mix, column, cross, dot, times};

/// Past this, the remembered interactions and products are dropped. All of them would grow as d⁴.
const MOST_BYTES: usize = 128 << 20;

/// The rows in which a variable follows one mechanism.
pub struct Regime {
    /// 1 in its rows, and 0 in the others.
    pub mask: Column,
    pub rows: f64,
}

impl Regime {
    /// The values that lie in its rows.
    pub fn select(&self, values: impl IntoIterator<Item = f64>) -> Vec<f64> {
        let pairs = values.into_iter().zip(self.mask.iter().flat_map(|mask| mask.to_array()));
        pairs.filter_map(|(value, mask)| (mask > 0.0).then_some(value)).collect()
    }
}

pub struct Sheet {
    pub bases: Vec<Basis>,
    pub regimes: Vec<Regime>,
    /// Each feature's mean square, by variable.
    pub powers: Vec<[f64; FEATURES]>,
    /// The typical size of each variable's rounding error, once it is warped.
    pub roundings: Vec<f64>,
    singles: Vec<Rc<[Column]>>,
    /// The logarithm of each variable's warp's slope.
    log_slopes: Vec<Column>,
    interactions: RefCell<HashMap<u64, Rc<[Column]>, FixedState>>,
    products: RefCell<HashMap<u64, Rc<[f64]>, FixedState>>,
    bytes: Cell<usize>,
    /// Arithmetic operations that are not yet reported to the pace.
    pub work: Cell<usize>,
}

/// The inner products of two terms' features.
pub struct Products {
    values: Rc<[f64]>,
    first: usize,
    strides: [usize; 2],
}

impl Products {
    #[inline]
    pub fn at(&self, left: usize, right: usize) -> f64 {
        self.values[self.first + left * self.strides[0] + right * self.strides[1]]
    }
}

impl Sheet {
    /// Each regime is given by whether it holds each row. The first must hold them all.
    pub fn new(regimes: &[Vec<bool>]) -> Self {
        let regime = |holds: &Vec<bool>| {
            let mask = column(&Vec::from_iter(holds.iter().map(|&holds| f64::from(u8::from(holds)))));
            Regime { rows: dot(&mask, &mask), mask }
        };
        Self {
            bases: Vec::new(),
            regimes: regimes.iter().map(regime).collect(),
            powers: Vec::new(),
            roundings: Vec::new(),
            singles: Vec::new(),
            log_slopes: Vec::new(),
            interactions: RefCell::default(),
            products: RefCell::default(),
            bytes: Cell::new(0),
            work: Cell::new(0),
        }
    }

    /// The `values` are the `recorded` ones with their ties spread.
    pub fn add_variable(&mut self, values: &[f64], recorded: &[f64], warp: Option<Warp>) {
        let (basis, rows) = Basis::new(values, warp);
        let moved = values.iter().zip(recorded).filter(|(value, recorded)| value != recorded);
        let shifts = moved.map(|(&value, &recorded)| {
            basis.forward(value, Form::Warped) - basis.forward(recorded, Form::Warped)
        });
        self.roundings.push((shifts.map(|shift| shift * shift).sum::<f64>() / rows.len() as f64).sqrt());
        let columns: [Column; FEATURES] =
            std::array::from_fn(|at| column(&Vec::from_iter(rows.iter().map(|row| row[at]))));
        self.powers.push(columns.each_ref().map(|values| dot(values, values) / rows.len() as f64));
        self.singles.push(columns.into());
        self.log_slopes.push(column(&Vec::from_iter(
            values.iter().map(|&value| warp.map_or(0.0, |warp| warp.log_slope(value))),
        )));
        self.bases.push(basis);
    }

    pub fn features(&self, variable: usize) -> &[Column] {
        &self.singles[variable]
    }

    /// What this form of a variable adds to the log-likelihood of a regime's rows.
    pub fn log_jacobian(&self, variable: usize, form: Form, regime: usize) -> f64 {
        let masked = || dot(&self.log_slopes[variable], &self.regimes[regime].mask);
        self.bases[variable].warp_for(form).map_or(0.0, |_| masked())
    }

    /// Counts the work of this many passes over a column.
    pub fn count(&self, passes: usize) {
        self.work.update(|work| work + passes * self.regimes[0].mask.len());
    }

    /// Adds the terms' features, each times its weight.
    pub fn add_mix(&self, sums: &mut Column, terms: &[Term], mut weights: &[f64]) {
        self.count(weights.len());
        for term in terms {
            let own = weights.split_off(..term.features().len()).expect("each feature has a weight");
            add_mix(sums, &self.block(*term)[term.features()], own);
        }
    }

    pub fn products(&self, regime: usize, left: Term, right: Term) -> Products {
        let is_swapped = block_key(left) > block_key(right);
        let [low, high] = if is_swapped { [right, left] } else { [left, right] };
        let key = (regime as u64) << 48 | block_key(low) << 24 | block_key(high);
        let known = self.products.borrow().get(&key).cloned();
        let values = known.unwrap_or_else(|| {
            let values: Rc<[f64]> = self.multiply(regime, low, high).into();
            self.count(values.len());
            self.make_room(size_of_val(&*values));
            self.products.borrow_mut().insert(key, values.clone());
            values
        });
        let width = if high.is_product() { high.features().len() } else { FEATURES };
        let strides = if is_swapped { [1, width] } else { [width, 1] };
        Products {
            values,
            first: left.features().start * strides[0] + right.features().start * strides[1],
            strides,
        }
    }

    fn multiply(&self, regime: usize, left: Term, right: Term) -> Vec<f64> {
        let (Regime { mask, rows }, left, right) =
            (&self.regimes[regime], self.block(left), self.block(right));
        if *rows == self.regimes[0].rows {
            return cross(&left, &right);
        }
        cross(&left.iter().map(|values| times(values, mask)).collect::<Vec<_>>(), &right)
    }

    fn block(&self, term: Term) -> Rc<[Column]> {
        let [a, b, c] = term.block();
        if !term.is_product() {
            return self.singles[a].clone();
        }
        let known = self.interactions.borrow().get(&block_key(term)).cloned();
        known.unwrap_or_else(|| {
            let product = |feature: usize| {
                let [i, j, k] = term.factors(feature);
                times(&times(&self.singles[a][i], &self.singles[b][j]), &self.singles[c][k])
            };
            let columns: Rc<[Column]> = term.features().map(product).collect();
            self.make_room(columns.len() * size_of_val(&columns[0][..]));
            self.interactions.borrow_mut().insert(block_key(term), columns.clone());
            columns
        })
    }

    fn make_room(&self, bytes: usize) {
        if self.bytes.get() + bytes > MOST_BYTES {
            self.interactions.borrow_mut().clear();
            self.products.borrow_mut().clear();
            self.bytes.set(0);
        }
        self.bytes.update(|held| held + bytes);
    }
}

fn block_key(term: Term) -> u64 {
    let [a, b, c] = term.block();
    (a << 16 | b << 8 | c) as u64
}
