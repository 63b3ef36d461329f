//! All that a fit needs of the data: their characteristic function at a few hundred frequencies.

use std::ops::Range;

use nalgebra::DMatrix;
use ndarray::{Array1, Array2, Axis, s};
use rand::RngExt;
use rand::seq::SliceRandom;
use wide::f32x4;

use super::Scatter;
use super::weighting::Weighting;
use crate::methods::routine::Pace;
use crate::random::{Purpose, Stream, normal, stream};

/// The rows are dealt into groups, whose disagreement measures the sampling noise.
const GROUPS: usize = 8;
const PARALLEL_DEGREES: f64 = 10.0;
const CHUNK_ROWS: usize = 128;
/// Those of the frequencies, for white data.
const LENGTHS: Range<f64> = 0.3..4.5;

pub struct Sketch {
    pub rows: f64,
    pub scatter: Scatter,
    /// `[variable][frequency]`, for the centred data in their own units.
    pub frequencies: Array2<f32>,
    /// The real parts, then the imaginary ones.
    pub values: Array2<f32>,
    pub(super) weighting: Weighting,
    /// Each weighed part's expected squared error, in the same layout.
    noise: Array2<f32>,
    /// The cost of the Gaussian with the data's own mean and covariance.
    gaussian_cost: f64,
}

impl Sketch {
    /// Reads `[variable][row]` once, at `count` frequencies.
    pub async fn new(data: &Array2<f64>, count: usize, seed: u32, pace: &Pace) -> Self {
        let (scatter, mut random) = (Scatter::of(data), stream(seed, Purpose::Frequencies));
        let white = draw_frequencies(data.nrows(), count, &mut random);
        let whitening = Array2::from_shape_fn(scatter.whitening.shape(), |at| scatter.whitening[at]);
        let frequencies = whitening.dot(&white).mapv(|value| value as f32);
        let weighting = Weighting::new(&white, scatter.far_share, pace).await;

        let mut order: Vec<usize> = (0..data.ncols()).collect();
        order.shuffle(&mut random);
        let (mut means, mut values) = (Array2::zeros((GROUPS, 2 * count)), Array1::zeros(2 * count));
        let mut moments = Array2::<f64>::zeros((data.nrows() + 1, data.nrows() + 1));
        for (group, mut mean) in means.rows_mut().into_iter().enumerate() {
            let rows = &order[group * order.len() / GROUPS..(group + 1) * order.len() / GROUPS];
            let mut sums = Array1::<f64>::zeros(2 * count);
            for chunk in rows.chunks(CHUNK_ROWS) {
                // A last column of ones gets the means along with the products.
                let centred = Array2::from_shape_fn((chunk.len(), data.nrows() + 1), |(row, variable)| {
                    scatter.centre.get(variable).map_or(1.0, |centre| data[[variable, chunk[row]]] - centre)
                });
                moments += &centred.t().dot(&centred);
                let points = centred.slice(s![.., ..-1]).mapv(|value| value as f32);
                sums += &characteristic_sums(&points, &frequencies);
                pace.spend(8 * chunk.len() * count).await;
            }
            mean.assign(&sums.mapv(|sum| (sum / rows.len() as f64) as f32));
            values += &sums;
        }

        let rows = order.len() as f64;
        let values = values.mapv(|sum: f64| (sum / rows) as f32);
        let errors = weighting.apply((means - &values).view());
        let noise = (&errors * &errors).sum_axis(Axis(0)) * (rows as f32 / (GROUPS * (GROUPS - 1)) as f32);
        let [values, noise] =
            [values, noise].map(|parts| parts.into_shape_with_order((2, count)).expect("two parts each"));
        let mut sketch = Self { rows, scatter, frequencies, values, weighting, noise, gaussian_cost: 0.0 };
        sketch.gaussian_cost = sketch.cost_of_gaussian(&(moments / rows));
        sketch
    }

    pub fn size(&self) -> usize {
        self.frequencies.nrows()
    }

    pub fn count(&self) -> usize {
        self.frequencies.ncols()
    }

    /// The cost that sampling noise alone would give the truth, on the first `count` frequencies.
    pub fn noise(&self, count: usize) -> f64 {
        f64::from(self.noise.slice(s![.., ..count]).sum()).max(1.0)
    }

    /// The highest frequency at which it can see one source of a mixing matrix.
    pub fn reach(&self, mixing: &DMatrix<f64>, source: usize) -> f64 {
        LENGTHS.end * (&self.scatter.whitening * mixing.column(source)).norm()
    }

    /// Two columns of a mixing matrix that point nearly one way among the whitened data, if any do.
    pub fn parallel_pair(&self, mixing: &DMatrix<f64>) -> Option<[usize; 2]> {
        let white = &self.scatter.whitening * mixing;
        let cosine = |[a, b]: [usize; 2]| white.column(a).normalize().dot(&white.column(b).normalize()).abs();
        let mut pairs = (0..white.ncols()).flat_map(|b| (0..b).map(move |a| [a, b]));
        pairs.find(|&pair| cosine(pair) > libm::cos(PARALLEL_DEGREES.to_radians()))
    }

    /// Whether a Gaussian matches the data about as well as anything could.
    pub fn is_near_gaussian(&self) -> bool {
        self.gaussian_cost < 1.3 * self.noise(self.count()) + 25.0
    }

    /// The cost of a row of differences from the data's values: real parts, then imaginary ones.
    pub(super) fn cost(&self, differences: &Array2<f32>) -> f64 {
        let weighed = self.weighting.apply(differences.view());
        self.rows * weighed.iter().map(|&part| f64::from(part * part)).sum::<f64>()
    }

    fn cost_of_gaussian(&self, moments: &Array2<f64>) -> f64 {
        let (size, count) = self.frequencies.dim();
        let mean = |variable: usize| moments[[variable, size]];
        let covariance = DMatrix::from_fn(size, size, |a, b| moments[[a, b]] - mean(a) * mean(b));
        self.cost(&Array2::from_shape_fn((1, 2 * count), |(_, at)| {
            let (part, at) = (at / count, at % count);
            let w = DMatrix::from_fn(size, 1, |variable, _| f64::from(self.frequencies[[variable, at]]));
            let phase: f64 = (0..size).map(|variable| w[variable] * mean(variable)).sum();
            let height = libm::exp(-0.5 * w.dot(&(&covariance * &w)));
            (height * [libm::cos, libm::sin][part](phase)) as f32 - self.values[[part, at]]
        }))
    }
}

/// Frequencies for white data, as `[variable][frequency]`, in any direction.
fn draw_frequencies(size: usize, count: usize, random: &mut Stream) -> Array2<f64> {
    let mut frequencies = Array2::zeros((size, count));
    for mut frequency in frequencies.columns_mut() {
        frequency.map_inplace(|entry| *entry = normal(random));
        frequency *= random.random_range(LENGTHS) / frequency.dot(&frequency).sqrt();
    }
    frequencies
}

/// Over a few `[row][variable]`, the sum of cos(w·x) for each frequency w, then those of sin(w·x).
fn characteristic_sums(points: &Array2<f32>, frequencies: &Array2<f32>) -> Array1<f64> {
    let mut phases = Array2::zeros((points.nrows(), frequencies.ncols()));
    ndarray::linalg::general_mat_mul(1.0, points, frequencies, 0.0, &mut phases);
    let vectors = frequencies.ncols() / 4;
    let mut sums = vec![f32x4::ZERO; 2 * vectors];
    let (cosines, sines) = sums.split_at_mut(vectors);
    for row in phases.as_slice().expect("a new array is in order").as_chunks::<4>().0.chunks(vectors) {
        for ((&phase, cosines), sines) in row.iter().zip(&mut *cosines).zip(&mut *sines) {
            let (sine, cosine) = f32x4::from_array(phase).sin_cos();
            *cosines += cosine;
            *sines += sine;
        }
    }
    sums.into_iter().flat_map(f32x4::to_array).map(f64::from).collect()
}
