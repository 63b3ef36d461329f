//! Holds the design against the data, and works out which mechanisms it calls for.

use super::{Baseline, CaucaOptions};
use crate::error::{Error, Result, quoted_list};
use crate::flows::latent::{Mechanism, Wiring};
use crate::graph::{Dag, Design, InterventionKind};
use crate::table::Dataset;

/// The options' design, or else the generator's, less what a baseline withholds.
pub fn resolve(options: &CaucaOptions, data: &Dataset, labels: &[String]) -> Result<Design> {
    let is_given =
        !(options.latents.is_empty() && options.graph.is_empty() && options.interventions.is_empty());
    let mut design = match &data.design {
        Some(design) if !is_given => design.clone(),
        _ if options.latents.is_empty() => {
            return Err(mismatch(
                "give the latents' names, their graph and each environment's targets".into(),
            ));
        }
        _ => Design::new(&options.latents, &options.graph, &options.interventions)?,
    };
    check_columns(&design, data)?;
    check_environments(&design, data, labels)?;
    match options.baseline {
        Baseline::None => {}
        Baseline::GraphIgnored => design.graph = Dag::new(design.graph.names(), &[])?,
        Baseline::EnvironmentsIgnored => design.interventions.clear(),
    }
    Ok(design)
}

fn mismatch(cause: String) -> Error {
    Error::DesignMismatch(cause)
}

fn check_columns(design: &Design, data: &Dataset) -> Result<()> {
    let (latents, columns) = (design.graph.names().len(), data.names.len());
    if latents == columns {
        return Ok(());
    }
    let remedy =
        if columns > latents { "Select as many columns as there are latents" } else { "Name fewer latents" };
    let hint = if data.environments.is_none() && columns > latents {
        ", and say which one is the environment"
    } else {
        ""
    };
    Err(mismatch(format!(
        "an invertible mixing needs one column per latent, and there are {latents} latents and {columns} numeric columns ({}){}. {remedy}{hint}",
        quoted_list(&data.names),
        data.left_out()
    )))
}

pub fn check_environments(design: &Design, data: &Dataset, labels: &[String]) -> Result<()> {
    if data.environments.is_none() && !design.interventions.is_empty() {
        return Err(mismatch(
            "there are interventions, but no environment column says which rows they apply to".into(),
        ));
    }
    for (label, target) in &design.interventions {
        if !labels.contains(label) {
            return Err(mismatch(format!(
                "environment \"{label}\" has no rows. The rows' labels are {}",
                quoted_list(labels)
            )));
        }
        if *label == labels[0] && !target.nodes.is_empty() {
            return Err(mismatch(format!(
                "environment \"{label}\" is the observational one, so it cannot have targets"
            )));
        }
    }
    match labels[1..].iter().find(|label| !design.interventions.contains_key(*label)) {
        Some(label) => Err(mismatch(format!(
            "environment \"{label}\" has rows but no intervention. Give its targets, or an empty list if there were none"
        ))),
        None => Ok(()),
    }
}

/// One mechanism per node for wherever it is left alone, and one for each intervention on it.
pub fn wiring(design: &Design, labels: &[String]) -> Wiring {
    let mut mechanisms = Vec::new();
    for node in 0..design.graph.names().len() {
        let parents = design.graph.parents(node);
        let target = |environment: usize| {
            design.interventions.get(&labels[environment]).filter(|target| target.nodes.contains(&node))
        };
        let (hit, spared): (Vec<usize>, _) =
            (0..labels.len()).partition(|&environment| target(environment).is_some());
        mechanisms.push(Mechanism { node, parents: parents.to_vec(), environments: spared });
        mechanisms.extend(hit.into_iter().map(|environment| {
            let keeps_parents =
                target(environment).is_some_and(|target| target.kind == InterventionKind::Imperfect);
            Mechanism {
                node,
                parents: if keeps_parents { parents.to_vec() } else { Vec::new() },
                environments: vec![environment],
            }
        }));
    }
    Wiring { order: design.graph.order().to_vec(), environments: labels.len(), mechanisms }
}
