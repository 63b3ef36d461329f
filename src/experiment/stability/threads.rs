//! Spreads refits over threads.

use pollster::block_on;

use super::{Refit, Stability, StabilityOptions, StabilityPlan, Tally};
use crate::error::Result;
use crate::experiment::threads::{fit_with, spread, thread_count};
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
    let mut tally = Tally::new(plan, gist);
    let refit = |number| {
        block_on(async {
            Run::start_refit(experiment.clone(), Refit { vary, number }).await?.finish().await?.gist()
        })
    };
    spread(repeats, thread_count(workers, most_copies), refit, |number, outcome| {
        tally.add(number, outcome.map_err(|error| error.to_string()));
        on_progress(&tally.stability());
        Ok(())
    })
    .map(|()| (report, tally.stability()))
}
