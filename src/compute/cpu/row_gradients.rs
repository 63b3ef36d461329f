//! Each row's own share of the totals, for optimisers that need more than their sum.

use bytemuck::cast_ref;
use ndarray::ArrayViewMut2;
use wide::f32x4;

use super::kernels::{self, Lane, TILE_ROWS};

/// `[tile][total]`, with each value divided by the number of rows. The last total is the loss.
#[derive(Clone, Debug, Default)]
pub struct RowGradients {
    pub(super) lanes: Vec<Lane>,
    pub(super) totals: usize,
    pub(super) rows: usize,
}

impl RowGradients {
    pub fn means(&self) -> Vec<f32> {
        let mut sums = vec![f32x4::ZERO; self.totals];
        self.lanes.chunks(self.totals).for_each(|tile| kernels::total(&mut sums, tile));
        sums.into_iter().map(kernels::sum).collect()
    }

    /// The mean over rows of (gradient · direction)².
    pub fn mean_square_along(&self, direction: &[f32]) -> f32 {
        let squares = self.lanes.chunks(self.totals).map(|tile| {
            let mut along = Lane::default();
            kernels::weighted_sum(&mut along, tile, direction.iter(), 0.0);
            along.iter().map(|&value| kernels::sum(value * value)).sum::<f32>()
        });
        squares.sum::<f32>() * self.rows as f32
    }

    /// Fills `[parameter][row]` with the gradients of the first rows. Past the batch it gives zeros.
    pub fn copy_rows(&self, mut into: ArrayViewMut2<f32>) {
        for (parameter, mut row) in into.rows_mut().into_iter().enumerate() {
            let row = row.as_slice_mut().expect("a row is contiguous");
            for (values, tile) in row.chunks_mut(TILE_ROWS).zip(self.lanes.chunks(self.totals)) {
                let shares: &[f32; TILE_ROWS] = cast_ref(&tile[parameter]);
                values.iter_mut().zip(shares).for_each(|(value, share)| *value = share * self.rows as f32);
            }
        }
    }

    pub fn loss(&self) -> f32 {
        self.lanes.chunks(self.totals).flat_map(|tile| tile[self.totals - 1]).map(kernels::sum).sum()
    }
}
