//! Spreads refits over threads.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::mpsc::channel;
use std::thread;

use pollster::block_on;

use super::{Gist, Refit, Stability, StabilityOptions, StabilityPlan, Tally};
use crate::error::Result;
use crate::experiment::threads::{fit_with, thread_count};
use crate::experiment::{Experiment, Report, Run};

/// Runs an experiment, repeats its fit on all cores, and counts how much of the answer comes back.
///
/// ```
/// let experiment = unmix::Experiment::from_json(
///     r#"{ "version": 1, "data": { "kind": "graph", "nodes": 2, "edges": 1 }, "method": { "name": "ges" } }"#,
/// )?;
/// let (_report, stability) = unmix::stability(&experiment, Default::default())?;
/// assert_eq!(stability.edges[0].sentence, "undirected edge in 50 of 50 resamples");
/// # Ok::<(), unmix::Error>(())
/// ```
///
/// # Errors
///
/// Those of [`StabilityPlan::new`] and of [`run`](crate::run). A refit's refusal is only counted.
pub fn stability(experiment: &Experiment, options: StabilityOptions) -> Result<(Report, Stability)> {
    stability_with(experiment, options, None, |_| ())
}

/// The same as [`stability`] on at most `workers` threads, which does not change the result.
/// `on_progress` gets the tally after each refit.
pub fn stability_with(
    experiment: &Experiment,
    options: StabilityOptions,
    workers: Option<u32>,
    mut on_progress: impl FnMut(&Stability),
) -> Result<(Report, Stability)> {
    let plan = StabilityPlan::new(&experiment.method, options)?;
    let experiment = &Experiment { data: experiment.data.clone().read_once()?, ..experiment.clone() };
    let (report, gist, most_copies) = {
        let run = fit_with(experiment, workers, |_| ())?;
        (run.report()?, run.gist()?, run.most_copies())
    };
    let StabilityPlan { vary, repeats, .. } = plan;
    let (mut tally, next) = (Tally::new(plan, gist), AtomicU32::new(0));
    thread::scope(|scope| {
        let (send, outcomes) = channel();
        for _ in 0..thread_count(workers, repeats.min(most_copies)) {
            let (send, next) = (send.clone(), &next);
            scope.spawn(move || {
                let numbers = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
                numbers.take_while(|&number| number < repeats).try_for_each(|number| {
                    send.send((number, block_on(refit(experiment, Refit { vary, number })))).ok()
                })
            });
        }
        drop(send);
        for (number, outcome) in outcomes {
            tally.add(number, outcome.map_err(|error| error.to_string()));
            on_progress(&tally.stability());
        }
    });
    Ok((report, tally.stability()))
}

async fn refit(experiment: &Experiment, refit: Refit) -> Result<Gist> {
    let mut run = Run::start_refit(experiment.clone(), refit).await?;
    while !run.step().await?.is_done() {}
    run.gist()
}
