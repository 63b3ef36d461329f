//! Summaries of samples. Logarithms and exponentials come from `libm`, for equal bits everywhere.

mod dependence;
mod entropy;
mod moments;
mod sorted;

pub use dependence::{RankCosines, dependence};
pub use entropy::Entropies;
pub use moments::{Scale, mean, standard_deviation};
pub use sorted::{Sorted, order, ranks};
