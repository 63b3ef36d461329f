//! What every method, and the preview, says of a table that does not suit it, and what a verdict says.

use rand::RngExt;
use serde_json::{Value, json};
use unmix::random::{Purpose, stream};
use unmix::{Data, Experiment, Method, Run};

use crate::{csv, cubic, experiment, fit};

const PAIR_METHODS: [&str; 3] = ["cause-effect", "carefl", "realnvp"];

/// Uniform columns "a" and "b", then others made from those and from a noise, in four environments.
fn table(rows: usize, names: &[&str], cells: impl Fn(usize, [f64; 3]) -> String) -> String {
    let mut random = stream(5, Purpose::Data);
    let line = |row: usize| {
        let [a, b, noise] = [(); 3].map(|()| random.random_range(-1.0..1.0));
        format!("{},{a:.6},{b:.6},{}\n", 4 * row / rows, cells(row, [a, b, noise]))
    };
    format!("env,a,b,{}\n{}", names.join(","), (0..rows).map(line).collect::<String>())
}

fn setup(name: &str, text: &str) -> Experiment {
    let columns: Vec<&str> = text.lines().next().unwrap().split(',').skip(1).collect();
    let mut data =
        json!({ "kind": "csv", "text": text, "environment": { "column": "env", "observational": 0 } });
    let mut method = json!({ "name": name });
    if PAIR_METHODS.contains(&name) {
        data["select"] = json!(columns[1..3]);
    }
    if name == "cauca" {
        let interventions = (1..4).map(|at| (at.to_string(), json!({ "targets": [columns[at - 1]] })));
        method =
            json!({ "name": name, "latents": columns, "interventions": Value::from_iter(interventions) });
    }
    experiment(1, data, method)
}

/// The refusal, or else the notices before the first step.
fn said_by(experiment: &Experiment) -> String {
    match pollster::block_on(Run::start(experiment)).and_then(|run| run.report()) {
        Ok(report) => report.findings.notices.into_iter().map(|notice| notice.message).collect(),
        Err(error) => error.to_string(),
    }
}

fn previewed(text: &str) -> String {
    let Data::Csv(data) = setup("pc", text).data else { panic!("a table") };
    let check = data.check().unwrap();
    let problems = check.problems.into_iter().map(|problem| problem.message);
    problems.chain(check.notices.into_iter().map(|notice| notice.message)).collect()
}

fn assert_all_say(text: &str, words: &[&str], except: &[&str]) {
    let methods = Method::LABELS.iter().filter(|name| !except.contains(name));
    let said = methods.map(|&name| (name, said_by(&setup(name, text)))).chain([("preview", previewed(text))]);
    let silent: Vec<_> = said.filter(|(_, said)| !words.iter().all(|word| said.contains(word))).collect();
    assert!(silent.is_empty(), "{words:?}: {silent:#?}");
}

/// Pair methods see two columns, and dependent sensors are what `umni` expects.
const TAKE_DEPENDENT_COLUMNS: [&str; 5] = ["cause-effect", "carefl", "realnvp", "umni", "umni-paper"];

#[test]
fn a_constant_column_is_named() {
    assert_all_say(&table(1600, &["batch"], |_, _| "7".into()), &["\"batch\" is 7"], &[]);
}

#[test]
fn a_fork_without_noise_names_its_three_columns() {
    let text = table(1600, &["w", "y"], |_, [a, ..]| format!("{:.6},{:.6}", 0.5 * a, 0.8 * a));
    assert_all_say(&text, &["\"a\", \"w\", \"y\" are linear functions"], &TAKE_DEPENDENT_COLUMNS);
}

#[test]
fn a_copy_and_a_rounded_sum_are_caught() {
    let copy = table(1600, &["c"], |_, [_, b, _]| format!("{b:.6}"));
    assert_all_say(&copy, &["\"b\", \"c\" are linear functions"], &TAKE_DEPENDENT_COLUMNS);
    for digits in [6, 3] {
        let sum = table(1600, &["c"], |_, [a, b, _]| format!("{:.digits$}", a + b));
        assert_all_say(&sum, &["\"a\", \"b\", \"c\" are", "linear functions"], &TAKE_DEPENDENT_COLUMNS);
    }
}

#[test]
fn categories_get_a_warning_or_a_refusal() {
    for levels in [2.0, 5.0] {
        let text = table(1600, &["c"], |_, [.., noise]| ((noise + 1.0) / 2.0 * levels).floor().to_string());
        assert_all_say(&text, &[&format!("\"c\" has only {levels} distinct")], &[]);
    }
    assert_all_say(&table(1600, &["site"], |_, _| "north".into()), &["not numeric: \"site\""], &[]);
}

#[test]
fn missing_cells_are_counted_and_a_table_with_no_row_left_says_why() {
    let gap = |row: usize| ["", "NA", "NaN", "-inf"][row % 4].to_owned();
    let text = table(1600, &["c"], |row, [.., noise]| if row < 37 { gap(row) } else { noise.to_string() });
    assert_all_say(&text, &["Dropped 37 of 1600 rows", "\"c\""], &[]);
    let text = table(100, &["c", "d"], |row, _| [",1", "1,"][row % 2].into());
    assert_all_say(&text, &["None of the 100 rows", "\"c\", \"d\""], &PAIR_METHODS);
}

#[test]
fn fewer_rows_than_columns_says_how_many_are_needed() {
    let names = ["c", "d", "e", "f", "g", "h"];
    let text = table(8, &names, |_, [a, _, noise]| {
        [1, 2, 3, 4, 5, 6].map(|power| (a + noise.powi(power)).to_string()).join(",")
    });
    assert_all_say(&text, &["needs", "rows"], &[]);
}

#[test]
fn a_repeated_name_is_refused() {
    let text = table(1600, &["b"], |_, [.., noise]| noise.to_string());
    assert_all_say(&text, &["More than one column is called \"b\""], &["cauca"]);
}

#[test]
fn each_verdict_says_what_it_claims() {
    let graph = json!({ "kind": "graph", "nodes": 4, "mechanisms": "linear", "noise": "uniform" });
    let soft =
        json!({ "kind": "multi-node", "latents": 3, "observed": 4, "rows": 5000, "interventions": "soft" });
    for (data, name, claim) in [
        (&graph, "pc", "An equivalence class"),
        (&graph, "fci", "A partial ancestral graph"),
        (&graph, "direct-lingam", "A DAG"),
        (&soft, "umni", "up to mixing with its ancestors"),
    ] {
        let verdict = fit(1, data.clone(), json!({ "name": name })).findings.verdict;
        assert!(verdict.contains(claim), "{verdict}");
    }
}

#[test]
fn a_direction_is_a_sentence_that_survives_swapping_the_columns() {
    for select in [["dose", "response"], ["response", "dose"]] {
        let data = json!({ "kind": "csv", "text": csv(&cubic(400)), "select": select });
        let verdict = fit(1, data, json!({ "name": "cause-effect" })).findings.verdict;
        assert_eq!(verdict, "The data favour “dose causes response”.");
    }
}
