//! Families of wrong solutions that fit a world's data exactly as well as the truth.

use schemars::JsonSchema;
use serde::Serialize;
use tsify::Tsify;

use crate::numbers::Numbers;

/// The positions of a slider, with a few hundred rows to draw at each. Nothing in it is trained.
#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
pub struct Spurious {
    #[serde(flatten)]
    pub family: SpuriousFamily,
    /// The environments' labels, with the observational one first, as in a view.
    pub environments: Vec<String>,
    /// Each row's position in `environments`.
    pub environment: Numbers,
    pub latents: Vec<String>,
    /// The rows' true values, by latent.
    pub truth: Vec<Numbers>,
    /// The same rows in each solution, as `[position][latent]`.
    pub solutions: Vec<Vec<Numbers>>,
}

/// A family of spurious solutions in figures. The first position is the truth.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct SpuriousFamily {
    pub cause: Loophole,
    /// What the slider does and why the data cannot tell, in a sentence or two.
    pub summary: String,
    /// The two latents that get mixed, by position.
    pub pair: [usize; 2],
    /// What the slider sets, with its unit.
    pub parameter: String,
    /// Its value at each position.
    pub values: Numbers,
    /// Each solution's mean correlation coefficient with the truth.
    pub mcc: Numbers,
    /// The rows' mean log density under each solution, from its own mechanisms and Jacobian.
    pub log_likelihood: Numbers,
}

/// What leaves room for spurious solutions. The first four are the paper's negative results.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum Loophole {
    /// The interventions leave the shape of the density alone over a whole region.
    NoDiscrepancy,
    /// A latent with a parent is never intervened on.
    UntargetedChild,
    /// Two independent latents are never intervened on.
    UntargetedPair,
    /// Any environment may have changed any latent.
    UnknownTargets,
    /// No intervention cuts a latent loose from its parent.
    ImperfectOnly,
    /// Two latents are only ever shifted together.
    SharedTargets,
}
