//! Between DAGs and their equivalence classes.

use super::{Constraints, Nodes, PartialGraph};

/// Whether the middle one of three nodes is known to be no collider between the two others, which
/// are not adjacent. Tests on real data may leave that open.
pub type Passes<'a> = &'a dyn Fn(usize, usize, usize) -> bool;

impl PartialGraph {
    /// The class of a DAG: only the directions that all equivalent DAGs within `constraints` share.
    pub fn equivalence_class(&self, constraints: Option<&Constraints>) -> Self {
        let mut class = self.skeleton();
        for to in 0..self.size() {
            let parents = self.parents(to);
            for from in parents.iter() {
                let is_in_collider = !parents.without(from).is_within(self.adjacent(from));
                if is_in_collider || constraints.is_some_and(|known| !known.allows(to, from)) {
                    class.direct(from, to);
                }
            }
        }
        class.propagate(&|_, _, _| true);
        class
    }

    /// Directs every edge that the four rules of Meek (1995) decide.
    pub fn propagate(&mut self, passes: Passes) {
        let mut is_changing = true;
        while std::mem::take(&mut is_changing) {
            for a in 0..self.size() {
                for b in self.undecided(a).iter() {
                    is_changing |= self.is_compelled(a, b, passes) && self.direct(a, b);
                }
            }
        }
    }

    /// Whether `b → a` would make a new collider or a cycle, sooner or later.
    fn is_compelled(&self, a: usize, b: usize, passes: Passes) -> bool {
        let (beside, into_b) = (self.undecided(a).without(b), self.parents(b));
        let leads_to_b = |c: usize| !(self.children(c) & into_b & self.adjacent(a)).is_empty();
        (self.parents(a) - self.adjacent(b)).iter().any(|c| passes(c, a, b))
            || !(self.children(a) & into_b).is_empty()
            || (beside & into_b).pairs().any(|(c, d)| !self.adjacent(c).has(d) && passes(c, a, d))
            || (beside - self.adjacent(b)).iter().any(|c| leads_to_b(c) && passes(c, a, b))
    }

    /// A DAG with these directions and no new collider, if there is one (Dor and Tarsi, 1992).
    pub fn extension(&self) -> Option<Self> {
        let (mut dag, mut left) = (self.clone(), self.nodes());
        while !left.is_empty() {
            let can_be_last = |&node: &usize| {
                let around = self.adjacent(node) & left;
                let is_shielded = |other: usize| around.without(other).is_within(self.adjacent(other));
                (self.children(node) & left).is_empty()
                    && (self.undecided(node) & left).iter().all(is_shielded)
            };
            let last = left.iter().find(can_be_last)?;
            left = left.without(last);
            for other in (self.undecided(last) & left).iter() {
                dag.direct(other, last);
            }
        }
        Some(dag)
    }

    /// Whether each two of the nodes are adjacent.
    pub fn is_clique(&self, nodes: Nodes) -> bool {
        nodes.iter().all(|node| nodes.without(node).is_within(self.adjacent(node)))
    }
}
