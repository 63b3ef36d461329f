//! How much of an answer comes back when the fit is repeated on other rows, or from another seed.

mod edges;
mod gist;
mod latents;
mod plan;
mod resample;
mod tally;
mod threads;

pub use edges::EdgeSupport;
pub use gist::Gist;
pub use latents::LatentSupport;
pub use plan::{Refit, StabilityOptions, StabilityPlan, Vary};
pub(super) use resample::Resample;
pub use tally::{Stability, Tally};
pub use threads::{stability, stability_with};
