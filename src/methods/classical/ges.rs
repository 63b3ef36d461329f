//! Greedy equivalence search (Chickering, 2002), with the turning phase of Hauser and Bühlmann (2012).

use std::collections::HashMap;

use super::gaussian::Gaussian;
use super::problem::{BUDGET, Problem};
use crate::graph::{Nodes, PartialGraph};
use crate::methods::discovery::Trace;
use crate::notice::NoticeCode;
use crate::numbers::Numbers;
use crate::stats::order;

/// A smaller gain is rounding.
const LEAST_GAIN: f64 = 1e-4;
/// The most sets of neighbours to try for one edge. Only a large clique has more.
const MAX_CLIQUES: usize = 256;
const MAX_CACHED: usize = 500_000;
const LOOKUP_WORK: usize = 60;

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Insert,
    Delete,
    Turn,
}

/// Changes the edge `from → to`, in a DAG of the class where `clique` are the other parents that `to` gains.
struct Move {
    from: usize,
    to: usize,
    clique: Nodes,
    gain: f64,
}

struct Search<'a> {
    problem: &'a Problem,
    class: PartialGraph,
    cost: f64,
    /// What an edge is worth, by its two ends and the other parents.
    worths: HashMap<(u8, u8, Nodes), f64>,
    /// How much BIC has fallen since the empty graph, after each move.
    scores: Vec<f64>,
    work: usize,
}

pub async fn ges(problem: Problem, penalty: Option<f64>) {
    let Problem { gaussian, constraints, pace, board, .. } = &problem;
    let required = PartialGraph::of_dag(constraints.required());
    let mut search = Search {
        problem: &problem,
        class: required.equivalence_class(Some(constraints)),
        cost: penalty.map_or_else(|| gaussian.default_cost(), |penalty| penalty * gaussian.bic_cost()),
        worths: HashMap::new(),
        scores: Vec::new(),
        work: 0,
    };
    let start = search.score(&required);
    search.scores.push(start);
    search.show(Phase::Insert);

    let (mut spent, mut idle_phases) = (0.0, 0);
    for phase in [Phase::Insert, Phase::Delete, Phase::Turn].into_iter().cycle() {
        // A search that is cut short still gets to remove edges.
        let budget = if phase == Phase::Delete { 2.0 * BUDGET } else { BUDGET };
        while spent < budget && search.improve(phase, &mut spent).await {
            idle_phases = 0;
            search.show(phase);
            pace.reached(search.scores.len() as f64 / (search.scores.len() + search.class.size()) as f64);
            pace.pause().await;
        }
        idle_phases += 1;
        if idle_phases == 3 {
            break;
        }
    }
    if spent >= BUDGET {
        let message = "The graph is too dense to finish the search, so a better one may exist.";
        board.notify(NoticeCode::StoppedEarly.says(message));
    }
}

impl Search<'_> {
    /// Makes the best valid move of the phase, if any gains.
    async fn improve(&mut self, phase: Phase, spent: &mut f64) -> bool {
        let mut moves = Vec::new();
        for to in 0..self.class.size() {
            self.add_moves(phase, to, &mut moves);
            *spent += self.work as f64;
            self.problem.pace.spend(std::mem::take(&mut self.work)).await;
        }
        let current = self.scores[self.scores.len() - 1];
        for at in order(&moves.iter().map(|one| -one.gain).collect::<Vec<_>>()) {
            let Some(dag) = self.apply(phase, &moves[at]) else { continue };
            // Background knowledge can void a move's promise, so the score is taken afresh.
            let score = self.score(&dag);
            if score > current + LEAST_GAIN {
                self.class = dag.equivalence_class(Some(&self.problem.constraints));
                self.scores.push(score);
                return true;
            }
        }
        false
    }

    fn add_moves(&mut self, phase: Phase, to: usize, moves: &mut Vec<Move>) {
        let known = &self.problem.constraints;
        let (parents, beside) = (self.class.parents(to), self.class.undecided(to));
        let sources = match phase {
            Phase::Insert => self.class.nodes() - self.class.adjacent(to).with(to),
            Phase::Delete => parents | beside,
            Phase::Turn => self.class.children(to),
        };
        for from in sources.iter().filter(|&from| known.allows(from, to) && !known.requires(from, to)) {
            let shared = beside & self.class.adjacent(from);
            let cliques = match phase {
                Phase::Delete => cliques(&self.class, Nodes::NONE, shared),
                _ => cliques(&self.class, shared, beside - shared),
            };
            for clique in cliques {
                let worth = self.worth(from, to, (parents | clique).without(from));
                let gain = match phase {
                    Phase::Insert => worth,
                    Phase::Delete => -worth,
                    Phase::Turn => worth - self.worth(to, from, self.class.parents(from).without(to)),
                };
                if gain > LEAST_GAIN {
                    moves.push(Move { from, to, clique, gain });
                }
            }
        }
    }

    /// A DAG of the class that the move leads to, if it is valid.
    fn apply(&mut self, phase: Phase, &Move { from, to, clique, .. }: &Move) -> Option<PartialGraph> {
        let class = &self.class;
        self.work += LOOKUP_WORK * class.size();
        if phase != Phase::Delete {
            let blocked = if phase == Phase::Turn { clique | class.undecided(from) } else { clique };
            let onward = |node| class.may_cause(node) - blocked.with(to);
            if onward(to).without(from).spread(onward).has(from) {
                return None;
            }
        }
        let mut graph = class.clone();
        if phase == Phase::Delete {
            graph.cut(from, to);
            for other in ((class.undecided(to) & class.adjacent(from)) - clique).iter() {
                graph.direct(to, other);
                graph.direct(from, other);
            }
        } else {
            graph.join(from, to);
            for parent in (clique - class.adjacent(from)).iter() {
                graph.direct(parent, to);
            }
            graph.direct(from, to).then_some(())?;
        }
        graph.extension()
    }

    /// How much BIC falls when `from` joins the `others` among the parents of `to`.
    fn worth(&mut self, from: usize, to: usize, others: Nodes) -> f64 {
        if self.worths.len() > MAX_CACHED {
            self.worths.clear();
        }
        let gaussian = &self.problem.gaussian;
        self.work += LOOKUP_WORK;
        *self.worths.entry((from as u8, to as u8, others)).or_insert_with(|| {
            self.work += Gaussian::work(others.len());
            gaussian.evidence(gaussian.squared_partial(from, to, others)) - self.cost
        })
    }

    fn score(&mut self, dag: &PartialGraph) -> f64 {
        let mut score = 0.0;
        for to in 0..dag.size() {
            let mut others = Nodes::NONE;
            for from in dag.parents(to).iter() {
                score += self.worth(from, to, others);
                others = others.with(from);
            }
        }
        score
    }

    fn show(&self, phase: Phase) {
        let stage = match phase {
            Phase::Insert => "Adding the edge that improves BIC most.",
            Phase::Delete => "Removing the edge whose loss improves BIC most.",
            Phase::Turn => "Reversing the edge that improves BIC most.",
        };
        self.problem.show(&self.class, stage.into());
        let values = Numbers(self.scores.clone());
        let trace = Trace { label: "Gain in BIC over the empty graph".into(), values, logarithmic: false };
        self.problem.board.show(|view| view.traces = vec![trace]);
    }
}

/// The cliques that hold all of `core` and any of `optional`.
fn cliques(graph: &PartialGraph, core: Nodes, optional: Nodes) -> Vec<Nodes> {
    let mut cliques = Vec::from_iter(graph.is_clique(core).then_some(core));
    for node in optional.iter() {
        for at in 0..cliques.len() {
            if cliques.len() < MAX_CLIQUES && cliques[at].is_within(graph.adjacent(node)) {
                cliques.push(cliques[at].with(node));
            }
        }
    }
    cliques
}
