//! What theory claims, held against the paper's tables and against explicit spurious solutions.

use nalgebra::DMatrix;
use proptest::prelude::*;
use serde_json::{Value, json};
use unmix::Data;
use unmix::simulate::WorldTruth;
use unmix::stats::mean;
use unmix::table::Dataset;
use unmix::theory::{Analysis, AssumptionStatus, Guarantee, Loophole, Spurious, Theory};

use crate::seeded;
use crate::worlds::generate;

fn preset(name: &str) -> Value {
    let preset = unmix::presets().into_iter().find(|preset| preset.name == name).unwrap();
    let Data::World(world) = preset.experiment.data else { panic!("a world") };
    serde_json::to_value(world).unwrap()
}

fn analyse((dataset, truth): &(Dataset, WorldTruth)) -> (Theory, Option<Spurious>) {
    let analysis = Analysis::of_world(truth, dataset.design.as_ref().unwrap());
    let spurious = analysis.spurious(truth, dataset.environments.as_ref().unwrap());
    (analysis.theory, spurious)
}

/// Each recovered latent's allowed true ones, such as "1 12 123".
fn pattern(theory: &Theory) -> String {
    let row = |allowed: &Vec<bool>| {
        (1..).zip(allowed).filter(|(_, is)| **is).map(|(at, _)| at.to_string()).collect()
    };
    theory.dependence.iter().map(row).collect::<Vec<String>>().join(" ")
}

fn fails(theory: &Theory, name: &str) -> bool {
    theory.assumptions.iter().any(|it| it.status == AssumptionStatus::Fails && it.statement.starts_with(name))
}

/// How far the solutions' likelihoods stray from the one that the generator recorded.
fn drift(spurious: &Spurious, truth: &WorldTruth) -> f64 {
    let expected = mean(&truth.log_densities[..spurious.environment.len()]);
    spurious.family.log_likelihood.iter().map(|value| (value - expected).abs()).sum()
}

#[test]
fn the_paper_s_nine_rows_come_out() {
    use Guarantee::*;
    for (name, verdict, expected, unordered, result) in [
        ("cauca-imperfect", UpToAncestors, "1 12 123", 0, "Theorem 4.2 (i)"),
        ("cauca-perfect", EachLatent, "1 2 3", 0, "Theorem 4.2 (ii)"),
        ("cauca-parents", UpToParents, "1 2 23", 0, "Proposition D.1"),
        ("cauca-blocks", InBlocks, "1 23 23", 0, "Theorem 4.5"),
        ("cauca-ica", EachLatent, "1 2 3", 0, "Proposition 4.6"),
        ("cauca-ica-blocks", InBlocks, "1 23 23", 0, "Corollary 4.8"),
        ("cauca-ica-variability", UpToOrder, "1 2 3", 2, "Proposition 4.9"),
        ("cauca-ica-unnamed", UpToOrder, "1 2 3", 3, "Proposition E.6"),
        ("cauca-ica-all", UpToOrder, "1 2 3", 3, "Hyvärinen"),
    ] {
        let world = generate(preset(name), 1);
        let (theory, _) = analyse(&world);
        assert_eq!((theory.verdict, &*pattern(&theory)), (verdict, expected), "{name}");
        assert_eq!(theory.interchangeable.concat().len(), unordered, "{name}");
        assert!(theory.summary.contains(result), "{}", theory.summary);
        assert!(theory.assumptions.iter().all(|it| it.status == AssumptionStatus::Holds), "{name}");

        let of_table = Analysis::of_design(&world.1.design).theory;
        assert_eq!(pattern(&of_table), expected, "{name}");
        assert!(of_table.assumptions.iter().all(|it| it.status == AssumptionStatus::Assumed), "{name}");
    }
}

#[test]
fn spurious_solutions_move_the_latents_and_not_the_likelihood() {
    use Loophole::*;
    for (name, cause, is_negative_result) in [
        ("cauca-no-discrepancy", NoDiscrepancy, true),
        ("cauca-untargeted-child", UntargetedChild, true),
        ("cauca-untargeted-pair", UntargetedPair, true),
        ("cauca-unknown-targets", UnknownTargets, true),
        ("cauca-imperfect", ImperfectOnly, false),
        ("cauca-parents", ImperfectOnly, false),
        ("cauca-ica-blocks", SharedTargets, false),
    ] {
        let world = generate(preset(name), 1);
        let (theory, spurious) = analyse(&world);
        let spurious = spurious.unwrap();
        assert_eq!(spurious.family.cause, cause);
        assert_eq!(theory.verdict == Guarantee::NotIdentifiable, is_negative_result, "{name}");
        assert!(drift(&spurious, &world.1) < 1e-6, "{name}");
        let mcc = &spurious.family.mcc;
        assert!(mcc[0] > 0.999_999 && mcc.iter().any(|&mcc| mcc < 0.93), "{name}: {mcc:?}");
    }
}

#[test]
fn mean_shifts_alone_never_give_variability() {
    for (name, verdict) in [
        ("cauca-parents", Guarantee::UpToAncestors),
        ("cauca-ica-variability", Guarantee::InBlocks),
        ("cauca-ica-all", Guarantee::NotIdentifiable),
    ] {
        let mut settings = preset(name);
        for environment in settings["environments"].as_array_mut().unwrap() {
            (environment["change"], environment["spreads"]) = ("shift".into(), Value::Null);
        }
        let (theory, spurious) = analyse(&generate(settings, 1));
        assert!(
            theory.verdict == verdict && fails(&theory, "Variability") && spurious.is_some(),
            "{theory:?}"
        );
    }
}

#[test]
fn discrepancy_fails_for_tails_and_for_parallel_shifts() {
    let (theory, _) = analyse(&generate(preset("cauca-no-discrepancy"), 1));
    assert!(fails(&theory, "Interventional discrepancy"));

    let both = |shift: f64| json!({ "targets": ["z2", "z3"], "shifts": [shift, 2.0 * shift] });
    let (theory, _) = analyse(&generate(json!({ "graph": [], "environments": [both(1.0), both(-2.0)] }), 1));
    assert!(fails(&theory, "Block discrepancy") && pattern(&theory) == "123 123 123");
}

#[test]
fn nothing_is_claimed_where_nothing_is_known() {
    let on =
        |targets: &[&str]| targets.iter().map(|target| json!({ "targets": [target] })).collect::<Vec<_>>();
    for (settings, expected) in [
        // Mixing z1 into z2 would give z3 a second parent, and a root has no parent to mix in.
        (json!({ "environments": on(&["z1", "z3"]) }), "1 123 123"),
        (json!({ "environments": on(&["z2", "z3"]) }), "123 123 123"),
        (json!({ "told": "unnamed-targets" }), "123 123 123"),
        // Rotated latents stay independent only if they are Gaussian.
        (json!({ "latents": 2, "graph": [], "told": "nothing", "mechanisms": "skewed" }), "12 12"),
    ] {
        let (theory, spurious) = analyse(&generate(settings, 1));
        assert_eq!(
            (theory.verdict, &*pattern(&theory), spurious),
            (Guarantee::NoKnownResult, expected, None)
        );
    }
}

fn any_world() -> impl Strategy<Value = Value> {
    use prop::sample::{select, subsequence};
    (2..=4usize).prop_flat_map(|size| {
        let names: Vec<String> = (1..=size).map(|at| format!("z{at}")).collect();
        let pairs = (0..size).flat_map(|from| (0..from).map(move |to| (from, to)));
        let edges: Vec<Value> = pairs.map(|(from, to)| json!({ "from": names[from], "to": names[to] })).collect();
        let graph = prop_oneof![Just(Vec::new()), subsequence(edges.clone(), 0..=edges.len())];
        let environment = (subsequence(names, 1..=2), select(&["perfect", "imperfect"][..]), select(&["shift", "varied", "tail"][..]))
            .prop_map(|(targets, kind, change)| json!({ "targets": targets, "kind": kind, "change": change }));
        let environments = prop::collection::vec((environment, select(&[1, 1, 2, 6][..])), 0..5)
            .prop_map(|groups| groups.into_iter().flat_map(|(one, count)| vec![one; count]).collect::<Vec<_>>());
        let mechanisms = select(&["linear-gaussian", "location-scale", "skewed"][..]);
        let told = select(&["targets", "targets", "unnamed-targets", "nothing"][..]);
        (graph, environments, mechanisms, told).prop_map(move |(graph, environments, mechanisms, told)| {
            json!({ "latents": size, "graph": graph, "environments": environments, "mechanisms": mechanisms, "told": told, "rows": 50 })
        })
    })
}

proptest! {
    #![proptest_config(seeded(300))]

    /// The positive and the negative results are worked out apart, so each checks the other.
    #[test]
    fn no_spurious_solution_contradicts_a_guarantee(settings in any_world(), seed in 0..1000u32) {
        let world = generate(settings, seed);
        let (theory, spurious) = analyse(&world);
        prop_assert!(theory.verdict != Guarantee::NotIdentifiable || spurious.is_some());
        if let Some(spurious) = spurious {
            let [a, b] = spurious.family.pair;
            prop_assert!(theory.dependence[b][a], "{theory:?}");
            prop_assert!(drift(&spurious, &world.1) < 1e-5, "{:?}", spurious.family);
        }
    }

    /// Against N(0, 1), variability is the rank of the rows (μ/σ², 1/σ² − 1).
    #[test]
    fn the_numerical_check_of_variability_matches_the_gaussian_formula(
        rows in prop::collection::vec([(0..3, 1..3), (0..3, 1..3)], 4),
    ) {
        let environment = |[(a, s), (b, t)]: &[(i32, i32); 2]| json!({ "targets": ["z1", "z2"], "shifts": [a, b], "spreads": [s, t] });
        let environments: Vec<Value> = rows.iter().map(environment).collect();
        let (theory, _) = analyse(&generate(json!({ "latents": 2, "graph": [], "environments": environments, "rows": 50 }), 1));
        let formula = DMatrix::from_fn(4, 4, |row, column| {
            let (shift, spread) = rows[row][column % 2];
            let precision = 1.0 / f64::from(spread * spread);
            if column < 2 { f64::from(shift) * precision } else { precision - 1.0 }
        });
        prop_assert_eq!(theory.verdict == Guarantee::UpToOrder, formula.determinant().abs() > 1e-9);
    }
}
