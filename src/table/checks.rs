//! What methods ask of a dataset before they fit it. Each refusal or notice names its columns.

use nalgebra::DMatrix;

use super::Dataset;
use crate::error::{Error, Result, quoted_list};
use crate::notice::{Notice, NoticeCode};
use crate::stats::symmetric::Spectrum;

const FEW_VALUES: usize = 10;
/// A sum of columns that was rounded to three digits falls below this variance.
const NEARLY_FLAT: f64 = 2e-5;

impl Dataset {
    pub fn check_two_columns(&self) -> Result<()> {
        if self.names.len() >= 2 {
            return Ok(());
        }
        let found =
            if self.names.is_empty() { "none".into() } else { format!("only {}", quoted_list(&self.names)) };
        Err(Error::TooFewColumns { found: found + &self.left_out() })
    }

    /// For the end of a clause that counts the columns: those that were not counted, if any.
    pub(crate) fn left_out(&self) -> String {
        if self.text_columns.is_empty() {
            return String::new();
        }
        format!(" (not numeric: {})", quoted_list(&self.text_columns))
    }

    /// The rows in which nothing was intervened on, with a notice if there are others.
    pub fn observational_rows(&self, notices: &mut Vec<Notice>) -> Vec<usize> {
        let is_observational = |&row: &usize| {
            self.environments.as_ref().is_none_or(|environments| environments.of_row[row] == 0)
        };
        let rows: Vec<usize> = (0..self.rows()).filter(is_observational).collect();
        if rows.len() < self.rows() {
            let message =
                format!("This method uses only the {} observational rows, of {}.", rows.len(), self.rows());
            notices.push(NoticeCode::DroppedRows.says(message));
        }
        rows
    }
}

/// How many distinct finite values there are, if that is one, or a few that repeat.
pub(super) fn few_values(values: &[f64]) -> Option<usize> {
    let (mut distinct, mut count) = ([f64::NAN; FEW_VALUES], 0);
    for &value in values {
        // Comparing with all is faster than stopping at a match that cannot be foreseen.
        if distinct.iter().fold(value.is_finite(), |is_new, &known| is_new & (known != value)) {
            *distinct.get_mut(count)? = value;
            count += 1;
        }
    }
    (count == 1 || 2 * count <= values.len()).then_some(count)
}

/// Refuses a constant column, and gives a notice for one with few values. It needs at least one.
pub fn check_variety(name: &str, values: &[f64]) -> Result<Option<Notice>> {
    let distinct = few_values(values);
    if distinct == Some(1) {
        return Err(Error::ConstantColumn { column: name.into(), value: values[0], rows: values.len() });
    }
    if values.iter().any(|value| value.abs() > f64::MAX / 2.0) {
        return Err(Error::InvalidTable(format!(
            "the values in column \"{name}\" are too far apart to subtract"
        )));
    }
    Ok(distinct.map(|distinct| {
        NoticeCode::FewValues.says(format!(
            "Column \"{name}\" has only {distinct} distinct values, and this method is made for continuous ones."
        ))
    }))
}

/// Refuses columns of which some mix has less than `least_variance` in standard units, and gives a
/// notice if one comes close.
pub fn check_independent(
    names: &[String],
    correlation: &DMatrix<f64>,
    least_variance: f64,
) -> Result<Option<Notice>> {
    // A factorisation shows cheaply that no mix comes close, which is the usual case.
    let mut lowered = correlation.clone();
    (0..names.len()).for_each(|at| lowered[(at, at)] -= least_variance.max(NEARLY_FLAT));
    if lowered.cholesky().is_some() {
        return Ok(None);
    }
    let spectrum = Spectrum::of(correlation);
    let flatter_than = |variance: f64, least_weight: f64| {
        let flat: Vec<usize> = (0..names.len()).filter(|&axis| spectrum.values[axis] < variance).collect();
        let is_involved =
            |&column: &usize| flat.iter().any(|&axis| spectrum.vectors[(column, axis)].abs() > least_weight);
        (!flat.is_empty()).then(|| quoted_list((0..names.len()).filter(is_involved).map(|at| &names[at])))
    };
    if let Some(columns) = flatter_than(least_variance, 1e-3) {
        return Err(Error::CollinearColumns { columns });
    }
    Ok(flatter_than(NEARLY_FLAT, 1e-2).map(|columns| {
        NoticeCode::NearlyCollinear.says(format!(
            "The columns {columns} are almost linear functions of each other. If one was computed from the others, leave it out."
        ))
    }))
}
