//! What each generator knows about its data.

use std::ops::Range;
use std::rc::Rc;

use indexmap::IndexMap;
use nalgebra::DMatrix;

use super::facts::{Facts, rows_of};
use super::graph_text::Graph;
use crate::experiment::Loaded;
use crate::graph::{Claim, Dag, Design, EdgeKind, FoundEdge};
use crate::numbers::Numbers;
use crate::simulate::sources::SourcesKey;
use crate::simulate::{AnswerKey, GraphKey, MultiNodeKey, Truth, WorldTruth};
use crate::table::{Dataset, GivenScores, RowSource, Rows};

/// No facts, for a user's table.
pub fn of(Loaded { rows, key, world, .. }: &Loaded, seed: u32) -> Facts {
    let data = &rows.dataset;
    let facts = match (key, world) {
        (_, Some(world)) => of_world(world),
        (Some(AnswerKey::Pair(truth)), _) => of_pair(truth, &data.names),
        (Some(AnswerKey::Graph(key)), _) => of_graph(key, data),
        (Some(AnswerKey::Interventions(key)), _) => of_multi_node(key, data),
        (Some(AnswerKey::Sources(key)), _) => of_sources(key, rows.count(), seed),
        (None, None) => Facts::default(),
    };
    Facts { variables: data.names.clone(), ..facts }
}

fn of_pair(Truth { cause }: &Truth, names: &[String]) -> Facts {
    let edge =
        |cause: &String| FoundEdge::new(cause, &names[usize::from(*cause == names[0])], EdgeKind::Directed);
    Facts {
        graph: Some(Graph::new(names.to_vec(), cause.iter().map(edge).collect(), Claim::Dag)),
        ..Facts::default()
    }
}

fn of_graph(key: &GraphKey, data: &Dataset) -> Facts {
    let edges = if key.weighted_edges.is_empty() { key.edges() } else { key.weighted_edges.clone() };
    let graph = Graph::new([&data.names, key.hidden()].concat(), edges, Claim::Dag);
    Facts {
        graph: Some(Graph { hidden: key.hidden().to_vec(), ..graph }),
        targets: data.design.as_ref().map(targets).unwrap_or_default(),
        latents: rows_of(key.hidden_columns.clone()),
        ..Facts::default()
    }
}

fn of_world(world: &WorldTruth) -> Facts {
    let names = world.design.graph.names();
    let slope = |from: usize, to: usize| {
        let influence = world.model.mechanisms[0][to].influences.iter().find(|one| one.parent == from)?;
        (influence.bend == 0.0 && influence.widening == 0.0).then_some(influence.slope)
    };
    Facts {
        graph: Some(graph_of(&world.design.graph, &slope)),
        mixing: world.mixing.matrix().map(|matrix| columns(names, &matrix)).unwrap_or_default(),
        targets: targets(&world.design),
        latents: rows_of(names.iter().cloned().zip(world.latents.clone())),
        ..Facts::default()
    }
}

fn of_multi_node(key: &Rc<MultiNodeKey>, data: &Dataset) -> Facts {
    let names = key.dag.names();
    let hit = |environment: usize| key.hits[environment].iter().map(|node| names[node].clone()).collect();
    let latents = Dataset { names: names.to_vec(), ..data.clone() };
    Facts {
        graph: Some(graph_of(&key.dag, &|from, to| key.weight(from, to))),
        mixing: columns(names, &key.mixing),
        targets: (0..key.hits.len()).map(|environment| (environment.to_string(), hit(environment))).collect(),
        latents: Some(Rows { dataset: Rc::new(latents), source: Some(Rc::new(Latents(key.clone()))) }),
        ..Facts::default()
    }
}

struct Latents(Rc<MultiNodeKey>);

impl RowSource for Latents {
    fn block(&self, rows: Range<usize>) -> DMatrix<f64> {
        self.0.latents(rows)
    }

    fn given_scores(&self) -> Option<GivenScores> {
        None
    }
}

fn of_sources(key: &SourcesKey, rows: usize, seed: u32) -> Facts {
    let sources: Vec<String> = (1..=key.mixing.ncols()).map(|number| format!("s{number}")).collect();
    let graph = (!key.weights.is_empty()).then(|| {
        // Sources beyond the variables' own shocks are hidden causes.
        let size = key.variables.len();
        let hidden = sources.get(size..).unwrap_or_default().to_vec();
        let nodes = [key.variables.clone(), hidden.clone()].concat();
        let direct = &key.mixing - &key.weights * &key.mixing;
        let weight =
            |to: usize, from: usize| if from < size { key.weights[(to, from)] } else { direct[(to, from)] };
        let edges = FoundEdge::of_matrix(&nodes, &DMatrix::from_fn(size, nodes.len(), weight));
        Graph { nodes, hidden, edges, claim: if key.series.is_some() { Claim::Lagged } else { Claim::Dag } }
    });
    let names = if sources.is_empty() { &key.variables } else { &sources };
    let latents = key.latents(rows, seed).iter().flat_map(Numbers::rows_of).collect::<Vec<_>>();
    Facts {
        graph,
        mixing: columns(&sources, &key.mixing),
        latents: rows_of(names.iter().cloned().zip(latents.into_iter().map(|values| values.0))),
        ..Facts::default()
    }
}

/// `weight` takes the positions of an edge's `from` and `to`.
fn graph_of(dag: &Dag, weight: &dyn Fn(usize, usize) -> Option<f64>) -> Graph {
    let (names, mut edges) = (dag.names(), Vec::new());
    for to in 0..names.len() {
        edges.extend(dag.parents(to).iter().map(|&from| FoundEdge {
            weight: weight(from, to),
            ..FoundEdge::new(&names[from], &names[to], EdgeKind::Directed)
        }));
    }
    Graph::new(names.to_vec(), edges, Claim::Dag)
}

fn columns(names: &[String], mixing: &DMatrix<f64>) -> IndexMap<String, Numbers> {
    names.iter().cloned().zip(Numbers::rows_of(&mixing.transpose())).collect()
}

fn targets(design: &Design) -> IndexMap<String, Vec<String>> {
    design.named_interventions().into_iter().map(|(label, one)| (label, one.targets)).collect()
}
