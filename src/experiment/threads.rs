//! Spreads one run's restarts, or many whole runs, over threads.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread;

use pollster::block_on;

use super::{Experiment, Report, Run};
use crate::compute::BackendChoice;
use crate::error::Result;
use crate::methods::{Progress, Share};

/// Runs an experiment to its end on all cores, blocking this thread.
///
/// # Errors
///
/// Those of [`Run::start`], [`Run::step`] and [`Run::report`].
pub fn run(experiment: &Experiment) -> Result<Report> {
    run_with(experiment, None, |_| ())
}

/// The same as [`run`] on at most `workers` threads, which does not change the result.
pub fn run_with(
    experiment: &Experiment,
    workers: Option<u32>,
    on_progress: impl FnMut(Progress),
) -> Result<Report> {
    fit_with(experiment, workers, on_progress)?.report()
}

/// The same as [`run_with`], but it gives the finished run, which can be asked and exported.
pub fn fit_with(
    experiment: &Experiment,
    workers: Option<u32>,
    mut on_progress: impl FnMut(Progress),
) -> Result<Run> {
    let mut run = block_on(Run::start(experiment))?;
    let count = thread_count(workers, run.parts());
    run.divide(Share { index: 0, count });

    thread::scope(|scope| {
        let spawn = |index| {
            let ((send_own, own), (send_all, all)) = (channel(), channel());
            scope.spawn(move || help(experiment, Share { index, count }, &send_own, &all));
            (own, send_all)
        };
        let copies: Vec<_> = (1..count).map(spawn).collect();
        while !run.progress().is_done() {
            on_progress(block_on(run.step())?);
            if let Some(first) = run.handover() {
                let others = copies
                    .iter()
                    .map(|(own, _)| own.recv().expect("a copy fails only where the first one does"));
                let all: Vec<Vec<u8>> = [first].into_iter().chain(others).collect();
                copies.iter().for_each(|(_, send_all)| _ = send_all.send(all.clone()));
                run.take_over(&all);
            }
        }
        Ok(run)
    })
}

/// One for each core unless `workers` says otherwise, and no more than there is work for.
pub(super) fn thread_count(workers: Option<u32>, most: u32) -> u32 {
    let cores = || thread::available_parallelism().map_or(1, |cores| cores.get() as u32);
    workers.unwrap_or_else(cores).clamp(1, most)
}

/// Does jobs 0 to `jobs` − 1 on other threads, and gives `on_done` each outcome as it comes. After an
/// error from that, no more are begun.
pub(super) fn spread<T: Send, E>(
    jobs: u32,
    threads: u32,
    work: impl Fn(u32) -> T + Sync,
    mut on_done: impl FnMut(u32, T) -> std::result::Result<(), E>,
) -> std::result::Result<(), E> {
    let next = AtomicU32::new(0);
    thread::scope(|scope| {
        let (send, outcomes) = channel();
        for _ in 0..threads.min(jobs) {
            let (send, next, work) = (send.clone(), &next, &work);
            scope.spawn(move || {
                let numbers = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
                numbers.take_while(|&job| job < jobs).try_for_each(|job| send.send((job, work(job))).ok())
            });
        }
        drop(send);
        outcomes.into_iter().try_for_each(|(job, outcome)| on_done(job, outcome))
    })
}

/// Works as one more copy, until the run ends or the first copy hangs up.
fn help(
    experiment: &Experiment,
    share: Share,
    own: &Sender<Vec<u8>>,
    all: &Receiver<Vec<Vec<u8>>>,
) -> Option<()> {
    let mut run =
        block_on(Run::start(&Experiment { backend: BackendChoice::Cpu, ..experiment.clone() })).ok()?;
    run.divide(share);
    while !block_on(run.step()).ok()?.is_done() {
        if let Some(handover) = run.handover() {
            own.send(handover).ok()?;
            run.take_over(&all.recv().ok()?);
        }
    }
    Some(())
}
