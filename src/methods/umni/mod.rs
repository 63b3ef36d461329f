//! Latents, their graph and each environment's targets, from a linear mixture under unknown
//! interventions on several latents at once.

mod combine;
mod fit;
mod linear;
mod nonlinear;
mod options;
mod paper;
mod recipe;
mod reduce;
mod solution;
#[cfg(test)]
mod tests;
mod view;

pub use combine::Combination;
pub use options::{ScoreSource, UmniOptions, UmniPaperOptions};
pub use view::{InterventionsView, Stage, UnmixingFindings};
