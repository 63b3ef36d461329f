//! Refits on threads and on the command line. tests/trust.test.js covers what they find.

use std::process::Command;

use pollster::block_on;
use serde_json::json;
use unmix::Run;
use unmix::experiment::{Refit, StabilityOptions, Vary};

use crate::{csv, cubic, experiment};

#[test]
fn the_number_of_threads_changes_no_count() {
    let data = json!({ "kind": "csv", "text": csv(&cubic(80)) });
    let experiment = experiment(1, data, json!({ "name": "cause-effect" }));
    let options = StabilityOptions { repeats: Some(6), vary: None };
    let [one, three] =
        [1, 3].map(|workers| unmix::stability_with(&experiment, options, Some(workers), |_| ()).unwrap());
    assert_eq!(one, three);
    assert_eq!((one.0, one.1.done, one.1.refused), (unmix::run(&experiment).unwrap(), 6, 0));
}

#[test]
fn another_seed_changes_the_fit_and_keeps_generated_data() {
    let data = json!({ "kind": "graph", "nodes": 3, "edges": 2, "noise": "uniform" });
    let experiment = experiment(1, data, json!({ "name": "fastica" }));
    let mut refit =
        block_on(Run::start_refit(experiment.clone(), Refit { vary: Vary::Seed, number: 0 })).unwrap();
    while !block_on(refit.step()).unwrap().is_done() {}
    let [first, second] = [unmix::run(&experiment).unwrap(), refit.report().unwrap()];
    assert_ne!(first.digest, second.digest);
    let [a, b] = [first, second].map(|report| report.findings.latents.unwrap()[0].to_vec());
    assert!(unmix::stats::correlations(&[a], &[b])[0][0] > 0.999);
}

#[test]
fn the_command_prints_the_counts() {
    let arguments = ["run", "cause-effect", "--stability", "--repeats", "4"];
    let output = Command::new(env!("CARGO_BIN_EXE_unmix")).args(arguments).output().unwrap();
    let printed = String::from_utf8(output.stdout).unwrap();
    assert!(printed.contains("x → y  this direction in 4 of 4 resamples"), "{printed}");
    assert!(printed.contains("Checks passed: The model fits the data."), "{printed}");
}
