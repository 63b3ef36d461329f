//! The examples that the page, the package and the command line offer.

use serde::Deserialize;
use tsify::Tsify;

use super::Experiment;
use crate::methods::Method;

#[derive(Clone, Debug, Deserialize, Tsify)]
#[serde(deny_unknown_fields)]
pub struct Preset {
    pub name: String,
    pub title: String,
    /// What to look for, in a sentence or two.
    pub lesson: String,
    /// Whether it is there to show a method's limits.
    #[serde(default)]
    pub breaks: bool,
    pub experiment: Experiment,
    /// Other methods for the page to race on the same data.
    #[serde(default)]
    pub rivals: Vec<Method>,
}

/// All presets, with the page's opening one first.
pub fn presets() -> Vec<Preset> {
    let labs = [
        include_str!("pair.json"),
        include_str!("components.json"),
        include_str!("interventions.json"),
        include_str!("sources.json"),
        include_str!("graph.json"),
    ];
    labs.into_iter()
        .flat_map(|lab| serde_json::from_str::<Vec<_>>(lab).expect("the presets are valid"))
        .collect()
}
