//! How much better than a Gaussian a free-form density describes a mechanism's noise.

use std::f64::consts::{E, PI, TAU};

use libm::log;
use wide::f32x4;

use super::sheet::Regime;
use crate::stats::lanes::{dot, sum_of, total};

/// In nats. Together they exceed what Gaussian noise gains in all but about one sample in a thousand.
const CHARGE: f64 = 5.5;
const CHARGE_PER_BIN: f64 = 0.3;

/// The gain in log-likelihood, less a charge that Gaussian noise hardly ever pays back, or else 0.
///
/// The noise is squashed into (−1, 1) and counted in a histogram. Each value is shared between its two
/// nearest bins, so the gain changes smoothly with the fit, and it needs no sorting.
pub fn gain(noise: &[f32x4], regime: &Regime) -> f64 {
    let Regime { mask, rows } = regime;
    let bins = (4.0 * libm::cbrt(*rows)) as usize;
    // Twice the standard deviation of Gaussian noise, but less swayed by outliers.
    let reach = (2.0 * PI).sqrt() * sum_of(noise, f32x4::abs) / rows + 1e-9;
    let (shrink, half) = (f32x4::splat(reach.recip() as f32), bins as f32 / 2.0);

    let mut counts = vec![0.0f32; bins + 2];
    let mut log_lengths = f32x4::ZERO;
    for (noise, mask) in noise.chunks(4).zip(mask.chunks(4)) {
        let mut lengths = f32x4::ONE;
        for (&noise, &mask) in noise.iter().zip(mask) {
            let scaled = noise * shrink;
            let length = (scaled * scaled + 1.0).sqrt();
            lengths *= length;
            let place = (scaled / length + 1.0) * half;
            let below = place.trunc_int();
            let upper = (place - below.round_float()) * mask;
            let (below, lower, upper) = (below.to_array(), (mask - upper).to_array(), upper.to_array());
            let mut count = |lane: usize| {
                let pair = &mut counts[(below[lane] as usize).min(bins)..][..2];
                (pair[0], pair[1]) = (pair[0] + lower[lane], pair[1] + upper[lane]);
            };
            count(0);
            count(1);
            count(2);
            count(3);
        }
        log_lengths += lengths.ln();
    }

    let filled = counts.iter().map(|&count| f64::from(count)).filter(|&count| count > 0.0);
    let squashed: f64 = filled.map(|count| count * log(count * f64::from(half) / rows)).sum();
    let free = squashed - 3.0 * total(log_lengths) - rows * log(reach);
    let gaussian = -0.5 * rows * log(TAU * E * dot(noise, noise) / rows + 1e-18);
    (free - gaussian - CHARGE_PER_BIN * bins as f64 - CHARGE).max(0.0)
}
