//! Causal graphs, and the designs of experiments on them.

mod ancestral;
mod compare;
mod dag;
mod design;
mod edges;
mod equivalence;
mod knowledge;
mod nodes;
mod partial;
mod separation;

pub use compare::{EdgeMark, GraphScore, MarkedEdge};
pub use dag::{Dag, Edge};
pub use design::{Design, Hardness, Intervention, InterventionKind, Target};
pub use edges::{Claim, EdgeKind, FoundEdge};
pub use knowledge::{Constraints, Knowledge};
pub use nodes::Nodes;
pub use partial::{Mark, PartialGraph};
