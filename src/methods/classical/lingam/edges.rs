//! From a causal order to weighted edges, and whether the noise lets that order be trusted.

use libm::log;

use super::Problem;
use crate::graph::{Claim, EdgeKind, PartialGraph};
use crate::methods::ica::Packed;
use crate::notice::{Notice, NoticeCode};
use crate::stats::lanes::{add_scaled, column};

pub struct Model<'a> {
    problem: &'a Problem,
    order: Vec<usize>,
    /// Each node's parents with their weights, in standard units.
    parents: Vec<Vec<(usize, f64)>>,
    graph: PartialGraph,
}

impl<'a> Model<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        let size = problem.data.size();
        Self { problem, order: Vec::new(), parents: vec![Vec::new(); size], graph: PartialGraph::empty(size) }
    }

    /// Puts a node next in the order, and finds its parents.
    pub async fn append(&mut self, node: usize) {
        self.parents[node] = self.regress(node);
        for &(parent, _) in &self.parents[node] {
            self.graph.join(parent, node);
            self.graph.direct(parent, node);
        }
        self.order.push(node);
        self.show();
        self.problem.pace.reached(self.order.len() as f64 / (self.graph.size() + 1) as f64);
        self.problem.pace.pause().await;
    }

    /// Takes back the directions that the data cannot support. `doubt` is a reason to trust none.
    pub async fn conclude(mut self, doubt: Option<Notice>) {
        let Problem { constraints, board, pace, data, .. } = self.problem;
        let mut is_gaussian = Vec::new();
        for node in 0..data.size() {
            is_gaussian.push(self.noise(node).looks_gaussian(log(data.size() as f64)));
            pace.spend(data.rows() * (self.parents[node].len() + 20)).await;
        }
        let is_free = |&(a, b): &(usize, usize)| constraints.allows(a, b) && constraints.allows(b, a);
        let free: Vec<_> = self.graph.pairs().into_iter().filter(is_free).collect();
        let open: Vec<_> = free.iter().filter(|&&(a, b)| is_gaussian[a] && is_gaussian[b]).collect();
        // An order that is mostly chance also brings edges that are not there.
        let mostly_gaussian = (2 * open.len() > self.graph.pairs().len()).then(|| {
            NoticeCode::Misfit.says(
                "The noise looks Gaussian, and then LiNGAM cannot tell cause from effect. Use ges or pc, or more rows.",
            )
        });
        if let Some(reason) = mostly_gaussian.or(doubt).filter(|_| !free.is_empty()) {
            board.decline(reason);
            self.order.clear();
            self.graph = PartialGraph::of_dag(constraints.required());
            self.show();
        } else if !open.is_empty() {
            let message = "Edges between variables whose noise looks Gaussian are left undirected.";
            board.notify(NoticeCode::Misfit.says(message));
            board.show(|view| view.claim = Claim::EquivalenceClass);
            open.into_iter().for_each(|&(a, b)| self.graph.join(a, b));
            self.show();
        }
    }

    /// Least squares on the earlier nodes, less the weakest one for as long as that improves the extended BIC.
    fn regress(&self, node: usize) -> Vec<(usize, f64)> {
        let Problem { constraints, gaussian, data, .. } = self.problem;
        let mut nodes = vec![node];
        nodes.extend(self.order.iter().filter(|&&earlier| constraints.allows(earlier, node)));
        let block = data.correlation.select_rows(&nodes).select_columns(&nodes);
        let mut precision = block.cholesky().expect("no columns are collinear").inverse();
        let mut kept: Vec<usize> = (1..nodes.len()).collect();
        loop {
            let square = |at: usize| {
                precision[(0, at)] * precision[(0, at)] / (precision[(0, 0)] * precision[(at, at)])
            };
            let optional = kept.iter().copied().filter(|&at| !constraints.requires(nodes[at], node));
            let weakest = optional.min_by(|&a, &b| square(a).total_cmp(&square(b)));
            let Some(weakest) = weakest.filter(|&at| gaussian.evidence(square(at)) < gaussian.default_cost())
            else {
                return kept
                    .into_iter()
                    .map(|at| (nodes[at], -precision[(0, at)] / precision[(0, 0)]))
                    .collect();
            };
            kept.retain(|&at| at != weakest);
            let column = precision.column(weakest).into_owned();
            precision.ger(-column[weakest].recip(), &column, &column, 1.0);
        }
    }

    fn noise(&self, node: usize) -> Packed {
        let data = &self.problem.data;
        let mut noise = column(data.column(node));
        for &(parent, weight) in &self.parents[node] {
            add_scaled(&mut noise, &column(data.column(parent)), -weight as f32);
        }
        Packed::new(noise, data.rows())
    }

    fn show(&self) {
        let Problem { data, board, .. } = self.problem;
        let stage = format!("Finding the causal order: {} of {} placed.", self.order.len(), data.size());
        self.problem.show(&self.graph, stage);
        let position = |name: &String| data.names.iter().position(|other| other == name);
        let weight = |from: usize, to: usize| {
            let (_, weight) = self.parents[to].iter().find(|(parent, _)| *parent == from)?;
            Some(weight * data.scales[to].spread / data.scales[from].spread)
        };
        board.show(|view| {
            view.order = self.problem.names(self.order.iter().copied());
            for edge in view.edges.iter_mut().filter(|edge| edge.kind == EdgeKind::Directed) {
                edge.weight =
                    position(&edge.from).zip(position(&edge.to)).and_then(|(from, to)| weight(from, to));
            }
        });
    }
}
