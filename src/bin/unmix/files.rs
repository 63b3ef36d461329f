//! Writes a run's files, and applies a saved model.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::Args;
use unmix::export::{Exports, File, Model};
use unmix::table;

use crate::arguments::read;
use crate::summary::printable;

#[derive(Args)]
pub struct Apply {
    /// A model.json, as --export or --print writes it
    model: PathBuf,
    /// A CSV file with the model's columns, or - for standard input
    table: PathBuf,
}

impl Apply {
    /// The rows go to standard output, and all else to standard error.
    pub fn print(&self) -> Result<()> {
        let model = Model::from_json(&read(&self.model)?)?;
        let applied = model.apply(&table::read(&read(&self.table)?)?)?;
        eprintln!("{}", printable(&applied.about));
        applied.notices.iter().for_each(|notice| eprintln!("note: {}", printable(&notice.message)));
        write(&applied.into_csv()?, io::stdout())
    }
}

/// Asked before the fit. A folder in use may hold the user's own data.csv.
pub fn check_unused(folder: &Path) -> Result<()> {
    if folder.is_file() || fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_some()) {
        bail!("{} is in use. Export to a new or empty folder", folder.display());
    }
    Ok(())
}

/// Says on standard error what it wrote, and what it could not.
pub fn write_all(exports: &Exports, folder: &Path) -> Result<()> {
    let unwritable = || format!("cannot write to {}", folder.display());
    fs::create_dir_all(folder).with_context(unwritable)?;
    let mut written = Vec::new();
    for name in exports.list().into_iter().map(|listing| listing.name) {
        match exports.file(&name) {
            Ok(file) => {
                write(&file, fs::File::create_new(folder.join(&name)).with_context(unwritable)?)?;
                written.push(name);
            }
            Err(refusal) => eprintln!("note: No {name}. {refusal}"),
        }
    }
    eprintln!("Wrote to {}: {}.", folder.display(), written.join(", "));
    Ok(())
}

pub fn write(file: &File, mut out: impl Write) -> Result<()> {
    Ok((0..file.pieces()).try_for_each(|index| out.write_all(file.piece(index).as_bytes()))?)
}
