//! Links, and the reading of experiments.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use proptest::prelude::*;
use serde_json::json;
use unmix::experiment::LinkOptions;
use unmix::{Data, Experiment, Link};

use crate::{csv, cubic, experiment, seeded};

fn fragment(experiment: &Experiment) -> String {
    Link::new(experiment, LinkOptions::default()).unwrap().fragment().unwrap()
}

pub fn packed(json: &str) -> String {
    format!("#v1.{}", URL_SAFE_NO_PAD.encode(miniz_oxide::deflate::compress_to_vec_zlib(json.as_bytes(), 6)))
}

#[test]
fn every_preset_survives_its_link() {
    for preset in unmix::presets() {
        let address = format!("https://example.org/unmix/{}", fragment(&preset.experiment));
        let with_defaults =
            Experiment::from_value(serde_json::to_value(&preset.experiment).unwrap()).unwrap();
        assert_eq!(Link::parse(&address).unwrap().experiment, with_defaults);
    }
}

/// Released links must open for good, and make the same data. Add to the file; never edit it.
#[test]
fn version_1_links_still_open() {
    let fixtures: Vec<serde_json::Value> =
        serde_json::from_str(include_str!("../fixtures/links-v1.json")).unwrap();
    assert!(!fixtures.is_empty());
    for fixture in fixtures {
        let link = Link::parse(fixture["link"].as_str().unwrap()).unwrap();
        assert_eq!(link.experiment, Experiment::from_value(fixture["experiment"].clone()).unwrap());
        assert_eq!(serde_json::to_value(&link.options.sweep).unwrap(), fixture["sweep"]);
        let view =
            serde_json::to_value(pollster::block_on(unmix::Run::start(&link.experiment)).unwrap().view())
                .unwrap();
        for (column, expected) in fixture["firstPoint"].as_array().unwrap().iter().enumerate() {
            assert!((view["points"][column][0].as_f64().unwrap() - expected.as_f64().unwrap()).abs() < 1e-12);
        }
    }
}

#[test]
fn a_link_names_a_table_and_holds_none_of_it() {
    let text = csv(&cubic(200));
    let mut original = experiment(
        1,
        json!({ "kind": "csv", "name": "trial.csv", "text": text }),
        json!({ "name": "cause-effect" }),
    );
    original.queries = serde_json::from_value(json!([{ "set": "dose", "to": 0.123 }])).unwrap();
    let linked = Link::parse(&fragment(&original)).unwrap().experiment;
    let json = serde_json::to_string(&linked).unwrap();
    assert!(json.contains("trial.csv") && !json.contains("dose") && json.len() < 200, "{json}");
    assert_eq!(unmix::run(&linked).unwrap_err().code(), "table-needed");

    let with_text = |text: String| {
        let mut experiment = linked.clone();
        let Data::Csv(data) = &mut experiment.data else { panic!("a table") };
        data.text = Some(text);
        unmix::run(&experiment)
    };
    assert_eq!(with_text(text.replace('\n', "\r\n")).unwrap().digest, unmix::run(&original).unwrap().digest);
    assert_eq!(with_text(text + "1,2\n").unwrap_err().code(), "different-table");
}

#[test]
fn a_small_table_goes_into_a_link_when_asked() {
    let including = |data| {
        let original = experiment(1, data, json!({ "name": "cause-effect" }));
        let options = LinkOptions { include_table: true, ..LinkOptions::default() };
        Link::new(&original, options).and_then(|link| link.fragment()).map(|link| (original, link))
    };
    let [mut x, y] =
        [0, 1].map(|column| cubic(200).iter().map(|point| json!(point[column])).collect::<Vec<_>>());
    x[7] = json!(null);
    for data in [
        json!({ "kind": "csv", "text": format!("A title\n{}", csv(&cubic(200))) }),
        json!({ "kind": "table", "columns": { "2019": x, "2020": y } }),
    ] {
        let (original, link) = including(data).unwrap();
        assert_eq!(unmix::run(&Link::parse(&link).unwrap().experiment), unmix::run(&original));
    }
    for rows in [10_000, 30_000] {
        let error = including(json!({ "kind": "csv", "text": csv(&cubic(rows)) })).unwrap_err();
        assert_eq!(error.code(), "table-too-large-for-link");
    }
}

#[test]
fn hostile_links_are_refused() {
    let huge_rows = r#"{"experiment":{"version":1,"data":{"kind":"moons","rows":4000000000},"method":{"name":"carefl"}},"options":{}}"#;
    for (link, code) in [
        ("#nonsense".into(), "damaged-link"),
        ("#v2.abc".into(), "unsupported-version"),
        (format!("#v1.{}", "A".repeat(100_000)), "oversized-link"),
        (packed(&" ".repeat(10_000_000)), "oversized-link"),
        (packed(&"[".repeat(100_000)), "damaged-link"),
        (packed(huge_rows), "out-of-range"),
    ] {
        assert_eq!(Link::parse(&link).unwrap_err().code(), code);
    }
}

#[test]
fn a_bad_setting_is_named() {
    for (method, cause) in [
        (json!({ "name": "carefl", "layers": "two" }), "layers"),
        (json!({ "name": "carefl", "layers": 99 }), "Set layers between 1 and 12"),
        (json!({ "name": "carefl", "layer": 2 }), "unknown field `layer`"),
        (json!({ "name": "careful" }), "one of cause-effect, carefl"),
    ] {
        let error =
            Experiment::from_value(json!({ "version": 1, "data": { "kind": "moons" }, "method": method }))
                .unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn damage_never_yields_another_experiment(position: prop::sample::Index, letter in "[ -~]?", cut: bool) {
        let original = unmix::presets().remove(0).experiment;
        let mut text = fragment(&original);
        let at = position.index(text.len());
        text.replace_range(at..if cut { text.len() } else { at + 1 }, &letter);
        prop_assert!(Link::parse(&text).map_or(true, |link| link.experiment == original));
    }
}
