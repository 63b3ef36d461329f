//! The SIMD loops. They add in a fixed order and never fuse, so every machine gets the same bits.

use std::array::from_fn;

use wide::f32x4;

use crate::compute::sparse::SparseMap;

pub const TILE_ROWS: usize = 64;
const VECTORS: usize = TILE_ROWS / 4;
/// As many running sums as stay in the 16 vector registers of x86-64, beside their operands.
const BLOCK: usize = 8;

/// One number for each row of a tile.
pub type Lane = [f32x4; VECTORS];

#[inline(always)]
pub fn map(result: &mut [Lane], a: &[Lane], op: impl Fn(f32x4) -> f32x4) {
    for (result, &a) in result.as_flattened_mut().iter_mut().zip(a.as_flattened()) {
        *result = op(a);
    }
}

#[inline(always)]
pub fn zip(result: &mut [Lane], a: &[Lane], b: &[Lane], op: impl Fn(f32x4, f32x4) -> f32x4) {
    for ((result, a), b) in result.iter_mut().zip(a).zip(b) {
        for vector in 0..VECTORS {
            result[vector] = op(a[vector], b[vector]);
        }
    }
}

/// tanh a = 1 − 2/(e²ᵃ + 1). Past ±10 it is ±1 in single precision.
#[inline]
pub fn tanh(a: f32x4) -> f32x4 {
    let bounded = a.fast_max(f32x4::splat(-10.0)).fast_min(f32x4::splat(10.0));
    f32x4::ONE - 2.0 / ((bounded + bounded).exp() + 1.0)
}

pub fn sum(vector: f32x4) -> f32 {
    let [a, b, c, d] = vector.to_array();
    (a + b) + (c + d)
}

/// The quadratic B-spline is (p² − 3q²)/2, for the distances p and q inside ±1½ and ±½.
pub fn splines(result: &mut [Lane], a: &[Lane], derivative: u32) {
    #[inline(always)]
    fn fill(
        result: &mut [Lane],
        a: &[Lane],
        is_integral: bool,
        spline: impl Fn(f32x4, f32x4, f32x4) -> f32x4,
    ) {
        let at = |t: f32x4| {
            let [p, q] = [1.5, 0.5].map(|reach| (f32x4::splat(reach) - t.abs()).fast_max(f32x4::ZERO));
            spline(t, p, q)
        };
        let count = result.len() / a.len();
        for (results, a) in result.chunks_exact_mut(count).zip(a) {
            for (index, result) in results.iter_mut().enumerate() {
                let centre = f32x4::splat(index as f32 - (count - 1) as f32 / 2.0);
                let origin = if is_integral { at(-centre) } else { f32x4::ZERO };
                result.iter_mut().zip(a).for_each(|(result, &a)| *result = at(a - centre) - origin);
            }
        }
    }
    match derivative {
        0 => fill(result, a, true, |t, p, q| (0.5 - (1.0 / 6.0) * p * p * p + 0.5 * q * q * q).flipsign(t)),
        1 => fill(result, a, false, |_, p, q| 0.5 * p * p - 1.5 * q * q),
        _ => fill(result, a, false, |t, p, q| (3.0 * q - p).flipsign(t)),
    }
}

pub fn sparse(result: &mut [Lane], a: &[Lane], SparseMap(map): &SparseMap) {
    for (result, terms) in result.iter_mut().zip(map) {
        match terms[..] {
            [only] => *result = a[only],
            _ => {
                for start in [0, BLOCK] {
                    let add = |sums: [f32x4; BLOCK], &lane: &usize| {
                        from_fn(|vector| sums[vector] + a[lane][start + vector])
                    };
                    result[start..start + BLOCK]
                        .copy_from_slice(&terms.iter().fold([f32x4::ZERO; BLOCK], add));
                }
            }
        }
    }
}

/// Adds `a · b` to each row's own total.
#[inline(always)]
pub fn add_products(totals: &mut Lane, a: &Lane, b: &Lane) {
    for vector in 0..VECTORS {
        totals[vector] += a[vector] * b[vector];
    }
}

pub fn dense(result: &mut [Lane], a: &[Lane], layer: &[f32]) {
    let (weights, biases) = layer.split_at(result.len() * a.len());
    for ((result, weights), &bias) in result.iter_mut().zip(weights.chunks_exact(a.len())).zip(biases) {
        weighted_sum(result, a, weights.iter(), bias);
    }
}

pub fn dense_transposed(result: &mut [Lane], a: &[Lane], layer: &[f32]) {
    let inputs = result.len();
    for (input, result) in result.iter_mut().enumerate() {
        weighted_sum(result, a, layer.chunks_exact(inputs).map(|weights| &weights[input]), 0.0);
    }
}

#[inline(always)]
pub fn weighted_sum<'a>(
    result: &mut Lane,
    lanes: &[Lane],
    weights: impl Iterator<Item = &'a f32> + Clone,
    bias: f32,
) {
    for start in [0, BLOCK] {
        let mut sums = [f32x4::splat(bias); BLOCK];
        for (lane, &weight) in lanes.iter().zip(weights.clone()) {
            let weight = f32x4::splat(weight);
            for vector in 0..BLOCK {
                sums[vector] += weight * lane[start + vector];
            }
        }
        result[start..start + BLOCK].copy_from_slice(&sums);
    }
}

pub fn total(totals: &mut [f32x4], a: &[Lane]) {
    for (total, a) in totals.iter_mut().zip(a) {
        *total += tree_sum(from_fn(|vector| a[vector] + a[BLOCK + vector]));
    }
}

pub fn outer_total(totals: &mut [f32x4], a: &[Lane], b: &[Lane]) {
    for (totals, a) in totals.chunks_exact_mut(b.len()).zip(a) {
        for start in [0, BLOCK] {
            let held: [f32x4; BLOCK] = from_fn(|vector| a[start + vector]);
            for (total, b) in totals.iter_mut().zip(b) {
                let mut products = held;
                for vector in 0..BLOCK {
                    products[vector] *= b[start + vector];
                }
                *total += tree_sum(products);
            }
        }
    }
}

#[inline(always)]
fn tree_sum([a, b, c, d, e, f, g, h]: [f32x4; BLOCK]) -> f32x4 {
    ((a + b) + (c + d)) + ((e + f) + (g + h))
}
