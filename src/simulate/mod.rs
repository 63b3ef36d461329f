//! Synthetic data and the truth behind them.

mod equations;
mod graph;
mod moons;
mod multi_node;
mod pair;
pub mod sources;
pub mod world;

pub use equations::Equations;
pub use graph::{CausalGraph, CountOrList, GraphKey, GraphMechanisms, NoiseShape};
pub use moons::Moons;
pub use multi_node::{LatentMechanisms, MultiNode, MultiNodeDesign, MultiNodeKey};
pub use pair::{CausalPair, PairFamily};
pub use world::{World, WorldTruth};

use schemars::JsonSchema;
use serde::Serialize;
use tsify::Tsify;

use crate::error::{Result, check_range};
use crate::table::Dataset;

/// What a generator knows and a method must find. Methods never see it.
#[non_exhaustive]
pub enum AnswerKey {
    Pair(Truth),
    Interventions(std::rc::Rc<MultiNodeKey>),
    Graph(GraphKey),
    Sources(sources::SourcesKey),
}

/// How a generated pair came about. Methods never see it.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, Tsify)]
pub struct Truth {
    /// The variable that causes the other, or none if neither does.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub cause: Option<String>,
}

/// Two columns called x and y.
pub fn plane(points: impl IntoIterator<Item = [f64; 2]>) -> Dataset {
    let (x, y) = points.into_iter().map(|[x, y]| (x, y)).unzip();
    Dataset { names: vec!["x".into(), "y".into()], columns: vec![x, y], ..Dataset::default() }
}

fn check_rows(rows: u32) -> Result<()> {
    check_range("rows", rows, 10..=100_000)
}
