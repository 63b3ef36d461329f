//! Data from structural equations that the user types. The text is parsed, and never run as code.

mod functions;
mod parse;
mod system;
mod tokens;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use self::system::System;
use super::{GraphKey, check_rows};
use crate::error::{Result, check_range};
use crate::table::Dataset;

/// Beyond this, the squares and products that methods take would overflow.
const LARGEST_VALUE: f64 = 1e60;
const MAX_BYTES: u32 = 10_000;
/// Rows times the equations' length. Nothing can interrupt a generator, so this keeps it near a second.
const MAX_STEPS: usize = 30_000_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Tsify)]
#[serde(default, deny_unknown_fields)]
pub struct Equations {
    /// An equation on each line, such as `y = 2*x + normal(0, 1)`. One that starts with `hidden` gives
    /// no column. At most 50 equations and 10,000 bytes.
    pub text: String,
    /// From 10 to 100,000. Default 1,000.
    pub rows: u32,
}

impl Default for Equations {
    fn default() -> Self {
        Self { text: "x = laplace(0, 0.5)\ny = x + 0.5*x^3 + laplace(0, 0.5)".into(), rows: 1000 }
    }
}

impl Equations {
    pub(crate) fn validate(&self) -> Result<()> {
        self.system().map(drop)
    }

    /// The columns come in the order of their names.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidEquation`](crate::Error::InvalidEquation) with the place of a mistake or of a value
    /// that is not finite, [`Error::CyclicGraph`](crate::Error::CyclicGraph), and those for the limits.
    pub fn generate(&self, seed: u32) -> Result<(Dataset, GraphKey)> {
        let system = self.system()?;
        let all = system.equations.iter().zip(system.sample(self.rows as usize, seed)?);
        let [mut observed, mut hidden] = [Vec::new(), Vec::new()];
        for (equation, values) in all {
            let side = if equation.is_hidden { &mut hidden } else { &mut observed };
            side.push((equation.name.to_owned(), values));
        }
        let (names, columns): (Vec<String>, _) = observed.into_iter().unzip();
        let mut key = GraphKey::new(&system.graph, &names)?;
        key.hidden_columns = hidden;
        Ok((Dataset { names, columns, ..Dataset::default() }, key))
    }

    fn system(&self) -> Result<System<'_>> {
        check_range("the length of the equations", self.text.len() as f64, 0.0..=MAX_BYTES.into())?;
        check_rows(self.rows)?;
        let system = System::new(&self.text)?;
        check_range("rows, for equations this long,", self.rows, 10..=(MAX_STEPS / system.length()) as u32)?;
        Ok(system)
    }
}
