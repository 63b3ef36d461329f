//! Methods that find a graph over the observed variables.

mod fit;
mod limits;
mod verdict;
mod view;

pub(crate) use fit::{Board, GraphFit};
pub(crate) use limits::check_width;
pub(crate) use verdict::verdict;
pub use view::{GraphView, Removal, Trace};
