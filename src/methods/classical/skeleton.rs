//! Removes the edges between variables that test as independent, and remembers what separated them.

use super::gaussian::Gaussian;
use super::problem::{BUDGET, Problem};
use crate::error::counted;
use crate::graph::{Nodes, PartialGraph};
use crate::methods::discovery::Removal;
use crate::notice::NoticeCode;
use crate::stats::order;

const SHOWN_REMOVALS: usize = 50;
/// How many times a round pauses, at most, to show the edges that it has removed.
const SHOWINGS: usize = 4;

/// For an edge `a — b`, the nodes that may be given, as seen from `a`.
pub type Pool<'a> = &'a dyn Fn(&PartialGraph, usize, usize) -> Nodes;
/// Whether a set from that pool is worth a test.
pub type Filter<'a> = &'a dyn Fn(usize, usize, Nodes) -> bool;

pub struct Skeleton<'a> {
    pub problem: &'a Problem,
    pub graph: PartialGraph,
    alpha: f64,
    /// `[a][b]`, for each pair that a test separated.
    separators: Vec<Vec<Option<Nodes>>>,
}

/// `a *→ middle ←* c`, where `a` and `c` are not adjacent.
pub struct Collider {
    pub ends: [usize; 2],
    pub middle: usize,
}

impl<'a> Skeleton<'a> {
    /// Starts with every edge that is allowed.
    pub fn new(problem: &'a Problem, alpha: Option<f64>) -> Self {
        let (size, known) = (problem.data.size(), &problem.constraints);
        let mut graph = PartialGraph::empty(size);
        for (a, b) in graph.nodes().pairs().filter(|&(a, b)| known.allows(a, b) || known.allows(b, a)) {
            graph.join(a, b);
        }
        let alpha = alpha.unwrap_or_else(|| problem.gaussian.default_alpha());
        Self { problem, graph, alpha, separators: vec![vec![None; size]; size] }
    }

    /// Tests each edge given ever larger subsets of its pools. These stay fixed during a round, and the
    /// set with the largest p-value counts, so the order of the tests changes nothing (Colombo and
    /// Maathuis, 2014). Says whether it got through all the sets.
    pub async fn thin(&mut self, pool: Pool<'_>, is_worthwhile: Filter<'_>) -> bool {
        let (problem, known, mut work) = (self.problem, &self.problem.constraints, 0.0);
        for size in 0.. {
            let open = self
                .graph
                .pairs()
                .into_iter()
                .filter(|&(a, b)| !known.requires(a, b) && !known.requires(b, a));
            let edges: Vec<_> =
                open.map(|(a, b)| (a, b, [pool(&self.graph, a, b), pool(&self.graph, b, a)])).collect();
            let tests: f64 = edges.iter().flat_map(|edge| edge.2).map(|pool| pool.count_subsets(size)).sum();
            work += tests * Gaussian::work(size) as f64;
            if tests == 0.0 {
                break;
            }
            if work > BUDGET {
                problem.board.notify(NoticeCode::StoppedEarly.says(format!(
                    "The graph is too dense to try every set of {size} or more variables, so some edges may be extra."
                )));
                return false;
            }
            let stage = format!("Testing for independence given {}.", counted(size, "other variable"));
            problem.pace.reached(1.0 - 1.0 / (size + 2) as f64);
            for batch in edges.chunks(edges.len().div_ceil(SHOWINGS)) {
                let mut has_changed = false;
                for &(a, b, pools) in batch {
                    has_changed |= self.test(a, b, pools, size, is_worthwhile).await;
                }
                if has_changed {
                    problem.show(&self.graph, stage.clone());
                    problem.pace.pause().await;
                }
            }
            problem.show(&self.graph, stage);
        }
        true
    }

    /// Says whether it removed the edge.
    async fn test(
        &mut self,
        a: usize,
        b: usize,
        pools: [Nodes; 2],
        size: usize,
        is_worthwhile: Filter<'_>,
    ) -> bool {
        let Problem { gaussian, pace, board, data, .. } = self.problem;
        let is_first = |given: Nodes| given.is_within(pools[0]) && is_worthwhile(a, b, given);
        let mut weakest = (f64::INFINITY, None);
        for (side, pool) in pools.into_iter().enumerate() {
            for given in pool.subsets(size) {
                pace.spend(Gaussian::work(size)).await;
                let is_due =
                    if side == 0 { is_first(given) } else { !is_first(given) && is_worthwhile(b, a, given) };
                let square = if is_due { gaussian.squared_partial(a, b, given) } else { f64::INFINITY };
                if square < weakest.0 {
                    weakest = (square, Some(given));
                }
            }
        }
        let tested = weakest.1.map(|given| (given, gaussian.p(a, b, given)));
        let Some((given, p)) = tested.filter(|&(_, p)| p > self.alpha) else { return false };
        self.graph.cut(a, b);
        (self.separators[a][b], self.separators[b][a]) = (Some(given), Some(given));
        let between = [a, b].map(|node| data.names[node].clone());
        board.show(|view| {
            view.removals.drain(..view.removals.len().saturating_sub(SHOWN_REMOVALS - 1));
            view.removals.push(Removal { between, given: self.problem.names(given.iter()), p });
        });
        true
    }

    /// Whether `middle` must be left out to separate `a` and `c`. Unknown if they test as independent
    /// either way, unless they do so more clearly with it.
    pub fn is_collider(&self, a: usize, middle: usize, c: usize) -> Option<bool> {
        let given = self.separators[a][c]?;
        if given.has(middle) {
            return Some(false);
        }
        let p = |given| self.problem.gaussian.p(a, c, given);
        let with = p(given.with(middle));
        if with <= self.alpha { Some(true) } else { (with > p(given)).then_some(false) }
    }

    /// The unshielded colliders, the clearest first, so that those win any conflict.
    pub fn colliders(&self) -> Vec<Collider> {
        let (graph, gaussian) = (&self.graph, &self.problem.gaussian);
        let (mut colliders, mut doubts) = (Vec::new(), Vec::new());
        for middle in 0..graph.size() {
            for (a, c) in graph.adjacent(middle).pairs() {
                if let (Some(given), Some(true)) = (self.separators[a][c], self.is_collider(a, middle, c)) {
                    let square = |given| gaussian.squared_partial(a, c, given);
                    colliders.push((a, middle, c));
                    doubts.push(square(given) - square(given.with(middle)));
                }
            }
        }
        let collider = |(a, middle, c)| Collider { ends: [a, c], middle };
        order(&doubts).into_iter().map(|at| collider(colliders[at])).collect()
    }

    /// The skeleton with the required edges directed, and the edges that may point only one way.
    pub fn with_required(&self) -> (PartialGraph, Vec<(usize, usize)>) {
        let (mut graph, known) = (self.graph.clone(), &self.problem.constraints);
        let both_ways = graph.pairs().into_iter().flat_map(|(a, b)| [(a, b), (b, a)]);
        let one_way: Vec<_> = both_ways.filter(|&(from, to)| !known.allows(to, from)).collect();
        for &(from, to) in one_way.iter().filter(|&&(from, to)| known.requires(from, to)) {
            graph.direct(from, to);
        }
        (graph, one_way)
    }
}

/// The pool of PC and FCI.
pub fn neighbours(graph: &PartialGraph, a: usize, b: usize) -> Nodes {
    graph.adjacent(a).without(b)
}
