//! A traced flow with its parameters.

use nalgebra::DMatrix;
use ndarray::Array2;
use serde::{Deserialize, Serialize};

use crate::compute::Function;
use crate::stats::Scale;

/// The variables are standardised on their way in, and the function's outputs on their way out.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Traced {
    pub input_scales: Vec<Scale>,
    pub output_scales: Vec<Scale>,
    pub parameters: Vec<f32>,
    pub function: Function,
}

impl Traced {
    pub(super) fn outputs(&self, variables: usize) -> Option<usize> {
        let outputs = self.output_scales.len();
        let is_sound = self.function.is_sound(variables, self.parameters.len(), outputs);
        (is_sound && self.input_scales.len() == variables).then_some(outputs)
    }

    pub(super) fn apply(&self, rows: &DMatrix<f64>) -> DMatrix<f64> {
        let standard = Array2::from_shape_fn(rows.shape(), |(row, column)| {
            self.input_scales[column].standardise(rows[(row, column)]) as f32
        });
        let raw = self.function.evaluate(&self.parameters, standard.view());
        DMatrix::from_fn(raw.nrows(), raw.ncols(), |row, column| {
            self.output_scales[column].standardise(raw[[row, column]].into())
        })
    }
}
