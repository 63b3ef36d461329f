//! `unmix sweep`, with real files and real kills.
#![cfg(feature = "cli")]

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use serde_json::{Value, json};

use crate::cli::unmix;
use crate::{csv, cubic};

const SWEEP: [&str; 6] = ["sweep", "collider", "--vary", "data.rows=50,2e2", "--vary", "method=pc,ges"];

fn sweep(options: &[&str]) -> Result<String, String> {
    unmix(&[&SWEEP, options].concat(), "")
}

/// A path with no file yet.
fn fresh(name: &str) -> String {
    let path = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(name);
    _ = fs::remove_file(&path);
    path.to_str().unwrap().into()
}

fn runs_in(text: &str) -> Vec<u64> {
    let run = |line| serde_json::from_str::<Value>(line).unwrap()["run"].as_u64().unwrap();
    let mut runs: Vec<_> = text.lines().map(run).collect();
    runs.sort();
    runs
}

#[test]
fn shards_merge_into_the_whole_and_a_missing_one_is_reported() {
    let files = [1, 2, 3].map(|index| fresh(&format!("shard-{index}.jsonl")));
    for (index, file) in (1..).zip(&files) {
        sweep(&["--shard", &format!("{index}/3"), "--out", file]).unwrap();
    }
    let joined = files.iter().map(|file| fs::read_to_string(file).unwrap()).collect::<String>();
    assert_eq!(runs_in(&joined), Vec::from_iter(0..40));
    for form in [&["--csv"][..], &["--json"], &[]] {
        let merged = sweep(&[form, &["--merge", &files[2], &files[0], &files[1], &files[0]]].concat());
        assert_eq!(merged.unwrap(), sweep(&[form, &["--workers", "1"]].concat()).unwrap());
    }
    let refusal = sweep(&["--merge", &files[0], &files[2]]).unwrap_err();
    assert!(refusal.contains("14 of 40 runs are in none of these files: 1, 3, 8,"), "{refusal}");
    for shard in ["0/3", "4/3", "2", "1/0"] {
        assert!(sweep(&["--shard", shard]).unwrap_err().contains("counted from 1"));
    }
}

#[test]
fn a_killed_sweep_resumes_and_keeps_others_out_until_then() {
    let file = fresh("killed.jsonl");
    let mut child = (Command::new(env!("CARGO_BIN_EXE_unmix")).args(SWEEP))
        .args(["--seeds", "25000", "--workers", "1", "--out", &file])
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    while fs::read_to_string(&file).map_or(0, |text| text.lines().count()) < 3 {
        assert_eq!(child.try_wait().unwrap(), None);
        sleep(Duration::from_millis(1));
    }
    let second = sweep(&["--out", &file]);
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(second.unwrap_err().contains("another sweep is writing"));

    let before = fs::read_to_string(&file).unwrap();
    let seeds = before.lines().count() as u64 / 4 + 3;
    let options = ["--seeds", &seeds.to_string(), "--csv"];
    assert_eq!(sweep(&[&options[..], &["--out", &file]].concat()).unwrap(), sweep(&options).unwrap());
    let after = fs::read_to_string(&file).unwrap();
    assert!(after.starts_with(&before));
    assert_eq!(runs_in(&after), Vec::from_iter(0..4 * seeds));
}

#[test]
fn a_torn_line_is_run_again_wherever_it_was_cut() {
    let file = fresh("torn.jsonl");
    let options = ["--seeds", "1", "--csv", "--out", &file];
    let (expected, whole) = (sweep(&options).unwrap(), fs::read_to_string(&file).unwrap());
    let first = whole.find('\n').unwrap();
    for kept in [1, 15, 60, first - 1, first, first + 1, first + 5, whole.len() - 9, whole.len()] {
        fs::write(&file, &whole[..kept]).unwrap();
        assert_eq!(sweep(&options).unwrap(), expected);
        let after = fs::read_to_string(&file).unwrap();
        assert_eq!(runs_in(&after), [0, 1, 2, 3]);
        assert!(kept < first || after.starts_with(&whole[..first]));
    }
}

#[test]
fn no_other_file_is_touched() {
    let file = fresh("other.jsonl");
    sweep(&["--seeds", "1", "--seed", "99", "--out", &file]).unwrap();
    let other = fs::read_to_string(&file).unwrap();
    for (text, reason) in [
        (other.as_str(), "a different sweep"),
        (&other[..40], "line 1 is not a run"),
        (&other.replace(unmix::experiment::RELEASE, "0.0.1"), "from Unmix 0.0.1"),
        ("x,y\n1,2\n", "line 1 is not a run"),
        ("notes without a line break", "line 1 is not a run"),
    ] {
        fs::write(&file, text).unwrap();
        assert!(sweep(&["--out", &file]).unwrap_err().contains(reason), "{reason}");
        assert!(sweep(&["--merge", &file]).unwrap_err().contains(reason), "{reason}");
        assert_eq!(fs::read_to_string(&file).unwrap(), text);
    }
}

#[test]
fn a_file_belongs_to_one_table() {
    let (definition, file) = (fresh("table-sweep.json"), fresh("table.jsonl"));
    let experiment = json!({ "version": 1, "data": { "kind": "csv" }, "method": { "name": "cause-effect" } });
    fs::write(&definition, json!({ "experiment": experiment, "seeds": 2 }).to_string()).unwrap();
    let on = |rows| unmix(&["sweep", &definition, "--table", "-", "--out", &file], &csv(&cubic(rows)));
    assert!(on(200).unwrap().starts_with("2 of 2 runs, 0 refused."));
    assert!(on(201).unwrap_err().contains("a different sweep"));
}

#[test]
fn a_link_holds_the_sweep() {
    let link = sweep(&["--seeds", "2", "--measure", "recall", "--link"]).unwrap();
    let printed = unmix(&["sweep", link.trim()], "").unwrap();
    assert_eq!(printed, sweep(&["--seeds", "2", "--measure", "recall"]).unwrap());
    let heading: Vec<_> = printed.lines().nth(2).unwrap().split_whitespace().collect();
    assert_eq!(heading[..6], ["data.rows", "method.name", "runs", "refused", "recall", "median"]);
}
