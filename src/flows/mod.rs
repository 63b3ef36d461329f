//! Normalizing flows, written once against [`compute`](crate::compute).

mod base;
mod coupling;
pub mod latent;
mod pair;

pub use base::Base;
pub use pair::{Architecture, Order, PairFlow};
