//! Means, spreads and standard units.

pub fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// The root mean square distance from the mean.
pub fn standard_deviation(values: &[f64]) -> f64 {
    let centre = mean(values);
    (values.iter().map(|value| (value - centre) * (value - centre)).sum::<f64>() / values.len() as f64).sqrt()
}

/// The values with mean 0 and variance 1.
pub fn standardised(values: &[f64]) -> Vec<f64> {
    let scale = Scale::of(values);
    values.iter().map(|&value| scale.standardise(value)).collect()
}

/// Converts between a column's own units and standard ones, with mean 0 and variance 1.
#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
pub struct Scale {
    pub centre: f64,
    pub spread: f64,
}

impl Scale {
    /// The scale of finite values that are not all equal.
    pub fn of(values: &[f64]) -> Self {
        // Dividing by the largest first keeps the squares of huge or tiny values in range.
        let largest = values
            .iter()
            .fold(0.0, |largest: f64, value| if value.abs() > largest { value.abs() } else { largest });
        let shrunk: Vec<f64> = values.iter().map(|value| value / largest).collect();
        Self { centre: mean(&shrunk) * largest, spread: standard_deviation(&shrunk) * largest }
    }

    pub fn standardise(self, value: f64) -> f64 {
        (value - self.centre) / self.spread
    }

    pub fn restore(self, standard: f64) -> f64 {
        standard * self.spread + self.centre
    }
}
