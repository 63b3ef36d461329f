//! A sweep that has been checked against its experiment, and its runs on threads.

use std::time::Instant;

use pollster::block_on;

use super::{RowError, Sweep, SweepRow};
use crate::digest::Digest;
use crate::error::{Error, Result};
use crate::experiment::threads::{spread, thread_count};
use crate::experiment::{Data, Experiment, RELEASE, Run};
use crate::sorting::Arrange;

/// Runs a whole sweep on all cores, and gives its rows in order.
///
/// ```
/// let experiment = unmix::Experiment::from_json(
///     r#"{ "version": 1, "data": { "kind": "graph", "nodes": 3 }, "method": { "name": "ges" } }"#,
/// )?;
/// let sweep = unmix::Sweep::from_value(serde_json::json!({
///     "vary": [{ "setting": "data.rows", "values": [20, 2000] }],
///     "seeds": 5,
/// }))?;
/// let summary = sweep.summary(&unmix::sweep(&experiment, &sweep)?, false);
/// assert_eq!((summary.done, summary.cells[1].measures["shd"].count), (10, 5));
/// # Ok::<(), unmix::Error>(())
/// ```
///
/// # Errors
///
/// Those of [`SweepPlan::new`] and [`SweepPlan::run`].
pub fn sweep(experiment: &Experiment, sweep: &Sweep) -> Result<Vec<SweepRow>> {
    let (plan, mut rows) = (SweepPlan::new(experiment.clone(), sweep.clone())?, Vec::new());
    plan.run(&Vec::from_iter(0..sweep.runs()), None, |row| {
        rows.push(row);
        Ok::<_, Error>(())
    })?;
    rows.arrange_by_key(|row| row.run);
    Ok(rows)
}

pub struct SweepPlan {
    /// With any table read.
    experiment: Experiment,
    sweep: Sweep,
    most_copies: u32,
}

impl SweepPlan {
    /// # Errors
    ///
    /// [`Error::InvalidSweep`] if any cell is not a valid experiment, [`Error::OutOfRange`] for too
    /// many runs, and those of reading a table.
    pub fn new(experiment: Experiment, sweep: Sweep) -> Result<Self> {
        experiment.validate()?;
        let experiment = Experiment { data: experiment.data.read_once()?, ..experiment };
        sweep.check(&experiment)?;
        let most_copies = match &experiment.data {
            Data::Csv(csv) => csv.read()?.most_copies(),
            _ => u32::MAX,
        };
        Ok(Self { experiment, sweep, most_copies })
    }

    pub fn sweep(&self) -> &Sweep {
        &self.sweep
    }

    /// How many runs may each hold the data at once.
    pub fn most_copies(&self) -> u32 {
        self.most_copies
    }

    /// The experiment of one run, to look at it in full.
    pub fn experiment(&self, run: u32) -> Experiment {
        self.sweep.experiment(&self.experiment, run).expect("every cell has been checked")
    }

    /// A hash of the release, the table and every cell. More seeds only add runs, so they do not count.
    pub fn fingerprint(&self) -> String {
        let mut digest = Digest::default();
        digest.add_text(RELEASE);
        for cell in 0..self.sweep.cells() {
            let mut experiment = self.experiment(cell);
            if let Data::Csv(csv) = &mut experiment.data {
                let table = csv.read().expect("the table has been read");
                digest.add_text(table.fingerprint());
                (csv.name, csv.hash) = (None, None);
            }
            digest.add_text(&serde_json::to_string(&experiment).expect("an experiment is plain data"));
        }
        digest.finish()
    }

    /// Does these runs on at most `workers` threads, by default one per core, and gives each row to
    /// `on_row` as it ends. A run that is refused is a row too.
    ///
    /// # Errors
    ///
    /// The first of `on_row`, or [`Error::NoGpu`], which says nothing about a run.
    pub fn run<E: From<Error>>(
        &self,
        runs: &[u32],
        workers: Option<u32>,
        mut on_row: impl FnMut(SweepRow) -> std::result::Result<(), E>,
    ) -> std::result::Result<(), E> {
        let threads = thread_count(workers, self.most_copies);
        spread(runs.len() as u32, threads, |at| self.row(runs[at as usize]), |_, row| on_row(row?))
    }

    fn row(&self, run: u32) -> Result<SweepRow> {
        let (experiment, began) = (self.experiment(run), Instant::now());
        let seed = experiment.seed;
        let fitted = block_on(async { Run::start_owned(experiment).await?.finish().await });
        let seconds = began.elapsed().as_secs_f64();
        match fitted.and_then(|fitted| fitted.row(run)) {
            Ok(row) => Ok(SweepRow { seconds, ..row }),
            Err(Error::NoGpu) => Err(Error::NoGpu),
            Err(error) => {
                let error = Some(RowError { code: error.code().into(), message: error.to_string() });
                Ok(SweepRow { run, seed, error, seconds, ..SweepRow::default() })
            }
        }
    }
}
