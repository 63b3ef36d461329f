//! GraN-DAG's edge strengths: the mean, over all paths from an input to a network's output, of the
//! product of the absolute weights along the path.

use nalgebra::DMatrix;

use super::networks::Networks;

pub struct Paths {
    /// `[variable][layer]`: the strength with which each of the layer's inputs reaches the output.
    /// One more entry stands for the output itself.
    reaches: Vec<Vec<Vec<f64>>>,
}

impl Paths {
    pub fn new(networks: &Networks, weights: &[f64]) -> Self {
        let reaches = networks.layers.iter().map(|layers| {
            let count: usize = layers[1..].iter().map(|layer| layer.inputs()).product();
            let mut reaches = vec![vec![1.0 / count as f64]];
            for layer in layers.iter().rev() {
                let mut reach = vec![0.0; layer.inputs()];
                for (row, onward) in weights[layer.weights()].chunks(layer.inputs()).zip(&reaches[0]) {
                    reach.iter_mut().zip(row).for_each(|(sum, weight)| *sum += onward * weight.abs());
                }
                reaches.insert(0, reach);
            }
            reaches
        });
        Self { reaches: reaches.collect() }
    }

    /// As `(from, to)`.
    pub fn strengths(&self) -> DMatrix<f64> {
        DMatrix::from_fn(self.reaches.len(), self.reaches.len(), |from, to| self.reaches[to][0][from])
    }

    /// Carries a gradient with respect to the strengths back to the weights, and adds it.
    pub fn add_gradient(
        &self,
        networks: &Networks,
        weights: &[f64],
        slopes: &DMatrix<f64>,
        gradient: &mut [f64],
    ) {
        for (to, (layers, reaches)) in networks.layers.iter().zip(&self.reaches).enumerate() {
            let mut inflow: Vec<f64> = slopes.column(to).iter().copied().collect();
            for (layer, onward) in layers.iter().zip(&reaches[1..]) {
                let rows = weights[layer.weights()].chunks(layer.inputs());
                let rows = rows.zip(gradient[layer.weights()].chunks_mut(layer.inputs()));
                let pass = |((row, slopes), onward): ((&[f64], &mut [f64]), &f64)| {
                    let mut outflow = 0.0;
                    for ((weight, slope), inflow) in row.iter().zip(slopes).zip(&inflow) {
                        *slope += (onward * inflow).copysign(*weight);
                        outflow += inflow * weight.abs();
                    }
                    outflow
                };
                inflow = rows.zip(onward).map(pass).collect();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compute::Parameters;
    use crate::graph::Knowledge;
    use crate::methods::discovery::neural::acyclicity::cycles;
    use crate::random::{Purpose, stream};

    #[test]
    fn the_gradient_of_the_cycles_matches_finite_differences() {
        let mut parameters = Parameters::default();
        let networks = Networks::new(&[3, 4, 2, 1], &mut parameters, &mut stream(1, Purpose::Weights));
        let weights: Vec<f64> = parameters.values.iter().map(|&value| 3.0 * f64::from(value)).collect();
        let known = Knowledge::default().resolve(&["a", "b", "c"].map(String::from)).unwrap();
        let measure = |weights: &[f64]| cycles(&Paths::new(&networks, weights).strengths(), &known);

        let mut gradient = vec![0.0; weights.len()];
        Paths::new(&networks, &weights).add_gradient(
            &networks,
            &weights,
            &measure(&weights).1,
            &mut gradient,
        );
        for (at, slope) in gradient.into_iter().enumerate() {
            let nudged = |by: f64| {
                let mut weights = weights.clone();
                weights[at] += by;
                measure(&weights).0
            };
            assert!(
                ((nudged(1e-6) - nudged(-1e-6)) / 2e-6 - slope).abs() < 1e-5 * (1.0 + slope.abs()),
                "weight {at}"
            );
        }
    }
}
