//! Likelihood-free overcomplete ICA (Ding, Gong, Zhang and Tao, 2019), and its causal applications.

mod effects;
mod engine;
mod findings;
mod fit;
mod measurement;
mod mlp;
mod options;
mod overcomplete;
mod problem;
mod search;
mod series;
mod sharing;
mod view;
mod wording;

pub use effects::Effects;
pub use findings::{Compared, LearnedSource, RivalGraph, SeriesBaselines, SourcesFindings, density_grid};
pub use mlp::{LfoicaMlpOptions, MlpStart};
pub use options::{LfoicaOptions, MeasurementErrorOptions, SourcesTask, SubsampledOptions};
pub use view::SourcesView;
