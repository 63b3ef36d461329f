//! A choice of rows, kept as runs of neighbours so that their cells are copied in bulk.

use std::ops::Range;

pub(crate) struct Runs(Vec<Range<usize>>);

impl Runs {
    pub fn of(rows: &[usize]) -> Self {
        Self(rows.chunk_by(|&row, &next| row + 1 == next).map(|run| run[0]..run[0] + run.len()).collect())
    }

    /// Puts a column's cells in these rows at the end of `cells`, and gives that part.
    pub fn append<'c, T: Copy>(&self, column: &[T], cells: &'c mut Vec<T>) -> &'c mut [T] {
        let start = cells.len();
        self.0.iter().for_each(|run| cells.extend_from_slice(&column[run.clone()]));
        &mut cells[start..]
    }

    pub fn cells<T: Copy>(&self, column: &[T]) -> Vec<T> {
        let mut cells = Vec::new();
        self.append(column, &mut cells);
        cells
    }
}
