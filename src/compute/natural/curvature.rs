//! The running Fisher matrix and its Cholesky factor.
//!
//! Large models keep only blocks along the diagonal, so the cost is linear in their size.

use std::ops::Range;

use nalgebra::DMatrix;
use ndarray::linalg::general_mat_mul;
use ndarray::{Array2, ArrayView1, ArrayView2, ArrayViewMut1, ArrayViewMut2, s};

/// Larger blocks are dearer, and no better: there are too few rows per round to estimate them.
const LARGEST_BLOCK: usize = 320;
/// Columns that are worked on together, so that nearly all the work is matrix products.
const PANEL: usize = 64;
/// The share of the old matrix that a refresh keeps.
const MEMORY: f32 = 0.78;
const DAMPING: f32 = 0.012;

/// Both matrices are `[parameter][place in its block]`, with the lower triangles filled.
#[derive(Clone, Debug)]
pub struct Curvature {
    fisher: Array2<f32>,
    pub factor: Array2<f32>,
    ties: Vec<f32>,
    pub is_empty: bool,
}

impl Curvature {
    pub fn new(ties: &[f32]) -> Self {
        let block = ties.len().div_ceil(ties.len().div_ceil(LARGEST_BLOCK));
        let zeros = Array2::zeros((ties.len(), block));
        Self { fisher: zeros.clone(), factor: zeros, ties: ties.to_vec(), is_empty: true }
    }

    fn blocks(&self) -> Vec<Range<usize>> {
        let (count, block) = self.fisher.dim();
        (0..count).step_by(block).map(|start| start..count.min(start + block)).collect()
    }

    /// Blends in the mean outer product of `gradients`, given as `[parameter][row]`, and refactorises.
    pub fn absorb(&mut self, gradients: ArrayView2<f32>) {
        let memory = if std::mem::take(&mut self.is_empty) { 0.0 } else { MEMORY };
        let weight = (1.0 - memory) / gradients.ncols() as f32;
        for block in self.blocks() {
            for start in block.clone().step_by(PANEL) {
                let end = block.end.min(start + PANEL);
                let (rows, columns) =
                    (gradients.slice(s![start..end, ..]), gradients.slice(s![block.start..end, ..]));
                let mut strip = self.fisher.slice_mut(s![start..end, ..end - block.start]);
                general_mat_mul(weight, &rows, &columns.t(), memory, &mut strip);
            }
            // Rounding can cost a nearly singular matrix its positivity. If all fail, training has diverged.
            if ![1e-4, 1e-2, 1.0].into_iter().any(|inflation| self.factorise(block.clone(), inflation)) {
                self.factor.fill(f32::NAN);
            }
        }
    }

    fn factorise(&mut self, block: Range<usize>, inflation: f32) -> bool {
        let part = s![block.clone(), ..block.len()];
        let mut matrix = self.factor.slice_mut(part);
        matrix.assign(&self.fisher.slice(part));
        for (at, index) in block.enumerate() {
            let tie_before = index.checked_sub(1).map_or(0.0, |before| self.ties[before]);
            matrix[[at, at]] = (1.0 + inflation) * matrix[[at, at]] + tie_before + self.ties[index] + DAMPING;
            if at > 0 {
                matrix[[at, at - 1]] -= tie_before;
            }
        }
        cholesky(matrix).is_some()
    }

    pub fn solve(&self, slope: &[f32]) -> Vec<f32> {
        let mut solution = slope.to_vec();
        for block in self.blocks() {
            let factor = self.factor.slice(s![block.clone(), ..]);
            let values = &mut solution[block];
            for (at, row) in factor.rows().into_iter().enumerate() {
                values[at] =
                    (values[at] - row.slice(s![..at]).dot(&ArrayView1::from(&values[..at]))) / row[at];
            }
            for (at, row) in factor.outer_iter().enumerate().rev() {
                values[at] /= row[at];
                let known = values[at];
                ArrayViewMut1::from(&mut values[..at]).scaled_add(-known, &row.slice(s![..at]));
            }
        }
        solution
    }
}

/// Replaces the lower triangle by its Cholesky factor, a panel of columns at a time.
fn cholesky(mut matrix: ArrayViewMut2<f32>) -> Option<()> {
    let size = matrix.nrows();
    for start in (0..size).step_by(PANEL) {
        let width = PANEL.min(size - start);
        let (done, mut panel) =
            matrix.multi_slice_mut((s![start.., ..start], s![start.., start..start + width]));
        general_mat_mul(-1.0, &done, &done.slice(s![..width, ..]).t(), 1.0, &mut panel);

        let corner = DMatrix::from_fn(width, width, |row, column| f64::from(panel[[row, column]]))
            .cholesky()?
            .unpack();
        let inverse = corner.solve_lower_triangular(&DMatrix::identity(width, width))?;
        let inverse = Array2::from_shape_fn((width, width), |at| inverse[at] as f32);
        let below = panel.slice(s![width.., ..]).dot(&inverse.t());
        panel.slice_mut(s![width.., ..]).assign(&below);
        panel
            .slice_mut(s![..width, ..])
            .indexed_iter_mut()
            .for_each(|(at, value)| *value = corner[at] as f32);
    }
    Some(())
}
