//! Causal discovery and causal representation learning, on SIMD and WebGPU.
//!
//! One [`Experiment`] goes in and one [`Report`] comes out:
//!
//! ```
//! let experiment = unmix::Experiment::from_json(
//!     r#"{
//!         "version": 1,
//!         "data": { "kind": "pair", "family": "cubic-laplace" },
//!         "method": { "name": "cause-effect" }
//!     }"#,
//! )?;
//! let report = unmix::run(&experiment)?;
//! assert_eq!(report.findings.verdict, "The data favour “x causes y”.");
//! # Ok::<(), unmix::Error>(())
//! ```
//!
//! Use [`Run`] to advance a fit step by step, and [`Link`] to share it.

pub mod compute;
mod digest;
mod error;
pub mod experiment;
pub mod flows;
pub mod graph;
pub mod methods;
mod notice;
mod numbers;
pub mod random;
pub mod simulate;
pub mod stats;
pub mod table;
mod tagged;
pub mod theory;
#[cfg(feature = "js")]
mod wasm;

pub use error::{Error, Result};
pub use experiment::{Data, Experiment, Link, Report, Run, presets, run, run_with};
pub use methods::Method;
pub use notice::{Notice, NoticeCode};
pub use numbers::Numbers;
