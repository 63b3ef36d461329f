//! Summaries of samples. Logarithms and exponentials come from `libm`, for equal bits everywhere.

pub(crate) mod bulk;
mod dependence;
mod entropy;
mod estimate;
pub(crate) mod lanes;
mod matching;
mod moments;
mod powers;
mod regression;
mod sorted;
pub mod symmetric;
mod ties;

pub use dependence::{RankCosines, dependence};
pub use entropy::Entropies;
pub use estimate::MeanEstimate;
pub use matching::{Matching, correlations, rank_correlations};
pub use moments::{Scale, mean, standard_deviation, standardised};
pub use powers::{spectral_radius, total_effects};
pub use regression::{Regression, nonlinear_residual};
pub use sorted::{Sorted, order, ranks};
pub use ties::spread_ties;
