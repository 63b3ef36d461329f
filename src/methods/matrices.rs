//! Matrix operations that are compiled once. Each use of one of nalgebra's closures, views or operators on
//! owned values is compiled afresh, at up to a kilobyte of WebAssembly.

use std::ops::Range;

use nalgebra::DMatrix;

#[inline(never)]
pub fn matrix(rows: usize, columns: usize, entry: &dyn Fn(usize, usize) -> f64) -> DMatrix<f64> {
    DMatrix::from_fn(rows, columns, entry)
}

/// From each entry's row, column and value.
#[inline(never)]
pub fn mapped(from: &DMatrix<f64>, entry: &dyn Fn(usize, usize, f64) -> f64) -> DMatrix<f64> {
    matrix(from.nrows(), from.ncols(), &|row, column| entry(row, column, from[(row, column)]))
}

#[inline(never)]
pub fn block(from: &DMatrix<f64>, rows: Range<usize>, columns: Range<usize>) -> DMatrix<f64> {
    matrix(rows.len(), columns.len(), &|row, column| from[(rows.start + row, columns.start + column)])
}

#[inline(never)]
pub fn picked(from: &DMatrix<f64>, rows: &[usize], columns: &[usize]) -> DMatrix<f64> {
    matrix(rows.len(), columns.len(), &|row, column| from[(rows[row], columns[column])])
}

#[inline(never)]
pub fn picked_rows(from: &DMatrix<f64>, rows: &[usize]) -> DMatrix<f64> {
    matrix(rows.len(), from.ncols(), &|row, column| from[(rows[row], column)])
}

/// AᵀB.
#[inline(never)]
pub fn across(first: &DMatrix<f64>, second: &DMatrix<f64>) -> DMatrix<f64> {
    &first.transpose() * second
}

#[inline(never)]
pub fn scaled(from: &DMatrix<f64>, factor: f64) -> DMatrix<f64> {
    from * factor
}

/// A + factor·B.
#[inline(never)]
pub fn plus(first: &DMatrix<f64>, second: &DMatrix<f64>, factor: f64) -> DMatrix<f64> {
    let mut sum = first.clone();
    sum.as_mut_slice().iter_mut().zip(second.as_slice()).for_each(|(sum, term)| *sum += factor * term);
    sum
}

/// xᵀAx, for a column x.
#[inline(never)]
pub fn quadratic(form: &DMatrix<f64>, column: &DMatrix<f64>) -> f64 {
    column.as_slice().iter().zip((form * column).as_slice()).map(|(a, b)| a * b).sum()
}

/// Nothing, if it is 0.
#[inline(never)]
pub fn unit(column: &DMatrix<f64>) -> Option<DMatrix<f64>> {
    let length = column.as_slice().iter().map(|entry| entry * entry).sum::<f64>().sqrt();
    (length > 0.0).then(|| scaled(column, length.recip()))
}
