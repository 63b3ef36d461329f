//! An unmixing with its graph and targets, and how it is put to the user.

use indexmap::IndexMap;
use nalgebra::DMatrix;

use super::reduce::Reduced;
use super::{Stage, UnmixingFindings};
use crate::error::counted;
use crate::graph::{Claim, FoundEdge, Hardness, Nodes};
use crate::methods::Findings;
use crate::methods::matrices::mapped;
use crate::notice::{Notice, NoticeCode};
use crate::numbers::Numbers;
use crate::stats::symmetric::transformed;

#[derive(Clone)]
pub struct Solution {
    /// A row per latent, over the reduced coordinates. Causes come first.
    pub encoder: DMatrix<f64>,
    /// For each latent, once they are known.
    pub parents: Option<Vec<Nodes>>,
    /// For each latent, the environments that intervene on it. Empty until they are known.
    pub hits: Vec<Nodes>,
    pub is_nonlinear: bool,
    pub misfit: Option<f64>,
    /// Two latents whose order or targets could be otherwise, for about the same fit.
    pub tie: Option<[usize; 2]>,
    /// Why the graph is not to be trusted.
    pub doubt: Option<Doubt>,
}

#[derive(Clone)]
pub struct Doubt {
    pub notice: Notice,
    /// Whether the report still gives the graph, as an attempt.
    pub shows_attempt: bool,
}

impl Solution {
    pub fn new(encoder: DMatrix<f64>) -> Self {
        Self {
            encoder,
            parents: None,
            hits: Vec::new(),
            is_nonlinear: false,
            misfit: None,
            tie: None,
            doubt: None,
        }
    }

    pub fn names(&self) -> Vec<String> {
        (0..self.encoder.nrows()).map(latent_name).collect()
    }

    /// The encoder with the free scales and signs settled: each latent has variance 1 when nothing
    /// is intervened on, and rises with the variable that it follows most closely.
    pub fn normalised(&self, reduced: &Reduced) -> DMatrix<f64> {
        let (encoder, signal) = (&self.encoder, &reduced.environments[0].signal);
        let on_variables = &reduced.standard_loadings() * &(encoder * signal).transpose();
        let variances = transformed(signal, encoder);
        let factor = |(latent, on_variables): (usize, &[f64])| {
            let closest =
                on_variables.iter().fold(0.0_f64, |top, &at| if at.abs() > top.abs() { at } else { top });
            closest.signum() / variances[(latent, latent)].sqrt()
        };
        let factors: Vec<f64> =
            on_variables.as_slice().chunks(on_variables.nrows()).enumerate().map(factor).collect();
        mapped(encoder, &|latent, _, weight| weight * factors[latent])
    }

    /// The inverse of the normalised encoder, once all latents are found.
    pub fn decoder(&self, reduced: &Reduced) -> Option<DMatrix<f64>> {
        Some(self.normalised(reduced)).filter(DMatrix::is_square)?.try_inverse()
    }

    pub fn stage(&self, title: &str, account: String, reduced: &Reduced, hardness: Hardness) -> Stage {
        let (names, encoder) = (self.names(), self.normalised(reduced));
        let (claim, edges) = self.graph(&names, hardness);
        Stage {
            title: title.into(),
            account,
            unmixing: Numbers::rows_of(&(encoder * &reduced.projection)),
            mixing: self
                .decoder(reduced)
                .map_or(Vec::new(), |decoder| Numbers::rows_of(&(&reduced.loadings * decoder).transpose())),
            targets: self.targets(&names, &reduced.labels),
            weights: Vec::new(),
            doubt: self.doubt.as_ref().map(|doubt| doubt.notice.clone()),
            latents: names,
            edges,
            claim,
        }
    }

    fn graph(&self, names: &[String], hardness: Hardness) -> (Claim, Vec<FoundEdge>) {
        let Some(parents) = &self.parents else { return (Claim::Undecided, Vec::new()) };
        let (claim, causes) = match hardness {
            Hardness::Hard => (Claim::Dag, parents.clone()),
            Hardness::Soft => (Claim::TransitiveClosure, Nodes::closure(parents)),
        };
        (claim, FoundEdge::from_parents(names, &causes))
    }

    fn targets(&self, names: &[String], labels: &[String]) -> IndexMap<String, Vec<String>> {
        let hit_in = |environment: usize| {
            names
                .iter()
                .zip(&self.hits)
                .filter(|(_, hits)| hits.has(environment))
                .map(|(name, _)| name.clone())
                .collect()
        };
        let known = labels.iter().enumerate().filter(|_| !self.hits.is_empty());
        known.map(|(environment, label)| (label.clone(), hit_in(environment))).collect()
    }

    /// The latents are those of the first `rows` rows.
    pub fn findings(&self, reduced: &Reduced, rows: usize, hardness: Hardness, base: Findings) -> Findings {
        let Stage { latents: names, mixing, mut edges, mut claim, targets, .. } =
            self.stage("", String::new(), reduced, hardness);
        let mut findings = base;
        findings.verdict = self.verdict(edges.len(), hardness);
        if let Some(Doubt { notice, shows_attempt }) = &self.doubt {
            findings.notices.push(notice.clone());
            if !shows_attempt {
                (claim, edges) = (Claim::Undecided, Vec::new());
            }
        } else if let Some([cause, effect]) = self.tie.map(|pair| pair.map(latent_name)) {
            findings.verdict += &format!(" Undecided: how {cause} and {effect} are related.");
            findings.notices.push(NoticeCode::NotIdentifiable.says(format!(
                "Another model fits about as well, in which {effect} comes before {cause}, or {cause} has other \
                 targets. It takes more rows or stronger interventions to tell."
            )));
        }
        let by_name = |values: Vec<Numbers>| Some(names.iter().cloned().zip(values).collect());
        Findings {
            latents: by_name(reduced.latents(&self.normalised(reduced), rows)),
            mixing: by_name(mixing),
            edges: Some(edges),
            claim: Some(claim),
            targets: Some(targets),
            unmixing: Some(UnmixingFindings {
                sensor_noise: reduced.noise_share,
                nonlinear: self.is_nonlinear,
                target_rank: Nodes::rank(&self.hits) as u32,
                misfit: self.misfit,
            }),
            ..findings
        }
    }

    fn verdict(&self, edges: usize, hardness: Hardness) -> String {
        let latents = counted(self.encoder.nrows(), "latent");
        let latents =
            if self.is_nonlinear { format!("{latents} with nonlinear mechanisms") } else { latents };
        match (&self.doubt, &self.parents, hardness) {
            (Some(Doubt { shows_attempt: true, .. }), ..) => {
                format!("The search failed, so this is only its best attempt at {latents}.")
            }
            (Some(_), ..) => format!("Undecided: these data give no graph of {latents} that can be trusted."),
            (None, None, _) => "No graph is found yet.".into(),
            (None, Some(_), Hardness::Hard) => {
                format!("Found {latents}, each up to scale, and their graph of {}.", counted(edges, "edge"))
            }
            (None, Some(_), Hardness::Soft) => format!(
                "Found {latents}, each up to mixing with its ancestors, and {} of ancestor and descendant. \
                 Soft interventions do not say which causes are direct.",
                counted(edges, "pair")
            ),
        }
    }
}

pub fn latent_name(position: usize) -> String {
    format!("u{}", position + 1)
}
