//! A dataset that has passed the usual checks, in standard units.

use nalgebra::DMatrix;
use ndarray::{Array2, CowArray, Ix2};
use rand::seq::index;
use wide::f64x4;

use super::Findings;
use crate::error::{Error, Result};
use crate::notice::{Notice, NoticeCode};
use crate::random::{Purpose, stream};
use crate::stats::{Scale, bulk, order};
use crate::table::{Dataset, Runs, check_independent, check_variety};

/// A sum of columns that was rounded to five digits still falls below this.
const LEAST_VARIANCE: f64 = 1e-9;
const BLOCK_ROWS: usize = 512;

pub struct Standard {
    pub names: Vec<String>,
    pub scales: Vec<Scale>,
    /// `[variable][row]`, with mean 0 and variance 1.
    pub values: Array2<f64>,
    pub correlation: DMatrix<f64>,
    pub notices: Vec<Notice>,
}

impl Standard {
    /// Takes the observational rows.
    pub fn new(data: &Dataset, least_rows: usize) -> Result<Self> {
        let mut notices = Vec::new();
        let mut standard = Self::of_rows(data, &data.observational_rows(&mut notices), least_rows)?;
        standard.notices.splice(..0, notices);
        Ok(standard)
    }

    /// Refuses too few columns or rows, and constant or collinear columns.
    pub fn of_rows(data: &Dataset, rows: &[usize], least_rows: usize) -> Result<Self> {
        Self::check_shape(data, rows.len(), least_rows)?;
        let size = data.names.len();
        let (mut cells, mut scales, mut notices) =
            (Vec::with_capacity(size * rows.len()), Vec::new(), Vec::new());
        let runs = Runs::of(rows);
        for (name, column) in data.names.iter().zip(&data.columns) {
            let own = runs.append(column, &mut cells);
            notices.extend(check_variety(name, own)?);
            scales.push(bulk::standardise(own));
        }
        let mut correlation = DMatrix::zeros(size, size);
        // A block of rows at a time stays in the cache.
        for start in (0..rows.len()).step_by(BLOCK_ROWS) {
            let block = |at: usize| &cells[at * rows.len()..][start..rows.len().min(start + BLOCK_ROWS)];
            for a in 0..size {
                for b in 0..=a {
                    correlation[(a, b)] += bulk::dot(block(a), block(b)) / rows.len() as f64;
                    correlation[(b, a)] = correlation[(a, b)];
                }
            }
        }
        let values = Array2::from_shape_vec((size, rows.len()), cells).expect("each column has every row");
        notices.extend(check_independent(&data.names, &correlation, LEAST_VARIANCE)?);
        Ok(Self { names: data.names.clone(), scales, values, correlation, notices })
    }

    /// Refuses too few columns, or too few rows for them.
    pub fn check_shape(data: &Dataset, rows: usize, least_rows: usize) -> Result<()> {
        data.check_two_columns()?;
        let needed = least_rows.max(data.names.len() + 5);
        if rows < needed { Err(Error::TooFewRows { rows, needed }) } else { Ok(()) }
    }

    pub fn size(&self) -> usize {
        self.names.len()
    }

    pub fn rows(&self) -> usize {
        self.values.ncols()
    }

    pub fn column(&self, column: usize) -> &[f64] {
        self.values.row(column).to_slice().expect("a variable's values are contiguous")
    }

    /// The same data, with the columns in this order.
    pub fn rearranged(self, columns: &[usize]) -> Self {
        let cells = columns.iter().map(|&column| self.column(column)).collect::<Vec<_>>().concat();
        Self {
            names: columns.iter().map(|&column| self.names[column].clone()).collect(),
            scales: columns.iter().map(|&column| self.scales[column]).collect(),
            values: Array2::from_shape_vec(self.values.dim(), cells).expect("the shape is the same"),
            correlation: self.correlation.select_rows(columns).select_columns(columns),
            notices: self.notices,
        }
    }

    /// The values of all rows, or of a random `most` of them with a notice.
    pub fn at_most(&self, most: usize, seed: u32) -> (CowArray<'_, f64, Ix2>, Option<Notice>) {
        if self.rows() <= most {
            return (self.values.view().into(), None);
        }
        let rows = index::sample(&mut stream(seed, Purpose::Subsample), self.rows(), most).into_vec();
        let values =
            Array2::from_shape_fn((self.size(), most), |(column, at)| self.values[[column, rows[at]]]);
        let message = format!("The search used a random {most} of the {} rows.", self.rows());
        (values.into(), Some(NoticeCode::Subsampled.says(message)))
    }

    /// The columns, sorted by a number that neither units nor signs change, and that two hardly ever share.
    pub fn intrinsic_order(&self) -> Vec<usize> {
        let key = |column: usize| {
            let size = bulk::sum_of(self.column(column), f64x4::abs);
            self.correlation.column(column).norm_squared() + size / self.rows() as f64
        };
        order(&(0..self.size()).map(key).collect::<Vec<_>>())
    }

    /// Findings about these data that hold only a verdict so far.
    pub fn findings(&self, verdict: String) -> Findings {
        Findings {
            verdict,
            variables: self.names.clone(),
            rows: self.rows() as u32,
            notices: self.notices.clone(),
            ..Findings::default()
        }
    }
}
