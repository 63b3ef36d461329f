//! A finished run as files: its results, its data and their truth, its model, and ways to repeat it.
//!
//! ```
//! let experiment = &unmix::presets()[0].experiment;
//! let run = unmix::fit_with(experiment, None, |_| ())?;
//! let exports = unmix::export::Exports::new(experiment, &run)?;
//! assert_eq!(exports.file("edges.csv")?.text(), "from,to,kind,weight\nx,y,directed,\n");
//! # Ok::<(), unmix::Error>(())
//! ```

mod facts;
mod graph_text;
mod matrices;
mod model;
mod refit;
mod sheet;
mod snippets;
mod sweep;
mod truth;

pub use model::{Applied, MAX_MODEL_BYTES, Model};
use serde::Serialize;
pub use sheet::MAX_CELLS;
pub use sweep::sweep_csv;
use tsify::Tsify;

use self::facts::Facts;
use self::sheet::Sheet;
use crate::error::{Error, Result};
use crate::experiment::{Experiment, Run};

/// The files that one run gives.
pub struct Exports(Vec<Entry>);

struct Entry {
    name: String,
    about: String,
    file: Result<File>,
}

/// What there is to export, without its contents.
#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
pub struct ExportListing {
    pub name: String,
    /// What the file holds, and how to read it.
    pub about: String,
    /// Why it cannot be written, if it cannot.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub refusal: Option<String>,
}

/// A text that is written a piece at a time, so that a large one holds nothing up.
#[derive(Clone)]
pub struct File(Contents);

#[derive(Clone)]
enum Contents {
    Text(String),
    Sheet(Sheet),
}

impl File {
    pub fn pieces(&self) -> usize {
        match &self.0 {
            Contents::Text(_) => 1,
            Contents::Sheet(sheet) => sheet.pieces(),
        }
    }

    /// Empty past the last one.
    pub fn piece(&self, index: usize) -> String {
        match &self.0 {
            _ if index >= self.pieces() => String::new(),
            Contents::Text(text) => text.clone(),
            Contents::Sheet(sheet) => sheet.piece(index),
        }
    }

    pub fn text(&self) -> String {
        (0..self.pieces()).map(|index| self.piece(index)).collect()
    }
}

impl Exports {
    /// `run` is that of `experiment`. It keeps no rows, so they are loaded or generated once more.
    ///
    /// # Errors
    ///
    /// [`Error::Unfinished`], and those of [`Run::report`].
    pub fn new(experiment: &Experiment, run: &Run) -> Result<Self> {
        let mut report = run.report()?;
        if !run.progress().is_done() {
            return Err(Error::Unfinished);
        }
        let (experiment, loaded, environment) = refit::reload(experiment, &report)?;
        if loaded.rows.dataset.names != report.findings.variables {
            return Err(Error::InvalidExperiment("it is not the one that the run started from".into()));
        }
        let mut exports = Self(Vec::new());

        let latents = report.findings.latents.take();
        Facts::found(&report.findings, latents).add_to(&mut exports, "", "found");
        exports.add_text("report.json", "The report. Any latents are in latents.csv.", json(&report));
        let model = Model::new(run, &report, &loaded.rows.dataset, environment.as_deref());
        let about = model.as_ref().map_or("The fitted model.".into(), |model| {
            format!("The fitted model, with none of the rows. {}", model.about())
        });
        exports.add("model.json", &about, model.and_then(|model| model.to_json()).map(Contents::Text));

        let data = Sheet::new(loaded.rows.clone(), environment.clone());
        exports.add("data.csv", "The columns and rows that the method was given.", data.map(Contents::Sheet));
        truth::of(&loaded, experiment.seed).add_to(&mut exports, "true-", "true");
        refit::add_to(&mut exports, &experiment, &loaded.rows.dataset, environment.as_deref());
        let loader = snippets::python(&exports.list(), environment.as_deref());
        exports.add_text(
            "load.py",
            "Loads these files with pandas, from the folder that it is run in.",
            loader,
        );
        Ok(exports)
    }

    pub fn list(&self) -> Vec<ExportListing> {
        let listing = |Entry { name, about, file }: &Entry| ExportListing {
            name: name.clone(),
            about: about.clone(),
            refusal: file.as_ref().err().map(Error::to_string),
        };
        self.0.iter().map(listing).collect()
    }

    /// # Errors
    ///
    /// [`Error::UnknownExport`], [`Error::OversizedExport`], or [`Error::NothingToApply`] for a model.
    pub fn file(&self, name: &str) -> Result<File> {
        let names = || self.0.iter().map(|entry| entry.name.as_str()).collect::<Vec<_>>().join(", ");
        let entry = self.0.iter().find(|entry| entry.name == name);
        entry.ok_or_else(|| Error::UnknownExport { name: name.into(), names: names() })?.file.clone()
    }

    fn add(&mut self, name: &str, about: &str, contents: Result<Contents>) {
        self.0.push(Entry { name: name.into(), about: about.into(), file: contents.map(File) });
    }

    fn add_text(&mut self, name: &str, about: &str, text: String) {
        self.add(name, about, Ok(Contents::Text(text)));
    }
}

/// Indented by way of a plain value, which spares the WebAssembly a second serialiser for each type.
fn json(value: &impl Serialize) -> String {
    let compact = serde_json::to_vec(value).expect("it is plain data");
    format!("{:#}\n", serde_json::from_slice::<serde_json::Value>(&compact).expect("it was just written"))
}
