//! Broken lines along single latents and along sums of a few, from which mechanisms are built.

use nalgebra::DMatrix;

use crate::graph::Nodes;

const KNOTS: [f64; 13] = [-2.0, -1.4, -1.0, -0.7, -0.4, -0.2, 0.0, 0.2, 0.4, 0.7, 1.0, 1.4, 2.0];
/// For a straight line, and for a bend in one, two and three latents.
const RIDGES: [f64; 4] = [0.02, 5.0, 40.0, 100.0];
/// Past this many latents, the triples are too many.
const MOST_LATENTS_FOR_TRIPLES: usize = 7;

/// w·z − knot, or its absolute value.
pub struct Feature {
    pub support: Nodes,
    weights: Vec<(usize, f64)>,
    /// Absent for a straight line.
    knot: Option<f64>,
}

impl Feature {
    /// For latents in standard units. The first ones are the latents themselves, and then a constant.
    pub fn dictionary(size: usize) -> Vec<Self> {
        let new = |support: Nodes, weights: &[f64], knot| {
            let length = weights.iter().map(|weight| weight * weight).sum::<f64>().sqrt();
            Self {
                support,
                weights: support.iter().zip(weights.iter().map(|weight| weight / length)).collect(),
                knot,
            }
        };
        let all = Nodes::below(size);
        let mut features: Vec<Self> =
            all.iter().map(|latent| new(Nodes::one(latent), &[1.0], None)).collect();
        features.push(new(Nodes::NONE, &[], Some(1.0)));
        features.extend(
            all.iter().flat_map(|latent| KNOTS.map(|knot| new(Nodes::one(latent), &[1.0], Some(knot)))),
        );
        for (pair, sign) in all.subsets(2).flat_map(|pair| [(pair, 1.0), (pair, -1.0)]) {
            features.extend([-1.0, 0.0, 1.0].map(|knot| new(pair, &[1.0, sign], Some(knot))));
            features.extend([[2.4, sign], [sign, 2.4]].map(|weights| new(pair, &weights, Some(0.0))));
        }
        for triple in all.subsets(3).filter(|_| size <= MOST_LATENTS_FOR_TRIPLES) {
            features.extend(
                [(1.0, 1.0), (1.0, -1.0), (-1.0, 1.0), (-1.0, -1.0)]
                    .map(|(b, c)| new(triple, &[1.0, b, c], Some(0.0))),
            );
        }
        features
    }

    /// The prior's pull on its coefficient, in rows' worth of evidence. Joint bends are the least expected.
    pub fn ridge(&self) -> f64 {
        self.knot.map_or(RIDGES[0], |_| RIDGES[self.support.len()])
    }

    /// Its value in each row of `latents`, which is `[row][latent]`.
    pub fn values(&self, latents: &DMatrix<f64>) -> Vec<f64> {
        let mut values = self.arguments(latents);
        if self.knot.is_some() {
            values.iter_mut().for_each(|value| *value = value.abs());
        }
        values
    }

    /// Adds `factor` times its gradient in each row to `slopes`.
    pub fn add_slopes(&self, latents: &DMatrix<f64>, factor: f64, slopes: &mut DMatrix<f64>) {
        let arguments = self.arguments(latents);
        for &(latent, weight) in &self.weights {
            for (slope, &argument) in slopes.column_mut(latent).as_mut_slice().iter_mut().zip(&arguments) {
                *slope +=
                    if self.knot.is_some() && argument < 0.0 { -factor * weight } else { factor * weight };
            }
        }
    }

    fn arguments(&self, latents: &DMatrix<f64>) -> Vec<f64> {
        let mut arguments = vec![-self.knot.unwrap_or(0.0); latents.nrows()];
        for &(latent, weight) in &self.weights {
            arguments
                .iter_mut()
                .zip(latents.column(latent).as_slice())
                .for_each(|(sum, value)| *sum += weight * value);
        }
        arguments
    }
}
