//! Tables as people save them.

use std::sync::Arc;

use serde_json::{Value, json};
use unmix::table::{ColumnRef, Environment, read};
use unmix::{Report, Result};

use crate::{csv, cubic, experiment};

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
    let minus_last = |(bare, line): (&str, &str)| format!("{bare}{}\n", if bare == line { "" } else { "-" });
    let total = |column: usize| cubic(60).iter().map(|point| point[column]).sum::<f64>();
    for (kind, text) in [
        ("tabs", clean.replace(',', "\t")),
        ("spaces", clean.replace(',', "   ")),
        (
            "tabs and spaces",
            each_line(&clean, |index, line| line.replace(',', [" ", "\t", "\t\t"][index % 3])),
        ),
        ("a header with spaces over tabs", clean.replacen(',', " ", 1).replace(',', "\t")),
        ("a title over tabs with gaps", format!("Field trial\n{}\t4\n", clean.replace(',', "\t"))),
        ("spaces and decimal commas", clean.replace(',', " ").replace('.', ",")),
        (
            "numbers inside a text",
            each_line(&clean, |index, line| format!("{},{line}", ["box", "3 4 5 kg"][index.min(1)])),
        ),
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
        ("trailing minus", clean.replace(",-", ",").lines().zip(clean.lines()).map(minus_last).collect()),
        ("full-width digits", clean.replace('1', "１").replace('.', "．")),
        ("double spacing", clean.replace('\n', "\r\r\n")),
        (
            "markdown",
            each_line(&clean, |_, line| format!("|{}|", line.replace(',', "|"))).replacen(
                '\n',
                "\n|---|---|\n",
                1,
            ),
        ),
        ("a total without a label", format!("{clean}{},{}\n", total(0), total(1))),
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
        ("a;b\n1.234;5\n987;6\n".into(), "invalid-table", "\"1.234\""),
        (
            each_line(&clean, |index, line| format!("{line},{}", if index == 50 { "\"5" } else { "z" })),
            "invalid-table",
            "quote on line 51",
        ),
        ("a,b\n1,\n,2\n3,NA\n".into(), "no-complete-rows", "\"a\", \"b\""),
        (
            "1,".repeat(999) + "1\n" + &("2,".repeat(999) + "2\n").repeat(300) + &"3\n".repeat(60_000),
            "oversized-table",
            "60 million cells",
        ),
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
    let columns = read(text.as_bytes()).unwrap().summary().columns;
    assert!(columns[0].labels.is_empty());
    assert_eq!(columns[2].labels, ["control", "drug"]);
    let fit = |column: Value| {
        fit_data(json!({ "kind": "csv", "text": text, "environment": { "column": column, "observational": "control" } })).unwrap()
    };
    assert_eq!(fit(json!(2)), fit(json!("arm")));
}

#[test]
fn rows_without_a_label_are_dropped_unless_that_is_the_observational_one() {
    let labelled = |labels: [&str; 3], observational: &str| {
        let label = |index: usize| if index == 0 { "env" } else { labels[index % 3] };
        let text = each_line(&csv(&cubic(90)), |index, line| format!("{line},{}", label(index)));
        let environment =
            Environment { column: ColumnRef::Name("ENV".into()), observational: observational.into() };
        let (data, notices) =
            Arc::new(read(text.as_bytes()).unwrap()).select(None, Some(&environment)).unwrap();
        (
            data.environments.unwrap().labels,
            notices.into_iter().map(|notice| notice.message).collect::<String>(),
        )
    };
    let (labels, said) = labelled(["none", "drug", "NA"], "none");
    assert_eq!(labels, ["none", "drug"]);
    assert_eq!(said, "Dropped 30 of 90 rows for a missing environment label in \"env\".");
    assert_eq!(labelled(["", "a", "b"], ""), (vec!["".into(), "a".into(), "b".into()], String::new()));
    assert_eq!(labelled(["0.0", "1.0", "2.0"], "0").0, ["0", "1", "2"]);
    assert_eq!(labelled(["0", "01", "1"], "0").0, ["0", "01", "1"]);
    assert!(labelled(["control", "drug", "Drug"], "control").1.contains("spelling of \"Drug\", \"drug\""));
}

#[test]
fn a_label_that_reads_like_a_total_keeps_its_rows() {
    let text = each_line(&csv(&cubic(60)), |index, line| {
        format!("{},{line}", ["rating", "average", "good"][index % 3])
    });
    assert_eq!(read(text.as_bytes()).unwrap().rows(), 60);
}

#[test]
fn a_series_breaks_wherever_a_row_is_blank_dropped_or_absent() {
    let gaps = |text: String| Arc::new(read(text.as_bytes()).unwrap()).select(None, None).unwrap().0.gaps;
    let clean = csv(&cubic(60));
    let before_row_30 = |inserted: &str| {
        each_line(&clean, |index, line| if index == 31 { format!("{inserted}\n{line}") } else { line.into() })
    };
    for inserted in ["", "  ", ",", "NA,1", "sensor replaced"] {
        for ending in ["\n", "\r\n", "\r"] {
            assert_eq!(gaps(before_row_30(inserted).replace('\n', ending)), [30], "{inserted:?} {ending:?}");
        }
    }
    let timed = |time: fn(usize) -> String| {
        each_line(&clean, |index, line| match index {
            0 => format!("time,{line}"),
            _ => format!("{},{line}", time(index + usize::from(index > 30))),
        })
    };
    assert_eq!(gaps(timed(|step| format!("{}", 0.25 * step as f64))), [30]);
    assert_eq!(gaps(timed(|month| format!("{}-{:02}-01", 2000 + month / 12, month % 12 + 1))), [30]);
    assert_eq!(gaps(timed(|hour| format!("2024-02-{} {:02}:00", 27 + hour / 24, hour % 24))), [30]);
    for unbroken in [format!("\n{clean}\n\n"), clean.replace('\n', "\n\n"), clean.replace('\n', "\r\n")] {
        assert_eq!(gaps(unbroken), [0; 0]);
    }
}

#[test]
fn a_preview_has_a_histogram_and_remarks_for_each_column() {
    let row =
        |at: usize| format!("{at},{},7,{},north,{}\n", at * at, at % 2, if at < 3 { "inf" } else { "2.5" });
    let text = "id,size,batch,wet,site,batch\n".to_owned() + &(0..40).map(row).collect::<String>();
    let columns = read(text.as_bytes()).unwrap().summary().columns;
    assert_eq!(
        columns.iter().map(|column| column.remarks.join("; ")).collect::<Vec<_>>(),
        [
            "counts the rows",
            "",
            "constant; repeated name",
            "only 2 values",
            "text, such as \"north\"",
            "constant; 3 missing; repeated name"
        ]
    );
    assert_eq!((columns[1].range, &columns[1].histogram[..2]), (Some([0.0, 1521.0]), &[8, 4][..]));
    assert_eq!((&columns[3].histogram, &columns[4].histogram), (&vec![20, 20], &vec![40]));
}
