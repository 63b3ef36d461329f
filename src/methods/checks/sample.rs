//! The rows that the checks look at, and the checks that need no graph.

use std::cell::OnceCell;

use nalgebra::{DMatrix, DVector};
use wide::f32x4;

use super::feature::{Bar, Feature, likewise, strongest};
use crate::graph::Nodes;
use crate::stats::bulk;
use crate::stats::lanes::{add_scaled, cells};
use crate::table::{Dataset, Runs};

const LEAST_ROWS: usize = 50;
/// A long table is seen through evenly spaced runs of this many neighbouring rows.
const RUN_ROWS: usize = 20;
/// Gaussian values have 3, Laplace ones 6 and exponential ones 9.
const HEAVY_KURTOSIS: f64 = 25.0;
const LEAST_AUTOCORRELATION: f64 = 0.15;

pub struct Sample {
    pub names: Vec<String>,
    /// Positions among the observational rows.
    pub positions: Vec<usize>,
    /// In the user's units.
    pub raw: Vec<Vec<f64>>,
    /// The rows of the sample that the next one follows straight on.
    predecessors: Runs,
    /// Over all observational rows, since a sample would miss the outliers. Empty unless asked for.
    kurtoses: Vec<f64>,
    columns: OnceCell<Vec<Feature>>,
    correlation: OnceCell<DMatrix<f64>>,
}

impl Sample {
    pub fn new(data: &Dataset, most_rows: usize, measures_tails: bool) -> Option<Self> {
        // Rows that are generated on demand have no columns here.
        let rows = data.observational_rows(&mut Vec::new());
        if rows.len() < LEAST_ROWS {
            return None;
        }
        let positions: Vec<usize> = if rows.len() <= most_rows {
            (0..rows.len()).collect()
        } else {
            let runs = most_rows / RUN_ROWS;
            (0..runs).flat_map(|run| (rows.len() * run / runs..).take(RUN_ROWS)).collect()
        };
        let follows = |&at: &usize| {
            positions[at] == positions[at - 1] + 1 && data.gaps.binary_search(&rows[positions[at]]).is_err()
        };
        let predecessors: Vec<usize> = (1..positions.len()).filter(follows).map(|at| at - 1).collect();
        let (all, sampled) = (Runs::of(&rows), Runs::of(&Runs::of(&positions).cells(&rows)));
        let tailed = data.columns.iter().filter(|_| measures_tails);
        Some(Self {
            names: data.names.clone(),
            raw: data.columns.iter().map(|column| sampled.cells(column)).collect(),
            predecessors: Runs::of(&predecessors),
            kurtoses: tailed.map(|column| kurtosis(all.cells(column))).collect(),
            positions,
            columns: OnceCell::new(),
            correlation: OnceCell::new(),
        })
    }

    pub fn columns(&self) -> &[Feature] {
        self.columns.get_or_init(|| self.raw.iter().map(|values| Feature::of(values.clone())).collect())
    }

    pub fn correlation(&self) -> &DMatrix<f64> {
        self.correlation.get_or_init(|| {
            let (columns, size) = (self.columns(), self.names.len());
            // A little more than 1 on the diagonal keeps every block invertible.
            let mut matrix = DMatrix::from_diagonal_element(size, size, 1.0 + 2e-6);
            for (a, b) in Nodes::below(size).pairs() {
                matrix[(a, b)] = columns[a].correlation(&columns[b]);
                matrix[(b, a)] = matrix[(a, b)];
            }
            matrix
        })
    }

    /// What least squares on `given` leaves of a column.
    pub fn residual(&self, column: usize, given: Nodes) -> Feature {
        let (columns, correlation) = (self.columns(), self.correlation());
        let given: Vec<usize> = given.iter().collect();
        let shared = DVector::from_fn(given.len(), |at, _| correlation[(given[at], column)]);
        let factor = correlation.select_rows(&given).select_columns(&given).cholesky();
        let weights = factor.map_or(shared.scale(0.0), |factor| factor.solve(&shared));
        let mut left = columns[column].values.clone();
        given
            .iter()
            .zip(&weights)
            .for_each(|(&other, weight)| add_scaled(&mut left, &columns[other].values, -weight as f32));
        Feature::new(left, self.positions.len())
    }

    pub fn tail_doubt(&self) -> Option<String> {
        let columns = self.kurtoses.iter().zip(&self.names).filter(|&(&size, _)| size > HEAVY_KURTOSIS);
        let ((size, name), others) = strongest(columns.map(|column| (*column.0, column)))?;
        Some(format!(
            "{name} has outliers or heavy tails, with a kurtosis of {size:.0} where Gaussian values have 3{}. \
             A few rows can then make or break an edge. Look at those rows, or take logarithms.",
            likewise(others, "column")
        ))
    }

    pub fn order_doubt(&self) -> Option<String> {
        let bar = Bar::new(self.names.len(), LEAST_AUTOCORRELATION);
        let resemblance = |(column, name): (&Feature, _)| {
            let values = column.squashed();
            let [before, after] = [0, 1].map(|lead| {
                let cells = self.predecessors.cells(&cells(&values)[lead..]);
                Feature::new(bytemuck::pod_collect_to_vec::<_, f32x4>(&cells), cells.len())
            });
            Some((bar.cleared(&before, &after)?, (name, before.correlation(&after))))
        };
        let ((name, size), others) =
            strongest(self.columns().iter().zip(&self.names).filter_map(resemblance))?;
        Some(format!(
            "Each value of {name} depends on the one in the row before, with a correlation of {size:.2}{}. \
             That is harmless if the table is only sorted. If the rows are a time series or come in groups, \
             the answer is less certain than it looks: resample by blocks.",
            likewise(others, "column")
        ))
    }
}

fn kurtosis(mut values: Vec<f64>) -> f64 {
    bulk::standardise(&mut values);
    bulk::sum_of(&values, |four| (four * four) * (four * four)) / values.len() as f64
}
