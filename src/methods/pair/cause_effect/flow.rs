//! The flow `y = μ(x) + exp(s(x)) · z`, with penalised linear models for μ and s.
//!
//! μ is a line plus splines of x, and s a constant plus cosines of x's rank. Each step is a
//! reweighted least-squares fit of μ and a Fisher step for s, both under Student-t noise so that
//! outliers cannot steer them. Then MacKay's evidence update sets each penalty.

use nalgebra::{DMatrix, DVector};
use ndarray::{Array1, Array2};

use super::spline::{SPLINES, SplineBasis};
use crate::methods::pair::equation::{Equation, Noise};
use crate::methods::pair::sample::Pair;
use crate::stats::{Entropies, RankCosines, Sorted, standard_deviation};

const STUDENT_DEGREES: f64 = 5.0;
/// The Fisher information of that noise about its log scale.
const SCALE_INFORMATION: f64 = 2.0 * STUDENT_DEGREES / (STUDENT_DEGREES + 3.0);
/// Keeps the likelihood of a noise-free relation finite.
const LEAST_LOG_SCALE: f64 = -7.0;
/// In each octile of a saved curve.
const CORNERS: u32 = 128;

/// The features of μ that are not zero at one x, as (position, value).
type LocationRow = [(usize, f64); 6];

pub struct LocationScaleFlow {
    cause: usize,
    sorted_causes: Sorted,
    basis: SplineBasis,
    location: Ridge,
    log_scale: Ridge,

    location_rows: Vec<LocationRow>,
    /// `[feature][row]`
    scale_features: Array2<f64>,
    scale_information: DMatrix<f64>,
    effects: Vec<f64>,
    /// Per row: y − μ, and exp(−s).
    errors: Vec<f64>,
    precisions: Vec<f64>,
    has_started: bool,

    pub cause_cosines: RankCosines,
    pub cause_entropies: Entropies,
    pub mean_log_scale: f64,
}

impl LocationScaleFlow {
    pub fn new(pair: &Pair, cause: usize) -> Self {
        let (causes, effects) = (&pair.standard[cause], pair.standard[1 - cause].clone());
        let sorted_causes = Sorted::new(causes);
        let basis = SplineBasis::new(&sorted_causes);
        let cause_cosines = RankCosines::of(causes);
        let features = scale_features(&cause_cosines);
        let size = features.nrows();
        Self {
            cause,
            location: Ridge::new(2, SPLINES),
            log_scale: Ridge::new(1, RankCosines::COUNT),
            location_rows: causes.iter().map(|&x| location_row(&basis, x)).collect(),
            scale_information: DMatrix::from_fn(size, size, |a, b| {
                SCALE_INFORMATION * features.row(a).dot(&features.row(b))
            }),
            scale_features: features,
            errors: effects.clone(),
            precisions: vec![1.0; effects.len()],
            has_started: false,
            cause_entropies: Entropies::of(causes),
            mean_log_scale: 0.0,
            effects,
            sorted_causes,
            basis,
            cause_cosines,
        }
    }

    pub fn step(&mut self) {
        self.fit_location();
        if !std::mem::replace(&mut self.has_started, true) {
            self.log_scale.coefficients[0] = libm::log(standard_deviation(&self.errors)).max(LEAST_LOG_SCALE);
            self.refresh_scales();
        }
        self.fit_scale();
    }

    /// The fitted rows' z.
    pub fn noise_values(&self) -> Vec<f64> {
        self.errors.iter().zip(&self.precisions).map(|(error, precision)| error * precision).collect()
    }

    /// Both curves as `[x, μ, exp(s)]`. The scale reads ranks among the rows, and a table of it does not.
    pub fn corners(&self) -> Vec<[f64; 3]> {
        let octiles: Vec<f64> = (0..=8).map(|at| self.sorted_causes.quantile(f64::from(at) / 8.0)).collect();
        // Even steps within each octile give away no more of the rows than the splines' knots do.
        let steps = |ends: &[f64]| {
            let (low, high) = (ends[0], ends[1]);
            (0..CORNERS).map(move |at| low + (high - low) * f64::from(at) / f64::from(CORNERS))
        };
        // Beyond the data both curves are straight.
        let mut causes = vec![octiles[0] - 1.0];
        causes.extend(octiles.windows(2).flat_map(steps).chain([octiles[8], octiles[8] + 1.0]));
        causes.dedup();
        let curves = self.location_scale(&causes);
        causes.iter().zip(curves).map(|(&x, [location, scale])| [x, location, scale]).collect()
    }

    /// The effective number of penalised parameters.
    pub fn complexity(&self) -> f64 {
        self.location.effective_size + self.log_scale.effective_size
    }

    fn fit_location(&mut self) {
        const SIZE: usize = 2 + SPLINES;
        let (mut gram, mut moments) = ([[0.0; SIZE]; SIZE], [0.0; SIZE]);
        for (((features, effect), error), precision) in
            self.location_rows.iter().zip(&self.effects).zip(&self.errors).zip(&self.precisions)
        {
            let weight = if self.has_started {
                student_weight(error * precision) * precision * precision
            } else {
                1.0
            };
            for (count, &(row, value)) in features.iter().enumerate() {
                moments[row] += weight * value * effect;
                features[..=count]
                    .iter()
                    .for_each(|&(column, other)| gram[row][column] += weight * value * other);
            }
        }
        let gram = DMatrix::from_fn(SIZE, SIZE, |a, b| gram[a.max(b)][a.min(b)]);
        self.location.solve(gram, DVector::from_column_slice(&moments));
        for ((error, features), effect) in self.errors.iter_mut().zip(&self.location_rows).zip(&self.effects)
        {
            *error = effect - self.location.combine(features);
        }
    }

    fn fit_scale(&mut self) {
        let scores: Array1<f64> =
            self.noise_values().into_iter().map(|z| student_weight(z) * z * z - 1.0).collect();
        let slope = DVector::from_vec(self.scale_features.dot(&scores).to_vec());
        let target = &self.scale_information * &self.log_scale.coefficients + slope;
        self.log_scale.solve(self.scale_information.clone(), target);
        self.refresh_scales();
    }

    fn refresh_scales(&mut self) {
        let log_scales = self.log_scales(&self.scale_features);
        self.mean_log_scale = log_scales.sum() / log_scales.len() as f64;
        self.precisions = log_scales.iter().map(|log_scale| libm::exp(-log_scale)).collect();
    }

    fn log_scales(&self, features: &Array2<f64>) -> Array1<f64> {
        let mut log_scales = Array1::zeros(features.ncols());
        for (&coefficient, feature) in self.log_scale.coefficients.iter().zip(features.rows()) {
            log_scales.scaled_add(coefficient, &feature);
        }
        log_scales.mapv_into(|log_scale| log_scale.max(LEAST_LOG_SCALE))
    }
}

impl Equation for LocationScaleFlow {
    fn cause(&self) -> usize {
        self.cause
    }

    fn location_scale(&self, causes: &[f64]) -> Vec<[f64; 2]> {
        let ranks: Vec<f64> = causes.iter().map(|&x| self.sorted_causes.share_below(x)).collect();
        let log_scales = self.log_scales(&scale_features(&RankCosines::at(&ranks)));
        let at =
            |(&x, log_scale)| [self.location.combine(&location_row(&self.basis, x)), libm::exp(log_scale)];
        causes.iter().zip(log_scales).map(at).collect()
    }

    fn noise(&self) -> Noise {
        Noise::Measured(Sorted::new(&self.noise_values()))
    }
}

fn student_weight(z: f64) -> f64 {
    (STUDENT_DEGREES + 1.0) / (STUDENT_DEGREES + z * z)
}

fn location_row(basis: &SplineBasis, x: f64) -> LocationRow {
    let (first, [a, b, c, d]) = basis.at(x);
    [(0, 1.0), (1, x), (first + 2, a), (first + 3, b), (first + 4, c), (first + 5, d)]
}

/// A constant, then cos(πku)/k, so that one penalty holds quick wiggles back more.
fn scale_features(RankCosines(cosines): &RankCosines) -> Array2<f64> {
    let mut features = Array2::ones((RankCosines::COUNT + 1, cosines.ncols()));
    for (k, cosine) in (1..).zip(cosines.rows()) {
        features.row_mut(k).assign(&(&cosine / k as f64));
    }
    features
}

/// Coefficients of which all but the first few share one learned ridge penalty.
struct Ridge {
    coefficients: DVector<f64>,
    unpenalised: usize,
    penalty: f64,
    effective_size: f64,
}

impl Ridge {
    fn new(unpenalised: usize, penalised: usize) -> Self {
        Self {
            coefficients: DVector::zeros(unpenalised + penalised),
            unpenalised,
            penalty: 1.0,
            effective_size: 0.0,
        }
    }

    /// Solves the penalised normal equations, then updates the penalty.
    fn solve(&mut self, mut gram: DMatrix<f64>, moments: DVector<f64>) {
        let block = self.unpenalised..self.coefficients.len();
        block.clone().for_each(|index| gram[(index, index)] += self.penalty);
        let Some(factor) = gram.cholesky() else {
            // The splines can imitate the line, and only the penalty tells them apart.
            self.penalty *= 10.0;
            return;
        };
        self.coefficients = factor.solve(&moments);
        let inverse = factor.inverse();
        self.effective_size =
            block.clone().map(|index| (1.0 - self.penalty * inverse[(index, index)]).max(0.0)).sum();
        let size: f64 = block.map(|index| self.coefficients[index] * self.coefficients[index]).sum();
        self.penalty = (self.effective_size / size.max(1e-300)).clamp(1e-3, 1e6);
    }

    fn combine(&self, features: &LocationRow) -> f64 {
        features.iter().map(|&(position, value)| self.coefficients[position] * value).sum()
    }
}
