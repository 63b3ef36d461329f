//! What repeating a linear map leads to.

use nalgebra::DMatrix;

/// (I − B)⁻¹ for the weights B of an acyclic graph, in which an effect along no path is exactly 0.
pub fn total_effects(weights: &DMatrix<f64>) -> DMatrix<f64> {
    // (I + B)(I + B²)(I + B⁴)… sums all powers.
    let (mut effects, mut power) =
        (DMatrix::identity(weights.nrows(), weights.ncols()) + weights, weights.clone());
    for _ in 1..weights.nrows().next_power_of_two().ilog2() {
        power = &power * &power;
        effects += &effects * &power;
    }
    effects
}

/// The largest modulus of an eigenvalue, as the limit of ‖Aⁿ‖^(1/n) under repeated squaring.
pub fn spectral_radius(matrix: &DMatrix<f64>) -> f64 {
    let (mut power, mut log_radius) = (matrix.clone(), 0.0);
    for squarings in 0..30 {
        let norm = power.norm().max(f64::MIN_POSITIVE);
        log_radius += libm::log(norm) / f64::from(1 << squarings);
        power /= norm;
        power = &power * &power;
    }
    libm::exp(log_radius)
}
