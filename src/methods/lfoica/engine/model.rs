//! A candidate explanation of the data: a mixing matrix, and a distribution for each source.

use nalgebra::DMatrix;

use super::{Shape, Structure};

#[derive(Clone)]
pub struct Model {
    pub structure: Structure,
    pub values: Vec<f64>,
    /// The sources take these in turn, so with fewer shapes than sources, some share one.
    pub shapes: Vec<Shape>,
    /// Added to every row, if it is not empty. Sources that share a shape cannot find the centre by their means.
    pub shift: Vec<f64>,
    /// How much of the far-out rows is put down to outliers that no source explains, from 0 to about 1.
    pub stray: f64,
}

impl Model {
    pub fn new(structure: Structure, values: Vec<f64>, shapes: usize) -> Self {
        Self { structure, values, shapes: vec![Shape::default(); shapes], shift: Vec::new(), stray: 0.0 }
    }

    pub fn mixing(&self) -> DMatrix<f64> {
        self.structure.mixing(&self.values)
    }

    pub fn sources(&self) -> usize {
        self.mixing().ncols()
    }

    pub fn weights(&self) -> DMatrix<f64> {
        self.structure.weights(&self.values)
    }

    pub fn shape(&self, source: usize) -> &Shape {
        &self.shapes[source % self.shapes.len()]
    }

    /// All that is fitted: the values, the shapes' numbers, the shift and the stray share.
    pub fn parameters(&self) -> Vec<f64> {
        let mut parameters = self.values.clone();
        self.shapes.iter().for_each(|shape| parameters.extend_from_slice(shape.0.as_flattened()));
        parameters.extend_from_slice(&self.shift);
        parameters.push(self.stray);
        parameters
    }

    /// The reverse of [`Model::parameters`].
    pub fn at(&self, mut parameters: &[f64]) -> Self {
        let mut model = self.clone();
        let mut fill = |slots: &mut [f64]| {
            slots.copy_from_slice(&parameters[..slots.len()]);
            parameters = &parameters[slots.len()..];
        };
        fill(&mut model.values);
        model.shapes.iter_mut().for_each(|shape| fill(shape.0.as_flattened_mut()));
        fill(&mut model.shift);
        Self { stray: parameters[0], ..model }
    }
}
