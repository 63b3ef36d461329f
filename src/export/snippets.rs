//! Code that repeats a run or loads its files. Users' text enters it only inside JSON strings.

use serde_json::Value;

use super::ExportListing;

/// `json` is an indented experiment, and `table` the file that it reads, if any.
pub fn javascript(json: &str, table: Option<&str>) -> String {
    // In an object literal, and only there, this key would set the prototype.
    let plain_key = |line: &str| match line.trim_start().strip_prefix("\"__proto__\":") {
        Some(value) => format!("[\"__proto__\"]:{value}"),
        None => line.into(),
    };
    let literal = json.lines().map(plain_key).collect::<Vec<_>>().join("\n");
    let (import, read) = match table {
        Some(table) => (
            "import { readFile } from \"node:fs/promises\";\n",
            format!("experiment.data.bytes = await readFile(\"{table}\");\n"),
        ),
        None => ("", String::new()),
    };
    format!(
        "{import}import {{ run }} from \"unmix\";\n\nconst experiment = {literal};\n{read}\n\
         const report = await run(experiment);\nconsole.log(report.verdict, report.digest);\n"
    )
}

/// The shell expands nothing in a quoted here-document, and no line of JSON can end it.
pub fn shell(json: &str, table: Option<&str>) -> String {
    let table = table.map(|table| format!(" --table {table}")).unwrap_or_default();
    format!("unmix run -{table} <<'EXPERIMENT'\n{json}EXPERIMENT\n")
}

const PYTHON_READER: &str = r#"import json
import re
from pathlib import Path

import pandas as pd


def plain(text):
    """Drops the apostrophe that keeps a spreadsheet from running a name as a formula."""
    return re.sub(r"^'(?=[' ]*[-=+@\t\r])", "", text)


def table(file, *text):
    """The columns named in `text` hold names or labels, and the others numbers."""
    names = pd.read_csv(file, nrows=0).columns
    converters = {name: plain for name in names if plain(name) in text}
    cells = pd.read_csv(file, converters=converters, keep_default_na=False, na_values=[""])
    return cells.rename(columns=plain)


def matrix(file):
    corner = pd.read_csv(file, nrows=0).columns[0]
    return table(file, corner).set_index(corner)


report = json.loads(Path("report.json").read_text(encoding="utf-8"))
"#;

pub fn python(files: &[ExportListing], environment: Option<&str>) -> String {
    let load = |ExportListing { name, about, refusal }: &ExportListing| {
        let stem = name.strip_suffix(".csv").filter(|_| refusal.is_none())?;
        let (reader, text): (_, &[&str]) = match stem.trim_start_matches("true-") {
            "adjacency" | "weights" | "mixing" => ("matrix", &[]),
            "edges" => ("table", &["from", "to", "kind"]),
            "targets" => ("table", &["environment", "target"]),
            "data" => ("table", environment.as_slice()),
            _ => ("table", &[]),
        };
        // A JSON string is a Python string too.
        let text: String = text.iter().map(|&name| format!(", {}", Value::from(name))).collect();
        Some(format!("\n# {about}\n{} = {reader}(\"{name}\"{text})\n", stem.replace('-', "_")))
    };
    PYTHON_READER.to_owned() + &files.iter().filter_map(load).collect::<String>()
}
