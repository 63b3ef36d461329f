//! What theory says about a design, in a form to show and to hold a fit against.

use schemars::JsonSchema;
use serde::Serialize;
use tsify::Tsify;

/// What any model that fits the data exactly must have in common with the truth. A latent is
/// never known better than up to a monotone distortion.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, Tsify)]
pub struct Theory {
    /// The weakest of the latents' guarantees.
    pub verdict: Guarantee,
    /// The verdict and its reason, in a sentence or two.
    pub summary: String,
    /// The results used, such as "Theorem 4.2 (ii)". Numbers are those of Liang et al. (2023).
    pub results: Vec<String>,
    pub latents: Vec<String>,
    /// One for each latent.
    pub guarantees: Vec<Guarantee>,
    /// Whether a recovered latent may depend on a true one, as `[recovered][true]`, once the
    /// interchangeable ones are put in order.
    pub dependence: Vec<Vec<bool>>,
    /// Groups of latents, by position, that may come out in any order among themselves.
    pub interchangeable: Vec<Vec<usize>>,
    pub assumptions: Vec<Assumption>,
}

/// From the strongest to the weakest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum Guarantee {
    /// A function of the true latent of the same name.
    EachLatent,
    /// A function of one true latent, but not known of which.
    UpToOrder,
    /// It may be mixed with its parents.
    UpToParents,
    /// It may be mixed with its ancestors.
    UpToAncestors,
    /// It may be mixed with the latents that were intervened on together with it.
    InBlocks,
    NoKnownResult,
    /// A different solution is known to fit equally well.
    NotIdentifiable,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, Tsify)]
pub struct Assumption {
    /// A sentence.
    pub statement: String,
    pub status: AssumptionStatus,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum AssumptionStatus {
    /// True of the generator, by construction or by a numerical check.
    Holds,
    Fails,
    /// A table cannot show it.
    Assumed,
}
