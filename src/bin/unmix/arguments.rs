//! The command line, and the experiment that it describes.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use clap::{Args, Parser, ValueEnum};
use serde_json::{Map, Value, json};
use unmix::compute::BackendChoice;
use unmix::experiment::{CsvData, VERSION, Vary};
use unmix::table::{self, ColumnRef, Environment, Table};
use unmix::{Data, Error, Experiment, Link, Method, Sweep};

#[derive(Parser)]
#[command(version, about)]
pub enum Command {
    /// Fit a method to a table
    Fit(Fit),
    /// Run an experiment file, a link or a preset
    Run(Run),
    /// Repeat an experiment over many seeds, with up to two settings varied
    Sweep(crate::sweep::Arguments),
    /// Show a table's columns, and check them without fitting
    Describe {
        #[command(flatten)]
        table: TableChoice,
        /// Print the summary and the checks as JSON
        #[arg(long)]
        json: bool,
    },
    /// Apply a saved model to a table, and print the result as CSV
    Apply(crate::files::Apply),
    /// List the presets
    Presets,
    /// Print a JSON Schema
    Schema { of: SchemaOf },
}

#[derive(Clone, ValueEnum)]
pub enum SchemaOf {
    Experiment,
    Report,
}

#[derive(Args)]
pub struct Fit {
    #[arg(help = Method::LABELS.join(", "))]
    method: String,
    #[command(flatten)]
    table: TableChoice,
    /// An option of the method, such as layers=4. The value may be JSON
    #[arg(short, long = "option", value_name = "NAME=VALUE", value_parser = assignment)]
    options: Vec<(String, Value)>,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    questions: Questions,
    #[command(flatten)]
    pub output: Output,
}

#[derive(Args)]
pub struct TableChoice {
    /// A CSV file, or - for standard input
    table: PathBuf,
    /// The columns to use [default: all numeric ones]
    #[arg(short, long, value_delimiter = ',', value_name = "NAME,NAME")]
    columns: Option<Vec<String>>,
    /// The column that says which environment each row is from
    #[arg(long, value_name = "NAME")]
    environment: Option<String>,
    /// The label of the environment where nothing was intervened on
    #[arg(long, value_name = "LABEL", default_value = "0", requires = "environment")]
    observational: String,
}

#[derive(Args)]
pub struct Run {
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    questions: Questions,
    #[command(flatten)]
    pub output: Output,
}

#[derive(Args)]
pub struct Source {
    /// A JSON file, a link, a preset's name, or - for standard input
    experiment: String,
    /// The table that a link names
    #[arg(long, value_name = "FILE")]
    table: Option<PathBuf>,
}

#[derive(Args)]
pub struct Overrides {
    /// Fixes every random choice
    #[arg(long)]
    seed: Option<u32>,
    /// auto, cpu or gpu
    #[arg(long, value_parser = |name: &str| serde_json::from_value::<BackendChoice>(name.into()))]
    backend: Option<BackendChoice>,
}

#[derive(Args)]
struct Questions {
    /// Ask what the other variable would do if this one were set
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    set: Vec<(String, Value)>,
    /// With --set, also ask where this one point would have been
    #[arg(long, value_delimiter = ',', value_name = "NAME=VALUE,NAME=VALUE", value_parser = assignment, requires = "set")]
    observed: Option<Vec<(String, Value)>>,
}

#[derive(Args)]
pub struct Output {
    /// Print the whole report as JSON
    #[arg(long)]
    pub json: bool,
    /// Print the fragment of a link to the experiment instead of running it
    #[arg(long, conflicts_with = "json")]
    pub link: bool,
    /// With --link, put a small table's cells into the link
    #[arg(long, requires = "link")]
    pub include_table: bool,
    /// Also write the results, the data, the model and snippets as files, into a new folder
    #[arg(long, value_name = "FOLDER", conflicts_with = "link")]
    pub export: Option<PathBuf>,
    /// Print one of those files, such as edges.csv or model.json, instead of the summary
    #[arg(long, value_name = "NAME", conflicts_with_all = ["json", "link", "export"])]
    pub print: Option<String>,
    /// Repeat the fit on resamples or other seeds, and count how much of the answer comes back
    #[arg(long, conflicts_with_all = ["link", "export", "print"])]
    pub stability: bool,
    /// rows, blocks or seed [default: seed for latents, blocks for a time series, else rows]
    #[arg(long, requires = "stability", value_parser = |name: &str| serde_json::from_value::<Vary>(name.into()))]
    pub vary: Option<Vary>,
    /// How many refits [default: from 5 to 50, by method]
    #[arg(long, requires = "stability")]
    pub repeats: Option<u32>,
    /// Threads to spread restarts and refits over. The result is the same for any number [default: one per core]
    #[arg(long)]
    pub workers: Option<u32>,
}

impl Fit {
    pub fn experiment(&self) -> Result<Experiment> {
        let method: Map<_, _> =
            self.options.iter().cloned().chain([("name".into(), self.method.clone().into())]).collect();
        let mut experiment = Experiment::from_value(
            json!({ "version": VERSION, "data": { "kind": "csv" }, "method": method }),
        )?;
        experiment.data = Data::Csv(self.table.data()?);
        self.questions.add_to(self.overrides.apply(experiment))
    }
}

impl TableChoice {
    pub fn data(&self) -> Result<CsvData> {
        Ok(CsvData {
            table: Some(read_table(&self.table)?),
            name: self.table.file_name().map(|name| name.to_string_lossy().into()),
            select: self
                .columns
                .as_ref()
                .map(|names| names.iter().map(|name| ColumnRef::Name(name.trim().into())).collect()),
            environment: self.environment.clone().map(|name| Environment {
                column: ColumnRef::Name(name),
                observational: self.observational.clone(),
            }),
            ..CsvData::default()
        })
    }
}

impl Run {
    pub fn experiment(&self) -> Result<Experiment> {
        self.questions.add_to(self.overrides.apply(self.source.open()?.0))
    }
}

impl Source {
    /// The sweep is the default one, unless the link or file has its own.
    pub fn open(&self) -> Result<(Experiment, Sweep)> {
        let (source, path) = (self.experiment.as_str(), Path::new(&self.experiment));
        let (mut experiment, sweep) =
            match unmix::presets().into_iter().find(|preset| preset.name == source) {
                Some(preset) if !path.is_file() => (preset.experiment, Sweep::default()),
                _ if source.contains('#') && !path.is_file() => Link::parse(source)
                    .map(|link| (link.experiment, link.options.sweep.unwrap_or_default()))?,
                _ => from_json(&encoding_rs::UTF_8.decode(&read(path)?).0)?,
            };
        if let Some(table) = &self.table {
            let Data::Csv(csv) = &mut experiment.data else {
                bail!("--table is for experiments whose data are a CSV file")
            };
            (csv.text, csv.bytes, csv.table) = (None, None, Some(read_table(table)?));
        }
        Ok((experiment, sweep))
    }
}

/// An experiment, or a sweep with its experiment as one more field.
fn from_json(text: &str) -> unmix::Result<(Experiment, Sweep)> {
    let mut json: Value =
        serde_json::from_str(text).map_err(|error| Error::InvalidExperiment(error.to_string()))?;
    Ok(match json.as_object_mut().and_then(|fields| fields.shift_remove("experiment")) {
        Some(experiment) => (Experiment::from_value(experiment)?, Sweep::from_value(json)?),
        None => (Experiment::from_value(json)?, Sweep::default()),
    })
}

impl Overrides {
    pub fn apply(&self, mut experiment: Experiment) -> Experiment {
        experiment.seed = self.seed.unwrap_or(experiment.seed);
        experiment.backend = self.backend.unwrap_or(experiment.backend);
        experiment
    }
}

impl Questions {
    fn add_to(&self, mut experiment: Experiment) -> Result<Experiment> {
        let observed = self.observed.clone().map(Map::from_iter);
        for (name, value) in &self.set {
            let query = serde_json::from_value(json!({ "set": name, "to": value, "observed": observed }));
            experiment.queries.push(query.context("--set and --observed take numbers")?);
        }
        Ok(experiment)
    }
}

fn assignment(text: &str) -> Result<(String, Value)> {
    let (name, value) = text.rsplit_once('=').context("expected NAME=VALUE")?;
    Ok((name.into(), scalar(value)))
}

/// A number in any usual form, JSON, or else text. A whole number such as 1e4 can serve as a count.
pub fn scalar(text: &str) -> Value {
    match text.parse::<f64>() {
        Ok(number) if number.fract() == 0.0 && number.abs() < 1e15 => (number as i64).into(),
        Ok(number) if number.is_finite() => number.into(),
        _ => serde_json::from_str(text).unwrap_or_else(|_| text.into()),
    }
}

fn read_table(path: &Path) -> Result<Arc<Table>> {
    Ok(Arc::new(table::read(&read(path)?)?))
}

/// Reads no more than the largest table that could be accepted.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    let unreadable = || format!("cannot read {}", path.display());
    let source: Box<dyn Read> = if path == "-" {
        Box::new(io::stdin())
    } else {
        table::check_size(fs::metadata(path).with_context(unreadable)?.len() as usize)?;
        Box::new(fs::File::open(path).with_context(unreadable)?)
    };
    let mut bytes = Vec::new();
    source.take(table::MAX_BYTES as u64 + 1).read_to_end(&mut bytes).with_context(unreadable)?;
    table::check_size(bytes.len())?;
    Ok(bytes)
}
