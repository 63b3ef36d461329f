//! Typed structural equations.

use proptest::prelude::*;
use serde_json::json;
use unmix::experiment::Outcome;
use unmix::simulate::Equations;
use unmix::stats::Scale;
use unmix::table::Dataset;

use crate::{fit, seeded};

fn generate(text: &str, rows: u32) -> unmix::Result<Dataset> {
    Equations { text: text.into(), rows }.generate(3).map(|(dataset, _)| dataset)
}

fn sample(expression: &str, rows: u32) -> Vec<f64> {
    generate(&format!("x = 3; y = {expression}"), rows).unwrap().columns.remove(1)
}

#[test]
fn arithmetic_reads_as_it_does_on_paper() {
    for (expression, value) in [
        ("1 + 2*x^2", 19.0),
        ("-x^2", -9.0),
        ("2^x^2", 512.0),
        ("2**-1", 0.5),
        ("x - 2 - 1", 0.0),
        ("12 / x / 2", 2.0),
        ("(1 − x) × .5e1  # a comment", -10.0),
        ("max(abs(-4), min(x, 9)) + sqrt(round(8.6))", 7.0),
        ("log(exp(x)) + sigmoid(0) + sin(0) + cos(0) + tanh(0)", 4.5),
    ] {
        assert!((sample(expression, 10)[0] - value).abs() < 1e-12, "{expression}");
    }
}

#[test]
fn each_distribution_has_its_mean_and_variance() {
    for (expression, mean, variance) in [
        ("normal(x, 2)", 3.0, 4.0),
        ("laplace(1, 0.5)", 1.0, 0.5),
        ("uniform(-1, 5)", 2.0, 3.0),
        ("exponential(2)", 0.5, 0.25),
        ("gumbel(0, 1)", 0.5772, 1.6449),
        ("student(10)", 0.0, 1.25),
        ("bernoulli(0.2)", 0.2, 0.16),
    ] {
        let Scale { centre, spread } = Scale::of(&sample(expression, 40_000));
        assert!((centre - mean).abs() < 0.03, "{expression}: mean {centre}");
        assert!((spread * spread / variance - 1.0).abs() < 0.05, "{expression}: spread {spread}");
    }
}

#[test]
fn the_truth_follows_the_names_and_not_the_order_of_the_lines() {
    let lines = ["hidden u = normal(0, 1)", "b = u + normal(0, 1)", "a = u*b + b + normal(0, 1)"];
    let (dataset, key) = Equations { text: lines.join("\r\n"), rows: 50 }.generate(3).unwrap();
    assert_eq!(dataset.names, ["a", "b"]);
    assert_eq!(key.hidden(), ["u"]);
    let mut edges: Vec<String> = key.edges().iter().map(|edge| format!("{}{}", edge.from, edge.to)).collect();
    edges.sort();
    assert_eq!(edges, ["ba", "ua", "ub"]);
    assert_eq!(generate(&[lines[2], lines[0], lines[1]].join(";"), 50).unwrap().columns, dataset.columns);
}

#[test]
fn a_pair_method_is_scored_against_the_equations() {
    let score = |text: &str| {
        fit(1, json!({ "kind": "equations", "text": text }), json!({ "name": "cause-effect" })).score.unwrap()
    };
    let chain = score("z = laplace(0, 0.5); hidden m = z + 0.5*z^3; a = m + laplace(0, 0.5)");
    assert_eq!((chain.outcome, chain.truth.unwrap().cause), (Outcome::Right, Some("z".into())));
    let fork = score("hidden u = normal(0, 1); x = u + normal(0, 1); y = u + normal(0, 1)");
    assert_eq!(fork.truth.unwrap().cause, None);
}

#[test]
fn a_refusal_points_at_the_place_and_names_the_cause() {
    for (line, expected) in [
        ("y = 2x", "line 2, column 6, at “y = 2▸x”: an operator is missing"),
        ("y = (x + 1", "“y = (x + 1▸”: expected a closing bracket"),
        ("y = x +", "“y = x +▸”: expected a number"),
        ("é = w", "column 5, at “é = ▸w”: w has no equation"),
        ("y = alert(1)", "no function \"alert\""),
        ("y = normal(1)", "write this as normal(mean, sd ≥ 0)"),
        ("y = x²", "write a power with ^"),
        ("y = x > 0", "'>' has no meaning"),
        ("y = 1e999", "1e999 is not a number of a usable size"),
        ("x = 1", "“▸x = 1”: x already has an equation"),
        ("y = z; z = x + y", "the cycle y → z → y"),
        ("y = y", "the cycle y → y"),
        ("hidden y = x", "at least two variables that are not hidden"),
        ("y = log(x)", "“y = ▸log(x)”: in row 1, log(-2.0) is not defined, since it must be log(x > 0)"),
        ("y = normal(0, x)", "normal(0.0, -2.0) is not defined"),
        ("y = min(1, 1/(x + 2))", "(1.0) / (0.0) is infinite"),
        ("y = x^0.5", "(-2.0) ^ (0.5) is not defined"),
        ("y = exp(300)", "too large"),
    ] {
        let message = generate(&format!("x = -2\n{line}"), 10).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn deep_long_and_costly_equations_are_refused() {
    let code = |text: String, rows| generate(&text, rows).err().map(|error| error.code());
    for opening in ["(", "-", "1^", "abs("] {
        assert_eq!(code(format!("x = 1; y = {}1", opening.repeat(2000)), 10), Some("invalid-equation"));
    }
    let sum = |terms| format!("x = 1; y = 0{}", "+x".repeat(terms));
    assert_eq!(code(sum(4000), 10), None);
    assert_eq!(code(sum(4000), 100_000), Some("out-of-range"));
    assert_eq!(code(sum(6000), 10), Some("out-of-range"));
    assert_eq!(code((0..51).map(|at| format!("x{at} = 1\n")).collect(), 10), Some("out-of-range"));
}

fn expression() -> impl Strategy<Value = String> {
    "x|0|1\\.5|1e40|1e308".prop_recursive(5, 30, 2, |inner| {
        let joint = "[-+*/^]|,";
        ("|-|log|exp|student|normal|uniform|bernoulli", inner.clone(), joint, inner)
            .prop_map(|(function, left, joint, right)| format!("{function}({left}{joint}{right})"))
    })
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn any_text_gives_finite_columns_or_a_refusal(
        text in prop_oneof![
            "(?s).{0,40}",
            "(hidden |x|y|é|normal|abs|[-+*/^(),=;#.e19 \n−²]){0,30}",
            expression().prop_map(|right| format!("y = {right}")),
        ],
    ) {
        if let Ok(dataset) = generate(&format!("x = normal(0, 1)\n{text}"), 10) {
            prop_assert!(dataset.columns.iter().all(|column| column.len() == 10));
            prop_assert!(dataset.columns.concat().iter().all(|value| value.abs() <= 1e60));
        }
    }
}
