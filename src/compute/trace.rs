//! Records a model's arithmetic on one row as a graph.

use std::cell::RefCell;
use std::ops::{Add, Mul, Neg, Sub};

use super::parameters::{Dense, Scalar};

/// An operation on the operands `a` and `b`. The back ends give each its meaning.
#[derive(Clone, Copy, Debug)]
pub(super) enum Op {
    /// A column of the data.
    Input(usize),
    /// 1/rows for a row of the batch, and 0 for a row that only pads the last tile.
    RowWeight,
    Constant(f32),
    Parameter(Scalar),
    Add,
    Sub,
    Mul,
    Exp,
    Tanh,
    /// `a` where `b` is positive, and `slope · a` elsewhere.
    Gate {
        slope: f32,
    },
    Dense(Dense),
    /// The layer's transposed weights times `a`, without the bias.
    DenseTransposed(Dense),
    /// Adds `a`, summed over rows, to the totals from this offset on.
    Total(usize),
    /// The same for the outer product of `a` and `b`.
    OuterTotal(usize),
    /// Hands `a` to the caller as this column of the result.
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
}

impl Tracer {
    /// The row's value in one column of the data.
    pub fn input(&self, column: usize) -> Value<'_> {
        self.record(Op::Input(column), &[], 1)
    }

    pub fn constant(&self, value: f32) -> Value<'_> {
        self.record(Op::Constant(value), &[], 1)
    }

    pub fn parameter(&self, scalar: Scalar) -> Value<'_> {
        self.record(Op::Parameter(scalar), &[], 1)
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

    pub fn tanh(self) -> Self {
        self.tracer.record(Op::Tanh, &[self], self.width())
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

    pub(super) fn gate(self, sign: Self, slope: f32) -> Self {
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
                self.zip(Op::$operator, self.tracer.record(Op::Constant(constant), &[], self.width()))
            }
        }
    )*};
}

arithmetic!(Add add, Sub sub, Mul mul);

impl Neg for Value<'_> {
    type Output = Self;
    fn neg(self) -> Self {
        self * -1.0
    }
}
