//! The options of `unmix sweep`, and the sweep that they describe.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;
use serde_json::Value;
use unmix::experiment::Axis;
use unmix::{Experiment, Sweep};

use crate::arguments::{Overrides, Source, scalar};

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    source: Source,
    /// A setting and its values, such as data.rows=100,1000 or method=pc,ges. Values may be JSON. At most twice
    #[arg(long, value_name = "SETTING=A,B,C", value_parser = axis)]
    vary: Vec<Axis>,
    /// How many seeds each combination of values gets, from --seed upward [default: 10]
    #[arg(long, value_name = "N")]
    seeds: Option<u32>,
    #[command(flatten)]
    overrides: Overrides,
    /// Append a JSON line per run to this file, and skip the runs that it already has
    #[arg(long, value_name = "FILE.jsonl")]
    pub out: Option<PathBuf>,
    /// Do only part I of N, counted from 1. The results are the same for any N
    #[arg(long, value_name = "I/N", value_parser = Shard::parse)]
    pub shard: Option<Shard>,
    /// Run nothing, and summarise these files from --out. It fails if a run is missing
    #[arg(long, value_name = "FILE.jsonl", num_args = 1.., conflicts_with_all = ["out", "shard"])]
    pub merge: Vec<PathBuf>,
    /// How many runs go at once [default: one per core]
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..=1024))]
    pub workers: Option<u32>,
    /// The measure to show first, such as shd, mcc or right
    #[arg(long, value_name = "ID")]
    measure: Option<String>,
    /// Also print the seconds per run, which no repeat reproduces
    #[arg(long)]
    pub time: bool,
    /// Print the summary and the rows as JSON
    #[arg(long)]
    pub json: bool,
    /// Print the rows as CSV
    #[arg(long, conflicts_with = "json")]
    pub csv: bool,
    /// Print the fragment of a link to the sweep instead of running it
    #[arg(long, conflicts_with_all = ["json", "csv", "out", "shard", "merge"])]
    pub link: bool,
}

impl Arguments {
    /// What the options give replaces what the file or link has.
    pub fn definition(&self) -> Result<(Experiment, Sweep)> {
        let (experiment, given) = self.source.open()?;
        let sweep = Sweep {
            vary: if self.vary.is_empty() { given.vary } else { self.vary.clone() },
            seeds: self.seeds.unwrap_or(given.seeds),
            measure: self.measure.clone().or(given.measure),
        };
        Ok((self.overrides.apply(experiment), sweep))
    }
}

fn axis(text: &str) -> Result<Axis> {
    let (setting, list) = text.split_once('=').context("expected SETTING=A,B,C")?;
    let values: Vec<Value> = if list.contains(['{', '[', '"']) {
        serde_json::from_str(&format!("[{list}]")).context("the values are not JSON")?
    } else {
        list.split(',').map(str::trim).filter(|value| !value.is_empty()).map(scalar).collect()
    };
    let setting = match setting {
        "method" if values.iter().all(Value::is_string) => "method.name",
        "data" if values.iter().all(Value::is_string) => "data.kind",
        path => path,
    };
    Ok(Axis { setting: Some(setting.into()), values, ..Axis::default() })
}

#[derive(Clone, Copy)]
pub struct Shard {
    /// From 1.
    pub index: u32,
    pub count: u32,
}

impl Shard {
    fn parse(text: &str) -> Result<Self> {
        let (index, count) = text.split_once('/').unwrap_or_default();
        (index.parse().ok().zip(count.parse().ok()))
            .filter(|&(index, count)| (1..=count).contains(&index))
            .map(|(index, count)| Self { index, count })
            .context("shards are counted from 1, so those of four are 1/4, 2/4, 3/4 and 4/4")
    }

    /// Runs are dealt out in turn, and each round starts one shard later. Otherwise one shard could get all of the slowest cell.
    pub fn has(self, run: u32) -> bool {
        (run + run / self.count) % self.count == self.index - 1
    }
}
