//! The ways in which a mixing matrix is built from a vector of values.

use std::rc::Rc;

use nalgebra::{DMatrix, DVector};

use crate::graph::Nodes;
use crate::methods::lfoica::series::Var;
use crate::stats::total_effects;

/// It multiplies a weight in standard units. Without it, a node can keep only a sliver of a shock and
/// pass it on through enormous weights, and that matches the data nearly as well as the truth.
const WEIGHT_PRIOR: f64 = 1.5;

#[derive(Clone)]
pub enum Structure {
    /// Any matrix. The values are its columns in white units, which this matrix undoes.
    Free(DMatrix<f64>),
    /// `[W, diag(u)]` for this many sensors: any columns, then each sensor's own noise.
    Noisy(usize),
    /// A linear graph behind noisy sensors. The values are the edges' weights, the scale of the shock
    /// of each node with children, and that of each sensor's noise, which includes a leaf's shock.
    Graph { size: usize, edges: Vec<(usize, usize)> },
    /// `[I, C, …, Cᵏ⁻¹]`. The values are C by columns, then the scale of each variable's shock.
    Series { var: Rc<Var>, factor: usize },
}

impl Structure {
    pub fn mixing(&self, values: &[f64]) -> DMatrix<f64> {
        match self {
            Self::Free(colouring) => {
                colouring
                    * DMatrix::from_column_slice(colouring.nrows(), values.len() / colouring.nrows(), values)
            }
            &Self::Noisy(size) => {
                let (columns, noises) = values.split_at(values.len() - size);
                with_sensors(columns.to_vec(), noises)
            }
            Self::Graph { size, edges } => {
                let effects = total_effects(&self.weights(values));
                let (shocks, noises) = values[edges.len()..].split_at(values.len() - edges.len() - size);
                let mut columns = Vec::new();
                for (node, scale) in parents_of(edges).iter().zip(shocks) {
                    columns.extend(effects.column(node).iter().map(|effect| effect * scale));
                }
                with_sensors(columns, noises)
            }
            Self::Series { var, factor } => {
                let (size, transition) = (var.size(), self.weights(values));
                let mut block = DMatrix::from_diagonal(&DVector::from_column_slice(&values[size * size..]));
                let mut columns = block.as_slice().to_vec();
                for _ in 1..*factor {
                    block = &transition * block;
                    columns.extend(block.as_slice());
                }
                DMatrix::from_vec(size, size * factor, columns)
            }
        }
    }

    /// How many of the sources, counted from the last, are sensors' noises.
    pub fn sensors(&self) -> usize {
        if let Self::Noisy(size) | Self::Graph { size, .. } = self { *size } else { 0 }
    }

    /// The direct effects, as `[to][from]`. Empty for a structure with no graph.
    pub fn weights(&self, values: &[f64]) -> DMatrix<f64> {
        match self {
            Self::Free(_) | Self::Noisy(_) => DMatrix::zeros(0, 0),
            Self::Graph { size, edges } => {
                let mut weights = DMatrix::zeros(*size, *size);
                edges.iter().zip(values).for_each(|(&(from, to), &weight)| weights[(to, from)] = weight);
                weights
            }
            Self::Series { var, .. } => {
                DMatrix::from_column_slice(var.size(), var.size(), &values[..var.size() * var.size()])
            }
        }
    }

    /// Residuals whose squares join the cost.
    pub fn penalties(&self, values: &[f64]) -> Vec<f64> {
        match self {
            Self::Free(_) | Self::Noisy(_) => Vec::new(),
            Self::Graph { edges, .. } => {
                values[..edges.len()].iter().map(|weight| WEIGHT_PRIOR * weight).collect()
            }
            Self::Series { var, factor } => {
                let transition = self.weights(values);
                [var.errors(&transition, *factor).as_slice(), transition.as_slice()].concat()
            }
        }
    }
}

/// The nodes that have a child, given edges as `(from, to)`.
pub fn parents_of(edges: &[(usize, usize)]) -> Nodes {
    edges.iter().map(|&(from, _)| from).collect()
}

fn with_sensors(mut columns: Vec<f64>, noises: &[f64]) -> DMatrix<f64> {
    columns.extend(DMatrix::from_diagonal(&DVector::from_column_slice(noises)).as_slice());
    DMatrix::from_vec(noises.len(), columns.len() / noises.len(), columns)
}
