//! Long runs of doubles, four at a time. They add in a fixed order, for equal bits everywhere.

use wide::f64x4;

use super::Scale;

/// Gives the values mean 0 and variance 1, or NaN if they are all equal. It is several times faster than
/// [`Scale::of`], whose rounding the generators' data depend on.
#[inline(never)]
pub fn standardise(values: &mut [f64]) -> Scale {
    let largest = fold(values, |largest, four| largest.fast_max(four.abs())).into_iter().fold(0.0, f64::max);
    // A power of two keeps the squares of huge or tiny values in range, and loses no digit.
    let (shrink, count) = (libm::scalbn(1.0, -libm::ilogb(largest).max(-1022)), values.len() as f64);
    let centre = sum_of(values, |four| four * shrink) / count;
    rescale(values, shrink, -centre);
    let spread = (dot(values, values) / count).sqrt();
    rescale(values, spread.recip(), 0.0);
    Scale { centre: centre / shrink, spread: spread / shrink }
}

/// The `term` must be 0 at 0.
pub fn sum_of(values: &[f64], term: impl Fn(f64x4) -> f64x4) -> f64 {
    fold(values, |sum, four| sum + term(four)).iter().sum()
}

/// Takes two runs of one length.
#[inline(never)]
pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<4>(), b.as_chunks::<4>());
    let mut sums = f64x4::ZERO;
    for (&a, &b) in a.iter().zip(b) {
        sums += f64x4::from_array(a) * f64x4::from_array(b);
    }
    let [p, q, r, s] = sums.to_array();
    a_rest.iter().zip(b_rest).fold((p + q) + (r + s), |sum, (a, b)| sum + a * b)
}

#[inline(never)]
fn fold(values: &[f64], step: impl Fn(f64x4, f64x4) -> f64x4) -> [f64; 4] {
    let ((fours, rest), mut last) = (values.as_chunks(), [0.0; 4]);
    last[..rest.len()].copy_from_slice(rest);
    let folded = fours.iter().fold(f64x4::ZERO, |folded, &four| step(folded, f64x4::from_array(four)));
    step(folded, f64x4::from_array(last)).to_array()
}

#[inline(never)]
fn rescale(values: &mut [f64], factor: f64, offset: f64) {
    let (fours, rest) = values.as_chunks_mut();
    fours.iter_mut().for_each(|four| *four = (f64x4::from_array(*four) * factor + offset).to_array());
    rest.iter_mut().for_each(|value| *value = *value * factor + offset);
}
