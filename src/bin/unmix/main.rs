//! The `unmix` command.

mod arguments;
mod files;
mod preview;
mod sources;
mod stability;
mod summary;
mod sweep;

use std::io::Write;
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use unmix::experiment::{CsvData, LinkOptions};
use unmix::export::Exports;
use unmix::{Experiment, Link, Report, Run};

use crate::arguments::{Command, Output, SchemaOf};

fn main() -> ExitCode {
    let printed = execute(Command::parse()).and_then(|text| match text.as_str() {
        // A command that prints a file has done so already.
        "" => Ok(()),
        text => Ok(writeln!(std::io::stdout(), "{text}")?),
    });
    match printed {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            let code = error
                .downcast_ref::<unmix::Error>()
                .map_or(String::new(), |error| format!("[{}]", error.code()));
            eprintln!("error{code}: {}", summary::printable(&format!("{error:#}")));
            ExitCode::FAILURE
        }
    }
}

fn execute(command: Command) -> Result<String> {
    match command {
        Command::Fit(fit) => conduct(&fit.experiment()?, &fit.output),
        Command::Run(run) => conduct(&run.experiment()?, &run.output),
        Command::Sweep(arguments) => sweep::conduct(&arguments),
        Command::Describe { table, json } => describe(&table.data()?, json),
        Command::Apply(apply) => apply.print().map(|()| String::new()),
        Command::Presets => Ok(summary::preset_list()),
        Command::Schema { of } => Ok(serde_json::to_string_pretty(&match of {
            SchemaOf::Experiment => schemars::schema_for!(Experiment),
            SchemaOf::Report => schemars::generate::SchemaSettings::default()
                .for_serialize()
                .into_generator()
                .into_root_schema_for::<Report>(),
        })?),
    }
}

fn describe(data: &CsvData, as_json: bool) -> Result<String> {
    let (summary, check) = (data.read()?.summary(), data.check()?);
    if as_json {
        return Ok(serde_json::to_string_pretty(&serde_json::json!({ "summary": summary, "check": check }))?);
    }
    Ok(preview::of(&summary, &check))
}

fn conduct(experiment: &Experiment, output: &Output) -> Result<String> {
    if output.link {
        let options = LinkOptions { include_table: output.include_table, ..LinkOptions::default() };
        return Ok(Link::new(experiment, options)?.fragment()?);
    }
    if output.stability {
        return stability::conduct(experiment, output);
    }
    output.export.as_deref().map(files::check_unused).transpose()?;
    let run = fit_with_progress(experiment, output.workers)?;
    if let Some(name) = &output.print {
        let file = Exports::new(experiment, &run)?.file(name)?;
        return files::write(&file, std::io::stdout()).map(|()| String::new());
    }
    if let Some(folder) = &output.export {
        files::write_all(&Exports::new(experiment, &run)?, folder)?;
    }
    let report = run.report()?;
    Ok(if output.json { serde_json::to_string_pretty(&report)? } else { summary::of(experiment, &report) })
}

/// The bar goes to standard error, and only if that is a terminal.
fn fit_with_progress(experiment: &Experiment, workers: Option<u32>) -> Result<Run> {
    let bar = ProgressBar::no_length()
        .with_style(ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len} steps, {eta} left")?)
        .with_message(experiment.method.label())
        .with_finish(ProgressFinish::AndClear);
    Ok(unmix::fit_with(experiment, workers, |progress| {
        bar.set_length(progress.total.into());
        bar.set_position(progress.step.into());
    })?)
}
