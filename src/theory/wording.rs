//! Theory's conclusions as sentences.

use super::construction::Construction;
use super::{Guarantee, Loophole, Theory};

/// Such as "z1, z2 and z3".
pub(super) fn listed(names: &[String], nodes: &[usize]) -> String {
    joined(&nodes.iter().map(|&node| names[node].clone()).collect::<Vec<_>>())
}

fn joined(items: &[String]) -> String {
    match items {
        [rest @ .., last] if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// The weakest guarantee with its grounds, then the latents that have the strongest.
pub(super) fn summary(theory: &Theory, construction: Option<&Construction>, is_assumed: bool) -> String {
    let with = |guarantee| -> Vec<usize> {
        (0..theory.latents.len()).filter(|&node| theory.guarantees[node] == guarantee).collect()
    };
    let subject = |nodes: &[usize]| {
        format!("{} {}", listed(&theory.latents, nodes), if nodes.len() == 1 { "is" } else { "are" })
    };
    let by = format!(
        "by {}{}",
        joined(&theory.results),
        if is_assumed { ", if the assumptions hold" } else { "" }
    );
    let weakest = with(theory.verdict);
    let (names, are) = (listed(&theory.latents, &weakest), subject(&weakest));
    let claim = match (theory.verdict, construction) {
        (Guarantee::EachLatent, _) => {
            return format!("Each latent is identifiable up to a monotone distortion, {by}.");
        }
        (Guarantee::UpToOrder, _) => format!("{are} identifiable up to order, {by}."),
        (Guarantee::UpToParents, _) => format!("{are} identifiable up to mixing with parents, {by}."),
        (Guarantee::UpToAncestors, _) => format!("{are} identifiable up to mixing with ancestors, {by}."),
        (Guarantee::InBlocks, _) => format!("{are} identifiable only in blocks, {by}."),
        (Guarantee::NotIdentifiable, Some(construction)) => {
            format!("{are} not identifiable: {}.", reason(construction, &theory.latents))
        }
        _ => format!("No known result says whether these interventions identify {names}."),
    };
    match &with(Guarantee::EachLatent)[..] {
        [] => claim,
        settled if theory.verdict < Guarantee::NoKnownResult => {
            format!("{claim} {} fully identifiable.", subject(settled))
        }
        settled => format!("{claim} {} identifiable, {by}.", subject(settled)),
    }
}

/// Why the data cannot tell a construction from the truth.
fn reason(construction: &Construction, names: &[String]) -> String {
    let [a, b] = construction.pair.map(|node| &names[node]);
    match construction.cause {
        Loophole::NoDiscrepancy => {
            format!("no intervention changes the shape of the density of {a} and {b} near its centre")
        }
        Loophole::UntargetedChild => {
            format!("with no intervention on {b}, its mechanism can absorb any amount of {a}")
        }
        Loophole::UntargetedPair => format!("neither {a} nor {b} is ever intervened on"),
        Loophole::UnknownTargets => {
            format!("with the targets unknown, a mixture of {a} and {b} explains every environment too")
        }
        Loophole::ImperfectOnly => {
            format!("no intervention cuts {b} loose, so its mechanisms can absorb any amount of {a}")
        }
        Loophole::SharedTargets => {
            format!("{a} and {b} are only shifted together, and rotated shifts are shifts too")
        }
    }
}

/// What a slider through the construction sets, and what to make of it.
pub(super) fn slider(construction: &Construction, names: &[String]) -> (String, String) {
    use super::construction::Motion::{Rotation, Shear, Swirl};
    let [a, b] = construction.pair.map(|node| &names[node]);
    let (parameter, action) = match construction.motion {
        Shear => (format!("Weight of {a} in {b}"), format!("Mixing {a} into {b}")),
        Rotation => ("Rotation, in degrees".into(), format!("Rotating {a} and {b} into each other")),
        Swirl => {
            ("Turn at the centre, in degrees".into(), format!("Swirling the middle of the {a}–{b} plane"))
        }
    };
    (parameter, format!("{action} leaves the likelihood as it is: {}.", reason(construction, names)))
}
