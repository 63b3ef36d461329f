//! Checked data, and what is asked of them.

use std::rc::Rc;

use nalgebra::DMatrix;
use ndarray::Array2;

use super::SourcesTask;
use super::engine::Scatter;
use super::series::{Var, blame_drift};
use crate::error::{Error, Result, quoted_list};
use crate::graph::FoundEdge;
use crate::methods::matrices::mapped;
use crate::methods::standard::Standard;
use crate::table::Dataset;

pub const MAX_FACTOR: i32 = 8;
pub const LEAST_ROWS: usize = 50;
const MAX_COLUMNS: usize = 10;
const MAX_SOURCES: usize = 24;

#[derive(Clone, Copy)]
pub struct Request {
    pub method: &'static str,
    pub task: SourcesTask,
    /// The number of sources, or a series' factor. Without it, several are compared.
    pub count: Option<usize>,
    pub restarts: u32,
}

pub struct Problem {
    pub request: Request,
    /// In units of the bulk's spread, so that outliers do not change what a large weight is.
    pub standard: Standard,
    /// Present for a series.
    pub var: Option<Rc<Var>>,
    pub seed: u32,
}

impl Problem {
    pub fn new(request: Request, data: &Dataset, seed: u32) -> Result<Self> {
        check_sizes(request, data)?;
        let is_series = request.task == SourcesTask::Subsampled;
        let mut standard = Standard::new(data, LEAST_ROWS)
            .map_err(|error| if is_series { blame_drift(error, data) } else { error })?;
        let scatter = Scatter::of(&standard.values);
        for (variable, scale) in standard.scales.iter_mut().enumerate() {
            let spread = scatter.spread(variable);
            scale.spread *= spread;
            standard.values.row_mut(variable).mapv_inplace(|value| value / spread);
        }
        let var = is_series.then(|| Var::new(&mut standard, data).map(Rc::new)).transpose()?;
        Ok(Self { request, standard, var, seed })
    }

    pub fn size(&self) -> usize {
        self.standard.size()
    }

    /// What the sources mix into, as `[variable][row]`: the data, or a series' residuals.
    pub fn mixtures(&self) -> &Array2<f64> {
        self.var.as_ref().map_or(&self.standard.values, |var| &var.residuals)
    }

    /// How many frequencies the final fits use, and how many the search.
    pub fn frequencies(&self) -> [usize; 2] {
        match (self.request.task, self.size()) {
            (_, 2) => [128, 64],
            (_, 3) => [192, 96],
            (SourcesTask::Subsampled, ..=5) => [256, 128],
            (SourcesTask::Subsampled, _) | (_, ..=5) => [384, 128],
            (SourcesTask::MeasurementError, ..=7) => [384, 192],
            _ => [512, 256],
        }
    }

    /// The entries of `[to][from]` that are not 0, in the user's units.
    pub fn edges(&self, weights: &DMatrix<f64>) -> Vec<FoundEdge> {
        let Standard { names, scales, .. } = &self.standard;
        let restore = |to: usize, from: usize, weight| weight * (scales[to].spread / scales[from].spread);
        FoundEdge::of_matrix(names, &mapped(weights, &restore))
    }
}

pub fn most_sources(columns: usize) -> usize {
    (4 * columns).min(MAX_SOURCES)
}

fn check_sizes(Request { method, task, count, .. }: Request, data: &Dataset) -> Result<()> {
    data.check_two_columns()?;
    let columns = data.names.len();
    if task == SourcesTask::CommonCause && columns > 2 {
        return Err(Error::TooManyColumns { count: columns, columns: quoted_list(&data.names) });
    }
    if columns > MAX_COLUMNS {
        let advice = "Select fewer columns".into();
        return Err(Error::TooManyVariables { method, limit: MAX_COLUMNS, count: columns, advice });
    }
    match count.filter(|_| task != SourcesTask::Subsampled) {
        Some(sources) if sources < columns => Err(Error::TooFewSources { sources, columns }),
        Some(sources) if sources > most_sources(columns) => {
            Err(Error::TooManySources { sources, columns, limit: most_sources(columns) })
        }
        _ => Ok(()),
    }
}
