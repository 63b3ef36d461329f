//! Looks for dependence in what a fit takes to be independent noise.

use super::feature::{Bar, Feature, likewise, strongest};
use super::sample::Sample;
use super::{Model, graph_of};
use crate::graph::{Nodes, PartialGraph};
use crate::methods::Findings;
use crate::methods::discovery::Flow;
use crate::stats::lanes::cells;
use crate::stats::nonlinear_residual;

/// A nonlinear regression on more parents than this is too rough to judge a residual by.
const MOST_NONLINEAR_PARENTS: usize = 3;

/// Each variable's noise term, or each source.
pub struct Noise<'a> {
    model: Model,
    sample: &'a Sample,
    names: Vec<&'a String>,
    /// Absent where it could not be estimated.
    terms: Vec<Option<Feature>>,
    /// The graph by which the terms were estimated.
    dag: PartialGraph,
}

impl<'a> Noise<'a> {
    /// Nothing if the edges cannot be made into a DAG, or the method has no noise terms to show.
    pub fn new(
        model: Model,
        sample: &'a Sample,
        findings: &'a Findings,
        flow: Option<&Flow>,
    ) -> Option<Self> {
        let mut names: Vec<&String> = sample.names.iter().collect();
        let dag = graph_of(findings).extension()?;
        let terms = match model {
            Model::Gaussian | Model::Lingam => {
                dag.nodes().iter().map(|node| Some(sample.residual(node, dag.parents(node)))).collect()
            }
            Model::Additive => {
                dag.nodes().iter().map(|node| additive_term(sample, node, dag.parents(node))).collect()
            }
            Model::Flow => {
                flow?.noise(&sample.raw).into_iter().map(|values| Some(Feature::of(values))).collect()
            }
            Model::Sources => {
                let sources = findings.latents.as_ref()?;
                names = sources.keys().collect();
                let sampled = |values: &[f64]| -> Option<Vec<f64>> {
                    sample.positions.iter().map(|&at| values.get(at).copied()).collect()
                };
                sources.values().map(|values| Some(Feature::of(sampled(values)?))).collect()
            }
            Model::Own => return None,
        };
        Some(Self { model, sample, names, terms, dag })
    }

    pub fn doubt(&self) -> Option<String> {
        let aspects = |term: &Option<Feature>| match term {
            // A Gaussian method's graph claims to explain correlations only.
            Some(term) if self.model != Model::Gaussian => term.aspects().to_vec(),
            _ => Vec::new(),
        };
        let aspects: Vec<Vec<Feature>> = self.terms.iter().map(aspects).collect();
        self.on_parents(&aspects).or_else(|| self.on_each_other(&aspects))
    }

    /// A flexible fit leaves a little dependence even where its model is right.
    fn least_correlation(&self) -> f64 {
        match self.model {
            Model::Lingam | Model::Sources => 0.1,
            Model::Gaussian | Model::Own => 0.2,
            Model::Additive | Model::Flow => 0.3,
        }
    }

    fn on_parents(&self, aspects: &[Vec<Feature>]) -> Option<String> {
        if self.model == Model::Gaussian {
            return None;
        }
        let bar = Bar::new(8 * self.dag.pairs().len(), self.least_correlation());
        let on_parent = |parent: usize| {
            let column = &self.sample.columns()[parent];
            let [even, odd] = column.curves();
            let features = [Feature::new(column.squashed(), column.count), even, odd];
            self.dag.children(parent).iter().filter_map(move |child| {
                let bend = || bar.best(self.terms[child].as_slice(), &features[1..]);
                Some((bar.best(&aspects[child], &features).or_else(bend)?, (parent, child)))
            })
        };
        let parents = self.dag.nodes().iter().filter(|&node| !self.dag.children(node).is_empty());
        let ((parent, child), others) = strongest(parents.flat_map(on_parent))?;
        let mechanism = match self.model {
            Model::Lingam => "a curve, noise of changing size",
            Model::Additive => "noise of changing size",
            _ => "a mechanism that the flow has not learned",
        };
        Some(format!(
            "The noise left in {} still depends on {}{}. The reason may be a hidden common cause, {mechanism}, \
             or an arrow that points the wrong way.",
            self.names[child],
            self.names[parent],
            likewise(others, "edge")
        ))
    }

    fn on_each_other(&self, aspects: &[Vec<Feature>]) -> Option<String> {
        let pairs = self.dag.nodes().pairs().filter(|&(a, b)| !self.dag.adjacent(a).has(b));
        let bar = Bar::new(5 * self.terms.len() * self.terms.len() / 2, self.least_correlation());
        let dependence = |(a, b): (usize, usize)| {
            let linear = bar.cleared(self.terms[a].as_ref()?, self.terms[b].as_ref()?);
            Some((linear.or_else(|| bar.best(&aspects[a], &aspects[b]))?, (a, b)))
        };
        let ((a, b), others) = strongest(pairs.filter_map(dependence))?;
        let (a, b, others) = (self.names[a], self.names[b], likewise(others, "pair"));
        Some(if self.model == Model::Sources {
            format!(
                "The sources {a} and {b} still depend on each other{others}. The mixing may not be linear, or \
                 there may be more sources than columns."
            )
        } else {
            format!(
                "The noise terms of {a} and {b} depend on each other{others}, which this graph does not \
                 explain. They may share a hidden cause, which fci allows for, or an edge may be missing or wrong."
            )
        })
    }
}

fn additive_term(sample: &Sample, node: usize, parents: Nodes) -> Option<Feature> {
    let values = |column: usize| {
        let Feature { values, count } = &sample.columns()[column];
        cells(values)[..*count].iter().map(|&value| f64::from(value)).collect::<Vec<_>>()
    };
    match parents.len() {
        0 => Some(sample.columns()[node].clone()),
        1..=MOST_NONLINEAR_PARENTS => {
            let inputs: Vec<Vec<f64>> = parents.iter().map(values).collect();
            Some(Feature::of(nonlinear_residual(&inputs, &values(node))?))
        }
        _ => None,
    }
}
