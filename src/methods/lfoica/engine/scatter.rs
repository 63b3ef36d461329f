//! The centre and covariance of the bulk of the data, which far-out rows cannot drag away.

use nalgebra::DMatrix;
use ndarray::Array2;

use crate::methods::matrices::matrix;
use crate::stats::symmetric::Spectrum;

/// They only set the frequencies, so a rough estimate will do.
const MOST_ROWS: usize = 4000;
const MOST_ROUNDS: usize = 16;
/// In standard units. It leaves a width to a column of mostly one value.
const LEAST_VARIANCE: f64 = 1e-10;

pub struct Scatter {
    pub centre: Vec<f64>,
    /// A square root of the covariance: it turns white data into these.
    pub colouring: DMatrix<f64>,
    pub whitening: DMatrix<f64>,
    /// The share of rows that lie far beyond the bulk.
    pub far_share: f64,
}

impl Scatter {
    /// Huber's estimate from `[variable][row]`, in which a row counts for less beyond a set radius.
    pub fn of(values: &Array2<f64>) -> Self {
        let (size, stride) = (values.nrows(), values.ncols().div_ceil(MOST_ROWS));
        let rows = values.ncols().div_ceil(stride);
        let mut sample = DMatrix::zeros(size, rows);
        for (row, point) in sample.as_mut_slice().chunks_mut(size).enumerate() {
            (0..size).for_each(|variable| point[variable] = values[[variable, row * stride]]);
        }
        let reach = size as f64 + 5.0 * (2.0 * size as f64).sqrt();
        let (mut weights, mut round) = (vec![1.0; rows], 0);
        loop {
            let mut sums = Sums::new(size);
            sample.as_slice().chunks(size).zip(&weights).for_each(|(point, &weight)| sums.add(point, weight));
            let (centre, spectrum) = (sums.mean(), Spectrum::of(&sums.covariance()));
            let [colouring, whitening] = [0.5, -0.5]
                .map(|power| spectrum.rebuilt(|variance| libm::pow(variance.max(LEAST_VARIANCE), power)));
            let (mut kept, mut kept_squares, mut far) = (0.0, 0.0, 0.0);
            for (point, weight) in sample.as_slice().chunks(size).zip(&mut weights) {
                let white =
                    |axis: &[f64]| (0..size).map(|at| axis[at] * (point[at] - centre[at])).sum::<f64>();
                let squared: f64 = whitening.as_slice().chunks(size).map(white).map(|at| at * at).sum();
                *weight = (reach / squared).min(1.0);
                (kept, kept_squares) = (kept + *weight, kept_squares + *weight * squared);
                far += f64::from(squared > 4.0 * reach);
            }
            round += 1;
            // The weights have settled once the data that they keep are white.
            if kept_squares / kept > 0.95 * size as f64 || round == MOST_ROUNDS {
                return Self { centre, colouring, whitening, far_share: far / rows as f64 };
            }
        }
    }

    pub fn spread(&self, variable: usize) -> f64 {
        (0..self.centre.len()).map(|at| self.colouring[(variable, at)].powi(2)).sum::<f64>().sqrt()
    }
}

/// Running moments of points that lie near 0.
pub struct Sums {
    weight: f64,
    firsts: Vec<f64>,
    /// The lower triangle, row by row.
    seconds: Vec<f64>,
}

impl Sums {
    pub fn new(size: usize) -> Self {
        Self { weight: 0.0, firsts: vec![0.0; size], seconds: vec![0.0; size * size] }
    }

    pub fn add(&mut self, point: &[f64], weight: f64) {
        self.weight += weight;
        for a in 0..point.len() {
            self.firsts[a] += weight * point[a];
            for b in 0..a + 1 {
                self.seconds[a * point.len() + b] += weight * point[a] * point[b];
            }
        }
    }

    pub fn mean(&self) -> Vec<f64> {
        self.firsts.iter().map(|sum| sum / self.weight).collect()
    }

    pub fn covariance(&self) -> DMatrix<f64> {
        let (mean, size) = (self.mean(), self.firsts.len());
        matrix(size, size, &|a, b| self.seconds[a.max(b) * size + a.min(b)] / self.weight - mean[a] * mean[b])
    }
}
