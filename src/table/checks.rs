//! What methods ask of a dataset before they fit it. Each refusal or notice names its columns.

use std::collections::BTreeSet;

use nalgebra::DMatrix;

use super::Dataset;
use crate::error::{Error, Result, quoted_list};
use crate::notice::{Notice, NoticeCode};

const FEW_VALUES: usize = 10;

impl Dataset {
    pub fn check_two_columns(&self) -> Result<()> {
        if self.names.len() >= 2 {
            return Ok(());
        }
        let mut found =
            if self.names.is_empty() { "none".into() } else { format!("only {}", quoted_list(&self.names)) };
        if !self.text_columns.is_empty() {
            found += &format!(" (not numeric: {})", quoted_list(&self.text_columns));
        }
        Err(Error::TooFewColumns { found })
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

/// Refuses a constant column, and gives a notice for one with few values. It needs at least one.
pub fn check_variety(name: &str, values: &[f64]) -> Result<Option<Notice>> {
    let mut distinct = BTreeSet::new();
    for value in values {
        // Adding zero turns −0 into 0.
        if distinct.insert((value + 0.0).to_bits()) && distinct.len() > FEW_VALUES {
            break;
        }
    }
    let distinct = distinct.len();
    if distinct == 1 {
        return Err(Error::ConstantColumn { column: name.into(), value: values[0], rows: values.len() });
    }
    if values.iter().any(|value| value.abs() > f64::MAX / 2.0) {
        return Err(Error::InvalidTable(format!(
            "the values in column \"{name}\" are too far apart to subtract"
        )));
    }
    Ok((distinct <= FEW_VALUES && 2 * distinct <= values.len()).then(|| {
        NoticeCode::FewValues.says(format!(
            "Column \"{name}\" has only {distinct} distinct values, and this method is made for continuous ones."
        ))
    }))
}

/// Refuses columns of which some mix has less than `least_variance` in standard units.
pub fn check_independent(names: &[String], correlation: &DMatrix<f64>, least_variance: f64) -> Result<()> {
    let eigen = correlation.clone().symmetric_eigen();
    let flat: Vec<usize> =
        (0..names.len()).filter(|&axis| eigen.eigenvalues[axis] < least_variance).collect();
    let is_involved =
        |&column: &usize| flat.iter().any(|&axis| eigen.eigenvectors[(column, axis)].abs() > 1e-3);
    let columns = quoted_list((0..names.len()).filter(is_involved).map(|column| &names[column]));
    if flat.is_empty() { Ok(()) } else { Err(Error::CollinearColumns { columns }) }
}
