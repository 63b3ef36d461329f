//! Splits the environments into those that intervene on a sink and those that spare it.
//!
//! If g is a sink's mixing column, Θₘg takes only two values over the environments. Pooling the
//! covariances within a right split therefore loses no precision along g.

use std::rc::Rc;

use nalgebra::DMatrix;

use crate::graph::Nodes;
use crate::methods::matrices::{across, block, plus, quadratic, scaled, unit};
use crate::methods::routine::Pace;
use crate::sorting::Arrange;
use crate::stats::symmetric::{Spectrum, inverse, log_determinant, transformed, whitener};

/// Some environments taken together, with each matrix weighted by their rows.
#[derive(Clone)]
pub struct Pool {
    rows: f64,
    covariance: DMatrix<f64>,
    precision: DMatrix<f64>,
}

impl Pool {
    pub fn new(rows: f64, covariance: &DMatrix<f64>) -> Option<Self> {
        Some(Self {
            rows,
            covariance: scaled(covariance, rows),
            precision: scaled(&inverse(covariance)?, rows),
        })
    }

    fn joined(&self, other: &Self) -> Option<Self> {
        let rows = self.rows + other.rows;
        Self::new(rows, &scaled(&plus(&self.covariance, &other.covariance, 1.0), rows.recip()))
    }
}

pub struct Split {
    pub hit: Nodes,
    /// The sink's mixing column, of length 1.
    pub direction: DMatrix<f64>,
    /// The deviance that the pooling costs.
    pub cost: f64,
}

/// A split of the environments seen so far.
#[derive(Clone)]
struct Partial {
    hit: Nodes,
    /// The spared environments, and those that are hit if there are any.
    pools: [Option<Rc<Pool>>; 2],
    /// The least share of the precision that pooling loses, in any direction.
    loss: f64,
}

/// Roughly the operations in scoring one split.
pub fn work(size: usize) -> usize {
    20 * size.pow(3) + 2000
}

/// The best splits that a beam search of this width finds, cheapest first.
pub async fn best_splits(environments: &[Pool], width: usize, pace: &Pace) -> Option<Vec<Split>> {
    let mut total = environments[0].precision.clone();
    let mut beam =
        vec![Partial { hit: Nodes::NONE, pools: [Some(Rc::new(environments[0].clone())), None], loss: 0.0 }];
    for next in telling_order(environments, pace).await? {
        total = plus(&total, &environments[next].precision, 1.0);
        let (map, mut grown) = (whitener(&total)?, Vec::new());
        for (partial, side) in beam.iter().flat_map(|partial| [(partial, 0), (partial, 1)]) {
            let mut partial = partial.clone();
            let pool = partial.pools[side]
                .as_ref()
                .map_or(Some(environments[next].clone()), |pool| pool.joined(&environments[next]))?;
            partial.pools[side] = Some(Rc::new(pool));
            partial.hit = if side == 1 { partial.hit.with(next) } else { partial.hit };
            partial.loss = 1.0 - transformed(&partial.precision(), &map).symmetric_eigenvalues().max();
            grown.push(partial);
            pace.spend(work(total.nrows())).await;
        }
        // A sink may be spared by all environments so far, so that split always stays.
        grown.arrange_by(|a, b| b.hit.is_empty().cmp(&a.hit.is_empty()).then(a.loss.total_cmp(&b.loss)));
        grown.truncate(width + 1);
        beam = grown;
    }
    let mut splits: Vec<Split> =
        beam[1..].iter().filter_map(|partial| Split::new(environments, partial.hit)).collect();
    splits.arrange_by(|a, b| a.cost.total_cmp(&b.cost));
    Some(splits)
}

impl Partial {
    fn precision(&self) -> DMatrix<f64> {
        match &self.pools {
            [Some(spared), Some(hit)] => plus(&spared.precision, &hit.precision, 1.0),
            [spared, _] => spared.as_ref().expect("the observational environment").precision.clone(),
        }
    }
}

impl Split {
    /// Nothing, if no environment is hit.
    pub fn new(environments: &[Pool], hit: Nodes) -> Option<Self> {
        let size = environments[0].covariance.nrows();
        let (mut total, mut sides) =
            (DMatrix::zeros(size, size), [0, 1].map(|_| (0.0, DMatrix::zeros(size, size))));
        for (at, environment) in environments.iter().enumerate() {
            let (rows, covariance) = &mut sides[usize::from(hit.has(at))];
            *rows += environment.rows;
            *covariance = plus(covariance, &environment.covariance, 1.0);
            total = plus(&total, &environment.precision, 1.0);
        }
        let [spared, struck] =
            sides.map(|(rows, covariance)| Pool::new(rows, &scaled(&covariance, 1.0 / rows)));
        let (pools, map) = ([spared?, struck.filter(|_| !hit.is_empty())?], whitener(&total)?);
        let spectrum = Spectrum::of(&transformed(&plus(&pools[0].precision, &pools[1].precision, 1.0), &map));
        let direction = unit(&across(&map, &block(&spectrum.vectors, 0..size, 0..1)))?;
        let log_precision =
            |pool: &Pool| pool.rows * libm::log(quadratic(&pool.precision, &direction) / pool.rows);
        let cost = environments.iter().map(log_precision).sum::<f64>()
            - pools.iter().map(log_precision).sum::<f64>();
        Some(Self { hit, cost, direction })
    }
}

/// The interventional environments, each the least like those before it, so that wrong splits fail early.
async fn telling_order(environments: &[Pool], pace: &Pace) -> Option<Vec<usize>> {
    let (mut pool, mut total) = (environments[0].clone(), environments[0].precision.clone());
    let (mut order, mut left) = (Vec::new(), Vec::from_iter(1..environments.len()));
    while !left.is_empty() {
        let novelty = |&next: &usize| {
            let total = plus(&total, &environments[next].precision, 1.0);
            Some(
                log_determinant(&plus(
                    &scaled(&total, 1.001),
                    &pool.joined(&environments[next])?.precision,
                    -1.0,
                ))? - log_determinant(&total)?,
            )
        };
        let novelties: Vec<f64> = left.iter().map(novelty).collect::<Option<_>>()?;
        pace.spend(left.len() * work(total.nrows()) / 2).await;
        let next = left.remove(crate::stats::order(&novelties).pop()?);
        (pool, total) = (pool.joined(&environments[next])?, plus(&total, &environments[next].precision, 1.0));
        order.push(next);
    }
    Some(order)
}
