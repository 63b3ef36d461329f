//! Gathers refits in any order, and says what they add up to.

use serde::Serialize;
use tsify::Tsify;

use super::edges::{Census, counted};
use super::{EdgeSupport, Gist, LatentSupport, StabilityPlan, latents};
use crate::graph::{Claim, FoundEdge};

/// The percentage of the refits from which a finding counts as steady.
const STEADY: u32 = 80;

/// How much of an answer came back in the refits so far.
#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
#[non_exhaustive]
pub struct Stability {
    #[serde(flatten)]
    pub plan: StabilityPlan,
    /// The refits that have ended, the next two kinds included.
    pub done: u32,
    /// Those that committed to no direction, or to no graph.
    pub undecided: u32,
    pub refused: u32,
    /// All that in a few sentences.
    pub summary: String,
    /// A pair has one: its direction. A refit's edges between latents are read through their matches.
    pub edges: Vec<EdgeSupport>,
    pub latents: Vec<LatentSupport>,
}

/// Holds refits against the reported fit. The order in which they are added makes no difference.
pub struct Tally {
    plan: StabilityPlan,
    reported: Gist,
    /// By number. A refusal leaves its message.
    refits: Vec<Option<Result<Compared, String>>>,
}

#[derive(Clone)]
struct Compared {
    /// In the reported fit's names.
    edges: Vec<FoundEdge>,
    claim: Option<Claim>,
    is_undecided: bool,
    similarities: Vec<f64>,
    has_other_count: bool,
}

impl Tally {
    pub fn new(plan: StabilityPlan, reported: Gist) -> Self {
        Self { refits: vec![None; plan.repeats as usize], plan, reported }
    }

    /// Takes a refit's gist, or the message of its refusal.
    ///
    /// # Panics
    ///
    /// If the plan has no refit with this number.
    pub fn add(&mut self, number: u32, outcome: Result<Gist, String>) {
        self.refits[number as usize] = Some(outcome.map(|refit| self.compare(refit)));
    }

    fn compare(&self, refit: Gist) -> Compared {
        let matches = latents::matches(&self.reported, &refit);
        let mut edges = refit.edges.unwrap_or_default();
        if !refit.names.is_empty() {
            let renamed = |name: &String| {
                let is_match =
                    |found: &Option<(usize, f64)>| found.is_some_and(|(at, _)| refit.names[at] == *name);
                Some(&self.reported.names[matches.iter().position(is_match)?])
            };
            let edge =
                |edge: &FoundEdge| Some(FoundEdge::new(renamed(&edge.from)?, renamed(&edge.to)?, edge.kind));
            edges = edges.iter().filter_map(edge).collect();
        }
        Compared {
            edges,
            claim: refit.claim,
            is_undecided: refit.is_undecided,
            similarities: matches
                .iter()
                .map(|found| found.map_or(0.0, |(_, similarity)| similarity))
                .collect(),
            has_other_count: refit.names.len() != self.reported.names.len(),
        }
    }

    pub fn stability(&self) -> Stability {
        let (reported, vary) = (&self.reported, self.plan.vary);
        let fits: Vec<&Compared> = self.refits.iter().flatten().flatten().collect();
        let decided = || fits.iter().filter(|fit| !fit.is_undecided);
        let done = self.refits.iter().flatten().count() as u32;
        let (undecided, refused) = ((fits.len() - decided().count()) as u32, done - fits.len() as u32);
        let census = Census {
            graphs: decided().map(|fit| &fit.edges[..]).collect(),
            claim: decided().next().filter(|_| reported.is_undecided).map_or(reported.claim, |fit| fit.claim),
            total: vary.counted(done),
            rest: counted([("undecided", undecided), ("refused", refused)]).collect(),
        };
        // An undecided pair still has its best guess to count.
        let is_counted = !reported.is_undecided || reported.claim.is_none();
        let mut edges = census.support(reported.edges.as_deref().filter(|_| is_counted).unwrap_or_default());
        edges.iter_mut().for_each(|edge| edge.reported &= !reported.is_undecided);
        let latent = |(at, name): (usize, &String)| {
            LatentSupport::new(
                reported,
                name,
                fits.iter().map(|fit| fit.similarities[at]).collect(),
                vary,
                done,
            )
        };
        let latents = reported.names.iter().enumerate().map(latent).collect();
        let mut stability = Stability {
            plan: self.plan.clone(),
            done,
            undecided,
            refused,
            summary: String::new(),
            edges,
            latents,
        };
        if done > 0 {
            stability.summary = self.sentences(&stability, &fits).join(" ");
        }
        stability
    }

    fn sentences(&self, stability: &Stability, fits: &[&Compared]) -> Vec<String> {
        let Stability { done, undecided, refused, edges, latents, .. } = stability;
        let (total, mut sentences) = (self.plan.vary.counted(*done), Vec::new());
        let steady = |counts: Vec<u32>, noun: &str| {
            let steady = counts.iter().filter(|&&same| 100 * same >= STEADY * done).count();
            let subject = match (steady, counts.len()) {
                (0, 1) => return format!("The {noun} came back in fewer than {STEADY}% of {total}."),
                (1, 1) => format!("The {noun}"),
                (0, 2) => format!("Neither {noun}"),
                (2, 2) => format!("Both {noun}s"),
                (0, all) => format!("None of the {all} {noun}s"),
                (steady, all) if steady == all => format!("Each of the {all} {noun}s"),
                (steady, all) => format!("{steady} of the {all} {noun}s"),
            };
            format!("{subject} came back in at least {STEADY}% of {total}.")
        };
        if !latents.is_empty() {
            let noun = if self.reported.rows.is_empty() { "source" } else { "latent" };
            sentences.push(steady(latents.iter().map(|latent| latent.same).collect(), noun));
            if let others @ 1.. = fits.iter().filter(|fit| fit.has_other_count).count() {
                sentences.push(format!("{others} of the refits found another number of {noun}s."));
            }
        }
        let claimed: Vec<u32> = edges.iter().filter(|edge| edge.reported).map(|edge| edge.same).collect();
        if self.reported.is_undecided {
            sentences.push(format!("The fit was undecided, as it was in {undecided} of {total}."));
        } else if !claimed.is_empty() {
            sentences.push(steady(claimed, if self.reported.claim.is_some() { "edge" } else { "direction" }));
        } else if self.reported.edges.is_some() {
            let empty = fits.iter().filter(|fit| !fit.is_undecided && fit.edges.is_empty()).count();
            sentences.push(format!("The graph had no edges in {empty} of {total}, as in the fit."));
        }
        let frequent = edges.iter().filter(|edge| !edge.reported && 2 * edge.same > *done);
        sentences.extend(match frequent.collect::<Vec<_>>()[..] {
            [] => None,
            [edge] => Some(format!("Most refits found {}, which the fit does not claim.", edge.label)),
            ref all => Some(format!("Most refits found {} edges that the fit does not claim.", all.len())),
        });
        if *undecided > 0 && !self.reported.is_undecided {
            sentences.push(format!("The method was undecided in {undecided} of them."));
        }
        if self.reported.claim.is_none() && self.reported.edges.is_some() && *undecided > 0 {
            let leans =
                |fit: &&&Compared| fit.is_undecided && Some(&fit.edges) == self.reported.edges.as_ref();
            sentences.push(format!(
                "Of those, {} leaned the same way as the fit.",
                fits.iter().filter(leans).count()
            ));
        }
        if !latents.is_empty() {
            let (bar, measure) = latents::yardstick(&self.reported);
            sentences.push(format!("A match takes a {measure} of {bar}."));
        }
        if let Some(message) = self.refits.iter().flatten().find_map(|refit| refit.as_ref().err()) {
            sentences.push(format!("It refused {refused} of the refits, the first with: “{message}”"));
        }
        sentences
    }
}
