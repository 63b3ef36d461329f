//! Tables as people save them.

use proptest::prelude::*;
use serde_json::{Value, json};
use unmix::{Report, Result};

use crate::{csv, cubic, experiment, seeded};

fn fit_data(data: Value) -> Result<Report> {
    unmix::run(&experiment(1, data, json!({ "name": "cause-effect", "steps": 2 })))
}

fn fit_text(text: &str) -> Result<Report> {
    fit_data(json!({ "kind": "csv", "text": text }))
}

fn each_line(text: &str, edit: impl Fn(usize, &str) -> String) -> String {
    text.lines().enumerate().map(|(index, line)| edit(index, line) + "\n").collect()
}

#[test]
fn every_spelling_of_a_table_gives_the_same_result() {
    let clean = csv(&cubic(60));
    let expected = fit_text(&clean).unwrap();
    let row_number = |index: usize| if index == 0 { String::new() } else { index.to_string() };
    for (kind, text) in [
        ("tabs", clean.replace(',', "\t")),
        ("spaces", clean.replace(',', "   ")),
        ("padded", clean.replace(',', " , ")),
        ("decimal commas", clean.replace(',', ";").replace('.', ",")),
        ("windows", format!("\u{feff}{}", clean.replace('\n', "\r\n"))),
        ("old mac", clean.replace('\n', "\r")),
        ("quoted", each_line(&clean, |_, line| format!("\"{}\"", line.replace(',', "\",\"")))),
        ("trailing commas", clean.replace('\n', ",\n")),
        ("true minus", clean.replace('-', "−")),
        ("titles and notes", format!("Field trial,\n,\n{clean},\nSource: a notebook\n")),
        ("comments", format!("# made in 2020, by hand\n{clean}")),
        ("units", clean.replacen('\n', "\nmg,mm\n", 1)),
        ("pandas", each_line(&clean, |index, line| format!("{},{line}", row_number(index)))),
        ("R", each_line(&clean.replace(',', " "), |index, line| format!("{} {line}", row_number(index)))),
        (
            "labels and a total",
            each_line(&clean, |index, line| format!("plot {index},{line}")) + "Total,3,4\n",
        ),
        ("gaps", format!("{clean}NA,1\n2,\ninf,3\n#DIV/0!,4\n")),
    ] {
        let report = fit_text(&text).unwrap_or_else(|error| panic!("{kind}: {error}"));
        assert_eq!(
            (&report.digest, &report.findings.variables),
            (&expected.digest, &expected.findings.variables),
            "{kind}"
        );
    }
    let utf16: Vec<u8> = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(fit_data(json!({ "kind": "csv", "bytes": utf16 })).unwrap(), expected);
    assert_eq!(fit_text(clean.split_once('\n').unwrap().1).unwrap().digest, expected.digest);
}

#[test]
fn dropped_rows_are_counted() {
    let report = fit_text(&(csv(&cubic(60)) + "NA,1\n,2\nn/a,3\n")).unwrap();
    assert!(report.findings.notices[0].message.starts_with("Dropped 3 of 63 rows"));
}

#[test]
fn a_refusal_names_its_cause() {
    let clean = csv(&cubic(60));
    let with_second = |name: &str, cell: &str| {
        each_line(&clean, |index, line| {
            format!("{},{}", line.split_once(',').unwrap().0, if index == 0 { name } else { cell })
        })
    };
    for (text, code, cause) in [
        (String::new(), "invalid-table", "empty"),
        ("PK\u{3}\u{4}\0\0".into(), "invalid-table", "not plain text"),
        (with_second("site", "north"), "too-few-columns", "\"site\""),
        (with_second("batch", "7"), "constant-column", "\"batch\" is 7"),
        (clean.replace("response", "dose"), "repeated-column", "\"dose\""),
        (format!("{clean}<0.5,2\n"), "not-a-number", "\"<0.5\" on line 62"),
        (format!("{clean}1,2,3\n"), "invalid-table", "line 62 has 3 cells"),
        (
            each_line(&clean, |index, line| format!("{line},{}", if index == 0 { "z" } else { "1" })),
            "too-many-columns",
            "\"z\"",
        ),
        (csv(&cubic(3)), "too-few-rows", "there are 3"),
        ("a\tb\n1,234\t5\n".into(), "invalid-table", "\"1,234\""),
        ("1,".repeat(2000), "oversized-table", "1000 columns"),
    ] {
        let error = fit_text(&text).unwrap_err();
        assert_eq!(error.code(), code, "{error}");
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn an_environment_column_is_never_a_variable() {
    let text = each_line(&csv(&cubic(90)), |index, line| {
        format!("{line},{}", if index == 0 { "env".into() } else { (index % 2).to_string() })
    });
    let data = |label: Value| json!({ "kind": "csv", "text": text, "environment": { "column": "env", "observational": label } });
    let findings = fit_data(data(json!(0))).unwrap().findings;
    assert_eq!((findings.variables, findings.rows), (vec!["dose".into(), "response".into()], 45));
    assert_eq!(fit_data(data(json!("control"))).unwrap_err().code(), "unknown-environment");
}

#[test]
fn an_environment_column_is_offered_with_its_labels_and_can_go_by_position() {
    let text = each_line(&csv(&cubic(90)), |index, line| {
        format!("{line},{}", if index == 0 { "arm" } else { ["drug", "control"][index % 2] })
    });
    let columns = unmix::table::read(text.as_bytes(), None).unwrap().summary().columns;
    assert!(columns[0].labels.is_empty());
    assert_eq!(columns[2].labels, ["control", "drug"]);
    let fit = |column: Value| {
        fit_data(json!({ "kind": "csv", "text": text, "environment": { "column": column, "observational": "control" } })).unwrap()
    };
    assert_eq!(fit(json!(2)), fit(json!("arm")));
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn any_text_gives_even_columns_or_a_refusal(text in "([0-9]{1,4}|[,;\t |\n\r\n\".#(é−-]|NA|x|\\)|total){0,80}") {
        if let Ok(table) = unmix::table::read(text.as_bytes(), Some("x")) {
            prop_assert!(table.columns.iter().all(|column| column.values.len() == table.summary().rows));
        }
    }
}
