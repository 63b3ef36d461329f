//! A candidate explanation of the data: a mixing matrix, and a distribution for each source.

use nalgebra::DMatrix;

use super::{Shape, Structure};

#[derive(Clone)]
pub struct Model {
    pub structure: Structure,
    pub values: Vec<f64>,
    /// The sources take these in turn, so with fewer shapes than sources, some share one.
    pub shapes: Vec<Shape>,
    /// How much of the far-out rows is put down to outliers that no source explains, from 0 to about 1.
    pub stray: f64,
}

impl Model {
    pub fn new(structure: Structure, values: Vec<f64>, shapes: usize) -> Self {
        Self { structure, values, shapes: vec![Shape::default(); shapes], stray: 0.0 }
    }

    pub fn mixing(&self) -> DMatrix<f64> {
        self.structure.mixing(&self.values)
    }

    pub fn weights(&self) -> DMatrix<f64> {
        self.structure.weights(&self.values)
    }

    pub fn shape(&self, source: usize) -> &Shape {
        &self.shapes[source % self.shapes.len()]
    }

    /// All that is fitted: the values, the shapes' numbers, and the stray share.
    pub fn parameters(&self) -> Vec<f64> {
        let shapes = self.shapes.iter().flat_map(|shape| shape.0.as_flattened());
        self.values.iter().chain(shapes).chain([&self.stray]).copied().collect()
    }

    /// The reverse of [`Model::parameters`].
    pub fn at(&self, parameters: &[f64]) -> Self {
        let mut model = self.clone();
        let shapes = model.shapes.iter_mut().flat_map(|shape| shape.0.as_flattened_mut());
        let slots = model.values.iter_mut().chain(shapes).chain([&mut model.stray]);
        slots.zip(parameters).for_each(|(slot, &value)| *slot = value);
        model
    }
}
