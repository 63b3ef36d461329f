//! The published methods that train a network per variable under an acyclicity constraint.

mod acyclicity;
mod gran_dag;
mod lbfgs;
mod networks;
mod notears;
mod paths;
mod pruning;
mod training;

pub use gran_dag::GranDagOptions;
pub use notears::NotearsMlpOptions;
