//! Methods that find a graph over the observed variables.

mod arranged;
mod fit;
mod limits;
mod neural;
mod order_flow;
mod verdict;
mod view;

pub(crate) use fit::{Board, GraphFit};
pub(crate) use limits::check_width;
pub use neural::{GranDagOptions, NotearsMlpOptions};
pub(crate) use order_flow::Density;
pub use order_flow::{EdgeMechanism, Flow, GraphAnswer, OrderFlowOptions, Outlook, Response, SampleRequest};
pub(crate) use verdict::verdict;
pub use view::{GraphView, Removal, Trace};
