//! Puts a run's fitted model to use.

use std::rc::Rc;

use ndarray::{Array2, ArrayView2};

use super::Run;
use crate::error::{Error, Result};
use crate::methods::cauca::LatentModel;
use crate::methods::discovery::Flow;
use crate::methods::fitted::RowMap;
use crate::methods::umni::Combination;
use crate::methods::{Answer, Findings, Query, check_columns};
use crate::numbers::Numbers;

impl Run {
    /// Applies the learned unmixing to any rows: a column per variable in, a column per latent out.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidQuery`] if the method learns no unmixing, or the columns do not fit it.
    pub fn unmix(&self, variables: &[Vec<f64>]) -> Result<Vec<Numbers>> {
        self.apply(variables, |model, rows| model.encode(rows))
    }

    /// The inverse of [`Run::unmix`], with the same errors.
    pub fn mix(&self, latents: &[Vec<f64>]) -> Result<Vec<Numbers>> {
        self.apply(latents, |model, rows| model.decode(rows))
    }

    fn apply(
        &self,
        columns: &[Vec<f64>],
        map: fn(&dyn LatentModel, ArrayView2<f64>) -> Array2<f64>,
    ) -> Result<Vec<Numbers>> {
        self.check_health()?;
        let model = self
            .fit
            .latent_model()
            .ok_or_else(|| Error::InvalidQuery(format!("{} learns no unmixing", self.method.label())))?;
        let size = model.design().graph.names().len();
        let rows = check_columns(columns, size)?;
        let mapped =
            map(model, Array2::from_shape_fn((rows, size), |(row, column)| columns[column][row]).view());
        Ok(Numbers::columns(&mapped))
    }

    /// The fitted joint density, which gives log-densities and samples.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidQuery`] unless the method is `order-flow` and has fitted a graph.
    pub fn flow(&self) -> Result<Rc<Flow>> {
        self.check_health()?;
        let lacking = || Error::InvalidQuery("it needs a fitted flow, which only order-flow has".into());
        self.fit.flow().ok_or_else(lacking)
    }

    /// Sums the environments' score differences, with a weight for each but the observational one.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidQuery`] if the method compares no scores, or has not read the rows yet.
    pub fn combine(&self, weights: &[f64]) -> Result<Combination> {
        self.fit.combine(weights)
    }

    /// Answers a what-if question from the fit as it stands.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidQuery`] for an unknown variable or an absurd value.
    pub fn ask(&self, query: &Query) -> Result<Answer> {
        self.check_health()?;
        query.check_names(self.fit.settable())?;
        self.fit.answer(self.findings(), query)
    }

    pub(crate) fn row_map(&self) -> Option<RowMap> {
        self.fit.row_map()
    }

    fn findings(&self) -> &Findings {
        self.findings.get_or_init(|| Findings { latents: None, ..self.fit.brief_findings() })
    }
}
