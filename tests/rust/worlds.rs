//! The `world` generator, and the statistics that score a fit against it.

use nalgebra::DMatrix;
use serde_json::{Value, json};
use unmix::random::{Purpose, normal, stream};
use unmix::simulate::world::Noise;
use unmix::simulate::{World, WorldTruth};
use unmix::stats::{Matching, Regression, correlations, mean, rank_correlations, standard_deviation};
use unmix::table::Dataset;
use unmix::{Data, Experiment, Link};

pub fn generate(settings: Value, seed: u32) -> (Dataset, WorldTruth) {
    serde_json::from_value::<World>(settings).unwrap().generate(seed).unwrap()
}

#[test]
fn log_densities_count_the_whole_jacobian_of_the_mixing() {
    for mixing in ["tanh", "coupling", "swirl", "linear"] {
        for size in [2, 5] {
            let (dataset, truth) =
                generate(json!({ "latents": size, "mixing": mixing, "depth": 3, "rows": 50 }), 1);
            for row in 0..20 {
                let (latents, environment) = truth.row(row);
                let mixed = |axis: usize, step: f64| {
                    let mut point = latents.clone();
                    point[axis] += step;
                    truth.mixing.apply(&mut point);
                    point
                };
                assert_eq!(
                    mixed(0, 0.0),
                    dataset.columns.iter().map(|column| column[row]).collect::<Vec<_>>()
                );
                let jacobian =
                    DMatrix::from_fn(size, size, |i, j| (mixed(j, 1e-5)[i] - mixed(j, -1e-5)[i]) / 2e-5);
                let expected =
                    truth.model.log_density(&latents, environment) - jacobian.determinant().abs().ln();
                assert!((truth.log_densities[row] - expected).abs() < 1e-4, "{mixing}, {size} latents");
            }
        }
    }
}

#[test]
fn no_matrix_undoes_a_nonlinear_mixing() {
    for mixing in ["tanh", "coupling", "swirl"] {
        for seed in 0..8 {
            let (dataset, truth) = generate(json!({ "latents": 2, "mixing": mixing, "rows": 300 }), seed);
            let observed =
                DMatrix::from_fn(900, 3, |row, at| dataset.columns.get(at).map_or(1.0, |x| x[row]));
            let latents = DMatrix::from_fn(900, 2, |row, at| truth.latents[at][row]);
            let weights = observed.tr_mul(&observed).lu().solve(&observed.tr_mul(&latents)).unwrap();
            assert!((observed * weights - latents).norm_squared() / 900.0 > 0.05, "{mixing}, seed {seed}");
        }
    }
}

#[test]
fn every_noise_is_drawn_from_its_density() {
    for (is_skewed, has_raised_tail) in [(false, false), (true, false), (false, true), (true, true)] {
        let noise = Noise { is_skewed, has_raised_tail };
        let mut random = stream(1, Purpose::Data);
        let draws: Vec<f64> = (0..40_000).map(|_| noise.at(noise.draw_score(&mut random))).collect();
        let mass_below = |limit: f64| {
            (0..40_000)
                .map(|step| 1e-3 * noise.log_density(limit - 1e-3 * (f64::from(step) + 0.5)).exp())
                .sum::<f64>()
        };
        assert!((mass_below(20.0) - 1.0).abs() < 1e-6, "{noise:?}");
        for limit in [-1.0, 0.0, 1.0, 3.0, 5.0] {
            let share = draws.iter().filter(|&&draw| draw < limit).count() as f64 / 40_000.0;
            assert!((share - mass_below(limit)).abs() < 0.01, "{noise:?} below {limit}");
        }
    }
}

#[test]
fn a_world_s_density_has_total_mass_1_in_every_environment() {
    let environments =
        json!([{ "targets": ["z2"], "kind": "imperfect", "change": "varied" }, { "targets": ["z1", "z2"] }]);
    for mechanisms in ["linear-gaussian", "location-scale", "skewed"] {
        let (_, truth) =
            generate(json!({ "latents": 2, "mechanisms": mechanisms, "environments": environments }), 2);
        let axis = || (-200..200).map(|step| 0.1 * f64::from(step));
        for environment in 0..3 {
            let grid = axis().flat_map(|a| axis().map(move |b| [a, b]));
            let mass: f64 = grid.map(|point| 0.01 * truth.model.log_density(&point, environment).exp()).sum();
            assert!((mass - 1.0).abs() < 1e-4, "{mechanisms}, environment {environment}: {mass}");
        }
    }
}

#[test]
fn only_a_perfect_intervention_cuts_the_edge() {
    let environments = json!([
        { "targets": ["z2"], "shifts": [-3], "spreads": [0.5] },
        { "targets": ["z2"], "kind": "imperfect" }
    ]);
    let (_, truth) = generate(json!({ "latents": 2, "strength": 3, "environments": environments }), 1);
    let [natural, perfect, imperfect] = [0, 1, 2].map(|environment| {
        let rows = |column: &Vec<f64>| column.iter().copied().skip(environment).step_by(3).collect();
        truth.latents.iter().map(rows).collect::<Vec<Vec<f64>>>()
    });
    let link = |latents: &[Vec<f64>]| correlations(latents, latents)[0][1].abs();
    assert!(link(&natural) > 0.8 && link(&imperfect) > 0.8 && link(&perfect) < 0.05);
    assert!((mean(&perfect[1]) + 3.0).abs() < 0.05 && (standard_deviation(&perfect[1]) - 0.5).abs() < 0.02);
}

#[test]
fn the_seed_can_draw_the_graph_and_weights_down_to_zero() {
    let (mut edges, mut weights) = (Vec::new(), Vec::new());
    for seed in 0..100 {
        let settings =
            json!({ "latents": 4, "edgeChance": 0.5, "leastWeight": 0, "strength": 2, "rows": 50 });
        let (dataset, truth) = generate(settings, seed);
        assert_eq!(dataset.design.unwrap().graph, truth.design.graph);
        edges.push(truth.design.graph.edges().len() as f64);
        let influences = truth.model.mechanisms[0].iter().flat_map(|mechanism| &mechanism.influences);
        weights.extend(influences.map(|influence| influence.slope.abs()));
    }
    assert!(!edges.contains(&0.0) && (mean(&edges) - 3.05).abs() < 0.4);
    assert!((mean(&weights) - 1.0).abs() < 0.12);
    let (_, unlinked) = generate(json!({ "graph": [], "edgeChance": 0.5, "rows": 50 }), 1);
    assert!(unlinked.design.graph.edges().is_empty());
}

#[test]
fn rows_keep_their_labels_when_there_are_more_than_ten() {
    let (dataset, truth) =
        generate(json!({ "environments": vec![json!({ "targets": ["z1"] }); 12], "rows": 50 }), 1);
    let environments = dataset.environments.unwrap();
    for (row, &position) in environments.of_row.iter().enumerate() {
        assert_eq!(environments.labels[position as usize], truth.row(row).1.to_string());
    }
}

#[test]
fn the_experimenter_learns_only_what_is_told() {
    let first_targets = |told: &str| {
        let (dataset, truth) = generate(json!({ "told": told, "rows": 50 }), 1);
        assert_eq!(truth.design.interventions["1"].nodes, [0]);
        dataset.design.unwrap().interventions["1"].nodes.clone()
    };
    assert_eq!(first_targets("targets"), [0]);
    assert!(matches!(first_targets("unnamed-targets")[..], [1 | 2]));
    assert_eq!(first_targets("nothing"), [0, 1, 2]);
}

#[test]
fn bad_settings_are_named() {
    let one = |environment: Value| json!({ "environments": [environment] });
    for (mut data, code, cause) in [
        (json!({ "latents": 4_000_000_000u32 }), "out-of-range", "latents"),
        (json!({ "edgeChance": 0 }), "out-of-range", "edgeChance"),
        (json!({ "leastWeight": 1 }), "out-of-range", "leastWeight"),
        (json!({ "latents": 10, "rows": 100_000 }), "out-of-range", "rows"),
        (json!({ "graph": [{ "from": "z2", "to": "z2" }] }), "cyclic-graph", "z2 → z2"),
        (json!({ "graph": [{ "from": "z1", "to": "z9" }] }), "invalid-graph", "z9"),
        (one(json!({ "targets": ["z4"] })), "unknown-target", "z4"),
        (one(json!({ "targets": [] })), "invalid-experiment", "needs a target"),
        (one(json!({ "targets": ["z1", "z1"] })), "invalid-experiment", "twice"),
        (one(json!({ "targets": ["z1", "z2"], "shifts": [1] })), "invalid-experiment", "shifts"),
        (one(json!({ "targets": ["z1"], "spreads": [0] })), "out-of-range", "spread"),
    ] {
        data["kind"] = "world".into();
        let error =
            Experiment::from_value(json!({ "version": 1, "data": data, "method": { "name": "cauca" } }))
                .unwrap_err();
        assert!(error.code() == code && error.to_string().contains(cause), "{error}");
    }
}

/// Released links must make the same data for good. Add to the file; never edit it.
#[test]
fn version_1_links_make_the_same_worlds() {
    let fixtures: Vec<Value> = serde_json::from_str(include_str!("../fixtures/worlds-v1.json")).unwrap();
    assert!(!fixtures.is_empty());
    for fixture in fixtures {
        let experiment = Link::parse(fixture["link"].as_str().unwrap()).unwrap().experiment;
        let Data::World(world) = experiment.data else { panic!("a world") };
        let (dataset, _) = world.generate(experiment.seed).unwrap();
        let means: Vec<f64> = dataset.columns.iter().map(|column| mean(column)).collect();
        assert_eq!(json!(means), fixture["means"]);
    }
}

#[test]
fn the_matching_beats_the_greedy_one() {
    let matching = Matching::best(&[vec![0.9, -0.8, 0.0], vec![0.0, 0.1, 0.5], vec![0.8, 0.1, 0.0]]);
    assert_eq!(matching.rows, [2, 0, 1]);
    assert!((matching.mean - 0.7).abs() < 1e-12);
}

fn normal_columns(count: usize) -> Vec<Vec<f64>> {
    let mut random = stream(1, Purpose::Data);
    (0..count).map(|_| (0..4000).map(|_| normal(&mut random)).collect()).collect()
}

#[test]
fn only_spearman_forgives_a_monotone_distortion() {
    let plain = normal_columns(1);
    let distorted =
        [plain[0].iter().map(|value| -value.exp()).collect(), vec![1.0; 4000], vec![f64::NAN; 4000]];
    let pearson = correlations(&distorted, &plain).concat();
    assert!((-0.85..-0.65).contains(&pearson[0]) && pearson[1..] == [0.0, 0.0], "{pearson:?}");
    assert!(rank_correlations(&distorted, &plain)[0][0] < -0.999_999);
}

#[test]
fn the_regression_finds_dependence_that_correlation_misses() {
    let inputs = normal_columns(3);
    let output =
        |of: fn(f64, f64) -> f64| inputs[0].iter().zip(&inputs[1]).map(|(&a, &b)| of(a, b)).collect();
    let regression =
        Regression::new(&inputs, &[output(|a, _| a * a), output(|a, b| a * b), output(|a, b| a + b)]);
    let [first, both, third] =
        [0..1, 0..2, 2..3].map(|used| regression.explained(|input| used.contains(&input)));
    assert!(first[0] > 0.99 && first[1] < 0.02 && (first[2] - 0.5).abs() < 0.03, "{first:?}");
    assert!(
        both.iter().all(|&share| share > 0.97) && third.iter().all(|&share| share < 0.01),
        "{both:?} {third:?}"
    );
}
