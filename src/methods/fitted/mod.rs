//! What a fit does to a row, apart from the rows that it was fitted to, so that it can be saved.

mod curves;
mod implied;
mod linear;
mod traced;

pub use curves::Curves;
pub use implied::implied_by;
pub use linear::{Affine, Linear};
use nalgebra::DMatrix;
use serde::{Deserialize, Serialize};
pub use traced::Traced;

use super::discovery::Density;

const LOG_DENSITY: &str = "log density";

/// A fitted function from one row of variables to some named outputs.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RowMap {
    /// What the outputs mean.
    pub about: String,
    pub outputs: Vec<String>,
    pub form: Form,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Form {
    Linear(Linear),
    Traced(Traced),
    Curves(Curves),
    Triangular(Density),
}

impl RowMap {
    pub(super) fn to_latents(names: Vec<String>, form: Form) -> Self {
        Self { about: "Gives each row’s latents.".into(), outputs: names, form }
    }

    /// The form's outputs are each variable's noise and then, if it has one, the log density.
    pub(super) fn to_noise(variables: &[String], form: Form) -> Self {
        let mut outputs: Vec<String> = variables.iter().map(|name| format!("{name} noise")).collect();
        let has_density = form.outputs(variables.len()) == Some(variables.len() + 1);
        outputs.extend(has_density.then(|| LOG_DENSITY.into()));
        let density = if has_density { ", and each row’s log density" } else { "" };
        Self { about: format!("Gives each variable’s noise given its causes{density}."), outputs, form }
    }

    /// The labels of the environments that have a map of their own.
    pub fn environments(&self) -> Vec<&String> {
        match &self.form {
            Form::Linear(linear) => linear.by_environment.keys().collect(),
            _ => Vec::new(),
        }
    }

    /// Whether its parts fit each other, so that it can be applied to rows of this width.
    pub fn is_sound(&self, variables: usize) -> bool {
        variables > 0 && !self.outputs.is_empty() && self.form.outputs(variables) == Some(self.outputs.len())
    }

    /// From `[row][variable]` to `[row][output]`. Each row's environment is a position in
    /// [`RowMap::environments`], if it is one of those.
    pub fn apply(&self, rows: &DMatrix<f64>, environments: &[Option<usize>]) -> DMatrix<f64> {
        let each_row = |map: &dyn Fn(usize, &[f64]) -> Vec<f64>| {
            let cells = rows.transpose();
            let mapped = cells.as_slice().chunks(rows.ncols()).enumerate().flat_map(|(at, row)| map(at, row));
            DMatrix::from_row_slice(rows.nrows(), self.outputs.len(), &mapped.collect::<Vec<_>>())
        };
        match &self.form {
            Form::Linear(linear) => each_row(&|at, row| linear.apply(row, environments[at])),
            Form::Traced(traced) => traced.apply(rows),
            Form::Curves(curves) => each_row(&|_, row| curves.apply(row)),
            Form::Triangular(density) => each_row(&|_, row| {
                let (mut noise, log_density) = density.explain(row.iter().copied());
                noise.push(log_density);
                noise
            }),
        }
    }
}

impl Form {
    /// How many it gives for rows of this width, or nothing if its parts do not fit.
    fn outputs(&self, variables: usize) -> Option<usize> {
        match self {
            Self::Linear(linear) => linear.outputs(variables),
            Self::Traced(traced) => traced.outputs(variables),
            Self::Curves(curves) => (variables == 2 && curves.is_sound()).then_some(2),
            Self::Triangular(density) => density.is_sound(variables).then_some(variables + 1),
        }
    }
}
