//! Plain vector autoregression: each row regressed on the one before it.

use std::cell::OnceCell;

use nalgebra::DMatrix;
use ndarray::Array2;

use crate::error::{Error, Result};
use crate::methods::lfoica::engine::{Descent, Residuals};
use crate::methods::lfoica::problem::{LEAST_ROWS, MAX_FACTOR};
use crate::methods::matrices::{across, mapped, matrix, plus, scaled};
use crate::methods::standard::Standard;
use crate::notice::NoticeCode;
use crate::stats::symmetric::whitener;
use crate::stats::{correlations, mean, spectral_radius, standardised};
use crate::table::Dataset;

/// A random walk's estimated radius falls short of 1 by less than this over the rows, 95 times in 100.
const UNIT_ROOT_MARGIN: f64 = 14.0;

pub struct Var {
    /// From one row to the next, as `[to][from]`.
    pub lag: DMatrix<f64>,
    /// The rows whose successor is the next in time.
    pub origins: Vec<usize>,
    /// `[variable][origin]`
    pub residuals: Array2<f64>,
    /// Multiplied from the left and the right, they turn an error in `lag` into standard errors.
    precision: [DMatrix<f64>; 2],
    /// By factor, each found when it is first asked for.
    roots: [OnceCell<DMatrix<f64>>; MAX_FACTOR as usize],
}

impl Var {
    /// Adds a notice to `standard` if the series has breaks.
    pub fn new(standard: &mut Standard, data: &Dataset) -> Result<Self> {
        let rows = data.observational_rows(&mut Vec::new());
        let is_adjacent =
            |&at: &usize| rows[at + 1] == rows[at] + 1 && data.gaps.binary_search(&rows[at + 1]).is_err();
        let origins: Vec<usize> = (0..rows.len() - 1).filter(is_adjacent).collect();
        let (size, pairs) = (standard.size(), origins.len());
        if pairs + 1 < LEAST_ROWS {
            return Err(Error::BrokenSeries { pairs, needed: LEAST_ROWS - 1 });
        }
        if pairs + 1 < rows.len() {
            let breaks = rows.len() - 1 - pairs;
            let message =
                format!("Breaks in the series: {breaks}. Only the {pairs} pairs of adjacent rows are used.");
            standard.notices.push(NoticeCode::DroppedRows.says(message));
        }

        let [before, after] = [0, 1].map(|shift| {
            let values =
                matrix(pairs, size, &|at, variable| standard.values[[variable, origins[at] + shift]]);
            let means: Vec<f64> = values.as_slice().chunks(pairs).map(mean).collect();
            mapped(&values, &|_, variable, value| value - means[variable])
        });
        let past = across(&before, &before).cholesky().ok_or(Error::PredictableSeries)?;
        let lag = past.solve(&across(&before, &after)).transpose();
        check_stable(spectral_radius(&lag), pairs)?;

        let residuals = plus(&after, &(&before * &lag.transpose()), -1.0);
        let whitening = whitener(&scaled(&across(&residuals, &residuals), 1.0 / pairs as f64))
            .filter(|whitening| whitening.amax() < 1e4)
            .ok_or(Error::PredictableSeries)?;
        let residuals = Array2::from_shape_vec((size, pairs), residuals.data.into()).expect("the same cells");
        Ok(Self { lag, origins, residuals, precision: [whitening, past.l()], roots: Default::default() })
    }

    pub fn size(&self) -> usize {
        self.lag.nrows()
    }

    /// How far `factor` steps of a transition are from the regression, in standard errors.
    pub fn errors(&self, transition: &DMatrix<f64>, factor: usize) -> DMatrix<f64> {
        &self.precision[0] * &plus(&power(transition, factor), &self.lag, -1.0) * &self.precision[1]
    }

    /// The real root of `lag` that descent from a multiple of the identity reaches. That is normally
    /// the principal root, and where no real root exists it is the nearest thing to one.
    pub fn root(&self, factor: usize) -> &DMatrix<f64> {
        self.roots[factor - 1].get_or_init(|| self.find_root(factor))
    }

    fn find_root(&self, factor: usize) -> DMatrix<f64> {
        let size = self.size();
        let gaps = |values: &[f64]| {
            plus(&power(&DMatrix::from_column_slice(size, size, values), factor), &self.lag, -1.0).data.into()
        };
        let start = DMatrix::from_diagonal_element(
            size,
            size,
            libm::pow(spectral_radius(&self.lag), 1.0 / factor as f64),
        );
        let mut descent = Descent::new(&Residuals(&gaps), start.as_slice().to_vec(), 10.0);
        _ = (0..30).find(|_| descent.step(&Residuals(&gaps)) < 1e-10);
        DMatrix::from_vec(size, size, descent.at)
    }
}

fn power(matrix: &DMatrix<f64>, exponent: usize) -> DMatrix<f64> {
    (1..exponent).fold(matrix.clone(), |power, _| power * matrix)
}

fn check_stable(radius: f64, pairs: usize) -> Result<()> {
    let limit = (1.0 - UNIT_ROOT_MARGIN / pairs as f64).clamp(0.9, 0.9995);
    if radius < limit { Ok(()) } else { Err(Error::UnstableSeries { radius }) }
}

/// One growing mode swamps all columns of an explosive series, and then they look collinear.
pub fn blame_drift(error: Error, data: &Dataset) -> Error {
    let check = |column: &Vec<f64>| {
        let values = standardised(column);
        let [before, after] = [&values[..values.len() - 1], &values[1..]].map(|part| [part.to_vec()]);
        check_stable(correlations(&before, &after)[0][0].abs(), values.len())
    };
    match error {
        Error::CollinearColumns { .. } => data.columns.iter().try_for_each(check).err().unwrap_or(error),
        other => other,
    }
}
