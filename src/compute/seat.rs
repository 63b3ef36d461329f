//! The back end that all of a fit's trainers share.

use std::cell::{Cell, RefCell};
use std::future::poll_fn;
use std::pin::Pin;
use std::rc::Rc;
use std::task::Poll;

use super::gpu::{Adapter, Gpu, threads_for};
use super::placement::{Backend, BackendChoice, Course, Placement, TOO_SHORT};
use super::trainer::{Batch, Probe, Site, Trainer};
use super::trial;
use crate::error::{Error, Result};

type Opening = Pin<Box<dyn Future<Output = std::result::Result<Rc<Gpu>, &'static str>>>>;

/// How far `auto` has come.
#[derive(Default)]
enum Search {
    #[default]
    Over,
    Due,
    Opening(Opening),
}

/// It starts on the CPU, and returns there for good if the GPU fails. Clones share their place.
#[derive(Clone, Default)]
pub struct Seat(Rc<Shared>);

struct Shared {
    site: Site,
    placement: RefCell<Placement>,
    search: Cell<Search>,
    /// The trainer of a routine, where the run can reach it between steps.
    kept: Cell<Option<Box<Trainer>>>,
}

impl Default for Shared {
    fn default() -> Self {
        let placement = Placement::cpu("This method has no work for a GPU.").into();
        Self { site: Site::default(), placement, search: Cell::default(), kept: Cell::default() }
    }
}

impl Seat {
    /// Opens a GPU if it is asked for. `auto` stays on the CPU until a [`Seat::review`] says otherwise.
    ///
    /// # Errors
    ///
    /// [`Error::NoGpu`].
    pub async fn place(&self, choice: BackendChoice) -> Result<()> {
        self.0.placement.replace(match choice {
            BackendChoice::Auto => {
                self.0.search.set(Search::Due);
                Placement::cpu("This work is too light to pay for sending the rows to a GPU.")
            }
            BackendChoice::Cpu => Placement::cpu("The CPU was asked for."),
            BackendChoice::Gpu => {
                let adapter = Adapter::find().await.ok_or(Error::NoGpu)?;
                let gpu = adapter.open().await.ok_or(Error::NoGpu)?;
                self.0.site.replace(Some(gpu));
                Placement::gpu(match adapter.is_software() {
                    true => "The GPU was asked for. This adapter is a software one, so it is slow.",
                    false => "The GPU was asked for.",
                })
            }
        });
        Ok(())
    }

    pub fn placement(&self) -> Placement {
        self.0.placement.borrow().clone()
    }

    /// Whether the GPU has failed since the last call.
    pub fn notice_loss(&self) -> bool {
        let is_lost = self.0.placement.borrow().kind == Backend::Gpu && self.0.site.borrow().is_none();
        if is_lost {
            self.stay("The GPU was lost, so the fit went on from its last checkpoint on the CPU.");
        }
        is_lost
    }

    /// Makes the trainer run wherever this seat is.
    pub fn admit(&self, trainer: &mut Trainer) {
        trainer.site = self.0.site.clone();
    }

    /// [`Trainer::run`] on this back end.
    pub async fn run(&self, trainer: &mut Trainer, batches: &[Batch]) -> Vec<f32> {
        self.admit(trainer);
        trainer.run(batches).await
    }

    /// Holds a trainer for [`Seat::gradient_at`] and [`Seat::probe`].
    pub fn keep(&self, mut trainer: Trainer) {
        self.admit(&mut trainer);
        self.0.kept.set(Some(Box::new(trainer)));
    }

    /// [`Trainer::gradient_at`] for the kept trainer, which expects to be asked `steps` more times.
    pub async fn gradient_at(&self, parameters: &[f64], rows: &[u32], steps: u32) -> (f64, Vec<f64>) {
        let mut trainer = self.0.kept.take().expect("a trainer is kept");
        self.review(&trainer, steps, 1).await;
        let result = trainer.gradient_at(parameters, rows).await;
        self.0.kept.set(Some(trainer));
        result
    }

    /// That of the kept trainer, if there is one.
    pub async fn probe(&self) -> Option<Probe> {
        let trainer = self.0.kept.take()?;
        let probe = trainer.probe().await;
        self.0.kept.set(Some(trainer));
        Some(probe)
    }

    /// Lets `auto` choose, for `steps` more steps like the sample's, which the CPU would spread over
    /// `cores`. Call it before each round; once the choice is made, it does nothing.
    pub async fn review(&self, sample: &Trainer, steps: u32, cores: u32) {
        let search = self.0.search.take();
        if !matches!(search, Search::Over) {
            // Boxed, so that the callers' futures stay small.
            Box::pin(self.search(search, sample, steps, cores)).await;
        }
    }

    async fn search(&self, search: Search, sample: &Trainer, steps: u32, cores: u32) {
        let forecast = trial::estimate(sample, steps, cores);
        let (mut opening, waits): (Opening, _) = match search {
            Search::Opening(opening) => (opening, false),
            _ if sample.natural.is_some() => {
                return self
                    .stay("Most of this fit is factorising a matrix, which a GPU would not take over.");
            }
            // A native driver blocks while it opens, and copies of a fit cannot merge once they have begun.
            _ => match forecast.course(cfg!(target_arch = "wasm32") && cores == 1) {
                Course::Stay(reason) => return self.stay(reason),
                course => {
                    self.stay(TOO_SHORT);
                    (Box::pin(trial::open(threads_for(&sample.objective.program))), course == Course::Wait)
                }
            },
        };
        let opened = poll_fn(|context| match opening.as_mut().poll(context) {
            Poll::Pending if !waits => Poll::Ready(None),
            other => other.map(Some),
        });
        let gpu = match opened.await {
            None => return self.0.search.set(Search::Opening(opening)),
            Some(Err(reason)) => return self.stay(reason),
            Some(Ok(gpu)) => gpu,
        };
        if !forecast.affords_trial() {
            return;
        }
        let Some(measured) = trial::measure(forecast, sample, gpu.clone(), cores).await else {
            return self.stay("The GPU failed a trial step.");
        };
        let placement = measured.placement();
        self.0.site.replace((placement.kind == Backend::Gpu).then_some(gpu));
        self.0.placement.replace(placement);
    }

    fn stay(&self, reason: &str) {
        self.0.placement.replace(Placement::cpu(reason));
    }
}
