//! The features of all rows, and their inner products. Both are worked out only when first wanted.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use super::basis::{Basis, FEATURES, Form, SLOW, Term};
use super::lanes::{Column, add_mix, column, cross, sum_of, times};
use super::warp::Warp;

/// Past this, the remembered interactions and products are dropped. All of them would grow as d⁴.
const MOST_BYTES: usize = 128 << 20;

type Block = (usize, usize);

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
    singles: Vec<Rc<[Column]>>,
    /// The logarithm of each variable's warp's slope.
    log_slopes: Vec<Column>,
    interactions: RefCell<HashMap<Block, Rc<[Column]>>>,
    products: RefCell<HashMap<u64, Rc<[f64]>>>,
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
    pub fn at(&self, left: usize, right: usize) -> f64 {
        self.values[self.first + left * self.strides[0] + right * self.strides[1]]
    }
}

impl Sheet {
    /// Each regime is given by whether it holds each row. The first must hold them all.
    pub fn new(regimes: &[Vec<bool>]) -> Self {
        let regime = |holds: &Vec<bool>| {
            let mask = column(holds.iter().map(|&holds| f64::from(u8::from(holds))));
            Regime { rows: sum_of(&mask, |ones| ones), mask }
        };
        Self {
            bases: Vec::new(),
            regimes: regimes.iter().map(regime).collect(),
            powers: Vec::new(),
            singles: Vec::new(),
            log_slopes: Vec::new(),
            interactions: RefCell::default(),
            products: RefCell::default(),
            bytes: Cell::new(0),
            work: Cell::new(0),
        }
    }

    pub fn add_variable(&mut self, values: &[f64], warp: Option<Warp>) {
        let (basis, rows) = Basis::new(values, warp);
        let columns: [Column; FEATURES] = std::array::from_fn(|at| column(rows.iter().map(|row| row[at])));
        self.powers
            .push(columns.each_ref().map(|values| sum_of(values, |value| value * value) / rows.len() as f64));
        self.singles.push(columns.into());
        self.log_slopes
            .push(column(values.iter().map(|&value| warp.map_or(0.0, |warp| warp.log_slope(value)))));
        self.bases.push(basis);
    }

    pub fn features(&self, variable: usize) -> &[Column] {
        &self.singles[variable]
    }

    /// What this form of a variable adds to the log-likelihood of a regime's rows.
    pub fn log_jacobian(&self, variable: usize, form: Form, regime: usize) -> f64 {
        let masked = || sum_of(&times(&self.log_slopes[variable], &self.regimes[regime].mask), |value| value);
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
            add_mix(sums, &self.block(term.block())[term.features()], own);
        }
    }

    pub fn products(&self, regime: usize, left: Term, right: Term) -> Products {
        let is_swapped = left.block() > right.block();
        let [low, high] = if is_swapped { [right, left] } else { [left, right] }.map(Term::block);
        let key =
            [low.0, low.1, high.0, high.1].into_iter().fold(regime as u64, |key, at| key << 8 | at as u64);
        let known = self.products.borrow().get(&key).cloned();
        let values = known.unwrap_or_else(|| {
            let values: Rc<[f64]> = self.multiply(regime, low, high).into();
            self.count(values.len());
            self.make_room(size_of_val(&*values));
            self.products.borrow_mut().insert(key, values.clone());
            values
        });
        let width = if high.0 == high.1 { FEATURES } else { SLOW.len() * SLOW.len() };
        let strides = if is_swapped { [1, width] } else { [width, 1] };
        Products {
            values,
            first: left.features().start * strides[0] + right.features().start * strides[1],
            strides,
        }
    }

    fn multiply(&self, regime: usize, left: Block, right: Block) -> Vec<f64> {
        let (Regime { mask, rows }, left, right) =
            (&self.regimes[regime], self.block(left), self.block(right));
        if *rows == self.regimes[0].rows {
            return cross(&left, &right);
        }
        cross(&left.iter().map(|values| times(values, mask)).collect::<Vec<_>>(), &right)
    }

    fn block(&self, (a, b): Block) -> Rc<[Column]> {
        if a == b {
            return self.singles[a].clone();
        }
        let known = self.interactions.borrow().get(&(a, b)).cloned();
        known.unwrap_or_else(|| {
            let with_each = |left: &'_ Column| {
                self.singles[b][SLOW].iter().map(|right| times(left, right)).collect::<Vec<_>>()
            };
            let columns: Rc<[Column]> = self.singles[a][SLOW].iter().flat_map(with_each).collect();
            self.make_room(columns.len() * size_of_val(&columns[0][..]));
            self.interactions.borrow_mut().insert((a, b), columns.clone());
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
