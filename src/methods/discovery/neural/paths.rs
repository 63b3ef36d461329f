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
