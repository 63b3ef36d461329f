//! Graphs in which the ends of an edge may be unknown.

use super::{Claim, Dag, EdgeKind, FoundEdge, Nodes};

/// One end of an edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    /// Not known.
    Circle,
    Arrow,
    Tail,
}

/// A DAG, an equivalence class or a partial ancestral graph. An edge that could point either way
/// has two circles. A known end never changes, and no change closes a directed cycle.
#[derive(Clone, Debug, PartialEq)]
pub struct PartialGraph {
    /// For each node and each [`Mark`], the neighbours whose edge has that mark at the node.
    near: Vec<[Nodes; 3]>,
    /// The same, for the mark at the neighbour.
    far: Vec<[Nodes; 3]>,
}

impl PartialGraph {
    pub fn empty(size: usize) -> Self {
        Self { near: vec![Default::default(); size], far: vec![Default::default(); size] }
    }

    /// The same edges, with every end unknown.
    pub fn skeleton(&self) -> Self {
        let circles: Vec<_> =
            self.nodes().iter().map(|node| [self.adjacent(node), Nodes::NONE, Nodes::NONE]).collect();
        Self { near: circles.clone(), far: circles }
    }

    /// # Panics
    ///
    /// If there are more than [`Nodes::LIMIT`] nodes.
    pub fn of_dag(dag: &Dag) -> Self {
        assert!(dag.names().len() <= Nodes::LIMIT, "too many nodes for a partial graph");
        let mut graph = Self::empty(dag.names().len());
        for &to in dag.order() {
            for &from in dag.parents(to) {
                graph.join(from, to);
                graph.direct(from, to);
            }
        }
        graph
    }

    /// The same graph, in which each node has its number from `numbers`.
    pub fn renumbered(&self, numbers: &[usize]) -> Self {
        let mut graph = Self::empty(self.size());
        for (other, end) in self.pairs().into_iter().flat_map(|(a, b)| [(a, b), (b, a)]) {
            graph.write(numbers[other], numbers[end], self.mark(other, end));
        }
        graph
    }

    pub fn size(&self) -> usize {
        self.near.len()
    }

    pub fn nodes(&self) -> Nodes {
        Nodes::below(self.size())
    }

    /// The neighbours whose edge has this mark at `node`.
    pub fn near(&self, node: usize, mark: Mark) -> Nodes {
        self.near[node][mark as usize]
    }

    /// The neighbours whose edge has this mark at their own end.
    pub fn far(&self, node: usize, mark: Mark) -> Nodes {
        self.far[node][mark as usize]
    }

    pub fn adjacent(&self, node: usize) -> Nodes {
        let [circles, arrows, tails] = self.near[node];
        circles | arrows | tails
    }

    pub fn parents(&self, node: usize) -> Nodes {
        self.near(node, Mark::Arrow) & self.far(node, Mark::Tail)
    }

    pub fn children(&self, node: usize) -> Nodes {
        self.near(node, Mark::Tail) & self.far(node, Mark::Arrow)
    }

    /// The neighbours whose edge has two circles.
    pub fn undecided(&self, node: usize) -> Nodes {
        self.near(node, Mark::Circle) & self.far(node, Mark::Circle)
    }

    /// The nodes and their ancestors.
    pub fn lineage(&self, nodes: Nodes) -> Nodes {
        nodes.spread(|node| self.parents(node))
    }

    /// The two ends of each edge, the lower one first.
    pub fn pairs(&self) -> Vec<(usize, usize)> {
        let from = |a| self.adjacent(a).iter().filter(move |&b| a < b).map(move |b| (a, b));
        (0..self.size()).flat_map(from).collect()
    }

    /// The mark at `end` on the edge from `other`, if there is one.
    pub fn mark(&self, other: usize, end: usize) -> Option<Mark> {
        [Mark::Circle, Mark::Arrow, Mark::Tail].into_iter().find(|&mark| self.near(end, mark).has(other))
    }

    /// Puts in an edge with two circles, in place of any other.
    pub fn join(&mut self, a: usize, b: usize) {
        self.write(a, b, Some(Mark::Circle));
        self.write(b, a, Some(Mark::Circle));
    }

    pub fn cut(&mut self, a: usize, b: usize) {
        self.write(a, b, None);
        self.write(b, a, None);
    }

    /// Replaces a circle at `end`, unless that closes a cycle. Says whether it did.
    pub fn settle(&mut self, other: usize, end: usize, mark: Mark) -> bool {
        let is_possible = self.near(end, Mark::Circle).has(other)
            && match (self.mark(end, other), mark) {
                (Some(Mark::Tail), Mark::Arrow) => self.can_direct(other, end),
                (Some(Mark::Arrow), Mark::Tail) => self.can_direct(end, other),
                _ => true,
            };
        if is_possible {
            self.write(other, end, Some(mark));
        }
        is_possible
    }

    /// Whether the edge is `from → to` or could become it.
    pub fn can_direct(&self, from: usize, to: usize) -> bool {
        self.may_cause(from).has(to) && !self.lineage(Nodes::one(from)).has(to)
    }

    /// The neighbours whose edge has no arrowhead at `node` and no tail at their own end.
    pub fn may_cause(&self, node: usize) -> Nodes {
        self.adjacent(node) - self.near(node, Mark::Arrow) - self.far(node, Mark::Tail)
    }

    /// Makes an edge `from → to` if it can. Says whether that changed it.
    pub fn direct(&mut self, from: usize, to: usize) -> bool {
        let is_change = !self.children(from).has(to) && self.can_direct(from, to);
        if is_change {
            self.write(from, to, Some(Mark::Arrow));
            self.write(to, from, Some(Mark::Tail));
        }
        is_change
    }

    /// The edges by name. The claim decides what two circles are called.
    pub fn edges(&self, names: &[String], claim: Claim) -> Vec<FoundEdge> {
        use Mark::*;
        let named = |(a, b): (usize, usize)| {
            let ends = (self.mark(b, a)?, self.mark(a, b)?);
            let kind = match ends {
                (Tail, Arrow) | (Arrow, Tail) => EdgeKind::Directed,
                (Circle, Arrow) | (Arrow, Circle) => EdgeKind::PartlyDirected,
                (Tail, Circle) | (Circle, Tail) => EdgeKind::PartlyUndirected,
                (Arrow, Arrow) => EdgeKind::Bidirected,
                (Circle, Circle) if claim == Claim::AncestralGraph => EdgeKind::Unresolved,
                (Circle, Circle) | (Tail, Tail) => EdgeKind::Undirected,
            };
            let is_backwards = matches!(ends, (Arrow, Tail | Circle) | (Circle, Tail));
            let (from, to) = if is_backwards { (b, a) } else { (a, b) };
            Some(FoundEdge::new(&names[from], &names[to], kind))
        };
        self.pairs().into_iter().filter_map(named).collect()
    }

    fn write(&mut self, other: usize, end: usize, mark: Option<Mark>) {
        for (sets, member) in [(&mut self.near[end], other), (&mut self.far[other], end)] {
            let member = Nodes::one(member);
            for (at, set) in sets.iter_mut().enumerate() {
                *set =
                    if mark.is_some_and(|mark| mark as usize == at) { *set | member } else { *set - member };
            }
        }
    }
}
