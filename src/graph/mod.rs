//! Causal graphs, and the designs of experiments on them.

mod compare;
mod dag;
mod design;
mod edges;
mod knowledge;

pub use compare::{EdgeMark, GraphScore, MarkedEdge};
pub use dag::{Dag, Edge};
pub use design::{Design, Intervention, InterventionKind, Target};
pub use edges::{Claim, EdgeKind, FoundEdge};
pub use knowledge::{Constraints, Knowledge};
