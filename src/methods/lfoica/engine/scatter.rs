//! The centre and covariance of the bulk of the data, which far-out rows cannot drag away.

use nalgebra::{DMatrix, DVector};
use ndarray::{Array1, Array2, Axis, s};

use crate::stats::symmetric::Spectrum;

/// They only set the frequencies, so a rough estimate will do.
const MOST_ROWS: usize = 4000;
const MOST_ROUNDS: usize = 16;
/// In standard units. It leaves a width to a column of mostly one value.
const LEAST_VARIANCE: f64 = 1e-10;

pub struct Scatter {
    pub centre: DVector<f64>,
    /// A square root of the covariance: it turns white data into these.
    pub colouring: DMatrix<f64>,
    pub whitening: DMatrix<f64>,
    /// The share of rows that lie far beyond the bulk.
    pub far_share: f64,
}

impl Scatter {
    /// Huber's estimate from `[variable][row]`, in which a row counts for less beyond a set radius.
    pub fn of(values: &Array2<f64>) -> Self {
        let sample = values.slice(s![.., ..;values.ncols().div_ceil(MOST_ROWS)]).to_owned();
        let size = sample.nrows();
        let reach = size as f64 + 5.0 * (2.0 * size as f64).sqrt();
        let mut weights = Array1::<f64>::ones(sample.ncols());
        let mut round = 0;
        loop {
            let centre = sample.dot(&weights) / weights.sum();
            let centred = &sample - &centre.view().insert_axis(Axis(1));
            let products = (&centred * &weights).dot(&centred.t()) / weights.sum();
            let spectrum = Spectrum::of(&DMatrix::from_fn(size, size, |a, b| products[[a, b]]));
            let [colouring, whitening] = [0.5, -0.5]
                .map(|power| spectrum.rebuilt(|variance| libm::pow(variance.max(LEAST_VARIANCE), power)));
            let white = Array2::from_shape_fn((size, size), |at| whitening[at]).dot(&centred);
            let radii = (&white * &white).sum_axis(Axis(0));
            let next = radii.mapv(|squared| (reach / squared).min(1.0));
            // The weights have settled once the data that they keep are white.
            let is_settled = next.dot(&radii) / next.sum() > 0.95 * size as f64;
            round += 1;
            if is_settled || round == MOST_ROUNDS {
                let far = radii.iter().filter(|&&squared| squared > 4.0 * reach).count();
                let far_share = far as f64 / radii.len() as f64;
                return Self { centre: centre.to_vec().into(), colouring, whitening, far_share };
            }
            weights = next;
        }
    }

    pub fn spread(&self, variable: usize) -> f64 {
        self.colouring.row(variable).norm()
    }
}
