//! The checks that fits make, run all together and without a method, for a preview.

use serde::Serialize;
use tsify::Tsify;

use super::standard::Standard;
use crate::error::{Error, Result};
use crate::notice::{Notice, NoticeCode};
use crate::table::{Dataset, check_variety};

/// The fewest that any method takes.
const LEAST_ROWS: usize = 10;
/// A linear dependence shows in any rows, so this many are enough to look for one.
const SAMPLED_ROWS: usize = 2000;
/// No method takes more, and the search for a dependence is cubic in them.
const MOST_COMPARED_COLUMNS: usize = 200;

/// How a choice of columns would fare.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Tsify)]
pub struct TableCheck {
    /// How many rows are complete.
    pub rows: usize,
    /// Reasons for which most methods would refuse.
    pub problems: Vec<TableProblem>,
    pub notices: Vec<Notice>,
}

/// A refusal's code and message.
#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
pub struct TableProblem {
    pub code: String,
    pub message: String,
}

impl TableCheck {
    pub(crate) fn of(selection: Result<(Dataset, Vec<Notice>)>) -> Self {
        let mut check = Self::default();
        if let Err(error) = selection.and_then(|(data, notices)| check.inspect(&data, notices)) {
            check.refuse(&error);
        }
        check
    }

    fn inspect(&mut self, data: &Dataset, notices: Vec<Notice>) -> Result<()> {
        (self.rows, self.notices) = (data.rows(), notices);
        Standard::check_shape(data, data.rows(), LEAST_ROWS)?;
        let mut sample = Dataset::default();
        for (name, values) in data.names.iter().zip(&data.columns) {
            match check_variety(name, values) {
                Ok(notice) => self.notices.extend(notice),
                Err(error) => self.refuse(&error),
            }
            let sampled: Vec<f64> =
                values.iter().copied().step_by(data.rows().div_ceil(SAMPLED_ROWS)).collect();
            if check_variety(name, &sampled).is_ok() {
                sample.names.push(name.clone());
                sample.columns.push(sampled);
            }
        }
        if (2..=MOST_COMPARED_COLUMNS).contains(&sample.names.len()) {
            let notices = Standard::new(&sample, LEAST_ROWS)?.notices.into_iter();
            self.notices.extend(notices.filter(|notice| notice.code == NoticeCode::NearlyCollinear));
        }
        Ok(())
    }

    fn refuse(&mut self, error: &Error) {
        self.problems.push(TableProblem { code: error.code().into(), message: error.to_string() });
    }
}
