//! Cause or effect? Methods that orient one pair of variables.
//!
//! Each fits a flow per direction, `effect = location(cause) + scale(cause) · noise`, and asks which
//! describes the data better. All assume that the two have no hidden common cause.

mod carefl;
mod cause_effect;
mod equation;
mod neural;
mod query;
mod realnvp;
mod sample;
mod verdict;
mod view;

pub use carefl::CareflOptions;
pub use cause_effect::CauseEffectOptions;
pub(super) use equation::BAND_SHARES;
pub use query::PairAnswer;
pub use realnvp::RealNvpOptions;
pub use verdict::{Direction, ModelScore, PairEvidence};
pub use view::{DensityView, EquationView, ModelView, PairView};
