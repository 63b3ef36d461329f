//! The ten rules of Zhang (2008), which settle every end of a partial ancestral graph that can be.

use super::Mark::{Arrow, Circle, Tail};
use super::{Nodes, PartialGraph};

/// Whether the middle node is left out of what separates the two others. Tests may leave that open.
pub type IsCollider<'a> = &'a dyn Fn(usize, usize, usize) -> Option<bool>;

/// A rule looks at one edge that has a circle at its first node, and says whether it changed anything.
type Rule<'a> = fn(&mut Rules<'a>, usize, usize) -> bool;

struct Rules<'a> {
    graph: &'a mut PartialGraph,
    is_collider: IsCollider<'a>,
    /// `[a][middle]`: the third nodes that make an unshielded triple with no collider.
    passages: Vec<Vec<Nodes>>,
}

impl PartialGraph {
    /// Expects the unshielded colliders to have their arrowheads.
    pub fn complete_ancestral(&mut self, is_collider: IsCollider) {
        let mut passages = vec![vec![Nodes::NONE; self.size()]; self.size()];
        for (a, middle) in self.pairs().into_iter().flat_map(|(a, b)| [(a, b), (b, a)]) {
            let unshielded = self.adjacent(middle) - self.adjacent(a).with(a);
            passages[a][middle] =
                unshielded.iter().filter(|&c| is_collider(a, middle, c) == Some(false)).collect();
        }
        let mut rules = Rules { graph: self, is_collider, passages };
        // Arrowheads come first: the later rules hold only once there are no more to find.
        let stages: [Rule; 3] = [Rules::arrowhead, Rules::selection, Rules::tail];
        while stages.iter().any(|&rule| rules.sweep(rule)) {}
    }
}

impl<'a> Rules<'a> {
    fn sweep(&mut self, rule: Rule<'a>) -> bool {
        let mut has_changed = false;
        for a in 0..self.graph.size() {
            for b in self.graph.near(a, Circle).iter() {
                has_changed |= self.graph.near(a, Circle).has(b) && rule(self, a, b);
            }
        }
        has_changed
    }

    fn passes(&self, a: usize, middle: usize, c: usize) -> bool {
        self.passages[a][middle].has(c)
    }

    /// Rules 1 to 4.
    fn arrowhead(&mut self, a: usize, b: usize) -> bool {
        let graph = &*self.graph;
        let into_a = graph.near(a, Arrow);
        if into_a.iter().any(|c| self.passes(c, a, b)) {
            return self.graph.direct(a, b);
        }
        let follows = !((graph.children(b) & into_a) | (graph.far(b, Arrow) & graph.parents(a))).is_empty();
        if follows || (into_a & graph.near(b, Circle)).pairs().any(|(c, d)| self.passes(c, b, d)) {
            return self.graph.settle(b, a, Arrow);
        }
        match self.discriminate(a, b) {
            Some((_, false)) => self.graph.direct(a, b),
            Some((before, true)) => {
                self.graph.settle(before, a, Arrow)
                    | self.graph.settle(b, a, Arrow)
                    | self.graph.settle(a, b, Arrow)
            }
            None => false,
        }
    }

    /// The node before `a` on a discriminating path that ends in `a, b`, and whether `a` collides on it.
    fn discriminate(&self, a: usize, b: usize) -> Option<(usize, bool)> {
        let graph = &*self.graph;
        let inner = graph.parents(b).without(a);
        (graph.far(a, Arrow) & inner).iter().find_map(|before| {
            let colliders =
                Nodes::one(before).spread(|node| graph.near(node, Arrow) & graph.far(node, Arrow) & inner);
            let starts = colliders.iter().fold(Nodes::NONE, |all, node| all | graph.near(node, Arrow));
            let verdict =
                (starts - graph.adjacent(b).with(b)).iter().find_map(|start| (self.is_collider)(start, a, b));
            Some((before, verdict?))
        })
    }

    /// Rules 5 to 7, which apply only to rows that were selected by their values.
    fn selection(&mut self, a: usize, b: usize) -> bool {
        let graph = &*self.graph;
        let circles = |node| graph.undecided(node);
        // Every edge of the circle gets its own tails, as the sweep comes to it or by rule 7.
        let closes = |c: usize| {
            let last_steps = self.uncovered_walks(a, c, &circles)[b];
            last_steps.iter().any(|last| self.passes(last, b, a))
        };
        if circles(a).has(b) && circles(a).iter().any(|c| self.passes(b, a, c) && closes(c)) {
            return self.graph.settle(b, a, Tail) | self.graph.settle(a, b, Tail);
        }
        let tails = graph.far(a, Tail);
        let follows = !(tails & graph.near(a, Tail)).is_empty()
            || (tails & graph.near(a, Circle)).iter().any(|c| self.passes(c, a, b));
        follows && self.graph.settle(b, a, Tail)
    }

    /// Rules 8 to 10, which turn `a o→ b` into `a → b`.
    fn tail(&mut self, a: usize, b: usize) -> bool {
        let graph = &*self.graph;
        if !graph.far(a, Arrow).has(b) {
            return false;
        }
        let onward = |node| graph.may_cause(node);
        let reaches = |first: usize, targets: Nodes| {
            let walks = self.uncovered_walks(a, first, &onward);
            targets.iter().any(|target| !walks[target].is_empty())
        };
        let firsts = onward(a).without(b);
        let follows = !(firsts & graph.near(a, Tail) & graph.parents(b)).is_empty()
            || firsts.iter().any(|first| self.passes(b, a, first) && reaches(first, Nodes::one(b)))
            || {
                // `a` is no collider between two first steps, so it causes one of them, and so `b`.
                let leading: Nodes =
                    firsts.iter().filter(|&first| reaches(first, graph.parents(b))).collect();
                leading.pairs().any(|(c, d)| self.passes(c, a, d))
            };
        follows && self.graph.direct(a, b)
    }

    /// For each node, where the walks that begin `start, first` arrive from. Each triple on them passes.
    /// Walks prove what paths would, and finding them takes polynomial time.
    fn uncovered_walks(&self, start: usize, first: usize, step: &dyn Fn(usize) -> Nodes) -> Vec<Nodes> {
        let [mut arrivals, mut taken] = [(); 2].map(|()| vec![Nodes::NONE; self.graph.size()]);
        let mut open = vec![(start, first)];
        while let Some((previous, node)) = open.pop() {
            let steps = (step(node) & self.passages[previous][node]) - taken[node].with(start);
            (arrivals[node], taken[node]) = (arrivals[node].with(previous), taken[node] | steps);
            open.extend(steps.iter().map(|next| (node, next)));
        }
        arrivals
    }
}
