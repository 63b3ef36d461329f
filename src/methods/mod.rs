//! The estimators. Each takes data and options, and never the truth.

mod batches;
pub mod cauca;
mod checks;
pub mod classical;
pub mod discovery;
mod fit;
pub(crate) mod fitted;
pub mod ica;
mod inspection;
pub mod lfoica;
mod losses;
mod matrices;
pub mod pair;
mod query;
mod routine;
mod standard;
pub mod umni;

pub(crate) use checks::Audit;
pub use checks::{Check, CheckKind};
pub use fit::{BRIEF_ROWS, Findings, Fit, Progress, Share, View};
pub use inspection::{TableCheck, TableProblem};
pub use losses::LossCurve;
pub(crate) use query::check_columns;
pub use query::{Answer, Query};

use crate::deferred::deferred;
use crate::error::Result;
use crate::table::{Dataset, Rows};
use crate::tagged::tagged_enum;

/// What a method's options must be able to do.
trait Estimator {
    fn validate(&self) -> Result<()>;
    fn start(&self, data: &Dataset, seed: u32) -> Result<Box<dyn Fit>>;
}

/// The same for a method that reads its rows a block at a time.
trait StreamingEstimator {
    fn validate(&self) -> Result<()>;
    fn start(&self, rows: &Rows, seed: u32) -> Result<Box<dyn Fit>>;
}

impl<T: Estimator> StreamingEstimator for T {
    fn validate(&self) -> Result<()> {
        Estimator::validate(self)
    }

    fn start(&self, rows: &Rows, seed: u32) -> Result<Box<dyn Fit>> {
        Estimator::start(self, &*rows.held()?, seed)
    }
}

/// Each line gives a method's name, its options, and the part of the download that holds its code.
macro_rules! methods {
    ($($(#[$doc:meta])* $label:literal => $variant:ident($options:ty) in $part:ident,)*) => {
        tagged_enum! {
            /// An estimator with its options.
            pub enum Method by "name" { $($(#[$doc])* $label => $variant($options),)* }
        }

        impl Method {
            pub(crate) fn validate(&self) -> Result<()> {
                match self {
                    $(Self::$variant(options) => StreamingEstimator::validate(options),)*
                }
            }

            pub(crate) async fn start(&self, rows: &Rows, seed: u32) -> Result<Box<dyn Fit>> {
                match self {
                    $(Self::$variant(options) => {
                        deferred!($part, |options: &$options, rows: &Rows, seed: u32| -> Result<Box<dyn Fit>> {
                            StreamingEstimator::start(options, rows, seed)
                        })
                    })*
                }
            }
        }
    };
}

methods! {
    /// A fast location-scale flow per direction, with a calibrated "undecided".
    "cause-effect" => CauseEffect(pair::CauseEffectOptions) in pair,
    /// Causal autoregressive flows, compared by held-out likelihood.
    "carefl" => Carefl(pair::CareflOptions) in training,
    /// Three RealNVP stacks: one per direction, and one that alternates.
    "realnvp" => RealNvp(pair::RealNvpOptions) in training,
    /// Causal component analysis: latents from a nonlinear mixture, given their graph and interventions.
    "cauca" => Cauca(cauca::CaucaOptions) in components,
    /// Latents, their graph and the targets, from a linear mixture under unknown interventions.
    "umni" => Umni(umni::UmniOptions) in interventions,
    /// The same by the published search over sums of score differences.
    "umni-paper" => UmniPaper(umni::UmniPaperOptions) in interventions,
    /// Overcomplete ICA: more sources than columns, by matching characteristic functions.
    "lfoica" => Lfoica(lfoica::LfoicaOptions) in sources,
    /// The same as published, with a network for each source. It also serves the next two tasks.
    "lfoica-mlp" => LfoicaMlp(lfoica::LfoicaMlpOptions) in sources,
    /// The linear causal graph behind noisy sensors.
    "lfoica-measurement-error" => LfoicaMeasurementError(lfoica::MeasurementErrorOptions) in sources,
    /// The transition of a linear series of which only every k-th state is seen.
    "lfoica-subsampled" => LfoicaSubsampled(lfoica::SubsampledOptions) in sources,
    /// The order-independent PC algorithm: tests for independence given subsets of the neighbours.
    "pc" => Pc(classical::PcOptions) in classical,
    /// The same, given every subset of the variables.
    "sgs" => Sgs(classical::SgsOptions) in classical,
    /// Fast causal inference, which allows for hidden causes.
    "fci" => Fci(classical::FciOptions) in classical,
    /// Greedy search over equivalence classes, by BIC.
    "ges" => Ges(classical::GesOptions) in classical,
    /// A linear DAG with non-Gaussian noise, by taking out the most exogenous variable in turn.
    "direct-lingam" => DirectLingam(classical::DirectLingamOptions) in classical,
    /// The same model, from FastICA's unmixing matrix.
    "ica-lingam" => IcaLingam(classical::IcaLingamOptions) in classical,
    /// Independent sources from a square linear mixture.
    "fastica" => FastIca(ica::FastIcaOptions) in classical,
    /// One triangular flow for the whole graph, whose order is searched.
    "order-flow" => OrderFlow(discovery::OrderFlowOptions) in graph,
    /// A network per variable, under an acyclicity constraint on all the paths through them.
    "gran-dag" => GranDag(discovery::GranDagOptions) in networks,
    /// A network per variable, under an acyclicity constraint on their first layers.
    "notears-mlp" => NotearsMlp(discovery::NotearsMlpOptions) in networks,
}

impl Method {
    /// Whether it takes the rows for the steps of a time series.
    pub(crate) fn reads_series(&self) -> bool {
        match self {
            Self::LfoicaMlp(options) => options.task == lfoica::SourcesTask::Subsampled,
            other => matches!(other, Self::LfoicaSubsampled(_)),
        }
    }
}
