//! The whole fit: learn the warps, search for the order, and keep the directions that hold.

use std::cell::RefCell;
use std::rc::Rc;

use super::OrderFlowOptions;
use super::directions::{coarse, supported};
use super::flow::Flow;
use super::order::{LEAST_GAIN, Order};
use super::parents::Chooser;
use super::regimes::Regimes;
use super::sheet::Sheet;
use super::warp::Warp;
use crate::error::{Result, quoted_list};
use crate::graph::{Claim, Constraints, Nodes, PartialGraph};
use crate::methods::discovery::arranged::Arranged;
use crate::methods::discovery::{Board, Trace};
use crate::methods::routine::Pace;
use crate::notice::NoticeCode;
use crate::numbers::Numbers;
use crate::random::{Purpose, stream};
use crate::stats::{Scale, Sorted, spread_ties};

/// How many variables a restart moves at random.
const JOLTS: usize = 3;
/// The share of the progress bar that comes before the restarts.
const FIRST_CLIMB: f64 = 0.8;
/// Arithmetic operations after which no restart begins, and after which no variable moves: some seconds,
/// and most of a minute. Only wide tables in which everything depends on everything reach the second.
const RESTART_WORK: u64 = 5_000_000_000;
const MOST_WORK: u64 = 50_000_000_000;

pub struct Search {
    pub data: Rc<Arranged>,
    pub constraints: Constraints,
    pub board: Board,
    pub pace: Pace,
    /// The best flow so far.
    pub flow: Rc<RefCell<Option<Rc<Flow>>>>,
}

impl Search {
    pub async fn run(self, options: OrderFlowOptions, regimes: Regimes, seed: u32) -> Result<()> {
        self.board.show(|view| view.stage = "Learning each variable’s transform.".into());
        let sheet = self.sheet(&regimes, seed).await;
        let mut chooser = Chooser::new(
            sheet,
            regimes.of_variable,
            &self.constraints,
            options.max_parents as usize,
            self.pace.clone(),
        );
        let baseline: f64 = (0..self.data.size()).map(|child| chooser.score(child, Nodes::NONE)).sum();
        let trace = Trace {
            label: "Evidence over the empty graph, in nats".into(),
            values: Numbers(vec![0.0]),
            logarithmic: false,
        };
        self.board.show(|view| view.traces.push(trace));

        let mut best = (Order(self.constraints.required().order().to_vec()), f64::NEG_INFINITY);
        let mut random = stream(seed, Purpose::Jolts);
        let mut last = 0;
        for restart in 0..=options.restarts {
            let mut order = best.0.clone();
            let stage = if restart == 0 {
                "Moving each variable to its best place in the order.".into()
            } else {
                (0..JOLTS).for_each(|_| order.jolt(&chooser, &mut random));
                format!("Shaking the order and searching again ({restart} of {last}).")
            };
            self.board.show(|view| view.stage = stage);
            let score = self.climb(&mut order, &mut chooser, [baseline, best.1]).await;
            if score > best.1 + LEAST_GAIN {
                let flow = self.conclude(&order, &mut chooser).await;
                last = options.restarts.min(restart + patience(&flow));
                self.flow.replace(Some(Rc::new(flow)));
                best = (order, score);
            }
            if restart >= last || chooser.spent.get() > RESTART_WORK {
                break;
            }
            self.pace.reached(FIRST_CLIMB + (1.0 - FIRST_CLIMB) * f64::from(restart) / f64::from(last));
        }

        let flow = self.flow.borrow().clone();
        if let Some(flow) = flow {
            self.notice_crowding(&flow, options.max_parents);
            self.notice_rounding(&flow, coarse(&chooser.sheet.roundings));
            let mechanisms = flow.curves(&chooser).await;
            self.board.show(|view| view.mechanisms = mechanisms);
        }
        Ok(())
    }

    async fn sheet(&self, regimes: &Regimes, seed: u32) -> Sheet {
        let (mut sheet, mut random) = (Sheet::new(&regimes.masks), stream(seed, Purpose::Jitter));
        for (values, own) in self.data.values.iter().zip(&regimes.of_variable) {
            let sorted = Sorted::new(values);
            let spread =
                spread_ties(values, &sorted, &sorted.gaps(), Scale { centre: 0.0, spread: 1.0 }, &mut random);
            sheet.add_variable(
                &spread,
                values,
                Warp::learn(&sheet.regimes[own[0]].select(spread.iter().copied())),
            );
            self.pace.spend(1_000_000 + 1000 * values.len()).await;
        }
        sheet
    }

    /// Moves variables until none gains by moving and no edge by turning, and gives the score. It shows each order that beats
    /// the `record`, as its gain over the `baseline`.
    async fn climb(&self, order: &mut Order, chooser: &mut Chooser, [baseline, mut record]: [f64; 2]) -> f64 {
        let (size, is_first) = (order.0.len(), record == f64::NEG_INFINITY);
        let (mut score, mut gained_at) = (f64::NEG_INFINITY, 0);
        for (turn, variable) in order.0.clone().into_iter().cycle().enumerate() {
            let (parents, reached) = order.graph(chooser).await;
            if reached > score + LEAST_GAIN {
                (score, gained_at) = (reached, turn);
            }
            if reached > record + LEAST_GAIN {
                record = reached;
                self.board.show(|view| view.traces[0].values.0.push(reached - baseline));
                self.show(order, &dag(&parents), Claim::Dag);
                self.pace.pause().await;
            }
            if turn == gained_at + size {
                if order.tuck(chooser).await {
                    continue;
                }
                break;
            }
            if chooser.spent.get() > MOST_WORK {
                let message = "The graph is so dense that the search ended before the order had settled. Select fewer columns, or lower maxParents.";
                self.board.notify(NoticeCode::StoppedEarly.says(message));
                break;
            }
            if is_first {
                self.pace.reached(FIRST_CLIMB * (turn + 1) as f64 / (turn + size) as f64);
            }
            order.relocate(variable, chooser).await;
        }
        score
    }

    /// Settles what it can of the directions in the order's graph, and fits the flow.
    async fn conclude(&self, order: &Order, chooser: &mut Chooser) -> Flow {
        let dag = dag(&order.graph(chooser).await.0);
        let class = supported(&dag, &self.constraints, chooser).await;
        let flow = Flow::fit(self.data.clone(), chooser, &order.0, [dag, class]).await;
        let is_settled = flow.class == flow.dag;
        self.show(order, &flow.class, if is_settled { Claim::Dag } else { Claim::EquivalenceClass });
        flow
    }

    fn notice_rounding(&self, flow: &Flow, coarse: Nodes) {
        let is_open = |&&at: &&usize| coarse.has(at) && !flow.class.undecided(at).is_empty();
        let names = quoted_list(self.data.places.iter().filter(is_open).map(|&at| &self.data.names[at]));
        if !names.is_empty() {
            let message = format!(
                "The values of {names} are coarse, which can turn arrows round, so some edges are left undirected. It can also join a column's neighbours by a false edge."
            );
            self.board.notify(NoticeCode::FewValues.says(message));
        }
    }

    fn notice_crowding(&self, flow: &Flow, most_parents: u32) {
        let is_full = |&&child: &&usize| flow.dag.parents(child).len() >= most_parents as usize;
        let crowded =
            quoted_list(self.data.places.iter().filter(is_full).map(|&child| &self.data.names[child]));
        if !crowded.is_empty() {
            let message = format!(
                "The limit of {most_parents} on parents was reached by {crowded}, so edges may be missing."
            );
            self.board.notify(NoticeCode::Misfit.says(message));
        }
    }

    fn show(&self, order: &Order, graph: &PartialGraph, claim: Claim) {
        self.board.show(|view| {
            (view.edges, view.claim) = (self.data.edges(graph, claim), claim);
            view.order = order.0.iter().map(|&variable| self.data.names[variable].clone()).collect();
        });
    }
}

/// How many fruitless restarts to allow. Local optima come from the edges that could be turned round.
fn patience(flow: &Flow) -> u32 {
    let reversible =
        flow.density.mechanisms.iter().enumerate().filter(|(_, mechanism)| mechanism.is_linear_gaussian);
    let edges: u32 = reversible.map(|(child, _)| flow.dag.parents(child).len() as u32).sum();
    1 + edges + edges * edges
}

fn dag(parents: &[Nodes]) -> PartialGraph {
    let mut graph = PartialGraph::empty(parents.len());
    for (to, parents) in parents.iter().enumerate() {
        for from in parents.iter() {
            graph.join(from, to);
            graph.direct(from, to);
        }
    }
    graph
}
