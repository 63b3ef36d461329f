//! The classical graph methods, which all assume linear mechanisms.

mod fci;
mod gaussian;
mod ges;
mod lingam;
mod options;
mod pc;
mod problem;
mod skeleton;

pub use options::{DirectLingamOptions, FciOptions, GesOptions, IcaLingamOptions, PcOptions, SgsOptions};
