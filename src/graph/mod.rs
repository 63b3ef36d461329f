//! Causal graphs, and the designs of experiments on them.

mod dag;
mod design;

pub use dag::{Dag, Edge};
pub use design::{Design, Intervention, InterventionKind, Target};
