//! Cells and rows as CSV that reads back to the same names and the same bits.

use std::fmt::Write;
use std::rc::Rc;

use csv::{QuoteStyle, WriterBuilder};

use crate::error::{Error, Result};
use crate::table::{BLOCK_ROWS, Rows, guard};

/// A number takes at most 25 bytes, so this many always stay within the size that can be read back.
pub const MAX_CELLS: usize = 20_000_000;
const PIECE_CELLS: usize = 30_000;

/// One line of fields. Any that hold users' text must have been through [`guard`].
pub fn line(fields: &[String]) -> String {
    // A spreadsheet may split at these too, which would put the rest of a name at the start of a cell.
    let is_risky = fields.iter().any(|field| field.contains([';', '\t']));
    quoted_line(fields, if is_risky { QuoteStyle::NonNumeric } else { QuoteStyle::Necessary })
}

fn quoted_line(fields: &[String], style: QuoteStyle) -> String {
    let mut writer = WriterBuilder::new().quote_style(style).from_writer(Vec::new());
    writer.write_record(fields).expect("memory takes any record");
    String::from_utf8(writer.into_inner().expect("memory needs no flush")).expect("the fields are text")
}

/// The fewest digits that give the same bits, or nothing for a missing value.
pub struct Number(pub f64);

impl std::fmt::Display for Number {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self.0 {
            value if value.is_nan() => Ok(()),
            value if value.fract() == 0.0 && value.abs() < 1e15 => write!(out, "{value}"),
            // Unlike the plain form, this one switches to an exponent.
            value => write!(out, "{value:?}"),
        }
    }
}

/// A table with a row for each row of data.
#[derive(Clone)]
pub struct Sheet {
    rows: Rows,
    header: String,
    /// What ends a line, for each environment.
    endings: Rc<[String]>,
}

impl Sheet {
    /// With a name for it, the environment is the last column.
    pub fn new(rows: Rows, environment: Option<String>) -> Result<Self> {
        let environments = rows.dataset.environments.as_ref().filter(|_| environment.is_some());
        let names = rows.dataset.names.iter().chain(&environment);
        let names: Vec<String> = names.map(|name| guard(name).into()).collect();
        let cells = rows.count() as f64 * names.len() as f64;
        if cells > MAX_CELLS as f64 {
            return Err(Error::OversizedExport { size: cells as u64, limit: MAX_CELLS, unit: "cells" });
        }
        let labels = environments.iter().flat_map(|environments| &environments.labels);
        let endings = labels.map(|label| line(&[String::new(), guard(label).into()])).collect();
        // The quotes tell a header of numbers from data.
        Ok(Self { header: quoted_line(&names, QuoteStyle::Always), endings, rows })
    }

    pub fn pieces(&self) -> usize {
        1 + self.rows.blocks().div_ceil(self.blocks_per_piece())
    }

    pub fn piece(&self, index: usize) -> String {
        let Some(index) = index.checked_sub(1) else { return self.header.clone() };
        let (dataset, mut text) = (&self.rows.dataset, String::new());
        let blocks = self.blocks_per_piece();
        for block in index * blocks..self.rows.blocks().min((index + 1) * blocks) {
            for (cells, row) in self.rows.block(block).row_iter().zip(self.rows.range(block)) {
                // An empty line is how a table marks a break in a time series.
                if dataset.gaps.binary_search(&row).is_ok() {
                    text.push('\n');
                }
                for (column, &cell) in cells.iter().enumerate() {
                    _ = write!(text, "{}{}", if column == 0 { "" } else { "," }, Number(cell));
                }
                let environment = dataset.environments.as_ref().map(|all| all.of_row[row] as usize);
                text += environment.and_then(|at| self.endings.get(at)).map_or("\n", String::as_str);
            }
        }
        text
    }

    fn blocks_per_piece(&self) -> usize {
        PIECE_CELLS.div_ceil(BLOCK_ROWS * self.rows.dataset.names.len().max(1))
    }
}
