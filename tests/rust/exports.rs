//! Files from the command line, and the limit on their size.

use unmix::export::{Applied, MAX_CELLS};
use unmix::{Error, Numbers};

#[test]
fn an_oversized_table_is_refused_before_it_is_written() {
    let columns = [("z".to_owned(), Numbers(vec![0.0; MAX_CELLS + 1]))].into_iter().collect();
    let refusal = Applied { about: String::new(), columns, notices: Vec::new() }.into_csv().err();
    assert!(matches!(refusal, Some(Error::OversizedExport { limit: MAX_CELLS, .. })));
}

#[cfg(all(feature = "cli", unix))]
#[test]
fn the_exported_command_repeats_the_fit_and_the_model_applies() {
    use std::path::Path;
    use std::process::Command;
    use std::{env, fs};

    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("exports");
    _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    let programs = Path::new(env!("CARGO_BIN_EXE_unmix")).parent().unwrap();
    let path = format!("{}:{}", programs.display(), env::var("PATH").unwrap());
    let shell = |script: &str| {
        let output = Command::new("sh").args(["-c", script]).env("PATH", &path).current_dir(&folder).output();
        let output = output.unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
    };
    let table = crate::csv(&crate::cubic(300)).replacen("dose", "=$(echo a)`echo b`'$HOME", 1);
    fs::write(folder.join("table.csv"), table).unwrap();

    // The required edge puts the name into the snippet.
    let knowledge = r#"knowledge={"required":[{"from":"=$(echo a)`echo b`'$HOME","to":"response"}]}"#;
    fs::write(folder.join("option"), knowledge.replace("\"=", "\"\\u003d")).unwrap();
    let fit = "unmix fit ges table.csv -o \"$(cat option)\"";
    let report = shell(&format!("{fit} --json --export out")).unwrap();
    let digest = serde_json::from_str::<serde_json::Value>(&report).unwrap()["digest"].take();
    assert!(shell("cd out && sh repeat.sh").unwrap().contains(digest.as_str().unwrap()));
    assert!(shell(&format!("{fit} --export out")).unwrap_err().contains("out is in use"));
    assert_eq!(
        shell(&format!("{fit} --print edges.csv")).unwrap(),
        "from,to,kind,weight\n'=$(echo a)`echo b`'$HOME,response,directed,\n"
    );

    let applied = shell("unmix apply out/model.json table.csv").unwrap();
    assert!(applied.lines().next().unwrap().ends_with(r#""response noise","log density""#), "{applied}");
    assert_eq!(applied.lines().count(), 301);
    assert!(shell("unmix apply table.csv table.csv").unwrap_err().starts_with("error[invalid-model]"));
}
