//! Each measure's spread over the seeds of each cell.

use indexmap::IndexMap;
use serde::Serialize;
use tsify::Tsify;

use super::{Measure, Sweep, SweepRow};
use crate::stats::{MeanEstimate, Sorted};

#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
pub struct SweepSummary {
    /// How many runs there are in the whole sweep.
    pub total: u32,
    /// How many have ended, the refused ones included.
    pub done: u32,
    pub refused: u32,
    /// Those that some run has, with the most telling first.
    pub measures: Vec<Measure>,
    /// The last axis changes fastest.
    pub cells: Vec<CellSummary>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
pub struct CellSummary {
    /// One for each axis.
    pub labels: Vec<String>,
    pub done: u32,
    pub refused: u32,
    /// The message of the first refusal.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub refusal: Option<String>,
    #[tsify(type = "Record<string, Spread>")]
    pub measures: IndexMap<String, Spread>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Spread {
    /// How many runs have this measure.
    pub count: u32,
    pub mean: f64,
    /// Present with two runs or more.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub standard_error: Option<f64>,
    pub lower_quartile: f64,
    pub median: f64,
    pub upper_quartile: f64,
}

impl Spread {
    fn of(values: &[f64]) -> Option<Self> {
        let MeanEstimate { mean, standard_error } = MeanEstimate::of(values)?;
        let sorted = Sorted::new(values);
        let quantile = |share| if values.len() == 1 { mean } else { sorted.quantile(share) };
        Some(Self {
            count: values.len() as u32,
            mean,
            standard_error,
            lower_quartile: quantile(0.25),
            median: quantile(0.5),
            upper_quartile: quantile(0.75),
        })
    }
}

impl Sweep {
    /// The rows of this sweep's runs, once each and in their order.
    pub fn in_order<'a>(&self, rows: &'a [SweepRow]) -> Vec<&'a SweepRow> {
        let mut places = vec![None; self.runs() as usize];
        for row in rows {
            places.get_mut(row.run as usize).map(|place| place.get_or_insert(row));
        }
        places.into_iter().flatten().collect()
    }

    /// Any rows will do, in any order. With `has_time`, `seconds` is one of the measures.
    pub fn summary(&self, rows: &[SweepRow], has_time: bool) -> SweepSummary {
        let rows = self.in_order(rows);
        let measures = Measure::among(&rows, has_time);
        let mut by_cell = vec![Vec::new(); self.cells() as usize];
        for &row in &rows {
            by_cell[(row.run % self.cells()) as usize].push(row);
        }
        let mut cells = Vec::new();
        for (cell, rows) in (0..).zip(&by_cell) {
            let mut spreads = IndexMap::new();
            for &Measure { id, .. } in &measures {
                let values: Vec<f64> = rows.iter().filter_map(|row| row.value(id)).collect();
                Spread::of(&values).map(|spread| spreads.insert(id.into(), spread));
            }
            cells.push(CellSummary {
                labels: self.labels(cell),
                done: rows.len() as u32,
                refused: rows.iter().filter(|row| row.error.is_some()).count() as u32,
                refusal: rows.iter().find_map(|row| Some(row.error.as_ref()?.message.clone())),
                measures: spreads,
            });
        }
        let refused = cells.iter().map(|cell| cell.refused).sum();
        SweepSummary { total: self.runs(), done: rows.len() as u32, refused, measures, cells }
    }
}
