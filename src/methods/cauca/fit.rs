//! Works through the search's jobs, alone or as one of several copies.

use std::cell::OnceCell;
use std::rc::Rc;

use async_trait::async_trait;
use ndarray::Axis;

use super::findings::findings;
use super::problem::Problem;
use super::search::{Search, best_of_each_restart};
use super::task::{Candidate, Job, NO_LOSS, Task};
use super::unmixing::Unmixing;
use super::{CaucaOptions, ComponentsView, Encoder, LatentModel, Restart};
use crate::compute::Trainer;
use crate::error::{Error, Result};
use crate::methods::fitted::RowMap;
use crate::methods::{Answer, Findings, Fit, LossCurve, Progress, Query, Share, View};
use crate::numbers::Numbers;
use crate::sorting::Arrange;
use crate::table::Dataset;

/// An untrained flow has a loss of about 1.5 per latent, so one far above that has blown up.
const DIVERGED_LOSS: f64 = 50.0;

pub struct Cauca {
    problem: Rc<Problem>,
    search: Search,
    share: Share,
    /// The latest task, which stays when it is done so that the next can follow it to the GPU.
    task: Task,
    /// This copy's results in the current stage, with their jobs' ids.
    results: Vec<(u32, Candidate)>,
    leader: OnceCell<Unmixing>,
}

impl Cauca {
    pub fn new(options: &CaucaOptions, data: &Dataset, seed: u32) -> Result<Self> {
        let problem = Rc::new(Problem::new(options, data, seed)?);
        let search = Search::new(&problem);
        let task = Task::new(&problem, search.jobs[0].clone());
        Ok(Self {
            problem,
            search,
            share: Share { index: 0, count: 1 },
            task,
            results: Vec::new(),
            leader: OnceCell::new(),
        })
    }

    fn own_jobs(&self) -> impl Iterator<Item = &Job> {
        self.search.jobs.iter().skip(self.share.index as usize).step_by(self.share.count as usize)
    }

    fn end_stage(&mut self, mut results: Vec<(u32, Candidate)>) {
        results.arrange_by_key(|&(id, _)| id);
        self.results.clear();
        self.leader.take();
        self.search.end_stage(results.into_iter().map(|(_, candidate)| candidate).collect());
    }

    /// Each restart in its best state so far, as far as this copy knows.
    fn restarts(&self) -> Vec<&Candidate> {
        let in_hand = self.results.iter().map(|(_, candidate)| candidate).chain([&self.task.job.candidate]);
        best_of_each_restart(
            self.search.candidates.iter().chain(in_hand.filter(|_| !self.search.jobs.is_empty())),
        )
    }

    fn leader(&self) -> &Unmixing {
        self.leader.get_or_init(|| {
            let best = self.restarts().into_iter().min_by(|a, b| a.loss().total_cmp(&b.loss()));
            Unmixing::new(self.problem.clone(), best.expect("there is a restart").clone())
        })
    }

    fn has_diverged(&self) -> bool {
        self.search.jobs.is_empty() && self.search.best().is_none_or(|best| best.loss() > DIVERGED_LOSS)
    }
}

#[async_trait(?Send)]
impl Fit for Cauca {
    async fn step(&mut self) -> Result<()> {
        if self.has_diverged() {
            let (step, options) = (self.search.steps_done, &self.problem.options);
            return Err(match options.encoder {
                Encoder::Published => {
                    Error::Diverged { step, learning_rate: options.published.learning_rate }
                }
                Encoder::Fast | Encoder::Linear => Error::NoFit,
            });
        }
        let Some(job) = self.own_jobs().nth(self.results.len()) else { return Ok(()) };
        if job.id != self.task.job.id {
            let mut task = Task::new(&self.problem, job.clone());
            task.trainer.follow(&self.task.trainer);
            self.task = task;
        }
        let checks = self.task.job.candidate.history.len();
        self.task.advance(&self.problem).await;
        if self.task.job.candidate.history.len() > checks {
            self.leader.take();
        }
        if self.task.is_done() {
            self.results.push((self.task.job.id, self.task.job.candidate.clone()));
        }
        if self.results.len() == self.search.jobs.len() && self.share.count == 1 {
            let results = std::mem::take(&mut self.results);
            self.end_stage(results);
        }
        Ok(())
    }

    fn progress(&self) -> Progress {
        let finished: u32 = self.own_jobs().take(self.results.len()).map(|job| job.steps).sum();
        let own: u32 = self.own_jobs().map(|job| job.steps).sum();
        let done = finished + if self.task.is_done() { 0 } else { self.task.step };
        let stage = self.search.stage_steps();
        // A stage ends only when every copy's results are in, and a failed fit has one step to go.
        let in_stage = (u64::from(stage) * u64::from(done) / u64::from(own.max(1))) as u32;
        let total =
            self.search.steps_done + stage + self.search.steps_to_come() + u32::from(self.has_diverged());
        Progress { step: self.search.steps_done + in_stage.min(stage.saturating_sub(1)), total }
    }

    fn view(&self) -> View {
        let (problem, leader) = (&self.problem, self.leader());
        let shown: Vec<usize> =
            problem.held_out[..leader.shown.nrows()].iter().map(|&row| row as usize).collect();
        let restart = |candidate: &Candidate| {
            let mut losses = LossCurve::default();
            for &(step, loss) in candidate.history.iter().filter(|&&(_, loss)| loss < NO_LOSS) {
                losses.push(step, None, Some(loss + problem.log_volume()));
            }
            Restart { losses, leads: candidate.restart == leader.candidate.restart }
        };
        View::Components(ComponentsView {
            variables: problem.variables.clone(),
            latents: self.settable().to_vec(),
            environments: problem.labels.clone(),
            environment: shown.iter().map(|&row| problem.environments[row]).collect(),
            observed: Numbers::columns(&problem.observations.select(Axis(0), &shown)),
            recovered: Numbers::columns(&leader.shown),
            stage: self.search.stage.into(),
            restarts: self.restarts().into_iter().map(restart).collect(),
        })
    }

    fn findings(&self) -> Findings {
        findings(
            &self.problem,
            self.leader(),
            &self.restarts().into_iter().map(Candidate::loss).collect::<Vec<_>>(),
        )
    }

    fn settable(&self) -> &[String] {
        self.problem.design.graph.names()
    }

    fn answer(&self, _findings: &Findings, query: &Query) -> Result<Answer> {
        if query.observed.is_some() {
            return Err(Error::InvalidQuery(
                "cauca answers interventions, so leave out the observed point".into(),
            ));
        }
        self.leader().intervene(self.problem.design.graph.position(&query.set)?, query.to).map(Answer::Latent)
    }

    fn trainers(&mut self) -> Vec<&mut Trainer> {
        vec![&mut self.task.trainer]
    }

    fn latent_model(&self) -> Option<&dyn LatentModel> {
        Some(self.leader())
    }

    fn row_map(&self) -> Option<RowMap> {
        Some(self.leader().row_map())
    }

    fn parts(&self) -> u32 {
        self.problem.options.restarts
    }

    fn divide(&mut self, share: Share) {
        self.share = Share { count: share.count.max(1), ..share };
    }

    fn handover(&self) -> Option<Vec<u8>> {
        let is_waiting = self.share.count > 1
            && !self.search.jobs.is_empty()
            && self.own_jobs().count() == self.results.len();
        is_waiting.then(|| serde_json::to_vec(&self.results).expect("candidates are plain data"))
    }

    fn take_over(&mut self, handovers: &[Vec<u8>]) {
        let read = |bytes: &Vec<u8>| {
            serde_json::from_slice::<Vec<_>>(bytes).expect("a handover comes from this release")
        };
        self.end_stage(handovers.iter().flat_map(read).collect());
    }
}
