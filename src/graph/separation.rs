//! What a DAG implies about the nodes that are observed.

use super::{Mark, Nodes, PartialGraph};

impl PartialGraph {
    /// Whether `given` d-separates two nodes of a DAG: no path of the moralised ancestors avoids it.
    pub fn separates(&self, a: usize, b: usize, given: Nodes) -> bool {
        let ancestors = self.lineage(given.with(a).with(b));
        let moral = |node: usize| {
            let children = self.children(node) & ancestors;
            children.iter().fold(children | self.parents(node), |all, child| all | self.parents(child))
                - given
        };
        !Nodes::one(a).spread(moral).has(b)
    }

    /// The direct causes among the first `observed` nodes of a DAG, counting those through hidden ones.
    pub fn direct_causes(&self, observed: usize) -> Self {
        let mut dag = Self::empty(observed);
        let through_hidden = |node| if node < observed { Nodes::NONE } else { self.parents(node) };
        for to in 0..observed {
            for from in (self.parents(to).spread(through_hidden) & dag.nodes()).iter() {
                dag.join(from, to);
                dag.direct(from, to);
            }
        }
        dag
    }

    /// The maximal ancestral graph over the first `observed` nodes of a DAG.
    pub fn ancestral_graph(&self, observed: usize) -> Self {
        let mut graph = Self::empty(observed);
        for (a, b) in graph.nodes().pairs() {
            // If any observed nodes separate the two, their observed ancestors do.
            let ancestors = self.lineage(Nodes::one(a).with(b)) & graph.nodes();
            if !self.separates(a, b, ancestors.without(a).without(b)) {
                graph.join(a, b);
                for (other, end) in [(a, b), (b, a)] {
                    let is_cause = self.lineage(Nodes::one(other)).has(end);
                    graph.settle(other, end, if is_cause { Mark::Tail } else { Mark::Arrow });
                }
            }
        }
        graph
    }

    /// The partial ancestral graph of a maximal one: only the ends that all equivalent ones share.
    pub fn ancestral_class(&self) -> Self {
        let mut class = self.skeleton();
        for middle in 0..self.size() {
            for (a, c) in self.near(middle, Mark::Arrow).pairs().filter(|&(a, c)| !self.adjacent(a).has(c)) {
                class.settle(a, middle, Mark::Arrow);
                class.settle(c, middle, Mark::Arrow);
            }
        }
        class.complete_ancestral(&|a, middle, c| Some(!self.lineage(Nodes::one(a).with(c)).has(middle)));
        class
    }
}
