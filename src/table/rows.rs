//! A dataset read a block of rows at a time, so that generated rows need never all exist at once.

use std::ops::Range;
use std::rc::Rc;

use nalgebra::DMatrix;

use super::{Dataset, check_shape};
use crate::error::Result;

pub const BLOCK_ROWS: usize = 256;

/// From an environment's label to its score ∇ log p at some observational points, as `[point][variable]`.
pub type GivenScores = Box<dyn FnMut(&str) -> DMatrix<f64>>;

/// Makes a dataset's cells on demand.
pub trait RowSource {
    /// The rows of one block, as `[row][variable]`. They are the same on every call.
    fn block(&self, rows: Range<usize>) -> DMatrix<f64>;

    /// Present if the experimenter is handed the scores.
    fn given_scores(&self) -> Option<GivenScores>;
}

#[derive(Clone)]
pub struct Rows {
    /// With a source, it has environments and no columns.
    pub dataset: Rc<Dataset>,
    pub source: Option<Rc<dyn RowSource>>,
}

impl From<Dataset> for Rows {
    fn from(dataset: Dataset) -> Self {
        Self { dataset: Rc::new(dataset), source: None }
    }
}

impl Rows {
    pub fn count(&self) -> usize {
        self.dataset
            .environments
            .as_ref()
            .map_or(self.dataset.rows(), |environments| environments.of_row.len())
    }

    pub fn blocks(&self) -> usize {
        self.count().div_ceil(BLOCK_ROWS)
    }

    pub fn range(&self, block: usize) -> Range<usize> {
        block * BLOCK_ROWS..self.count().min((block + 1) * BLOCK_ROWS)
    }

    /// As `[row][variable]`.
    pub fn block(&self, block: usize) -> DMatrix<f64> {
        let (rows, columns) = (self.range(block), &self.dataset.columns);
        match &self.source {
            Some(source) => source.block(rows),
            None => {
                let parts: Vec<&[f64]> = columns.iter().map(|column| &column[rows.clone()]).collect();
                DMatrix::from_vec(rows.len(), columns.len(), parts.concat())
            }
        }
    }

    /// All rows at once.
    ///
    /// # Errors
    ///
    /// [`crate::Error::OversizedTable`] if generated rows would take too much memory.
    pub fn held(&self) -> Result<Rc<Dataset>> {
        if self.source.is_none() {
            return Ok(self.dataset.clone());
        }
        let size = self.dataset.names.len();
        check_shape(self.count(), size)?;
        let mut columns: Vec<Vec<f64>> = (0..size).map(|_| Vec::with_capacity(self.count())).collect();
        for block in (0..self.blocks()).map(|block| self.block(block)) {
            columns.iter_mut().zip(block.column_iter()).for_each(|(column, cells)| column.extend(cells));
        }
        Ok(Rc::new(Dataset { columns, ..Dataset::clone(&self.dataset) }))
    }
}
