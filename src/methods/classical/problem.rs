//! What each classical algorithm works on.

use std::pin::Pin;

use super::gaussian::Gaussian;
use crate::error::Result;
use crate::graph::{Claim, Constraints, Knowledge, PartialGraph};
use crate::methods::Fit;
use crate::methods::discovery::{Board, GraphFit, check_width};
use crate::methods::routine::Pace;
use crate::methods::standard::Standard;
use crate::table::Dataset;

/// The operations after which a search gives up, so that dense data cannot hold it for long.
pub const BUDGET: f64 = 3e9;

/// The nodes are in an order that the data fix, so no tie is ever broken by the order of the columns.
pub struct Problem {
    pub data: Standard,
    pub gaussian: Gaussian,
    pub constraints: Constraints,
    pub board: Board,
    pub pace: Pace,
    /// Each node's column in the table.
    columns: Vec<usize>,
}

impl Problem {
    pub fn fit(
        method: &'static str,
        data: &Dataset,
        least_rows: usize,
        knowledge: &Knowledge,
        claim: Claim,
        algorithm: impl FnOnce(Self) -> Pin<Box<dyn Future<Output = ()>>> + 'static,
    ) -> Result<Box<dyn Fit>> {
        check_width(method, data)?;
        let data = Standard::new(data, least_rows)?;
        let columns = data.intrinsic_order();
        let names: Vec<String> = columns.iter().map(|&column| data.names[column].clone()).collect();
        let constraints = knowledge.resolve(&names)?;
        Ok(Box::new(GraphFit::new(data, claim, |data, board, pace| async move {
            let data = data.rearranged(&columns);
            algorithm(Self { gaussian: Gaussian::new(&data), data, constraints, board, pace, columns }).await;
            Ok(())
        })))
    }

    /// Shows the graph, with its edges in the order of the table's columns.
    pub fn show(&self, graph: &PartialGraph, stage: String) {
        self.board.show(|view| {
            view.edges = graph.renumbered(&self.columns).edges(&view.variables, view.claim);
            view.stage = stage;
        });
    }

    pub fn names(&self, nodes: impl IntoIterator<Item = usize>) -> Vec<String> {
        nodes.into_iter().map(|node| self.data.names[node].clone()).collect()
    }
}
