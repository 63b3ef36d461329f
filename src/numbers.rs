//! Runs of numbers in reports and views.

use std::ops::Deref;

use nalgebra::DMatrix;
use ndarray::Array2;
use schemars::JsonSchema;
use serde::{Serialize, Serializer};
use tsify::Tsify;

/// A `Float64Array` in JavaScript, and an array in JSON.
#[derive(Clone, Debug, Default, PartialEq, JsonSchema, Tsify)]
#[tsify(type = "Float64Array")]
pub struct Numbers(pub Vec<f64>);

impl Numbers {
    pub fn rows_of(matrix: &DMatrix<f64>) -> Vec<Self> {
        matrix.row_iter().map(|row| row.iter().copied().collect()).collect()
    }

    pub fn columns(rows: &Array2<f64>) -> Vec<Self> {
        rows.columns().into_iter().map(|column| Self(column.to_vec())).collect()
    }
}

impl Deref for Numbers {
    type Target = [f64];
    fn deref(&self) -> &[f64] {
        &self.0
    }
}

impl<T: Into<f64>> FromIterator<T> for Numbers {
    fn from_iter<I: IntoIterator<Item = T>>(values: I) -> Self {
        Self(values.into_iter().map(Into::into).collect())
    }
}

impl Serialize for Numbers {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[cfg(all(feature = "js", target_arch = "wasm32"))]
        if std::any::type_name::<S::Ok>() == std::any::type_name::<wasm_bindgen::JsValue>() {
            return serde_wasm_bindgen::preserve::serialize(
                &js_sys::Float64Array::from(&self.0[..]),
                serializer,
            );
        }
        self.0.serialize(serializer)
    }
}
