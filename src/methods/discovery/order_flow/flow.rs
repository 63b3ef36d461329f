//! The fitted flow as a whole: densities, samples and interventions.

use std::rc::Rc;

use indexmap::IndexMap;
use serde::Deserialize;
use tsify::Tsify;

use super::basis::FEATURES;
use super::density::Density;
use super::family::Family;
use super::mechanism::Mechanism;
use super::parents::Chooser;
use crate::error::{Error, Result, check_range, quoted_list};
use crate::graph::{Nodes, PartialGraph};
use crate::methods::check_columns;
use crate::methods::discovery::arranged::Arranged;
use crate::numbers::Numbers;
use crate::random::{Purpose, Stream, normal, stream};

/// What to draw from a [`Flow`].
#[derive(Clone, Debug, Deserialize, Tsify)]
#[serde(default, deny_unknown_fields)]
pub struct SampleRequest {
    /// From 1 to 100,000. Default 1,000.
    pub rows: u32,
    pub seed: u32,
    /// Variables to hold at these values, cut loose from their parents.
    #[tsify(type = "Record<string, number>")]
    pub set: IndexMap<String, f64>,
}

impl Default for SampleRequest {
    fn default() -> Self {
        Self { rows: 1000, seed: 0, set: IndexMap::new() }
    }
}

/// An invertible map between the variables, with nothing intervened on, and independent Gaussians.
/// Columns go in and come out in the user's units, in the order of the report's `variables`.
pub struct Flow {
    pub(super) data: Rc<Arranged>,
    pub(super) density: Density,
    /// The flow's own graph, in which every edge has a direction.
    pub(super) dag: PartialGraph,
    /// The same, with only the directions that the data support.
    pub(super) class: PartialGraph,
    order: Vec<usize>,
}

impl Flow {
    pub(super) async fn fit(
        data: Rc<Arranged>,
        chooser: &Chooser,
        order: &[usize],
        [dag, class]: [PartialGraph; 2],
    ) -> Self {
        let (sheet, mut mechanisms) = (&chooser.sheet, Vec::new());
        for child in 0..data.size() {
            let parents = &Vec::from_iter(dag.parents(child).iter());
            mechanisms.push(Mechanism::fit(Family {
                sheet,
                regime: chooser.own_regime(child),
                child,
                parents,
            }));
            chooser.rest().await;
        }
        let (places, scales) = (data.places.clone(), data.scales.clone());
        let density = Density { places, scales, bases: sheet.bases.clone(), mechanisms };
        Self { data, density, dag, class, order: order.to_vec() }
    }

    /// The natural logarithm of each row's density.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidQuery`] unless there is one column of finite numbers for each variable.
    pub fn log_density(&self, variables: &[Vec<f64>]) -> Result<Numbers> {
        let rows = check_columns(variables, self.data.size())?;
        let log_density = |row: usize| self.density.explain(variables.iter().map(|column| column[row])).1;
        Ok((0..rows).map(log_density).collect())
    }

    /// Each variable's Gaussian in these rows. Both are a column per variable.
    pub(crate) fn noise(&self, variables: &[Vec<f64>]) -> Vec<Vec<f64>> {
        let encode = |row: usize| {
            self.density.encode(&self.density.standardise(variables.iter().map(|column| column[row])))
        };
        let rows: Vec<_> = (0..variables[0].len()).map(encode).collect();
        self.data.places.iter().map(|&place| rows.iter().map(|row| row[place].0).collect()).collect()
    }

    /// New rows, as a column per variable.
    ///
    /// # Errors
    ///
    /// [`Error::OutOfRange`], and [`Error::InvalidQuery`] for an unknown variable or an absurd value.
    pub fn sample(&self, request: &SampleRequest) -> Result<Vec<Numbers>> {
        check_range("rows", request.rows, 1..=100_000)?;
        let mut held = vec![None; self.data.size()];
        for (name, &value) in &request.set {
            let variable = self.position(name)?;
            held[variable] = Some(self.data.scales[variable].standardise(value));
        }
        let (mut columns, mut random) =
            (vec![Numbers::default(); held.len()], stream(request.seed, Purpose::Samples));
        for _ in 0..request.rows {
            let row = self.decode(&self.draw(&mut random), &held);
            for (column, &variable) in columns.iter_mut().zip(&self.data.places) {
                column.0.push(finite(self.data.scales[variable].restore(row[variable]))?);
            }
        }
        Ok(columns)
    }

    pub(super) fn position(&self, name: &str) -> Result<usize> {
        let names = &self.data.names;
        names.iter().position(|other| other == name).ok_or_else(|| {
            let list = quoted_list(self.data.places.iter().map(|&place| &names[place]));
            Error::InvalidQuery(format!("it sets \"{name}\", and the variables are {list}"))
        })
    }

    /// The variable and its descendants.
    pub(super) fn downstream(&self, variable: usize) -> Nodes {
        Nodes::one(variable).spread(|node| self.dag.children(node))
    }

    /// The row that these Gaussians give, where the variables with a `held` value keep that.
    pub(super) fn decode(&self, gaussians: &[f64], held: &[Option<f64>]) -> Vec<f64> {
        let (mut row, mut features) = (vec![0.0; held.len()], vec![[0.0; FEATURES]; held.len()]);
        for &at in &self.order {
            row[at] =
                held[at].unwrap_or_else(|| self.density.mechanisms[at].decode(gaussians[at], &features));
            features[at] = self.density.bases[at].features(row[at]);
        }
        row
    }

    pub(super) fn draw(&self, random: &mut Stream) -> Vec<f64> {
        self.density.mechanisms.iter().map(|_| normal(random)).collect()
    }
}

pub fn finite(value: f64) -> Result<f64> {
    let absurd = || Error::InvalidQuery("its values lie too far outside the data".into());
    Some(value).filter(|value| value.is_finite()).ok_or_else(absurd)
}
