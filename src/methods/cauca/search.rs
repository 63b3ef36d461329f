//! Which candidates to train next, and when to stop. Every choice is by held-out likelihood.
//!
//! All restarts get a short first stage. With `auto` mechanisms, the best then races each richer
//! family in turn. After that it trains on for as long as that pays, so hard data get more steps.

use super::problem::Problem;
use super::task::{Candidate, Job};
use super::{Encoder, Mechanisms};
use crate::flows::latent::Family;
use crate::sorting::Arrange;

/// In nats per row: the least that a richer family must gain, and that a stage must to earn another.
const WORTHWHILE_GAIN: f64 = 0.03;

pub struct Search {
    /// Those of the current stage. With none left, the search is over.
    pub jobs: Vec<Job>,
    pub stage: &'static str,
    /// The best state of each restart, with the best of all first.
    pub candidates: Vec<Candidate>,
    pub steps_done: u32,
    /// The families still to race, last first.
    rivals: Vec<Family>,
    race_steps: u32,
    refinements_left: u32,
    next_id: u32,
}

impl Search {
    pub fn new(Problem { options, wiring, .. }: &Problem) -> Self {
        let has_parents = wiring.mechanisms.iter().any(|mechanism| !mechanism.parents.is_empty());
        let (family, rivals) = match options.mechanisms {
            Mechanisms::Auto if has_parents => {
                (Family::Linear, vec![Family::Nonparametric, Family::LocationScale])
            }
            Mechanisms::Auto => (Family::Linear, vec![Family::Nonparametric]),
            Mechanisms::LinearGaussian => (Family::Linear, Vec::new()),
            Mechanisms::LocationScale => (Family::LocationScale, Vec::new()),
            Mechanisms::Nonparametric => (Family::Nonparametric, Vec::new()),
        };
        let (first_steps, race_steps, refinements_left) = match options.encoder {
            // Steps grow dearer with the number of latents, so fewer are allowed.
            Encoder::Fast => (600, 700, if wiring.order.len() <= 4 { 8 } else { 4 }),
            Encoder::Linear => (100, 200, 1),
            Encoder::Published => (options.published.steps, options.published.steps.div_ceil(4), 0),
        };
        let [steps, race_steps] =
            [first_steps, race_steps].map(|steps| (f64::from(steps) * options.effort).ceil() as u32);
        let untried = |restart| Candidate { restart, family, parameters: Vec::new(), history: Vec::new() };
        Self {
            jobs: (0..options.restarts).map(|id| Job { id, steps, candidate: untried(id) }).collect(),
            stage: "Trying restarts",
            candidates: Vec::new(),
            steps_done: 0,
            rivals,
            race_steps,
            refinements_left,
            next_id: options.restarts,
        }
    }

    pub fn stage_steps(&self) -> u32 {
        self.jobs.iter().map(|job| job.steps).sum()
    }

    /// At most. A race has two jobs, and a refinement one of twice the length.
    pub fn steps_to_come(&self) -> u32 {
        (self.rivals.len() as u32 + self.refinements_left) * 2 * self.race_steps
    }

    pub fn best(&self) -> Option<&Candidate> {
        self.candidates.first()
    }

    /// `results` are in the order of the jobs.
    pub fn end_stage(&mut self, mut results: Vec<Candidate>) {
        self.steps_done += self.stage_steps();
        let before = self.best().map_or(f64::INFINITY, Candidate::loss);
        if let [plain, rich] = &results[..]
            && plain.family < rich.family
        {
            // While the encoder is still improving, two runs differ by chance in proportion.
            let margin = WORTHWHILE_GAIN + 0.5 * (before - plain.loss()).abs();
            results.remove(usize::from(rich.loss() > plain.loss() - margin));
        }
        self.candidates =
            best_of_each_restart(self.candidates.iter().chain(&results)).into_iter().cloned().collect();
        self.candidates.arrange_by(|a, b| a.loss().total_cmp(&b.loss()));
        self.plan_stage(before - self.candidates[0].loss());
    }

    fn plan_stage(&mut self, last_gain: f64) {
        let best = self.candidates[0].clone();
        let (stage, steps, candidates) = if let Some(family) = self.rivals.pop() {
            ("Trying richer mechanisms", self.race_steps, vec![best.clone(), Candidate { family, ..best }])
        } else if self.refinements_left > 0 && last_gain > WORTHWHILE_GAIN {
            self.refinements_left -= 1;
            ("Refining the best", 2 * self.race_steps, vec![best])
        } else {
            self.refinements_left = 0;
            ("Done", 0, Vec::new())
        };
        self.stage = stage;
        self.jobs =
            (self.next_id..).zip(candidates).map(|(id, candidate)| Job { id, candidate, steps }).collect();
        self.next_id += self.jobs.len() as u32;
    }
}

/// In the order of the restarts.
pub fn best_of_each_restart<'a>(candidates: impl Iterator<Item = &'a Candidate>) -> Vec<&'a Candidate> {
    let mut all: Vec<&Candidate> = candidates.collect();
    all.arrange_by(|a, b| a.restart.cmp(&b.restart).then(a.loss().total_cmp(&b.loss())));
    all.dedup_by_key(|candidate| candidate.restart);
    all
}
