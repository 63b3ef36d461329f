//! Fast causal inference (Spirtes, Meek and Richardson, 1995), which allows for hidden causes.

use super::problem::Problem;
use super::skeleton::{Collider, Skeleton, neighbours};
use crate::graph::{Mark, Nodes, PartialGraph};

pub async fn fci(problem: Problem, alpha: Option<f64>) {
    let mut skeleton = Skeleton::new(&problem, alpha);
    if skeleton.thin(&neighbours, &|_, _, _| true).await {
        look_further(&mut skeleton).await;
    }

    let (mut graph, one_way) = skeleton.with_required();
    for (from, to) in one_way {
        graph.settle(from, to, Mark::Arrow);
    }
    mark_colliders(&skeleton, &mut graph);
    problem.show(&graph, "Marking the colliders.".into());
    problem.pace.pause().await;

    graph.complete_ancestral(&|a, middle, c| skeleton.is_collider(a, middle, c));
    problem.show(&graph, "Marking the ends that follow.".into());
}

/// With hidden causes, what separates two nodes may lie beyond the neighbours of both.
async fn look_further(skeleton: &mut Skeleton<'_>) {
    let reach = PossibleSeparators::new(skeleton);
    let is_new = |a: usize, b: usize, given: Nodes| {
        !given.is_within(reach.graph.adjacent(a)) && !given.is_within(reach.graph.adjacent(b))
    };
    let pool =
        |_: &PartialGraph, a, b| Some(reach.of(a, b)).filter(|&pool| is_new(a, b, pool)).unwrap_or_default();
    skeleton.thin(&pool, &|a, b, given| is_new(a, b, given) && reach.within(a, given) == given).await;
}

fn mark_colliders(skeleton: &Skeleton, graph: &mut PartialGraph) {
    for Collider { ends, middle } in skeleton.colliders() {
        for end in ends {
            graph.settle(end, middle, Mark::Arrow);
        }
    }
}

/// Possible-D-Sep. If anything separates `a` from `b`, then so do the ancestors of the two that one
/// of them reaches along colliders, and those colliders are among the ancestors.
struct PossibleSeparators {
    graph: PartialGraph,
    /// Each node and those that might be its ancestors.
    lineages: Vec<Nodes>,
    /// `[previous][node]`: the next steps with which `node` might be a collider.
    onward: Vec<Vec<Nodes>>,
}

impl PossibleSeparators {
    fn new(skeleton: &Skeleton) -> Self {
        let mut graph = skeleton.graph.clone();
        mark_colliders(skeleton, &mut graph);
        let onward = |previous: usize, node: usize| {
            let may_collide = |&next: &usize| {
                graph.adjacent(previous).has(next) || skeleton.is_collider(previous, node, next) == Some(true)
            };
            let nexts = if graph.adjacent(node).has(previous) { graph.adjacent(node) } else { Nodes::NONE };
            nexts.without(previous).iter().filter(may_collide).collect()
        };
        let nodes = 0..graph.size();
        Self {
            lineages: nodes
                .clone()
                .map(|node| Nodes::one(node).spread(|node| graph.far(node, Mark::Circle)))
                .collect(),
            onward: nodes
                .clone()
                .map(|previous| nodes.clone().map(|node| onward(previous, node)).collect())
                .collect(),
            graph,
        }
    }

    fn of(&self, a: usize, b: usize) -> Nodes {
        self.within(a, (self.lineages[a] | self.lineages[b]).without(a).without(b))
    }

    /// What `start` reaches along possible colliders without leaving `allowed`.
    fn within(&self, start: usize, allowed: Nodes) -> Nodes {
        let mut reached = self.graph.adjacent(start) & allowed;
        let mut taken = vec![Nodes::NONE; self.graph.size()];
        let mut open: Vec<_> = reached.iter().map(|node| (start, node)).collect();
        while let Some((previous, node)) = open.pop() {
            let steps = (self.onward[previous][node] & allowed) - taken[node];
            (taken[node], reached) = (taken[node] | steps, reached | steps);
            open.extend(steps.iter().map(|next| (node, next)));
        }
        reached
    }
}
