//! The `unmix` command.
#![cfg(feature = "cli")]

use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::Value;

use crate::{csv, cubic};

/// What the command prints: to standard output if it succeeds, and to standard error if not.
pub fn unmix(arguments: &[&str], input: &str) -> Result<String, String> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_unmix"));
    let mut child = command
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
}

fn report(arguments: &[&str], input: &str) -> Value {
    serde_json::from_str(&unmix(&[arguments, &["--json"]].concat(), input).unwrap()).unwrap()
}

#[test]
fn fit_prints_a_verdict_and_answers() {
    let printed = unmix(
        &["fit", "cause-effect", "-", "--set", "dose=1", "--observed", "dose=0,response=.4"],
        &csv(&cubic(500)),
    )
    .unwrap();
    assert!(printed.starts_with("The data favour “dose causes response”."), "{printed}");
    assert!(
        printed.contains("With dose set to 1, response has median 1.") && printed.contains("would have had"),
        "{printed}"
    );
}

#[test]
fn a_link_replays_a_fit_when_given_its_table() {
    let (table, fit) =
        (csv(&cubic(200)), ["fit", "carefl", "-", "-o", "layers=1", "-o", "base=gaussian", "--seed", "5"]);
    let link = unmix(&[&fit[..], &["--link"]].concat(), &table).unwrap();
    assert!(unmix(&["run", link.trim()], "").unwrap_err().starts_with("error[table-needed]"));
    let replay = report(&["run", link.trim(), "--table", "-"], &table);
    assert_eq!(replay, report(&fit, &table));
    assert_eq!(replay["method"]["layers"], 1);
}

#[test]
fn run_takes_a_preset_or_an_experiment() {
    let json = serde_json::to_string(&unmix::presets()[0].experiment).unwrap();
    assert_eq!(report(&["run", "-"], &json), report(&["run", "cause-effect"], ""));
    assert!(unmix(&["run", "missing.json"], "").unwrap_err().contains("cannot read missing.json"));
}

#[test]
fn the_published_schemas_are_current() {
    for name in ["experiment", "report"] {
        let path = format!("{}/docs/{name}.schema.json", env!("CARGO_MANIFEST_DIR"));
        let is_current = unmix(&["schema", name], "").unwrap() == std::fs::read_to_string(&path).unwrap();
        assert!(is_current, "update it with: cargo run -- schema {name} > {path}");
    }
}

#[test]
fn a_world_s_summary_has_theory_score_spurious_solutions_and_answers() {
    let experiment = r#"{
        "version": 1,
        "data": { "kind": "world", "latents": 2, "environments": [{ "targets": ["z1"] }], "rows": 300 },
        "method": { "name": "cauca", "encoder": "linear" },
        "queries": [{ "set": "z1", "to": 1 }]
    }"#;
    let printed = unmix(&["run", "-"], experiment).unwrap();
    for part in
        ["MCC 0.", "Theory: z2 is not identifiable", "Mixing z1 into z2", "z2 ≈", "the means move: x1 by"]
    {
        assert!(printed.contains(part), "{part} is not in {printed}");
    }
}

#[test]
fn order_flow_prints_its_edges_and_how_the_others_respond() {
    let ask = |set: &str| unmix(&["fit", "order-flow", "-", "--set", set], &csv(&cubic(500))).unwrap();
    let printed = ask("dose=1");
    assert!(printed.contains("  dose → response") && printed.contains("  response: from "), "{printed}");
    assert!(ask("response=1").contains("With response set to 1, nothing else changes."));
}

#[test]
fn a_fit_of_sources_prints_its_mixing_rivals_and_doubts() {
    let printed = unmix(&["run", "common-cause"], "").unwrap();
    assert!(printed.contains("Mixing matrix") && printed.contains("Misfit: "), "{printed}");
    let printed = unmix(&["run", "rival-graphs"], "").unwrap();
    assert!(printed.contains("A rival, with a gap") && printed.contains("Note: Rival graphs"), "{printed}");
}

#[test]
fn describe_previews_a_table_and_its_names_cannot_steer_the_terminal() {
    let text =
        csv(&cubic(100)).replace('\n', ",7\n").replacen("response,7", "__proto__,\u{1b}[2Jbatch\u{202e}", 1);
    let printed = unmix(&["describe", "-"], &text).unwrap();
    assert!(printed.starts_with("100 rows and 3 columns") && printed.contains("__proto__"), "{printed}");
    assert!(printed.contains('█') && printed.contains("Problem: Column \" [2Jbatch \" is 7"), "{printed}");
    let refusal = unmix(&["fit", "pc", "-"], &text).unwrap_err();
    assert!(!(printed + &refusal).contains(['\u{1b}', '\u{202e}']));
    assert_eq!(
        report(&["describe", "-", "--columns", "dose,__proto__"], &text)["check"]["problems"][0],
        Value::Null
    );
}

#[test]
fn a_link_that_includes_its_table_runs_without_the_file() {
    let text = csv(&cubic(100));
    let link = unmix(&["fit", "cause-effect", "-", "--link", "--include-table"], &text).unwrap();
    assert_eq!(report(&["run", link.trim()], ""), report(&["fit", "cause-effect", "-"], &text));
}
