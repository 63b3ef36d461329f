//! The MMD between data and a linear mixture of independent sources, and its minimisation.
//!
//! Under a shift-invariant kernel the MMD compares characteristic functions, and a mixture's is a
//! product over its sources. So the data are read once, and nothing needs sampling.

mod descent;
mod lanes;
mod model;
mod objective;
mod scatter;
mod shape;
mod sketch;
mod structure;
mod waves;
mod weighting;

pub use descent::{Descent, Residuals};
pub use model::Model;
pub use objective::Objective;
pub use scatter::Scatter;
pub use shape::Shape;
pub use sketch::{Sketch, is_parallel};
pub use structure::{Structure, parents_of};
