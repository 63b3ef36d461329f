//! Applies each positive result in turn, narrowing what every recovered latent may depend on.

use indexmap::{IndexMap, IndexSet};

use super::conditions::Condition;
use super::wording::listed;
use super::{Assumption, AssumptionStatus, Guarantee};
use crate::graph::{Design, InterventionKind};
use crate::simulate::WorldTruth;

pub(super) struct Proof<'a> {
    design: &'a Design,
    /// Without it, every condition that could hold is assumed to.
    truth: Option<&'a WorldTruth>,
    /// The true latents that each recovered one may depend on.
    pub allowed: Vec<Vec<usize>>,
    pub guarantees: Vec<Guarantee>,
    pub interchangeable: Vec<Vec<usize>>,
    pub results: IndexSet<&'static str>,
    pub assumptions: Vec<Assumption>,
}

impl<'a> Proof<'a> {
    pub fn new(design: &'a Design, truth: Option<&'a WorldTruth>) -> Self {
        let mut proof = Self::empty(design, truth);
        for &node in design.graph.order() {
            proof.single_target(node);
        }
        proof.last_independent_latent();
        for &node in design.graph.order() {
            proof.many_imperfect(node);
        }
        let target_sets: IndexSet<_> = design.interventions.values().map(|target| &target.nodes).collect();
        for nodes in target_sets.into_iter().filter(|nodes| nodes.len() > 1) {
            if !proof.varied_block(nodes) {
                proof.block(nodes);
            }
        }
        proof
    }

    /// Claims nothing.
    pub fn empty(design: &'a Design, truth: Option<&'a WorldTruth>) -> Self {
        let count = design.graph.names().len();
        Self {
            design,
            truth,
            allowed: vec![(0..count).collect(); count],
            guarantees: vec![Guarantee::NoKnownResult; count],
            interchangeable: Vec::new(),
            results: IndexSet::new(),
            assumptions: Vec::new(),
        }
    }

    /// Theorem 4.2. Its proof goes down the causal order, so it reaches a node once it has reached
    /// the node's ancestors, whatever happens further down.
    fn single_target(&mut self, node: usize) {
        let graph = &self.design.graph;
        let lineage = graph.lineage(node);
        if !lineage.iter().all(|&other| other == node || self.is_within_lineage(other)) {
            return self.block(&[node]);
        }
        let mut candidates = self.environments_on(&[node]);
        if candidates.is_empty() {
            return;
        }
        candidates.sort_by_cached_key(|_, &kind| kind != InterventionKind::Perfect);
        let found = candidates.into_iter().find(|&(environment, _)| {
            let environments = &[environment];
            self.grants(&Condition { reference: 0, environments, nodes: &[node], has_curvature: false })
        });
        let statement = format!(
            "Interventional discrepancy: intervening on {} changes the slope of its log density almost everywhere.",
            graph.names()[node]
        );
        self.assume(statement, found.is_some());
        match found {
            None => {}
            Some(_) if graph.is_empty() => {
                self.narrow(node, &[node], Guarantee::EachLatent, "Proposition 4.6")
            }
            Some((_, InterventionKind::Perfect)) => {
                self.narrow(node, &[node], Guarantee::EachLatent, "Theorem 4.2 (ii)");
            }
            Some(_) => self.narrow(node, &lineage, Guarantee::UpToAncestors, "Theorem 4.2 (i)"),
        }
    }

    /// Proposition 4.6: with no edges, the last latent is what is independent of all the others.
    fn last_independent_latent(&mut self) {
        let open: Vec<usize> =
            (0..self.allowed.len()).filter(|&node| self.guarantees[node] != Guarantee::EachLatent).collect();
        if let (true, &[node]) = (self.design.graph.is_empty(), &open[..]) {
            self.narrow(node, &[node], Guarantee::EachLatent, "Proposition 4.6");
        }
    }

    /// Proposition D.1: n(n + 1) imperfect interventions on a node tie it and its parents, n in all,
    /// to each other. The step that does so needs the gradients of their log ratios to have rank n.
    fn many_imperfect(&mut self, node: usize) {
        let graph = &self.design.graph;
        let family = [graph.parents(node), &[node]].concat();
        let mut environments = self.environments_on(&[node]);
        environments.retain(|_, kind| *kind == InterventionKind::Imperfect);
        let environments: Vec<usize> = environments.into_keys().collect();
        let would_narrow = |&member: &usize| self.allowed[member].iter().any(|other| !family.contains(other));
        if environments.len() < family.len() * (family.len() + 1)
            || !self.is_within_lineage(node)
            || !family.iter().any(would_narrow)
        {
            return;
        }
        let holds = self.grants(&Condition {
            reference: 0,
            environments: &environments,
            nodes: &family,
            has_curvature: false,
        });
        let statement = format!(
            "Variability: the interventions on {} change how it depends on its parents, in independent ways.",
            graph.names()[node]
        );
        self.assume(statement, holds);
        for &member in family.iter().filter(|_| holds) {
            let guarantee = if member == node { Guarantee::UpToParents } else { Guarantee::UpToAncestors };
            self.narrow(member, &family, guarantee, "Proposition D.1");
        }
    }

    /// Theorem 4.5 and Corollary 4.8: n + 1 environments in which n targets have no parents.
    fn block(&mut self, nodes: &[usize]) {
        let graph = &self.design.graph;
        let are_roots = nodes.iter().all(|&node| graph.parents(node).is_empty());
        let mut cut_loose = self.environments_on(nodes);
        cut_loose.retain(|_, kind| are_roots || *kind == InterventionKind::Perfect);
        let cut_loose: Vec<usize> = are_roots.then_some(0).into_iter().chain(cut_loose.into_keys()).collect();
        let Some((&reference, environments)) = cut_loose.split_first() else { return };
        let condition = Condition { reference, environments, nodes, has_curvature: false };
        // A block of all the latents would say nothing.
        if !condition.is_possible() || nodes.len() == self.allowed.len() || self.are_settled(nodes) {
            return;
        }
        let holds = self.grants(&condition);
        let statement = format!(
            "Block discrepancy: the interventions on {} change the log density’s slope in independent directions.",
            listed(graph.names(), nodes)
        );
        self.assume(statement, holds);
        let result = if graph.is_empty() { "Corollary 4.8" } else { "Theorem 4.5" };
        for &node in nodes.iter().filter(|_| holds) {
            self.narrow(node, nodes, Guarantee::InBlocks, result);
        }
    }

    /// Proposition 4.9: with no edges, 2n varied environments separate n targets, in some order.
    /// Gives whether it applies.
    fn varied_block(&mut self, nodes: &[usize]) -> bool {
        let environments: Vec<usize> = self.environments_on(nodes).into_keys().collect();
        let condition = Condition { reference: 0, environments: &environments, nodes, has_curvature: true };
        if !self.design.graph.is_empty() || !condition.is_possible() || self.are_settled(nodes) {
            return false;
        }
        let holds = self.grants(&condition);
        let statement = format!(
            "Variability: the interventions on {} change the log density’s slope and curvature in independent ways.",
            listed(self.design.graph.names(), nodes)
        );
        self.assume(statement, holds);
        if holds {
            let is_everything = nodes.len() == self.allowed.len();
            self.results.insert(if is_everything {
                "Theorem 1 of Hyvärinen et al. (2019)"
            } else {
                "Proposition 4.9"
            });
            let open: Vec<usize> = nodes
                .iter()
                .copied()
                .filter(|&node| self.guarantees[node] != Guarantee::EachLatent)
                .collect();
            open.iter().for_each(|&node| self.allowed[node] = vec![node]);
            self.leave_unordered(open);
        }
        holds
    }

    /// Allows these latents to come out in any order.
    pub fn leave_unordered(&mut self, nodes: Vec<usize>) {
        for &node in nodes.iter().filter(|&&node| self.allowed[node].len() == 1) {
            self.guarantees[node] =
                if nodes.len() == 1 { Guarantee::EachLatent } else { Guarantee::UpToOrder };
        }
        if nodes.len() > 1 {
            self.interchangeable.retain(|group| !group.iter().all(|node| nodes.contains(node)));
            self.interchangeable.push(nodes);
        }
    }

    fn narrow(&mut self, node: usize, to: &[usize], guarantee: Guarantee, result: &'static str) {
        self.results.insert(result);
        let was_single = self.allowed[node].len() == 1 && self.guarantees[node] == Guarantee::UpToOrder;
        self.allowed[node].retain(|other| to.contains(other));
        let is_now_single = self.allowed[node].len() == 1 && !was_single;
        self.guarantees[node] =
            if is_now_single { Guarantee::EachLatent } else { self.guarantees[node].min(guarantee) };
    }

    /// The environments with exactly these targets.
    fn environments_on(&self, nodes: &[usize]) -> IndexMap<usize, InterventionKind> {
        let numbered = (1..).zip(self.design.interventions.values());
        numbered.filter(|(_, target)| target.nodes == nodes).map(|(at, target)| (at, target.kind)).collect()
    }

    fn is_within_lineage(&self, node: usize) -> bool {
        self.guarantees[node] <= Guarantee::UpToAncestors
    }

    fn are_settled(&self, nodes: &[usize]) -> bool {
        nodes.iter().all(|&node| self.guarantees[node] == Guarantee::EachLatent)
    }

    fn grants(&self, condition: &Condition) -> bool {
        self.truth.is_none_or(|truth| condition.holds(truth))
    }

    fn assume(&mut self, statement: String, holds: bool) {
        let status = match (self.truth, holds) {
            (None, _) => AssumptionStatus::Assumed,
            (Some(_), true) => AssumptionStatus::Holds,
            (Some(_), false) => AssumptionStatus::Fails,
        };
        self.assumptions.push(Assumption { statement, status });
    }
}
