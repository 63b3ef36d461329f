//! Arithmetic on whole columns, four rows at a time. It adds in a fixed order, for equal bits everywhere.

use wide::f32x4;

/// One number per row, padded with zeros.
pub type Column = Vec<f32x4>;

#[inline(never)]
pub fn column(values: &[f64]) -> Column {
    let narrow = |&[a, b, c, d]: &[f64; 4]| f32x4::from_array([a as f32, b as f32, c as f32, d as f32]);
    let ((fours, rest), mut last) = (values.as_chunks(), [0.0; 4]);
    last[..rest.len()].copy_from_slice(rest);
    let mut column = Vec::with_capacity(fours.len() + 1);
    column.extend(fours.iter().map(narrow));
    column.extend((!rest.is_empty()).then(|| narrow(&last)));
    column
}

/// The padding is among them.
pub fn cells(column: &[f32x4]) -> &[f32] {
    bytemuck::cast_slice(column)
}

#[inline]
pub fn total(vector: f32x4) -> f64 {
    let [a, b, c, d] = vector.to_array();
    f64::from(a) + f64::from(b) + f64::from(c) + f64::from(d)
}

/// Over the length of the shorter.
#[inline]
pub fn dot(a: &[f32x4], b: &[f32x4]) -> f64 {
    let (a, b) = (&a[..a.len().min(b.len())], &b[..a.len().min(b.len())]);
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<2>(), b.as_chunks::<2>());
    let (mut even, mut odd) = (f32x4::ZERO, f32x4::ZERO);
    for (a, b) in a.iter().zip(b) {
        (even, odd) = (even + a[0] * b[0], odd + a[1] * b[1]);
    }
    total(a_rest.iter().zip(b_rest).fold(even + odd, |sum, (&a, &b)| sum + a * b))
}

#[inline(never)]
pub fn sum_of(column: &[f32x4], term: impl Fn(f32x4) -> f32x4) -> f64 {
    total(column.iter().fold(f32x4::ZERO, |sum, &values| sum + term(values)))
}

#[inline(never)]
pub fn times(a: &[f32x4], b: &[f32x4]) -> Column {
    a.iter().zip(b).map(|(&a, &b)| a * b).collect()
}

/// Adds each column times its weight.
#[inline(never)]
pub fn add_mix(sums: &mut [f32x4], columns: &[Column], weights: &[f64]) {
    for (columns, weights) in columns.chunks(4).zip(weights.chunks(4)) {
        let [a, b, c, d] = four(columns, sums.len());
        let weight = |at: usize| f32x4::splat(weights.get(at).map_or(0.0, |&weight| weight as f32));
        let (p, q, r, s) = (weight(0), weight(1), weight(2), weight(3));
        for (row, sum) in sums.iter_mut().enumerate() {
            *sum += (p * a[row] + q * b[row]) + (r * c[row] + s * d[row]);
        }
    }
}

/// Adds one column times its weight, over the length of the shorter.
#[inline]
pub fn add_scaled(sums: &mut [f32x4], column: &[f32x4], weight: f32) {
    let weight = f32x4::splat(weight);
    sums.iter_mut().zip(column).for_each(|(sum, &values)| *sum += weight * values);
}

/// Every inner product, as `[left][right]`.
pub fn cross(left: &[Column], right: &[Column]) -> Vec<f64> {
    let rows = left[0].len();
    let mut products = vec![0.0; left.len() * right.len()];
    for (first, tile) in (0..).step_by(4).zip(right.chunks(4)) {
        let others = four(tile, rows);
        for (lefts, products) in left.chunks(2).zip(products.chunks_mut(2 * right.len())) {
            let sums: &[_] = match lefts {
                [a, b] => &two_by_four(a, b, others),
                _ => &one_by_four(&lefts[0], others),
            };
            for (sums, products) in sums.iter().zip(products.chunks_mut(right.len())) {
                products[first..].iter_mut().zip(sums).for_each(|(product, &sum)| *product = total(sum));
            }
        }
    }
    products
}

/// Up to four columns, with the last one repeated to fill the tile.
#[inline(always)]
pub fn four(columns: &[Column], rows: usize) -> [&[f32x4]; 4] {
    let at = |index: usize| &columns[index.min(columns.len() - 1)][..rows];
    [at(0), at(1), at(2), at(3)]
}

// The sums are spelt out, so that they stay in registers however the compiler treats loops.
#[inline(never)]
fn one_by_four(left: &[f32x4], [a, b, c, d]: [&[f32x4]; 4]) -> [[f32x4; 4]; 1] {
    let rows = left.len();
    let (a, b, c, d, mut sums) = (&a[..rows], &b[..rows], &c[..rows], &d[..rows], [f32x4::ZERO; 4]);
    for row in 0..rows {
        sums = add_products(sums, left[row], [a[row], b[row], c[row], d[row]]);
    }
    [sums]
}

/// The products of two columns with four, each as four partial sums.
#[inline(always)]
pub fn two_by_four(left: &[f32x4], other: &[f32x4], [a, b, c, d]: [&[f32x4]; 4]) -> [[f32x4; 4]; 2] {
    let rows = left.len();
    let (a, b, c, d, other) = (&a[..rows], &b[..rows], &c[..rows], &d[..rows], &other[..rows]);
    let (mut sums, mut others) = ([f32x4::ZERO; 4], [f32x4::ZERO; 4]);
    for row in 0..rows {
        let right = [a[row], b[row], c[row], d[row]];
        (sums, others) = (add_products(sums, left[row], right), add_products(others, other[row], right));
    }
    [sums, others]
}

#[inline(always)]
fn add_products(sums: [f32x4; 4], left: f32x4, [a, b, c, d]: [f32x4; 4]) -> [f32x4; 4] {
    [sums[0] + left * a, sums[1] + left * b, sums[2] + left * c, sums[3] + left * d]
}
