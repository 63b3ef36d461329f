//! Causal component analysis (Liang et al., 2023): recovers latent causal variables from a
//! nonlinear mixture, given their graph and what each environment intervened on.

mod design;
mod findings;
mod fit;
mod model;
mod options;
mod problem;
mod search;
mod start;
mod task;
mod unmixing;
mod view;

pub(super) use design::check_environments;
pub use model::LatentModel;
pub use options::{Baseline, CaucaOptions, Encoder, Mechanisms, PublishedSize};
pub use view::{ComponentsFindings, ComponentsView, LatentAnswer, MechanismSummary, Restart};
