//! The cost of a model: rows × MMD², plus weak priors.

use nalgebra::DMatrix;

use super::descent::LeastSquares;
use super::lanes::{self, Lanes};
use super::waves::Waves;
use super::{Model, Residuals, Sketch};
use crate::methods::matrices::matrix;

/// Per squared distance of a shape's number from its anchor. It also settles the sources' scales.
const SHAPE_PRIOR: f64 = 5.0;
const STRAY_PRIOR: f64 = 4.0;

pub struct Objective<'a> {
    pub sketch: &'a Sketch,
    /// It gives the parameters their meaning.
    pub model: &'a Model,
    /// How many of the sketch's frequencies to use.
    pub count: usize,
}

impl Objective<'_> {
    /// The model's MMD², in multiples of what sampling noise alone would give.
    pub fn misfit(&self) -> f64 {
        self.distance(self.model) / self.sketch.noise(self.count)
    }

    /// The misfit at some parameters, given their cost.
    pub fn misfit_from(&self, at: &[f64], cost: f64) -> f64 {
        (cost - self.prior_cost(at)).max(0.0) / self.sketch.noise(self.count)
    }

    /// The sampling covariance of the structure's first `values`.
    pub fn covariance(&self, values: usize) -> DMatrix<f64> {
        let curvature = self.linearise(&self.model.parameters());
        let whitener = lanes::whitener(&curvature[..curvature.len() - 1], 1.0);
        let column =
            |value: usize| lanes::solve(&whitener, &lanes::from_fn(value + 1, &|at| f64::from(at == value)));
        let columns: Vec<Lanes> = (0..values).map(column).collect();
        matrix(values, values, &|row, column| lanes::get(&columns[column], row).into())
    }

    /// Roughly the arithmetic in one iteration, with matrix products counted at their higher speed.
    pub fn work(&self) -> usize {
        let parameters = self.model.parameters().len();
        parameters * self.count * (self.count / 4 + parameters / 2 + 30)
    }

    fn distance(&self, model: &Model) -> f64 {
        self.sketch.cost(Waves::new(self.sketch, model, self.count).differences())
    }

    fn prior_cost(&self, at: &[f64]) -> f64 {
        let (values, rest) = at.split_at(self.model.values.len());
        let pulls = rest
            .iter()
            .zip(priors(&self.model.at(at)))
            .map(|(at, (centre, strength))| strength * (at - centre).powi(2));
        Residuals(&|values| self.model.structure.penalties(values)).cost(values) + pulls.sum::<f64>()
    }
}

/// For each parameter after the structure's values, its prior's centre and strength.
fn priors(model: &Model) -> Vec<(f64, f64)> {
    let mut priors = Vec::new();
    for (at, shape) in model.shapes.iter().enumerate() {
        let is_sensor = at + model.structure.sensors() >= model.shapes.len();
        priors.extend(shape.anchors(is_sensor).into_iter().map(|anchor| (anchor, SHAPE_PRIOR)));
    }
    priors.resize(priors.len() + model.shift.len(), (0.0, SHAPE_PRIOR));
    priors.push((0.0, STRAY_PRIOR));
    priors
}

impl LeastSquares for Objective<'_> {
    fn cost(&self, at: &[f64]) -> f64 {
        self.distance(&self.model.at(at)) + self.prior_cost(at)
    }

    fn linearise(&self, at: &[f64]) -> Vec<Lanes> {
        let (model, values) = (self.model.at(at), self.model.values.len());
        let weighed = self.sketch.weighting.apply(&Waves::new(self.sketch, &model, self.count).derivatives());
        let mut products = lanes::gram(&weighed);
        let mut slope = products.pop().expect("the last row");

        let penalties = Residuals(&|values| model.structure.penalties(values)).linearise(&model.values);
        for a in 0..values {
            lanes::add_scaled(&mut products[a], &penalties[a], 1.0);
            *lanes::cell(&mut slope, a) += lanes::get(&penalties[values], a);
        }
        for (a, (centre, strength)) in (values..).zip(priors(&model)) {
            *lanes::cell(&mut slope, a) += (strength * (at[a] - centre)) as f32;
            *lanes::cell(&mut products[a], a) += strength as f32;
        }
        products.push(slope);
        products
    }
}

#[cfg(test)]
mod tests {
    use ndarray::Array2;

    use super::*;
    use crate::methods::lfoica::engine::Structure;
    use crate::methods::routine::Routine;
    use crate::random::{Purpose, laplace, stream};

    #[test]
    fn the_slope_matches_finite_differences() {
        let mut routine = Routine::new(|pace| async move {
            let mut random = stream(1, Purpose::Data);
            let data = Array2::from_shape_simple_fn((3, 400), || laplace(&mut random).powi(3) / 20.0);
            let sketch = Sketch::new(&data, 64, 1, &pace).await;
            assert!(sketch.scatter.far_share > 0.0);
            let graph = Structure::Graph { size: 3, edges: vec![(0, 1), (1, 2)] };
            let free = Structure::Free(sketch.scatter.colouring.clone());
            for (structure, values, shapes) in [(graph, 7, 5), (free, 12, 2), (Structure::Noisy(3), 6, 4)] {
                let mut model =
                    Model::new(structure, (0..values).map(|_| 0.3 * laplace(&mut random)).collect(), shapes);
                model.shift = vec![0.0; if shapes == 2 { 3 } else { 0 }];
                let at: Vec<f64> =
                    model.parameters().iter().map(|at| at + 0.05 * laplace(&mut random)).collect();
                let objective = Objective { sketch: &sketch, model: &model, count: 64 };
                let slope = objective.linearise(&at).pop().unwrap();
                let slope = DMatrix::from_fn(at.len(), 1, |at, _| 2.0 * f64::from(lanes::get(&slope, at)));
                for parameter in 0..at.len() {
                    let [up, down] = [1e-3, -1e-3].map(|nudge| {
                        let mut nudged = at.clone();
                        nudged[parameter] += nudge;
                        objective.cost(&nudged)
                    });
                    let gap = (up - down) / 2e-3 - slope[parameter];
                    assert!(gap.abs() < 0.003 * slope.amax(), "parameter {parameter} is off by {gap}");
                }
            }
            Ok(())
        });
        while !routine.progress().is_done() {
            pollster::block_on(routine.step()).unwrap();
        }
    }
}
