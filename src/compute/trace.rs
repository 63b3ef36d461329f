//! Records a model's arithmetic on one row as a graph.

use std::cell::RefCell;
use std::ops::{Add, Div, Mul, Neg, Range, Sub};

use super::parameters::{Dense, Vector};
use super::sparse::SparseMap;

/// An operation on the operands `a` and `b`. The back ends give each its meaning.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub(super) enum Op {
    /// Columns of the data, from this one on.
    Input(usize),
    /// 1/rows for a row of the batch, and 0 for a row that only pads the last tile.
    RowWeight,
    Constant(f32),
    /// Parameters, from this offset on.
    Parameter(usize),
    /// The same, exponentiated once rather than per row.
    ExpParameter(usize),
    /// The batch's mean of the node `source`, which a first pass has left among the parameters.
    BatchMean {
        offset: usize,
        source: usize,
    },
    Add,
    Sub,
    Mul,
    Div,
    Exp,
    Ln,
    Tanh,
    /// The sine of `a` plus this phase.
    Sin(f32),
    /// `a` where `b` is positive, and `slope · a` elsewhere.
    Gate {
        slope: f32,
    },
    /// Several B-splines of each lane of `a`: see [`Value::splines`].
    Splines {
        derivative: u32,
    },
    /// The program's map with this index, applied to `a`.
    Sparse(usize),
    Dense(Dense),
    /// The same, but differentiated relative to its output: see [`Value::invertible`].
    Invertible(Dense),
    /// The layer's transposed weights times `a`, without the bias.
    DenseTransposed(Dense),
    /// Adds `a`, summed over rows, to the totals from this offset on.
    Total(usize),
    /// The same for the outer product of `a` and `b`.
    OuterTotal(usize),
    /// Hands `a` to the caller as the result's columns from this one on.
    Output(usize),
}

/// A vector of `width` numbers for each row. Nodes that exist for their effect have width 0.
#[derive(Clone, Debug)]
pub(super) struct Node {
    pub op: Op,
    pub operands: Vec<usize>,
    pub width: usize,
}

/// The graph under construction. Its nodes are always in an order that can be evaluated.
#[derive(Debug, Default)]
pub struct Tracer {
    nodes: RefCell<Vec<Node>>,
    pub(super) maps: RefCell<Vec<SparseMap>>,
}

impl Tracer {
    /// The row's value in one column of the data.
    pub fn input(&self, column: usize) -> Value<'_> {
        self.inputs(column..column + 1)
    }

    pub fn inputs(&self, columns: Range<usize>) -> Value<'_> {
        self.record(Op::Input(columns.start), &[], columns.len())
    }

    pub fn constant(&self, value: f32) -> Value<'_> {
        self.record(Op::Constant(value), &[], 1)
    }

    pub fn parameter(&self, vector: Vector) -> Value<'_> {
        self.record(Op::Parameter(vector.offset), &[], vector.len)
    }

    /// The exponential of each parameter.
    pub fn positive(&self, vector: Vector) -> Value<'_> {
        self.record(Op::ExpParameter(vector.offset), &[], vector.len)
    }

    pub(super) fn record(&self, op: Op, operands: &[Value], width: usize) -> Value<'_> {
        let mut nodes = self.nodes.borrow_mut();
        nodes.push(Node { op, operands: operands.iter().map(|value| value.id).collect(), width });
        Value { tracer: self, id: nodes.len() - 1 }
    }

    pub(super) fn nodes(&self) -> Vec<Node> {
        self.nodes.borrow().clone()
    }
}

/// A traced vector. Arithmetic on it works element by element, and panics on unequal widths.
#[derive(Clone, Copy, Debug)]
pub struct Value<'t> {
    pub(super) tracer: &'t Tracer,
    pub(super) id: usize,
}

impl<'t> Value<'t> {
    pub fn tracer(self) -> &'t Tracer {
        self.tracer
    }

    pub fn width(self) -> usize {
        self.tracer.nodes.borrow()[self.id].width
    }

    pub fn exp(self) -> Self {
        self.tracer.record(Op::Exp, &[self], self.width())
    }

    pub fn ln(self) -> Self {
        self.tracer.record(Op::Ln, &[self], self.width())
    }

    pub fn tanh(self) -> Self {
        self.tracer.record(Op::Tanh, &[self], self.width())
    }

    pub fn sin(self) -> Self {
        self.tracer.record(Op::Sin(0.0), &[self], self.width())
    }

    /// Each lane's mean over the batch, kept in `slots`, which must be [frozen](super::Parameters::frozen).
    /// A step then takes two passes, of which the first ends here. A model may take one such mean, is
    /// trained by Adam, and must have a loss that depends on the rows through this mean alone.
    pub fn batch_mean(self, slots: Vector) -> Self {
        let (tracer, Vector { offset, len }) = (self.tracer, slots);
        tracer.record(Op::Total(offset), &[self * tracer.record(Op::RowWeight, &[], 1).repeat(len)], 0);
        tracer.record(Op::BatchMean { offset, source: self.id }, &[], len)
    }

    pub fn sigmoid(self) -> Self {
        (self * 0.5).tanh() * 0.5 + 0.5
    }

    pub fn abs(self) -> Self {
        self.gate(self, -1.0)
    }

    pub fn leaky_relu(self, slope: f32) -> Self {
        self.gate(self, slope)
    }

    /// `weights · self + bias`.
    pub fn dense(self, layer: Dense) -> Self {
        assert_eq!(self.width(), layer.inputs, "the layer takes another number of inputs");
        self.tracer.record(Op::Dense(layer), &[self], layer.outputs)
    }

    /// A square layer, for the natural gradient alone. Its gradient is that of the loss less
    /// log |det|, with respect to `E` and `c` where the output `u` becomes `u + E·u + c`. That takes
    /// no matrix inverse, and does not suffer when the layer is badly conditioned. The log |det| is
    /// the same for all rows, and is left out of the loss itself.
    pub fn invertible(self, layer: Dense) -> Self {
        self.tracer.record(Op::Invertible(layer), &[self], layer.outputs)
    }

    /// Keeps each lane within ±`bound`.
    pub fn clamp(self, bound: f32) -> Self {
        self - (self - bound).leaky_relu(0.0) + (-self - bound).leaky_relu(0.0)
    }

    /// The same value in every lane.
    pub fn filled(self, value: f32) -> Self {
        self.tracer.record(Op::Constant(value), &[], self.width())
    }

    /// For each lane, `count` quadratic B-splines with unit spacing, centred on zero. They add up to
    /// 1 within ±(count/2 − 1). With `derivative` 0 it gives their integrals from zero, and with 1
    /// the splines themselves.
    pub fn splines(self, count: usize, derivative: u32) -> Self {
        // They are dear, and the gradient of an integral asks again for splines that a flow has traced.
        let (op, width) = (Op::Splines { derivative }, self.width() * count);
        let is_same = |node: &Node| node.op == op && node.operands == [self.id] && node.width == width;
        let known = self.tracer.nodes.borrow().iter().rposition(is_same);
        known.map_or_else(|| self.tracer.record(op, &[self], width), |id| Self { id, ..self })
    }

    /// `width` lanes, each the sum of the lanes that `terms` lists for it.
    pub fn gather<T: IntoIterator<Item = usize>>(self, width: usize, terms: impl Fn(usize) -> T) -> Self {
        self.mapped(SparseMap((0..width).map(|lane| terms(lane).into_iter().collect()).collect()))
    }

    pub fn pick(self, lanes: &[usize]) -> Self {
        self.gather(lanes.len(), |lane| [lanes[lane]])
    }

    /// Each lane `count` times in a row.
    pub fn repeat(self, count: usize) -> Self {
        self.gather(self.width() * count, |lane| [lane / count])
    }

    /// The sum of each run of `count` lanes.
    pub fn sum_groups(self, count: usize) -> Self {
        self.gather(self.width() / count, |group| group * count..(group + 1) * count)
    }

    pub fn sum(self) -> Self {
        self.sum_groups(self.width())
    }

    pub(super) fn mapped(self, map: SparseMap) -> Self {
        let (index, width) = (self.tracer.maps.borrow().len(), map.0.len());
        self.tracer.maps.borrow_mut().push(map);
        self.tracer.record(Op::Sparse(index), &[self], width)
    }

    /// `self` where `sign` is positive, and `slope · self` elsewhere.
    pub fn gate(self, sign: Self, slope: f32) -> Self {
        self.zip(Op::Gate { slope }, sign)
    }

    fn zip(self, op: Op, other: Self) -> Self {
        assert_eq!(self.width(), other.width(), "{op:?} needs operands of one width");
        self.tracer.record(op, &[self, other], self.width())
    }
}

macro_rules! arithmetic {
    ($($operator:ident $method:ident),*) => {$(
        impl $operator for Value<'_> {
            type Output = Self;
            fn $method(self, other: Self) -> Self {
                self.zip(Op::$operator, other)
            }
        }

        impl $operator<f32> for Value<'_> {
            type Output = Self;
            fn $method(self, constant: f32) -> Self {
                self.zip(Op::$operator, self.filled(constant))
            }
        }
    )*};
}

arithmetic!(Add add, Sub sub, Mul mul, Div div);

impl Neg for Value<'_> {
    type Output = Self;
    fn neg(self) -> Self {
        self * -1.0
    }
}
