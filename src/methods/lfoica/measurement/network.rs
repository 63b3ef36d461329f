//! A linear graph behind noisy sensors, in a form that is easy to rewire.

use nalgebra::DMatrix;

use crate::graph::Nodes;
use crate::methods::lfoica::engine::{Model, Shape, Structure, parents_of};
use crate::stats::symmetric::transformed;
use crate::stats::{order, total_effects};

/// A source that enters at one node.
#[derive(Clone)]
pub struct Noise {
    pub scale: f64,
    pub shape: Shape,
}

#[derive(Clone)]
pub struct Network {
    /// `[to][from]`, with 0 for no edge.
    pub weights: DMatrix<f64>,
    /// A leaf has none, since nothing tells its shock from its sensor's noise.
    pub shocks: Vec<Option<Noise>>,
    pub sensors: Vec<Noise>,
    pub stray: f64,
}

impl Noise {
    pub fn new(variance: f64, shape: Shape) -> Self {
        Self { scale: variance.sqrt() / shape.spread(), shape }
    }

    pub fn variance(&self) -> f64 {
        (self.scale * self.shape.spread()).powi(2)
    }
}

impl Network {
    /// The last sources of a model with sensors.
    pub fn sensors_of(model: &Model, size: usize) -> Vec<Noise> {
        let (scales, shapes) =
            (&model.values[model.values.len() - size..], &model.shapes[model.shapes.len() - size..]);
        scales.iter().zip(shapes).map(|(&scale, shape)| Noise { scale, shape: shape.clone() }).collect()
    }

    /// The reverse of [`Network::model`].
    pub fn of(model: &Model) -> Self {
        let Structure::Graph { size, edges } = &model.structure else { unreachable!("it needs a graph") };
        let mut shocks = vec![None; *size];
        for (source, node) in parents_of(edges).iter().enumerate() {
            shocks[node] = Some(Noise {
                scale: model.values[edges.len() + source],
                shape: model.shapes[source].clone(),
            });
        }
        Self { weights: model.weights(), shocks, sensors: Self::sensors_of(model, *size), stray: model.stray }
    }

    /// A node that has lost its children, or gained its first, merges or splits its two noises.
    pub fn model(&self) -> Model {
        let edges = self.edges();
        let (parents, mut sensors, mut shocks) = (parents_of(&edges), self.sensors.clone(), Vec::new());
        for (node, sensor) in sensors.iter_mut().enumerate() {
            match (&self.shocks[node], parents.has(node)) {
                (Some(shock), true) => shocks.push(shock.clone()),
                (None, true) => {
                    sensor.scale *= std::f64::consts::FRAC_1_SQRT_2;
                    shocks.push(sensor.clone());
                }
                (Some(shock), false) => {
                    let variance = shock.variance() + sensor.variance();
                    let larger = if shock.variance() > sensor.variance() { shock } else { &*sensor };
                    let scale = (variance.sqrt() / larger.shape.spread()).copysign(larger.scale);
                    *sensor = Noise { scale, shape: larger.shape.clone() };
                }
                (None, false) => {}
            }
        }
        let (scales, shapes): (Vec<f64>, _) =
            shocks.into_iter().chain(sensors).map(|noise| (noise.scale, noise.shape)).unzip();
        let values = edges.iter().map(|&(from, to)| self.weights[(to, from)]).chain(scales).collect();
        Model {
            structure: Structure::Graph { size: self.size(), edges },
            values,
            shapes,
            shift: Vec::new(),
            stray: self.stray,
        }
    }

    pub fn size(&self) -> usize {
        self.sensors.len()
    }

    /// As `(from, to)`.
    pub fn edges(&self) -> Vec<(usize, usize)> {
        (0..self.size()).flat_map(|from| self.children(from).iter().map(move |to| (from, to))).collect()
    }

    pub fn children(&self, node: usize) -> Nodes {
        (0..self.size()).filter(|&to| self.weights[(to, node)] != 0.0).collect()
    }

    pub fn parents(&self, node: usize) -> Nodes {
        (0..self.size()).filter(|&from| self.weights[(node, from)] != 0.0).collect()
    }

    /// The nodes that paths from these reach, themselves included.
    pub fn reach(&self, nodes: Nodes) -> Nodes {
        nodes.spread(|node| self.children(node))
    }

    /// Removes the weakest edges that close cycles: the node least caused by the rest comes first, and so on.
    pub fn break_cycles(&mut self) {
        let mut left: Vec<usize> = (0..self.size()).collect();
        while !left.is_empty() {
            let caused =
                |&node: &usize| left.iter().map(|&from| self.weights[(node, from)].powi(2)).sum::<f64>();
            let first = left[order(&left.iter().map(caused).collect::<Vec<_>>())[0]];
            left.iter().for_each(|&from| self.weights[(first, from)] = 0.0);
            left.retain(|&node| node != first);
        }
    }

    /// The covariance behind the sensors, without the leaves' shocks.
    pub fn covariance(&self) -> DMatrix<f64> {
        let mut shocks = DMatrix::zeros(self.size(), self.size());
        (0..self.size())
            .for_each(|node| shocks[(node, node)] = self.shocks[node].as_ref().map_or(0.0, Noise::variance));
        transformed(&shocks, &total_effects(&self.weights))
    }
}
