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
//! # Your own table
//!
//! ```
//! let mut text = String::from("dose,response\n");
//! for row in (0..300).map(f64::from) {
//!     let dose = 2.0 * (1.7 * row).sin();
//!     text += &format!("{dose},{}\n", dose * dose + 0.4 * (row * row).sin());
//! }
//! let experiment = unmix::Experiment::from_value(serde_json::json!({
//!     "version": 1,
//!     "data": { "kind": "csv", "text": text },
//!     "method": { "name": "cause-effect" },
//! }))?;
//! let direction = unmix::run(&experiment)?.findings.direction.expect("a pair method gives one");
//! assert_eq!((direction.cause.as_str(), direction.decided), ("dose", true));
//! # Ok::<(), unmix::Error>(())
//! ```
//!
//! # Examples and links
//!
//! [`presets`] are the page's examples. A [`Link`] opens an experiment on the page, and back here.
//!
//! ```
//! let preset = unmix::presets().into_iter().find(|preset| preset.name == "collider").unwrap();
//! let fragment = unmix::Link::new(&preset.experiment, Default::default())?.fragment()?;
//! let opened = unmix::Link::parse(&format!("https://example.org/unmix/{fragment}"))?;
//! assert_eq!(unmix::run(&opened.experiment)?.digest, unmix::run(&preset.experiment)?.digest);
//! # Ok::<(), unmix::Error>(())
//! ```
//!
//! Use [`Run`] to advance a fit step by step. Bad input gives an [`Error`] that names the cause.

pub mod compute;
mod deferred;
mod digest;
mod error;
pub mod experiment;
pub mod export;
pub mod flows;
pub mod graph;
mod json;
pub mod methods;
mod notice;
mod numbers;
pub mod random;
pub mod simulate;
mod sorting;
pub mod stats;
pub mod table;
mod tagged;
pub mod theory;
#[cfg(feature = "js")]
mod wasm;

pub use error::{Error, Result};
pub use experiment::{
    Data, Experiment, Link, Report, Run, Sweep, fit_with, presets, run, run_with, stability, stability_with,
    sweep,
};
pub use methods::Method;
pub use notice::{Notice, NoticeCode};
pub use numbers::Numbers;
