//! The SIMD loops of a fit, in single precision. They add in a fixed order, for equal bits everywhere.

use wide::f32x4;

pub use crate::stats::lanes::{Column as Lanes, add_scaled, dot};
use crate::stats::lanes::{four, two_by_four};

/// Least-squares polynomials in r² for cos 2πr and sin(2πr)/r, within 10⁻⁶ where |r| ≤ ½.
const COSINE: [f32; 6] = [0.999_999_2, -19.738_98, 64.928_65, -85.271_54, 58.790_043, -21.070_309];
const SINE: [f32; 6] = [6.283_182_6, -41.341_42, 81.596_13, -76.579_636, 41.203_5, -12.268_469];

pub fn zeros(count: usize) -> Lanes {
    vec![f32x4::ZERO; count.div_ceil(4)]
}

pub fn from_fn(count: usize, entry: &dyn Fn(usize) -> f64) -> Lanes {
    let mut row = zeros(count);
    (0..count).for_each(|at| *cell(&mut row, at) = entry(at) as f32);
    row
}

#[inline(always)]
pub fn get(row: &[f32x4], at: usize) -> f32 {
    row[at / 4].as_array()[at % 4]
}

#[inline(always)]
pub fn cell(row: &mut [f32x4], at: usize) -> &mut f32 {
    &mut row[at / 4].as_mut_array()[at % 4]
}

/// Twice as fast as `wide`'s, which is exact to the last bit.
#[inline(always)]
pub fn cos_sin(angle: f32x4) -> (f32x4, f32x4) {
    #[inline(always)]
    fn polynomial(x: f32x4, [a, b, c, d, e, f]: [f32; 6]) -> f32x4 {
        let square = x * x;
        x * b + a + square * (x * d + c + square * (x * f + e))
    }
    let turns = angle * (1.0 / std::f32::consts::TAU);
    let rest = turns - turns.round_ties_even();
    (polynomial(rest * rest, COSINE), polynomial(rest * rest, SINE) * rest)
}

/// Appends to each total the dot products of its row in `left` with the rows in `right`, whose length may
/// grow after every fourth. For a symmetric result, a row can stop at the diagonal.
pub fn append_products(totals: &mut [Lanes], left: &[Lanes], right: &[Lanes], is_symmetric: bool) {
    for (group, right) in right.chunks(4).enumerate() {
        let right = four(right, right[0].len());
        for first in (if is_symmetric { 4 * group } else { 0 }..left.len()).step_by(2) {
            let second = (first + 1).min(left.len() - 1);
            let [own, next] = two_by_four(&left[first][..right[0].len()], &left[second], right);
            totals[first].push(sums(own));
            if second > first {
                totals[second].push(sums(next));
            }
        }
    }
}

#[inline(always)]
fn sums(vectors: [f32x4; 4]) -> f32x4 {
    let [a, b, c, d] = f32x4::transpose(vectors);
    (a + b) + (c + d)
}

/// Each row's dot products with the rows up to itself. Past the diagonal, its last vector holds anything.
pub fn gram(rows: &[Lanes]) -> Vec<Lanes> {
    let mut products: Vec<Lanes> = (0..rows.len()).map(|row| Vec::with_capacity(row / 4 + 1)).collect();
    append_products(&mut products, rows, rows, true);
    products
}

/// The lower triangular W with WᵀW = (S + ridge·I)⁻¹, from the lower triangle of a semidefinite S.
/// Rounding can leave a flat direction negative, and then the ridge grows. W is 0 if S is not finite.
pub fn whitener(symmetric: &[Lanes], ridge: f64) -> Vec<Lanes> {
    'ridges: for attempt in 0..12 {
        let (ridge, mut rows) = (ridge as f32 * (1 << (2 * attempt)) as f32, Vec::<Lanes>::new());
        for (at, shared) in symmetric.iter().enumerate() {
            let (mut row, mut variance) = (zeros(at + 1), get(shared, at) + ridge);
            for earlier in &rows {
                let along = dot(earlier, shared) as f32;
                add_scaled(&mut row, earlier, -along);
                variance -= along * along;
            }
            if variance.is_nan() || variance < 0.5 * ridge {
                continue 'ridges;
            }
            *cell(&mut row, at) = 1.0;
            row.iter_mut().for_each(|vector| *vector *= f32x4::splat(variance.sqrt().recip()));
            rows.push(row);
        }
        return rows;
    }
    (1..=symmetric.len()).map(zeros).collect()
}

/// WᵀW·`vector`, for a [`whitener`] W.
pub fn solve(whitener: &[Lanes], vector: &[f32x4]) -> Lanes {
    let mut solution = zeros(whitener.len());
    whitener.iter().for_each(|row| add_scaled(&mut solution, row, dot(row, vector) as f32));
    solution
}

#[cfg(test)]
mod tests {
    use nalgebra::DMatrix;

    use super::*;

    #[test]
    fn waves_match_libm() {
        for angle in (-3000..3000).map(|step| 0.01 * step as f32) {
            let (cosine, sine) = cos_sin(f32x4::splat(angle));
            assert!((cosine.to_array()[0] - libm::cosf(angle)).abs() < 1e-5);
            assert!((sine.to_array()[0] - libm::sinf(angle)).abs() < 1e-5);
        }
    }

    #[test]
    fn normal_equations_are_solved_at_any_size() {
        for size in 1..12 {
            let table = DMatrix::from_fn(size, 13, |row, at| libm::sin(((row + 1) * (at * at + 2)) as f64));
            let rows: Vec<Lanes> = (0..size).map(|row| from_fn(13, &|at| table[(row, at)])).collect();
            let found = solve(&whitener(&gram(&rows), 0.5), &from_fn(size, &|at| at as f64));
            let back = (&table * table.transpose() + DMatrix::identity(size, size) * 0.5)
                * DMatrix::from_fn(size, 1, |at, _| f64::from(get(&found, at)));
            assert!((0..size).all(|at| (back[at] - at as f64).abs() < 1e-3), "{back}");
        }
    }
}
