//! What is varied from one refit to the next, and how often.

use rand::RngExt;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::error::{Error, Result, check_range, counted};
use crate::methods::Method;
use crate::methods::lfoica::SourcesTask;
use crate::methods::umni::ScoreSource;
use crate::random::{Purpose, task_stream};

const MAX_REPEATS: u32 = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum Vary {
    /// A random half of each environment's rows.
    Rows,
    /// The same in blocks of neighbouring rows, for rows that depend on each other.
    Blocks,
    /// All rows, with other starting points, splits and batches.
    Seed,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Tsify)]
#[serde(default, deny_unknown_fields)]
pub struct StabilityOptions {
    /// Default: seed for latents, blocks for a time series, and rows for the rest.
    pub vary: Option<Vary>,
    /// From 2 to 1,000. Default: 5 for `cauca`, 10 for other latents, 20 for other neural methods, and 50 for the rest.
    pub repeats: Option<u32>,
}

/// [`StabilityOptions`] as they apply to one method.
#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
pub struct StabilityPlan {
    pub vary: Vary,
    pub repeats: u32,
    /// All that this method can vary, its default first.
    pub choices: Vec<Vary>,
    /// What is done, in words.
    pub scheme: String,
}

/// One repeat of a fit. Its rows and seed depend only on this and the experiment.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(deny_unknown_fields)]
pub struct Refit {
    pub vary: Vary,
    /// From 0.
    pub number: u32,
}

impl Refit {
    pub(crate) fn seed(self, seed: u32) -> u32 {
        task_stream(seed, Purpose::RefitSeeds, self.number).random()
    }
}

impl StabilityPlan {
    /// # Errors
    ///
    /// [`Error::OutOfRange`], and [`Error::InvalidExperiment`] if the method cannot vary that.
    pub fn new(method: &Method, options: StabilityOptions) -> Result<Self> {
        let (has_latents, has_seed) = (has_latents(method), has_seed(method));
        let mut choices =
            if method.reads_series() { vec![Vary::Blocks] } else { vec![Vary::Rows, Vary::Blocks] };
        if has_seed {
            choices.insert(if has_latents { 0 } else { choices.len() }, Vary::Seed);
        }
        let vary = options.vary.unwrap_or(choices[0]);
        if !choices.contains(&vary) {
            return Err(Error::InvalidExperiment(match vary {
                Vary::Seed => format!("vary: {} {NO_SEED}. Vary rows instead", method.label()),
                _ => "vary: single rows would break up the time series. Vary blocks instead".into(),
            }));
        }
        let repeats = options.repeats.unwrap_or(match method {
            Method::Cauca(_) => 5,
            _ if has_latents => 10,
            Method::Carefl(_) | Method::RealNvp(_) | Method::LfoicaMlp(_) => 20,
            Method::GranDag(_) | Method::NotearsMlp(_) => 20,
            _ => 50,
        });
        check_range("repeats", repeats, 2..=MAX_REPEATS)?;
        let mut scheme = vary.scheme().to_owned();
        if has_latents && !has_seed {
            scheme = format!("{} {NO_SEED}. {scheme}", method.label());
        }
        Ok(Self { vary, repeats, choices, scheme })
    }
}

const NO_SEED: &str = "starts from no random point, so other seeds would only repeat its answer";

impl Vary {
    fn scheme(self) -> &'static str {
        match self {
            Self::Rows => {
                "Each resample fits a random half of the rows. Half the data is a hard test, so a weak effect \
                 may be real and still come back seldom."
            }
            Self::Blocks => {
                "Each resample fits half of the rows, taken in blocks so that neighbours stay together. Half \
                 the data is a hard test, so a weak effect may be real and still come back seldom."
            }
            Self::Seed => {
                "Each refit sees the same data from another seed. That shows whether the search is reliable, \
                 and not whether other data would agree."
            }
        }
    }

    /// Such as "50 resamples".
    pub(super) fn counted(self, count: u32) -> String {
        counted(count as usize, if self == Self::Seed { "other seed" } else { "resample" })
    }
}

fn has_latents(method: &Method) -> bool {
    match method {
        Method::LfoicaMlp(options) => {
            matches!(options.task, SourcesTask::Overcomplete | SourcesTask::CommonCause)
        }
        Method::Cauca(_)
        | Method::Umni(_)
        | Method::UmniPaper(_)
        | Method::Lfoica(_)
        | Method::FastIca(_) => true,
        _ => false,
    }
}

/// Whether the seed does more than pick the rows of a very long table.
fn has_seed(method: &Method) -> bool {
    match method {
        Method::UmniPaper(options) => options.scores == ScoreSource::Learned,
        Method::Umni(_) | Method::Pc(_) | Method::Sgs(_) | Method::Fci(_) | Method::Ges(_) => false,
        Method::DirectLingam(_) => false,
        _ => true,
    }
}
