//! Arithmetic on whole columns, four rows at a time. It adds in a fixed order, for equal bits everywhere.

use wide::f32x4;

/// One number per row, padded with zeros.
pub type Column = Vec<f32x4>;

pub fn column(values: impl Iterator<Item = f64>) -> Column {
    let mut flat: Vec<f32> = values.map(|value| value as f32).collect();
    flat.resize(flat.len().next_multiple_of(4), 0.0);
    bytemuck::pod_collect_to_vec(&flat)
}

pub fn total(vector: f32x4) -> f64 {
    vector.to_array().into_iter().map(f64::from).sum()
}

pub fn sum_of(column: &[f32x4], term: impl Fn(f32x4) -> f32x4) -> f64 {
    total(column.iter().fold(f32x4::ZERO, |sum, &values| sum + term(values)))
}

pub fn times(a: &[f32x4], b: &[f32x4]) -> Column {
    a.iter().zip(b).map(|(&a, &b)| a * b).collect()
}

/// Adds each column times its weight.
pub fn add_mix(sums: &mut [f32x4], columns: &[Column], weights: &[f64]) {
    for (columns, weights) in columns.chunks(4).zip(weights.chunks(4)) {
        let [a, b, c, d] = four(columns, sums.len());
        let [p, q, r, s] = [0, 1, 2, 3].map(|at| f32x4::splat(weights.get(at).map_or(0.0, |&w| w as f32)));
        for (row, sum) in sums.iter_mut().enumerate() {
            *sum += (p * a[row] + q * b[row]) + (r * c[row] + s * d[row]);
        }
    }
}

/// Every inner product, as `[left][right]`.
pub fn cross(left: &[Column], right: &[Column]) -> Vec<f64> {
    let rows = left[0].len();
    let mut products = vec![0.0; left.len() * right.len()];
    for (first, tile) in (0..).step_by(4).zip(right.chunks(4)) {
        let others = four(tile, rows);
        for (lefts, products) in left.chunks(2).zip(products.chunks_mut(2 * right.len())) {
            let sums: &[_] = match lefts {
                [a, b] => &tile_products([a, b], others),
                _ => &tile_products([&lefts[0]], others),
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
fn four(columns: &[Column], rows: usize) -> [&[f32x4]; 4] {
    let at = |index: usize| &columns[index.min(columns.len() - 1)][..rows];
    [at(0), at(1), at(2), at(3)]
}

#[inline(never)]
fn tile_products<const N: usize>(lefts: [&[f32x4]; N], [a, b, c, d]: [&[f32x4]; 4]) -> [[f32x4; 4]; N] {
    let rows = a.len();
    assert!(lefts.iter().chain([&b, &c, &d]).all(|column| column.len() == rows));
    let mut sums = [[f32x4::ZERO; 4]; N];
    for row in 0..rows {
        for (sums, left) in sums.iter_mut().zip(lefts) {
            let left = left[row];
            *sums = [
                sums[0] + left * a[row],
                sums[1] + left * b[row],
                sums[2] + left * c[row],
                sums[3] + left * d[row],
            ];
        }
    }
    sums
}
