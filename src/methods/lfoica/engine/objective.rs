//! The cost of a model: rows × MMD², plus weak priors.

use nalgebra::{DMatrix, DVector};
use ndarray::s;

use super::descent::LeastSquares;
use super::waves::Waves;
use super::{Model, Residuals, Shape, Sketch};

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
        let (curvature, slope) = self.linearise(&self.model.parameters());
        // Single precision can leave a flat direction slightly negative.
        let damped =
            |ridge: f64| &curvature + DMatrix::from_diagonal_element(slope.len(), slope.len(), ridge);
        match [1.0, 30.0, 1000.0].into_iter().find_map(|ridge| damped(ridge).cholesky()) {
            Some(factor) => factor.solve(&DMatrix::identity(slope.len(), values)).rows(0, values).into(),
            None => DMatrix::identity(values, values),
        }
    }

    /// Roughly the arithmetic in one iteration, with matrix products counted at their higher speed.
    pub fn work(&self) -> usize {
        let parameters = self.model.parameters().len();
        parameters * self.count * (self.count / 4 + parameters / 2 + 30)
    }

    fn distance(&self, model: &Model) -> f64 {
        self.sketch.cost(&Waves::new(self.sketch, model, self.count).differences())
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
    let anchors = model.shapes.iter().flat_map(Shape::anchors);
    anchors.map(|anchor| (anchor, SHAPE_PRIOR)).chain([(0.0, STRAY_PRIOR)]).collect()
}

impl LeastSquares for Objective<'_> {
    fn cost(&self, at: &[f64]) -> f64 {
        self.distance(&self.model.at(at)) + self.prior_cost(at)
    }

    fn linearise(&self, at: &[f64]) -> (DMatrix<f64>, DVector<f64>) {
        let (model, rows, size) = (self.model.at(at), self.sketch.rows, at.len());
        let weighed =
            self.sketch.weighting.apply(Waves::new(self.sketch, &model, self.count).derivatives().view());
        let products = weighed.slice(s![..size, ..]).dot(&weighed.t());
        let mut curvature = DMatrix::from_fn(size, size, |a, b| rows * f64::from(products[[a, b]]));
        let mut slope = DVector::from_fn(size, |a, _| rows * f64::from(products[[a, size]]));

        let values = model.values.len();
        let (bend, pull) = Residuals(&|values| model.structure.penalties(values)).linearise(&model.values);
        for a in 0..values {
            slope[a] += pull[a];
            (0..values).for_each(|b| curvature[(a, b)] += bend[(a, b)]);
        }
        for (a, (centre, strength)) in (values..).zip(priors(&model)) {
            slope[a] += strength * (at[a] - centre);
            curvature[(a, a)] += strength;
        }
        (curvature, slope)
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
                let model =
                    Model::new(structure, (0..values).map(|_| 0.3 * laplace(&mut random)).collect(), shapes);
                let at: Vec<f64> =
                    model.parameters().iter().map(|at| at + 0.05 * laplace(&mut random)).collect();
                let objective = Objective { sketch: &sketch, model: &model, count: 64 };
                let slope = objective.linearise(&at).1 * 2.0;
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
