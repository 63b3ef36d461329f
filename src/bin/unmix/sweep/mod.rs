//! `unmix sweep`: runs a sweep or one shard of it, or merges the shards' files.

mod arguments;
mod journal;
mod table;

use std::io::{self, Write};

use anyhow::{Result, bail};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde_json::json;
use unmix::Link;
use unmix::experiment::{LinkOptions, RELEASE, SweepPlan, SweepRow};
use unmix::export::sweep_csv;

pub use self::arguments::Arguments;
use self::journal::Journal;

pub fn conduct(arguments: &Arguments) -> Result<String> {
    let (experiment, sweep) = arguments.definition()?;
    if arguments.link {
        let options = LinkOptions { sweep: Some(sweep), ..LinkOptions::default() };
        return Ok(Link::new(&experiment, options)?.fragment()?);
    }
    let plan = SweepPlan::new(experiment, sweep)?;
    let rows = if arguments.merge.is_empty() {
        run(&plan, arguments)?
    } else {
        journal::merge(&arguments.merge, &plan)?
    };
    let missing = missing_runs(&plan, &rows, arguments);
    io::stdout().write_all(printed(&plan, &rows, &missing, arguments)?.as_bytes())?;
    if !missing.is_empty() {
        let first: Vec<String> = missing.iter().take(10).map(u32::to_string).collect();
        let rest = if missing.len() > first.len() { ", …" } else { "" };
        bail!(
            "{} of {} runs are in none of these files: {}{rest}",
            missing.len(),
            plan.sweep().runs(),
            first.join(", ")
        );
    }
    Ok(String::new())
}

/// Does the runs that the file lacks, and gives them along with those that it has.
fn run(plan: &SweepPlan, arguments: &Arguments) -> Result<Vec<SweepRow>> {
    let (mut journal, mut rows) = match &arguments.out {
        Some(path) => Journal::open(path, plan).map(|(journal, rows)| (Some(journal), rows))?,
        None => (None, Vec::new()),
    };
    let missing = missing_runs(plan, &rows, arguments);
    if !rows.is_empty() {
        eprintln!("Resuming: {} in the file, and {} to go.", runs(rows.len()), missing.len());
    }
    let bar = ProgressBar::new(missing.len() as u64)
        .with_style(ProgressStyle::with_template("{wide_bar} {pos}/{len} runs, {eta} left")?)
        .with_finish(ProgressFinish::AndClear);
    plan.run(&missing, arguments.workers, |row| {
        journal.as_mut().map(|journal| journal.append(&row)).transpose()?;
        rows.push(row);
        bar.inc(1);
        anyhow::Ok(())
    })?;
    Ok(rows)
}

/// Of the shard, if there is one.
fn missing_runs(plan: &SweepPlan, rows: &[SweepRow], arguments: &Arguments) -> Vec<u32> {
    let mut done = plan.sweep().in_order(rows).into_iter().map(|row| row.run).peekable();
    let missing = (0..plan.sweep().runs()).filter(|run| done.next_if_eq(run).is_none());
    missing.filter(|&run| arguments.shard.is_none_or(|shard| shard.has(run))).collect()
}

fn printed(plan: &SweepPlan, rows: &[SweepRow], missing: &[u32], arguments: &Arguments) -> Result<String> {
    let sweep = plan.sweep();
    let has_time = arguments.time || sweep.measure.as_deref() == Some("seconds");
    if arguments.csv {
        return Ok(sweep_csv(sweep, rows, has_time));
    }
    let summary = sweep.summary(rows, has_time);
    if !arguments.json {
        return Ok(table::of(sweep, &summary, arguments.shard));
    }
    let mut rows = serde_json::to_value(sweep.in_order(rows))?;
    if !has_time {
        let objects = rows.as_array_mut().into_iter().flatten().filter_map(|row| row.as_object_mut());
        objects.for_each(|row| _ = row.shift_remove("seconds"));
    }
    let all =
        json!({ "release": RELEASE, "sweep": sweep, "summary": summary, "missing": missing, "rows": rows });
    Ok(format!("{all:#}\n"))
}

fn runs(count: usize) -> String {
    format!("{count} {}", if count == 1 { "run" } else { "runs" })
}
