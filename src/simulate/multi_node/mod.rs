//! Causal latents under interventions on several at once, seen through a linear mixture.

mod design;
mod mechanism;
mod settings;

pub use design::MultiNodeDesign;
pub use settings::{LatentMechanisms, MultiNode};

use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

use nalgebra::DMatrix;
use rand::RngExt;

use self::mechanism::Mechanism;
use crate::error::Result;
use crate::graph::{Dag, Hardness, Nodes};
use crate::random::{Purpose, Stream, normal, stream, task_stream};
use crate::stats::symmetric::{Spectrum, inverse};
use crate::table::{BLOCK_ROWS, Dataset, Environments, GivenScores, RowSource, Rows};

/// The published sensitivity analysis takes its scores at this many points.
const SCORED_POINTS: usize = 10_000;
/// Enough to settle a correlation to about three decimals.
const SAMPLE_ROWS: usize = 2000;

/// How the rows come about. Row r is from the environment r modulo their number.
pub struct MultiNodeKey {
    pub dag: Dag,
    /// Each environment's targets, by its number.
    pub hits: Vec<Nodes>,
    /// As `[variable][latent]`.
    pub mixing: DMatrix<f64>,
    settings: MultiNode,
    mechanisms: Vec<Mechanism>,
    sensor_spread: f64,
    seed: u32,
    sample: OnceCell<Sample>,
}

/// The first observational rows.
pub struct Sample {
    pub rows: Vec<usize>,
    /// As `[latent][row]`.
    pub latents: Vec<Vec<f64>>,
    /// As `[row][variable]`.
    pub observed: DMatrix<f64>,
}

impl MultiNode {
    /// The rows are made only as they are read.
    ///
    /// # Errors
    ///
    /// If a setting is out of range, the graph has a cycle, or a target is unknown.
    pub fn generate(&self, seed: u32) -> Result<(Rows, Rc<MultiNodeKey>)> {
        self.validate()?;
        let (dag, size) = (self.dag(seed)?, self.latents as usize);
        let mechanism = |node| {
            let mut random = task_stream(seed, Purpose::Mechanism, node as u32);
            Mechanism::draw(self.mechanisms, dag.parents(node), size, &mut random)
        };
        let mut key = MultiNodeKey {
            hits: self.hits(&dag, seed)?,
            mixing: mixing(self.observed as usize, size, &mut stream(seed, Purpose::Mixing)),
            mechanisms: (0..size).map(mechanism).collect(),
            settings: self.clone(),
            sensor_spread: 0.0,
            sample: OnceCell::new(),
            dag,
            seed,
        };
        let typical = key.draw(0..4096, &mut stream(seed, Purpose::TypicalRows)) * key.mixing.transpose();
        key.sensor_spread = (self.sensor_noise * typical.row_variance().mean()).sqrt();

        let environments = (0..key.hits.len()).cycle().take(key.hits.len() * self.rows as usize);
        let dataset = Dataset {
            names: (1..=self.observed).map(|number| format!("x{number}")).collect(),
            environments: Some(Environments::keyed("0", environments, |number| number.to_string())),
            ..Dataset::default()
        };
        let key = Rc::new(key);
        Ok((Rows { dataset: Rc::new(dataset), source: Some(key.clone()) }, key))
    }
}

impl MultiNodeKey {
    pub fn parents(&self) -> Vec<Nodes> {
        self.mechanisms.iter().map(|mechanism| mechanism.parents.iter().copied().collect()).collect()
    }

    /// That of an edge, if the mechanisms are linear.
    pub fn weight(&self, from: usize, to: usize) -> Option<f64> {
        self.mechanisms[to].weight(from)
    }

    pub fn sample(&self) -> &Sample {
        self.sample.get_or_init(|| {
            let (period, total) = (self.hits.len(), self.hits.len() * self.settings.rows as usize);
            let rows: Vec<usize> = (0..total).step_by(period).take(SAMPLE_ROWS).collect();
            let mut latents = vec![Vec::new(); self.mechanisms.len()];
            let mut observed = Vec::new();
            for rows in rows.chunk_by(|a, b| a / BLOCK_ROWS == b / BLOCK_ROWS) {
                let first = rows[0] - rows[0] % BLOCK_ROWS;
                let block = first..total.min(first + BLOCK_ROWS);
                let (hidden, seen) = (self.latents(block.clone()), self.block(block));
                for row in rows.iter().map(|row| row - first) {
                    latents.iter_mut().zip(&hidden.row(row)).for_each(|(values, &value)| values.push(value));
                    observed.extend(seen.row(row).iter());
                }
            }
            Sample {
                observed: DMatrix::from_row_slice(rows.len(), self.mixing.nrows(), &observed),
                rows,
                latents,
            }
        })
    }

    /// The latents behind one block of rows, as `[row][latent]`.
    pub(crate) fn latents(&self, rows: Range<usize>) -> DMatrix<f64> {
        let mut random = task_stream(self.seed, Purpose::Data, (rows.start / BLOCK_ROWS) as u32);
        self.draw(rows, &mut random)
    }

    fn draw(&self, rows: impl ExactSizeIterator<Item = usize>, random: &mut Stream) -> DMatrix<f64> {
        let hits: Vec<Nodes> = rows.map(|row| self.hits[row % self.hits.len()]).collect();
        let mut latents = DMatrix::zeros(hits.len(), self.mechanisms.len());
        for &node in self.dag.order() {
            let (effects, factors) = (self.mechanisms[node].effect(&latents), self.factors(node));
            for ((value, effect), hit) in latents.column_mut(node).iter_mut().zip(effects).zip(&hits) {
                let (kept, spread) = factors[usize::from(hit.has(node))];
                *value = kept * effect + spread * normal(random);
            }
        }
        latents
    }

    /// The factors on the parents' effect and on the noise: when spared, and when a target.
    fn factors(&self, node: usize) -> [(f64, f64); 2] {
        let MultiNode { interventions, parent_factor, variance_factor, .. } = self.settings;
        let kept = if interventions == Hardness::Soft { parent_factor } else { 0.0 };
        let spread = self.mechanisms[node].spread;
        [(1.0, spread), (kept, spread * variance_factor.sqrt())]
    }

    /// One latent's term in the score ∇ log p(z), when it is spared and when it is a target.
    fn score_terms(&self, node: usize, latents: &DMatrix<f64>) -> [DMatrix<f64>; 2] {
        const STEP: f64 = 1e-6;
        let mechanism = &self.mechanisms[node];
        let effects = mechanism.effect(latents);
        let mut slopes = DMatrix::zeros(latents.nrows(), latents.ncols());
        for &parent in &mechanism.parents {
            let mut moved = latents.clone();
            moved.column_mut(parent).add_scalar_mut(STEP);
            for (row, effect) in mechanism.effect(&moved).into_iter().enumerate() {
                slopes[(row, parent)] = (effect - effects[row]) / STEP;
            }
        }
        self.factors(node).map(|(kept, spread)| {
            slopes.map_with_location(|row, column, slope| {
                let noise = latents[(row, node)] - kept * effects[row];
                noise / (spread * spread) * if column == node { -1.0 } else { kept * slope }
            })
        })
    }
}

impl RowSource for MultiNodeKey {
    fn block(&self, rows: Range<usize>) -> DMatrix<f64> {
        let mut random = task_stream(self.seed, Purpose::SensorNoise, (rows.start / BLOCK_ROWS) as u32);
        let mut block = self.latents(rows) * self.mixing.transpose();
        if self.sensor_spread > 0.0 {
            block.apply(|value| *value += self.sensor_spread * normal(&mut random));
        }
        block
    }

    fn given_scores(&self) -> Option<GivenScores> {
        let blur = libm::exp10(-self.settings.score_snr? / 20.0);
        let mut random = stream(self.seed, Purpose::Scores);
        let points = self.draw(std::iter::repeat_n(0, SCORED_POINTS), &mut random);
        let terms: Vec<_> = (0..points.ncols()).map(|node| self.score_terms(node, &points)).collect();
        let unmixing = inverse(&self.mixing.tr_mul(&self.mixing))? * self.mixing.transpose();
        let hits = self.hits.clone();
        Some(Box::new(move |label| {
            let environment: usize = label.parse().expect("the labels are the environments' numbers");
            let chosen = terms
                .iter()
                .enumerate()
                .map(|(node, terms)| &terms[usize::from(hits[environment].has(node))]);
            (chosen.sum::<DMatrix<f64>>() * &unmixing).map(|score| score * (1.0 + blur * normal(&mut random)))
        }))
    }
}

/// A well-conditioned square matrix, laid into a random subspace.
fn mixing(observed: usize, latents: usize, random: &mut Stream) -> DMatrix<f64> {
    // The published bound of 10 is hardly ever met by larger matrices.
    let bound = latents.max(10).pow(2) as f64;
    loop {
        let core = DMatrix::from_fn(latents, latents, |_, _| random.random_range(-0.5..0.5));
        let squares = Spectrum::of(&core.tr_mul(&core)).values;
        if squares.max() <= bound * squares.min() {
            return DMatrix::from_fn(observed, latents, |_, _| normal(random)).qr().q() * core;
        }
    }
}
