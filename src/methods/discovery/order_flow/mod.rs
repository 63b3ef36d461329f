//! The default graph method: one triangular flow, whose order is searched and whose edges must earn
//! their place. An order rules out cycles, so there is no acyclicity constraint.

mod answer;
mod basis;
mod curves;
mod density;
mod directions;
mod family;
mod flow;
mod hints;
mod mechanism;
mod noise;
mod order;
mod parents;
mod regimes;
mod ridge;
mod search;
mod shape;
mod sheet;
mod spread;
mod strays;
mod term;
mod warp;

use std::cell::RefCell;
use std::rc::Rc;

pub use answer::{GraphAnswer, Outlook, Response};
use async_trait::async_trait;
pub use curves::EdgeMechanism;
pub use density::Density;
pub use flow::{Flow, SampleRequest};
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use self::regimes::Regimes;
use self::search::Search;
use super::arranged::Arranged;
use super::{GraphFit, check_width};
use crate::error::{Error, Result, check_range};
use crate::graph::{Claim, Intervention, Knowledge, PartialGraph};
use crate::methods::fitted::{Form, RowMap};
use crate::methods::{Answer, Estimator, Findings, Fit, Progress, Query, View};
use crate::table::Dataset;

const LEAST_ROWS: usize = 20;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, Tsify)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct OrderFlowOptions {
    /// The most parents that the search gives a variable, from 1 to 12. Default 8.
    pub max_parents: u32,
    /// The most times to shake the best order and search again, from 0 to 200. Default 50.
    pub restarts: u32,
    /// A longer table is subsampled to this many rows, from 100 to 20,000. Default 5,000.
    pub max_rows: u32,
    /// Each environment's targets, by its label. Without them, only observational rows are used,
    /// unless a generator tells the targets.
    #[tsify(type = "Record<string, Intervention>")]
    pub interventions: IndexMap<String, Intervention>,
    pub knowledge: Knowledge,
}

impl Default for OrderFlowOptions {
    fn default() -> Self {
        Self {
            max_parents: 8,
            restarts: 50,
            max_rows: 5000,
            interventions: IndexMap::new(),
            knowledge: Knowledge::default(),
        }
    }
}

impl Estimator for OrderFlowOptions {
    fn validate(&self) -> Result<()> {
        check_range("maxParents", self.max_parents, 1..=12)?;
        check_range("restarts", self.restarts, 0..=200)?;
        check_range("maxRows", self.max_rows, 100..=20_000)
    }

    fn start(&self, data: &Dataset, seed: u32) -> Result<Box<dyn Fit>> {
        check_width("order-flow", data)?;
        let (design, mut notices) = (regimes::design(&self.interventions, data)?, Vec::new());
        let mut rows =
            if design.is_some() { (0..data.rows()).collect() } else { data.observational_rows(&mut notices) };
        notices.extend(strays::set_aside(data, &mut rows));
        let (arranged, mut standard) =
            Arranged::new(data, &rows, [LEAST_ROWS, self.max_rows as usize], seed)?;
        standard.notices.splice(..0, notices);
        let regimes = Regimes::new(design.as_ref(), data, &arranged)?;
        let constraints = self.knowledge.resolve(&arranged.names)?;

        let (options, flow) = (self.clone(), Rc::default());
        let shared = Rc::clone(&flow);
        let graph = GraphFit::new(standard, Claim::Dag, |_, board, pace| {
            board.show(|view| {
                view.edges = arranged.edges(&PartialGraph::of_dag(constraints.required()), Claim::Dag)
            });
            Search { data: Rc::new(arranged), constraints, board, pace, flow: shared }
                .run(options, regimes, seed)
        });
        Ok(Box::new(OrderFlow { graph, names: data.names.clone(), flow }))
    }
}

struct OrderFlow {
    graph: GraphFit,
    names: Vec<String>,
    flow: Rc<RefCell<Option<Rc<Flow>>>>,
}

#[async_trait(?Send)]
impl Fit for OrderFlow {
    async fn step(&mut self) -> Result<()> {
        self.graph.step().await
    }

    fn progress(&self) -> Progress {
        self.graph.progress()
    }

    fn view(&self) -> View {
        self.graph.view()
    }

    fn findings(&self) -> Findings {
        self.graph.findings()
    }

    fn settable(&self) -> &[String] {
        &self.names
    }

    fn answer(&self, _findings: &Findings, query: &Query) -> Result<Answer> {
        let early = || Error::InvalidQuery("the search has not fitted a flow yet".into());
        self.flow().ok_or_else(early)?.answer(query).map(Answer::Graph)
    }

    fn row_map(&self) -> Option<RowMap> {
        Some(RowMap::to_noise(&self.names, Form::Triangular(self.flow()?.density.clone())))
    }

    fn flow(&self) -> Option<Rc<Flow>> {
        self.flow.borrow().clone()
    }
}
