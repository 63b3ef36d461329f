//! Methods that find a graph over the observed variables.

mod view;

pub use view::{GraphView, Removal, Trace};
