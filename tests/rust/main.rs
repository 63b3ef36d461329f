//! The crate's integration tests, in one program so that they link once.

mod backends;
mod batch_mean;
mod cauca;
mod checks;
mod classical;
mod cli;
mod equations;
mod exports;
mod flows;
mod fuzzing;
mod graph_flows;
mod graphs;
mod interventions;
mod latent_flows;
mod links;
mod order_flow;
mod pairs;
mod recovery;
mod source_refusals;
mod sources;
mod sweeps;
mod tables;
mod theory;
mod trust;
mod worlds;

use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};
use unmix::{Experiment, Report};

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

fn experiment(seed: u32, data: Value, method: Value) -> Experiment {
    Experiment::from_value(
        json!({ "version": 1, "seed": seed, "backend": "cpu", "data": data, "method": method }),
    )
    .unwrap()
}

fn fit(seed: u32, data: Value, method: Value) -> Report {
    unmix::run(&experiment(seed, data, method)).unwrap()
}

/// Points from y = x + x³/2 + e, rounded to three decimals.
fn cubic(rows: usize) -> Vec<[f64; 2]> {
    use unmix::random::{Purpose, laplace, stream};
    let mut random = stream(99, Purpose::Data);
    let point = |_| {
        let x = 0.5 * laplace(&mut random);
        [x, x + 0.5 * x * x * x + 0.5 * laplace(&mut random)]
            .map(|value| (value * 1000.0).round() / 1000.0 + 0.0)
    };
    (0..rows).map(point).collect()
}

fn csv(points: &[[f64; 2]]) -> String {
    points.iter().fold("dose,response\n".into(), |text, [x, y]| format!("{text}{x},{y}\n"))
}
