//! Which candidates to train next, and when to stop. Every choice is by held-out likelihood.
//!
//! All restarts get a short first stage. After it, each stage trains on the leaders, for as long as
//! that keeps paying, so hard data get more of them. With `auto` mechanisms, a stage also tries the
//! next richer family on the best one.

use super::problem::Problem;
use super::task::{Candidate, Job};
use super::{Encoder, Mechanisms};
use crate::flows::latent::Family;
use crate::knob;

pub struct Search {
    /// Those of the current stage. With none left, the search is over.
    pub jobs: Vec<Job>,
    pub stage: &'static str,
    /// The latest of each restart, with the best first.
    pub candidates: Vec<Candidate>,
    pub steps_done: u32,
    stages_left: u32,
    stage_length: u32,
    next_id: u32,
    /// The family to try next, until one is rejected.
    richer: Option<Family>,
}

impl Search {
    pub fn new(problem: &Problem) -> Self {
        let options = &problem.options;
        let (family, richer) = match options.mechanisms {
            Mechanisms::Auto => (Family::Linear, Some(Family::LocationScale)),
            Mechanisms::LinearGaussian => (Family::Linear, None),
            Mechanisms::LocationScale => (Family::LocationScale, None),
            Mechanisms::Nonparametric => (Family::Nonparametric, None),
        };
        let (first, later, stages_left) = match options.encoder {
            Encoder::Fast => (knob("N0", 500.0), knob("N1", 1000.0), knob("STAGES", 3.0) as u32),
            Encoder::Linear => (100.0, 300.0, 2),
            Encoder::Published => (
                options.published.steps.into(),
                f64::from(options.published.steps) / 2.0,
                2 * u32::from(richer.is_some()),
            ),
        };
        let [first, stage_length] = [first, later].map(|steps: f64| (steps * options.effort).ceil() as u32);
        let job = |restart| Job {
            id: restart,
            steps: first,
            boldness: 1.0,
            candidate: Candidate { restart, family, parameters: Vec::new(), history: Vec::new() },
        };
        let jobs = (0..options.restarts).map(job).collect();
        Self {
            jobs,
            stage: "Trying restarts",
            candidates: Vec::new(),
            steps_done: 0,
            stages_left,
            stage_length,
            next_id: options.restarts,
            richer,
        }
    }

    pub fn stage_steps(&self) -> u32 {
        self.jobs.iter().map(|job| job.steps).sum()
    }

    /// At most.
    pub fn steps_to_come(&self) -> u32 {
        2 * self.stages_left * self.stage_length
    }

    pub fn best(&self) -> Option<&Candidate> {
        self.candidates.first()
    }

    /// `results` are in the order of the jobs.
    pub fn end_stage(&mut self, _problem: &Problem, mut results: Vec<Candidate>) {
        self.steps_done += self.stage_steps();
        let before = self.best().map_or(f64::INFINITY, Candidate::loss);
        if let [plain, rich] = &results[..]
            && plain.family < rich.family
        {
            let pays = rich.loss() < plain.loss() - knob("GAIN", 0.03);
            self.richer = (rich.family == Family::LocationScale && pays).then_some(Family::Nonparametric);
            results.remove(usize::from(!pays));
        }
        self.candidates.extend(results);
        self.candidates.sort_by(|a, b| a.loss().total_cmp(&b.loss()));
        let mut seen = Vec::new();
        self.candidates.retain(|candidate| {
            !seen.contains(&candidate.restart) && {
                seen.push(candidate.restart);
                true
            }
        });

        self.jobs.clear();
        if self.stages_left == 0
            || (before - self.candidates[0].loss() < knob("STOP", 0.01) && self.richer.is_none())
        {
            (self.stages_left, self.stage) = (0, "Done");
            return;
        }
        self.stages_left -= 1;
        let best = self.candidates[0].clone();
        let rival = match self.richer {
            Some(family) => Some(Candidate { family, ..best.clone() }),
            None => self.candidates.get(1).cloned(),
        };
        self.stage = "Refining the best";
        for candidate in [best].into_iter().chain(rival) {
            self.jobs.push(Job {
                id: self.next_id,
                candidate,
                steps: self.stage_length,
                boldness: knob("BOLD", 1.0),
            });
            self.next_id += 1;
        }
    }
}
