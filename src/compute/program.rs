//! Lowers a traced graph to the instructions that both back ends run.

use std::ops::Range;

use ndarray::{Array2, ArrayView2};

use super::cpu::Machine;
use super::gradient::record_gradient;
use super::sparse::SparseMap;
use super::trace::{Op, Tracer, Value};

/// An operation with its registers. An absent operand or result is register 0, which is empty.
#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
pub(super) struct Instruction {
    pub op: Op,
    pub result: usize,
    pub operands: [usize; 2],
}

#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub(super) struct Program {
    pub instructions: Vec<Instruction>,
    /// Numbers per row in each register.
    pub widths: Vec<usize>,
    pub maps: Vec<SparseMap>,
}

impl Program {
    /// Drops unused nodes, and reuses each register once its value is dead, to stay in cache.
    fn lower(tracer: &Tracer) -> Self {
        let nodes = tracer.nodes();
        let mut last_use: Vec<Option<usize>> = vec![None; nodes.len()];
        let mut needed = Vec::new();
        for (id, node) in nodes.iter().enumerate().rev() {
            if node.width == 0 || last_use[id].is_some() {
                needed.push(id);
                node.operands.iter().for_each(|&operand| _ = last_use[operand].get_or_insert(id));
            }
        }

        let mut program =
            Self { instructions: Vec::new(), widths: vec![0], maps: tracer.maps.borrow().clone() };
        let mut register_of = vec![0; nodes.len()];
        let mut free = Vec::new();
        for &id in needed.iter().rev() {
            let node = &nodes[id];
            register_of[id] = program.claim_register(node.width, &mut free);
            let operands = [0, 1].map(|index| node.operands.get(index).map_or(0, |&at| register_of[at]));
            program.instructions.push(Instruction { op: node.op, result: register_of[id], operands });
            for &operand in &node.operands {
                if last_use[operand].take_if(|last| *last == id).is_some() {
                    free.push(register_of[operand]);
                }
            }
        }
        program
    }

    fn claim_register(&mut self, width: usize, free: &mut Vec<usize>) -> usize {
        if width == 0 {
            return 0;
        }
        if let Some(position) = free.iter().rposition(|&register| self.widths[register] == width) {
            return free.remove(position);
        }
        self.widths.push(width);
        self.widths.len() - 1
    }
}

/// Traced values, ready to be evaluated on any rows. Used for drawing, so it runs on the CPU.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Function {
    pub(super) program: Program,
    pub(super) outputs: usize,
}

impl Function {
    /// The outputs' lanes become the result's columns, in order.
    ///
    /// # Panics
    ///
    /// If `outputs` is empty.
    pub fn returning(outputs: &[Value]) -> Self {
        let tracer = outputs[0].tracer;
        let mut columns = 0;
        for &output in outputs {
            tracer.record(Op::Output(columns), &[output], 0);
            columns += output.width();
        }
        Self { program: Program::lower(tracer), outputs: columns }
    }

    /// One row of outputs for each row of `data`.
    pub fn evaluate(&self, parameters: &[f32], data: ArrayView2<f32>) -> Array2<f32> {
        Machine::new(&self.program, 0).outputs(parameters, data, self.outputs)
    }
}

/// A loss per row and its gradient. It fills one total per parameter, then one for the mean loss.
#[derive(Clone, Debug)]
pub struct Objective {
    pub(super) program: Program,
    pub(super) parameter_count: usize,
    /// This many leading instructions give the loss alone.
    forward_len: usize,
}

impl Objective {
    /// # Panics
    ///
    /// If `loss` is wider than one number.
    pub fn minimising(loss: Value, parameter_count: usize) -> Self {
        let tracer = loss.tracer;
        let weight = tracer.record(Op::RowWeight, &[], 1);
        tracer.record(Op::Total(parameter_count), &[loss * weight], 0);
        let forward_len = Program::lower(tracer).instructions.len();
        record_gradient(loss, weight);
        Self { program: Program::lower(tracer), parameter_count, forward_len }
    }

    /// In place of a gradient, it gives the mean of the row's products with itself and then the mean
    /// row, laid out as a square dense layer.
    pub(super) fn moments(width: usize) -> Self {
        let tracer = Tracer::default();
        let row = tracer.inputs(0..width);
        let weighted = row * tracer.record(Op::RowWeight, &[], 1).repeat(width);
        tracer.record(Op::OuterTotal(0), &[weighted, row], 0);
        tracer.record(Op::Total(width * width), &[weighted], 0);
        Self { program: Program::lower(&tracer), parameter_count: width * (width + 1), forward_len: 0 }
    }

    /// Roughly the arithmetic operations that one row's loss and gradient take.
    pub fn work_per_row(&self) -> usize {
        let width = |register: usize| self.program.widths[register];
        let work = |&Instruction { op, result, operands: [a, b] }: &Instruction| match op {
            Op::Dense(_) | Op::Invertible(_) | Op::DenseTransposed(_) => 2 * (width(a) + 1) * width(result),
            Op::OuterTotal(_) => 2 * width(a) * width(b),
            Op::Exp | Op::Ln | Op::Sin(_) | Op::Tanh => 30 * width(result),
            _ => 4 * width(a).max(width(result)),
        };
        self.program.instructions.iter().map(work).sum()
    }

    /// If the loss takes a batch mean: how many instructions add it up, and the parameters that hold it.
    pub(super) fn first_pass(&self) -> Option<(usize, Range<usize>)> {
        self.program.instructions.iter().enumerate().find_map(|(at, instruction)| match instruction.op {
            Op::BatchMean { offset, .. } => {
                Some((at, offset..offset + self.program.widths[instruction.result]))
            }
            _ => None,
        })
    }

    pub(super) fn instruction_count(&self, with_gradient: bool) -> usize {
        if with_gradient { self.program.instructions.len() } else { self.forward_len }
    }
}
