//! Which rows each mechanism is fitted to, given the interventions and their targets.

use indexmap::{IndexMap, IndexSet};

use super::LEAST_ROWS;
use crate::error::{Error, Result, quoted_list};
use crate::graph::{Design, Intervention, InterventionKind};
use crate::methods::cauca::check_environments;
use crate::methods::discovery::arranged::Arranged;
use crate::table::Dataset;

type Interventions = IndexMap<String, Intervention>;

/// The given targets, or else the generator's, by the dataset's columns. The edges are never read.
pub fn design(given: &Interventions, data: &Dataset) -> Result<Option<Design>> {
    if given.is_empty() {
        return Ok(data.design.clone().filter(|design| design.graph.names() == data.names));
    }
    let mut targets = given.iter().flat_map(|(label, one)| one.targets.iter().map(move |name| (label, name)));
    if let Some((label, name)) = targets.find(|(_, name)| !data.names.contains(name)) {
        return Err(Error::DesignMismatch(format!(
            "environment \"{label}\" intervenes on \"{name}\", and the variables are {}",
            quoted_list(&data.names)
        )));
    }
    let design = Design::new(&data.names, &[], given)?;
    let labels = data.environments.as_ref().map_or(&[][..], |environments| &environments.labels);
    check_environments(&design, data, labels)?;
    Ok(Some(design))
}

pub struct Regimes {
    /// Whether each regime holds each row. The first one holds them all.
    pub masks: Vec<Vec<bool>>,
    /// For each variable: the regime in which it is left alone, then one for each imperfect
    /// intervention on it. Rows where it is cut loose from its parents say nothing about them.
    pub of_variable: Vec<Vec<usize>>,
}

impl Regimes {
    pub fn new(design: Option<&Design>, data: &Dataset, arranged: &Arranged) -> Result<Self> {
        let mut masks = IndexSet::from([vec![true; arranged.rows.len()]]);
        let mut of_variable = vec![vec![0]; arranged.size()];
        let Some((design, environments)) = design.zip(data.environments.as_ref()) else {
            return Ok(Self { masks: masks.into_iter().collect(), of_variable });
        };
        let rows_where = |holds: &dyn Fn(usize) -> bool| -> Vec<bool> {
            arranged.rows.iter().map(|&row| holds(environments.of_row[row] as usize)).collect()
        };
        let is_enough = |mask: &Vec<bool>| mask.iter().filter(|&&holds| holds).count() >= LEAST_ROWS;
        for (column, &place) in arranged.places.iter().enumerate() {
            let kind_in = |label: &String| {
                design
                    .interventions
                    .get(label)
                    .filter(|target| target.nodes.contains(&column))
                    .map(|target| target.kind)
            };
            let kinds: Vec<_> = environments.labels.iter().map(kind_in).collect();
            let own = rows_where(&|environment| kinds[environment].is_none());
            let mut spared =
                own.iter().zip(&arranged.values[place]).filter(|(holds, _)| **holds).map(|(_, value)| value);
            let first = spared.next();
            if !is_enough(&own) || spared.all(|value| Some(value) == first) {
                return Err(Error::DesignMismatch(format!(
                    "\"{}\" must vary over at least {LEAST_ROWS} rows in which it is not a target",
                    data.names[column]
                )));
            }
            let changed = (0..kinds.len()).filter(|&at| kinds[at] == Some(InterventionKind::Imperfect));
            let changed = changed.map(|at| rows_where(&|environment| environment == at)).filter(is_enough);
            of_variable[place] =
                [own].into_iter().chain(changed).map(|mask| masks.insert_full(mask).0).collect();
        }
        Ok(Self { masks: masks.into_iter().collect(), of_variable })
    }
}
