//! All that a fit needs of the data: their characteristic function at a few hundred frequencies.

use nalgebra::DMatrix;
use ndarray::Array2;
use rand::RngExt;
use rand::seq::SliceRandom;
use wide::f32x4;

use super::lanes::{self, Lanes};
use super::scatter::{Scatter, Sums};
use super::weighting::Weighting;
use crate::methods::matrices::across;
use crate::methods::routine::Pace;
use crate::random::{Purpose, Stream, normal, stream};

/// The rows are dealt into groups, whose disagreement measures the sampling noise.
const GROUPS: usize = 8;
const PARALLEL_DEGREES: f64 = 10.0;
const CHUNK_ROWS: usize = 1024;
/// The length of the shortest frequency, for white data.
const SHORTEST: f64 = 0.3;

pub struct Sketch {
    pub rows: f64,
    pub scatter: Scatter,
    /// `[variable][frequency]`, for the centred data in their own units.
    pub(super) frequencies: Vec<Lanes>,
    /// The real parts and the imaginary ones.
    pub(super) values: [Lanes; 2],
    pub(super) weighting: Weighting,
    /// The expected cost of sampling error at each frequency.
    noise: Vec<f64>,
    /// The cost of the Gaussian with the data's own mean and covariance.
    gaussian_cost: f64,
}

impl Sketch {
    /// Reads `[variable][row]` once, at `count` frequencies, which is a multiple of 4.
    pub async fn new(data: &Array2<f64>, count: usize, seed: u32, pace: &Pace) -> Self {
        let (mut sketch, order) = Self::blank(data, count, seed);
        pace.spend(count.pow(3) / 4).await;
        let (mut groups, mut sums) =
            ([0, 1].map(|_| vec![lanes::zeros(count); GROUPS]), Sums::new(data.nrows()));
        for group in 0..GROUPS {
            let rows = &order[group * order.len() / GROUPS..(group + 1) * order.len() / GROUPS];
            for chunk in rows.chunks(CHUNK_ROWS) {
                for (means, totals) in groups.iter_mut().zip(&sketch.read(data, chunk, &mut sums)) {
                    lanes::add_scaled(&mut means[group], totals, 1.0 / rows.len() as f32);
                }
                pace.spend(4 * chunk.len() * count).await;
            }
        }
        sketch.pool(groups);
        sketch.gaussian_cost = sketch.cost_of_gaussian(&sums);
        sketch
    }

    /// A sketch with no values yet, and the rows in a random order.
    fn blank(data: &Array2<f64>, count: usize, seed: u32) -> (Self, Vec<usize>) {
        let (scatter, mut random) = (Scatter::of(data), stream(seed, Purpose::Frequencies));
        let (white, rows) = (draw_frequencies(data.nrows(), count, &mut random), data.ncols() as f64);
        let own = &scatter.whitening * &white;
        let frequencies =
            (0..data.nrows()).map(|variable| lanes::from_fn(count, &|at| own[(variable, at)])).collect();
        let weighting = Weighting::new(&white, rows, scatter.far_share);
        let mut order: Vec<usize> = (0..data.ncols()).collect();
        order.shuffle(&mut random);
        let (values, noise) = ([count; 2].map(lanes::zeros), vec![0.0; count]);
        (Self { rows, scatter, frequencies, values, weighting, noise, gaussian_cost: 0.0 }, order)
    }

    /// Over these rows, the sums of cos(w·x) and of sin(w·x) for each frequency w. It adds them to `sums` too.
    fn read(&self, data: &Array2<f64>, rows: &[usize], sums: &mut Sums) -> [Lanes; 2] {
        let [mut cosines, mut sines, mut phases] = [self.count(); 3].map(lanes::zeros);
        let mut point = vec![0.0; self.size()];
        for &row in rows {
            for variable in 0..point.len() {
                point[variable] = data[[variable, row]] - self.scatter.centre[variable];
                lanes::add_scaled(&mut phases, &self.frequencies[variable], point[variable] as f32);
            }
            sums.add(&point, 1.0);
            for at in 0..phases.len() {
                let (cosine, sine) = lanes::cos_sin(phases[at]);
                (cosines[at], sines[at], phases[at]) = (cosines[at] + cosine, sines[at] + sine, f32x4::ZERO);
            }
        }
        [cosines, sines]
    }

    /// Takes the values and their noise from the groups' means.
    fn pool(&mut self, mut groups: [Vec<Lanes>; 2]) {
        for (values, means) in self.values.iter_mut().zip(&mut groups) {
            means.iter().for_each(|mean| lanes::add_scaled(values, mean, 1.0 / GROUPS as f32));
            means.iter_mut().for_each(|mean| lanes::add_scaled(mean, values, -1.0));
        }
        let count = self.count();
        for errors in self.weighting.apply(&groups) {
            for at in 0..2 * count {
                self.noise[at % count] +=
                    f64::from(lanes::get(&errors, at)).powi(2) / (GROUPS * (GROUPS - 1)) as f64;
            }
        }
    }

    pub fn size(&self) -> usize {
        self.frequencies.len()
    }

    pub fn count(&self) -> usize {
        self.noise.len()
    }

    pub fn frequency(&self, at: usize, variable: usize) -> f64 {
        lanes::get(&self.frequencies[variable], at).into()
    }

    /// w·`point` for the first `count` frequencies w.
    pub(super) fn phases(&self, point: &[f64], count: usize) -> Lanes {
        let mut phases = lanes::zeros(count);
        for (&entry, along) in point.iter().zip(&self.frequencies) {
            lanes::add_scaled(&mut phases, along, entry as f32);
        }
        phases
    }

    /// Part 0 is the real one, and part 1 the imaginary.
    pub fn value(&self, at: usize, part: usize) -> f32 {
        lanes::get(&self.values[part], at)
    }

    /// The cost that sampling noise alone would give the truth, on the first `count` frequencies.
    pub fn noise(&self, count: usize) -> f64 {
        self.noise[..count].iter().sum::<f64>().max(1.0)
    }

    /// A mixing matrix's columns among the whitened data, at length 1, and the lengths that they had.
    pub fn directions(&self, mixing: &DMatrix<f64>) -> (DMatrix<f64>, Vec<f64>) {
        let (mut white, mut lengths) = (&self.scatter.whitening * mixing, Vec::new());
        for column in white.as_mut_slice().chunks_mut(self.size()) {
            let length = column.iter().map(|entry| entry * entry).sum::<f64>().sqrt();
            column.iter_mut().for_each(|entry| *entry /= length);
            lengths.push(length);
        }
        (white, lengths)
    }

    /// Of the angles between two mixing matrices' columns among the whitened data, as `[first's][second's]`.
    pub fn cosines(&self, first: &DMatrix<f64>, second: &DMatrix<f64>) -> DMatrix<f64> {
        across(&self.directions(first).0, &self.directions(second).0)
    }

    /// The highest frequency at which it can see one source of a mixing matrix.
    pub fn reach(&self, mixing: &DMatrix<f64>, source: usize) -> f64 {
        longest(self.size()) * self.directions(mixing).1[source]
    }

    /// Two columns of a mixing matrix that point nearly one way among the whitened data, if any do.
    pub fn parallel_pair(&self, mixing: &DMatrix<f64>) -> Option<[usize; 2]> {
        let cosines = self.cosines(mixing, mixing);
        let mut pairs = (0..mixing.ncols()).flat_map(|b| (0..b).map(move |a| [a, b]));
        pairs.find(|&[a, b]| is_parallel(cosines[(a, b)]))
    }

    /// Whether a Gaussian matches the data about as well as anything could.
    pub fn is_near_gaussian(&self) -> bool {
        self.gaussian_cost < 1.3 * self.noise(self.count()) + 25.0
    }

    /// The cost of differences from the data's values: the real parts and the imaginary ones.
    pub(super) fn cost(&self, differences: [Lanes; 2]) -> f64 {
        let weighed = self.weighting.apply(&differences.map(|part| vec![part]));
        lanes::dot(&weighed[0], &weighed[0])
    }

    fn cost_of_gaussian(&self, sums: &Sums) -> f64 {
        let (mean, covariance) = (sums.mean(), sums.covariance());
        let difference = |at: usize, part: usize| {
            let (mut phase, mut variance) = (0.0, 0.0);
            for a in 0..self.size() {
                let w = self.frequency(at, a);
                phase += w * mean[a];
                (0..self.size()).for_each(|b| variance += w * covariance[(a, b)] * self.frequency(at, b));
            }
            libm::exp(-0.5 * variance) * [libm::cos, libm::sin][part](phase) - f64::from(self.value(at, part))
        };
        self.cost([0, 1].map(|part| lanes::from_fn(self.count(), &|at| difference(at, part))))
    }
}

/// Whether directions with this cosine are too close to tell apart.
pub fn is_parallel(cosine: f64) -> bool {
    cosine.abs() > libm::cos(PARALLEL_DEGREES.to_radians())
}

/// The more variables, the nearer to Gaussian a mixture is in most directions, and the less long frequencies tell.
fn longest(size: usize) -> f64 {
    if size > 3 { 3.2 } else { 4.5 }
}

/// Frequencies for white data, as `[variable][frequency]`, in any direction.
fn draw_frequencies(size: usize, count: usize, random: &mut Stream) -> DMatrix<f64> {
    let (mut frequencies, longest) = (DMatrix::zeros(size, count), longest(size));
    for frequency in frequencies.as_mut_slice().chunks_mut(size) {
        frequency.fill_with(|| normal(random));
        let length = frequency.iter().map(|entry| entry * entry).sum::<f64>().sqrt();
        let factor = random.random_range(SHORTEST..longest) / length;
        frequency.iter_mut().for_each(|entry| *entry *= factor);
    }
    frequencies
}
