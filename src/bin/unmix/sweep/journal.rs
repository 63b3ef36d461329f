//! The file of `--out`: a JSON line per run. Each line names its sweep, so files can be joined with `cat`.

use std::fs::{File, TryLockError};
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use unmix::Sweep;
use unmix::experiment::{RELEASE, SweepPlan, SweepRow};

/// No row comes near this, and someone else's file may have no line break at all.
const MAX_LINE_BYTES: u64 = 1 << 20;

#[derive(Serialize, Deserialize)]
struct Line {
    /// The plan's fingerprint. It comes first, so that even a torn line can be recognised.
    sweep: String,
    release: String,
    /// The cell's values, for whoever reads the file.
    settings: Map<String, Value>,
    #[serde(flatten)]
    row: SweepRow,
}

/// The file, locked for as long as this lives. The system lets go of the lock of a killed process.
pub struct Journal<'a> {
    file: File,
    path: &'a Path,
    sweep: &'a Sweep,
    fingerprint: String,
}

impl<'a> Journal<'a> {
    /// Also gives the rows so far. Nothing is changed unless every line is of this sweep.
    pub fn open(path: &'a Path, plan: &'a SweepPlan) -> Result<(Self, Vec<SweepRow>)> {
        let name = path.display();
        if path == "-" || (path.exists() && !path.is_file()) {
            bail!("--out takes a file that can be read back, which {name} is not");
        }
        let unwritable = || format!("cannot write to {name}");
        let mut file =
            File::options().read(true).append(true).create(true).open(path).with_context(unwritable)?;
        match file.try_lock() {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => {
                bail!("another sweep is writing to {name}. Give each shard a file of its own")
            }
            // Some clusters' file systems have no locks.
            Err(TryLockError::Error(_)) => {
                eprintln!("note: The file cannot be locked here, so run one sweep at a time on it.")
            }
        }
        let fingerprint = plan.fingerprint();
        let (rows, ending) =
            read(&file, &fingerprint).with_context(|| format!("{name} was left as it is"))?;
        match ending {
            Ending::Whole => {}
            Ending::WithoutBreak => file.write_all(b"\n").with_context(unwritable)?,
            // Windows does not shorten a file through a handle that appends.
            Ending::TornAt(length) => {
                File::options()
                    .write(true)
                    .open(path)
                    .and_then(|file| file.set_len(length))
                    .with_context(unwritable)?;
            }
        }
        Ok((Self { file, path, sweep: plan.sweep(), fingerprint }, rows))
    }

    /// In one write and with no buffer, so that a kill can tear the last line at most.
    pub fn append(&mut self, row: &SweepRow) -> Result<()> {
        let values = self
            .sweep
            .labels(row.run)
            .into_iter()
            .map(|label| label.parse().map_or(Value::String(label), Value::Number));
        let settings = self.sweep.names().into_iter().zip(values).collect();
        let line =
            Line { sweep: self.fingerprint.clone(), release: RELEASE.into(), settings, row: row.clone() };
        let text = serde_json::to_string(&line)? + "\n";
        self.file
            .write_all(text.as_bytes())
            .with_context(|| format!("cannot write to {}", self.path.display()))
    }
}

/// The files are only read, so their sweeps may still be running.
pub fn merge(paths: &[PathBuf], plan: &SweepPlan) -> Result<Vec<SweepRow>> {
    let (fingerprint, mut rows) = (plan.fingerprint(), Vec::new());
    for path in paths {
        let unreadable = || format!("cannot merge {}", path.display());
        rows.extend(
            read(&File::open(path).with_context(unreadable)?, &fingerprint).with_context(unreadable)?.0,
        );
    }
    Ok(rows)
}

enum Ending {
    Whole,
    WithoutBreak,
    /// The last line was cut short, and began after this many bytes.
    TornAt(u64),
}

fn read(file: &File, fingerprint: &str) -> Result<(Vec<SweepRow>, Ending)> {
    let opening = format!(r#"{{"sweep":"{fingerprint}""#).into_bytes();
    let (mut reader, mut rows, mut length) = (BufReader::new(file), Vec::new(), 0);
    loop {
        let mut bytes = Vec::new();
        let read = reader.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes)? as u64;
        if read == 0 {
            return Ok((rows, Ending::Whole));
        }
        let is_last = !bytes.ends_with(b"\n") && read < MAX_LINE_BYTES;
        match serde_json::from_slice::<Line>(&bytes) {
            Ok(line) if line.sweep == fingerprint => rows.push(line.row),
            Ok(line) => return Err(mismatch(&line)),
            Err(_) if is_last && bytes.iter().zip(&opening).all(|(a, b)| a == b) => {
                return Ok((rows, Ending::TornAt(length)));
            }
            Err(_) => bail!("its line {} is not a run of a sweep", rows.len() + 1),
        }
        if is_last {
            return Ok((rows, Ending::WithoutBreak));
        }
        length += read;
    }
}

fn mismatch(line: &Line) -> anyhow::Error {
    if line.release == RELEASE {
        anyhow!(
            "it holds runs of a different sweep, with another experiment, first seed, table or list of values"
        )
    } else {
        anyhow!("it holds runs from Unmix {}, and this is {RELEASE}, whose results may differ", line.release)
    }
}
