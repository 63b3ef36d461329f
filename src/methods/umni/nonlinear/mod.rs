//! Latents that follow their parents along curves, with additive noise. The linear fit is the start.

mod features;
mod graph;
mod mechanisms;
mod refine;

use nalgebra::DMatrix;

use self::graph::Search;
use self::mechanisms::{Mechanism, Regressions};
use super::fit::Bench;
use super::solution::Solution;
use crate::error::counted;
use crate::graph::Nodes;
use crate::methods::matrices::{matrix, picked_rows, plus};
use crate::stats::symmetric::log_determinant;

pub const MOST_LATENTS: usize = 10;
/// Over all environments.
const ROWS: usize = 18_000;
const MOST_ROUNDS: usize = 8;
const SETTLED: f64 = 0.006;
/// Deviance per row and latent that is put down to the broken lines not being the true curves.
const TOLERATED: f64 = 4e-3;

pub async fn solve(bench: &Bench, linear: Solution) -> Solution {
    let Bench { reduced, pace, .. } = bench;
    let samples = reduced.sample(ROWS / reduced.environments.len());
    let Solution { mut encoder, mut hits, .. } = linear;
    let size = hits.len();
    let mut order: Vec<usize> = (0..size).collect();
    for round in 1.. {
        pace.reached(0.8 + 0.19 * round as f64 / MOST_ROUNDS as f64);
        let regressions =
            Regressions::new(standard_latents(&samples, &mut encoder), bench.hardness, pace).await;
        let parents = Search::new(&regressions, &hits, pace).improve(&mut order).await;
        let mechanisms: Vec<_> =
            (0..size).map(|latent| regressions.mechanisms(latent, parents[latent], hits[latent])).collect();
        let better_hits: Vec<Nodes> =
            (0..size).map(|latent| likelier_hits(&regressions, latent, &mechanisms[latent])).collect();
        let turn =
            refine::turn(&regressions, &mechanisms, &hits).unwrap_or_else(|| DMatrix::zeros(size, size));
        let is_settled = better_hits == hits && turn.amax() < SETTLED;
        encoder = plus(&encoder, &(&turn * &encoder), 1.0);

        if is_settled || round == MOST_ROUNDS {
            let place = |latent: usize| {
                order.iter().position(|&other| other == latent).expect("the order is complete")
            };
            let solution = Solution {
                parents: Some(
                    order.iter().map(|&latent| parents[latent].iter().map(place).collect()).collect(),
                ),
                hits: order
                    .iter()
                    .map(|&latent| clear_hits(&regressions, latent, parents[latent], hits[latent]))
                    .collect(),
                is_nonlinear: true,
                misfit: Some(misfit(&regressions, &mechanisms, &hits)),
                ..Solution::new(picked_rows(&encoder, &order))
            };
            let account = format!(
                "Some noises follow others along curves. In {}, each latent was regressed on broken lines in the others, \
                 the graph with the most evidence was kept, and the unmixing was refined under it.",
                counted(round, "round")
            );
            bench.show("Curves", account, &solution, &[]).await;
            return solution;
        }
        hits = better_hits;
    }
    unreachable!("the last round returns")
}

/// Rescales the encoder so that each latent has variance 1 over all environments, and centres them.
fn standard_latents(samples: &[DMatrix<f64>], encoder: &mut DMatrix<f64>) -> Vec<DMatrix<f64>> {
    let mut latents: Vec<DMatrix<f64>> = samples.iter().map(|sample| sample * encoder.transpose()).collect();
    for latent in 0..encoder.nrows() {
        let mut values = Vec::new();
        latents.iter().for_each(|sample| values.extend_from_slice(sample.column(latent).as_slice()));
        let scale = crate::stats::Scale::of(&values);
        for sample in &mut latents {
            sample
                .column_mut(latent)
                .as_mut_slice()
                .iter_mut()
                .for_each(|value| *value = scale.standardise(*value));
        }
        (0..encoder.ncols()).for_each(|at| encoder[(latent, at)] /= scale.spread);
    }
    latents
}

/// The environments that the latent's hit mechanism fits better than its spared one.
fn likelier_hits(regressions: &Regressions, latent: usize, pair: &[Mechanism; 2]) -> Nodes {
    let loss = |at: usize, mechanism: &Mechanism| {
        regressions.noise_product(at, [(latent, mechanism); 2]) + libm::log(mechanism.variance)
    };
    (1..regressions.latents.len()).filter(|&at| loss(at, &pair[1]) < loss(at, &pair[0])).collect()
}

/// No targets, unless two mechanisms have clearly more evidence than one.
fn clear_hits(regressions: &Regressions, latent: usize, parents: Nodes, hits: Nodes) -> Nodes {
    let evidence = |hits| {
        regressions.mechanisms(latent, parents, hits).iter().map(|mechanism| mechanism.evidence).sum::<f64>()
    };
    if evidence(hits) > evidence(Nodes::NONE) + 2.0 * regressions.latents.len() as f64 {
        hits
    } else {
        Nodes::NONE
    }
}

/// How far the noises are from uncorrelated with variance 1 in every environment, over what is allowed.
fn misfit(regressions: &Regressions, mechanisms: &[[Mechanism; 2]], hits: &[Nodes]) -> f64 {
    let (size, mut deviance, mut allowed) = (hits.len(), 0.0, 0.0);
    for (at, sample) in regressions.latents.iter().enumerate() {
        let own = |latent: usize| (latent, &mechanisms[latent][usize::from(hits[latent].has(at))]);
        let covariance = matrix(size, size, &|a, b| regressions.noise_product(at, [own(a), own(b)]));
        let per_row = log_determinant(&covariance)
            .map_or(f64::MAX / 1e12, |volume| covariance.trace() - volume - size as f64);
        deviance += sample.nrows() as f64 * per_row;
        allowed += (size * (size + 1)) as f64 + TOLERATED * sample.len() as f64;
    }
    deviance / allowed
}
