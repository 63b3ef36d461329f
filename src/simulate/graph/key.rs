//! The graph behind generated data, and the best answer of each kind that a method could give.

use std::cell::OnceCell;

use crate::error::{Result, check_range};
use crate::graph::{Claim, Dag, EdgeKind, FoundEdge, Mark, Nodes, PartialGraph};

/// Methods never see it.
#[derive(Clone, Debug)]
pub struct GraphKey {
    /// The observed nodes, then the hidden ones.
    names: Vec<String>,
    observed: usize,
    dag: PartialGraph,
    /// The maximal ancestral graph and its class, which few methods need.
    ancestral: OnceCell<[PartialGraph; 2]>,
    /// Every edge with its weight, if the mechanisms are known to be linear. Else empty.
    pub weighted_edges: Vec<FoundEdge>,
    /// Each hidden node's name and values.
    pub hidden_columns: Vec<(String, Vec<f64>)>,
}

impl GraphKey {
    /// The nodes of `dag` that are not among the `observed` columns are hidden.
    ///
    /// # Errors
    ///
    /// If a column is not a node, or there are more than 128 nodes.
    pub fn new(dag: &Dag, observed: &[String]) -> Result<Self> {
        let all = dag.names();
        check_range("the number of nodes", all.len() as u32, 0..=Nodes::LIMIT as u32)?;
        observed.iter().try_for_each(|name| dag.position(name).map(drop))?;
        let hidden = all.iter().filter(|name| !observed.contains(name));
        let names: Vec<String> = observed.iter().chain(hidden).cloned().collect();
        let dag = Dag::new(&names, &dag.edges())?;
        Ok(Self {
            names,
            observed: observed.len(),
            dag: PartialGraph::of_dag(&dag),
            ancestral: OnceCell::new(),
            weighted_edges: Vec::new(),
            hidden_columns: Vec::new(),
        })
    }

    pub fn hidden(&self) -> &[String] {
        &self.names[self.observed..]
    }

    /// Every edge, those of hidden nodes included.
    pub fn edges(&self) -> Vec<FoundEdge> {
        self.dag.edges(&self.names, Claim::Dag)
    }

    /// The true graph over the observed nodes, of the kind that `claim` names.
    ///
    /// A class leaves some ends open, but knowledge or interventions can settle them. So where `found`
    /// commits itself to such an end, the answer has the true one.
    pub fn best_answer(&self, claim: Claim, found: &[FoundEdge]) -> Vec<FoundEdge> {
        let causes = self.dag.direct_causes(self.observed);
        let (truth, mut answer) = match claim {
            Claim::EquivalenceClass => (&causes, causes.equivalence_class(None)),
            Claim::AncestralGraph => {
                let [graph, class] = self.ancestral.get_or_init(|| {
                    let graph = self.dag.ancestral_graph(self.observed);
                    let class = graph.ancestral_class();
                    [graph, class]
                });
                (graph, class.clone())
            }
            _ => return causes.edges(&self.names, claim),
        };
        let position = |name: &String| self.names[..self.observed].iter().position(|other| other == name);
        for edge in found {
            let Some((from, to)) = position(&edge.from).zip(position(&edge.to)) else { continue };
            let committed: &[_] = match edge.kind {
                EdgeKind::Directed | EdgeKind::Bidirected => &[(from, to), (to, from)],
                EdgeKind::PartlyDirected if truth.mark(from, to) == Some(Mark::Arrow) => &[(from, to)],
                _ => &[],
            };
            for &(other, end) in committed {
                if let Some(mark) = truth.mark(other, end) {
                    answer.settle(other, end, mark);
                }
            }
        }
        answer.edges(&self.names, claim)
    }
}
