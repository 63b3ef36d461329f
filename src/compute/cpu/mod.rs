//! The CPU back end: each instruction runs over a tile of rows, four at a time.

pub(super) mod kernels;
mod row_gradients;

use bytemuck::{cast_mut, cast_ref};
use ndarray::{Array2, ArrayView2};
pub(super) use row_gradients::RowGradients;
use wide::f32x4;

use self::kernels::{Lane, TILE_ROWS, map, zip};
use super::program::Program;
use super::trace::Op;

/// A program with its working memory.
#[derive(Clone, Debug)]
pub(super) struct Machine {
    program: Program,
    registers: Vec<Vec<Lane>>,
    totals: usize,
}

/// What the instructions read.
#[derive(Clone, Copy)]
pub(super) struct Inputs<'a> {
    pub parameters: &'a [f32],
    pub data: &'a ArrayView2<'a, f32>,
    pub rows: &'a [u32],
}

/// Where the instructions that exist for their effect put it.
enum Sink<'a> {
    /// Four partial sums per total, added up only once per batch.
    Sums(&'a mut [f32x4]),
    Rows(&'a mut [Lane]),
    Outputs(&'a mut Array2<f32>),
}

impl Machine {
    pub fn new(program: &Program, totals: usize) -> Self {
        let registers = program.widths.iter().map(|&width| vec![Lane::default(); width]).collect();
        Self { program: program.clone(), registers, totals }
    }

    /// The totals from the first `count` instructions, as means over the rows.
    pub fn totals(&mut self, count: usize, inputs: Inputs) -> Vec<f32> {
        let mut sums = vec![f32x4::ZERO; self.totals];
        for rows in inputs.rows.chunks(TILE_ROWS) {
            self.run(count, inputs, rows, Sink::Sums(&mut sums));
        }
        sums.into_iter().map(kernels::sum).collect()
    }

    pub fn row_gradients(&mut self, inputs: Inputs, into: &mut RowGradients) {
        (into.totals, into.rows) = (self.totals, inputs.rows.len());
        into.lanes.resize(into.rows.div_ceil(TILE_ROWS) * self.totals, Lane::default());
        for (rows, lanes) in inputs.rows.chunks(TILE_ROWS).zip(into.lanes.chunks_mut(self.totals)) {
            lanes.fill(Lane::default());
            self.run(usize::MAX, inputs, rows, Sink::Rows(lanes));
        }
    }

    /// The program's outputs, as `[row][output]`.
    pub fn outputs(&mut self, parameters: &[f32], data: ArrayView2<f32>, count: usize) -> Array2<f32> {
        let mut outputs = Array2::zeros((data.nrows(), count));
        let inputs = Inputs { parameters, data: &data.view(), rows: &Vec::from_iter(0..data.nrows() as u32) };
        for rows in inputs.rows.chunks(TILE_ROWS) {
            self.run(usize::MAX, inputs, rows, Sink::Outputs(&mut outputs));
        }
        outputs
    }

    /// Runs the first `count` instructions on one tile of the batch's rows.
    fn run(&mut self, count: usize, inputs: Inputs, rows: &[u32], mut sink: Sink) {
        let splat = |value: f32| Lane::default().map(|_| f32x4::splat(value));
        let from = |offset: usize| &inputs.parameters[offset..];
        for instruction in self.program.instructions.iter().take(count) {
            let mut result = std::mem::take(&mut self.registers[instruction.result]);
            let [a, b] = instruction.operands.map(|register| self.registers[register].as_slice());
            match instruction.op {
                Op::Input(first) => (first..)
                    .zip(&mut result)
                    .for_each(|(column, lane)| load(lane, inputs.data, column, rows)),
                Op::RowWeight => {
                    result[0] = splat(1.0 / inputs.rows.len() as f32);
                    cast_mut::<_, [f32; TILE_ROWS]>(&mut result[0])[rows.len()..].fill(0.0);
                }
                Op::Constant(value) => result.fill(splat(value)),
                Op::Parameter(offset) | Op::BatchMean { offset, .. } => {
                    result.iter_mut().zip(from(offset)).for_each(|(lane, &value)| *lane = splat(value))
                }
                Op::ExpParameter(offset) => {
                    result
                        .iter_mut()
                        .zip(from(offset))
                        .for_each(|(lane, &value)| *lane = splat(libm::expf(value)));
                }
                Op::Add => zip(&mut result, a, b, |a, b| a + b),
                Op::Sub => zip(&mut result, a, b, |a, b| a - b),
                Op::Mul => zip(&mut result, a, b, |a, b| a * b),
                Op::Div => zip(&mut result, a, b, |a, b| a / b),
                Op::Exp => map(&mut result, a, f32x4::exp),
                Op::Ln => map(&mut result, a, f32x4::ln),
                Op::Tanh => map(&mut result, a, kernels::tanh),
                Op::Sin(phase) => map(&mut result, a, |a| (a + phase).sin()),
                Op::Gate { slope } => {
                    let slope = f32x4::splat(slope);
                    zip(&mut result, a, b, |a, b| b.simd_gt(f32x4::ZERO).select(a, slope * a));
                }
                Op::Splines { derivative } => kernels::splines(&mut result, a, derivative),
                Op::Sparse(index) => kernels::sparse(&mut result, a, &self.program.maps[index]),
                Op::Dense(layer) | Op::Invertible(layer) => {
                    kernels::dense(&mut result, a, from(layer.offset))
                }
                Op::DenseTransposed(layer) => kernels::dense_transposed(&mut result, a, from(layer.offset)),
                Op::Total(_) | Op::OuterTotal(_) | Op::Output(_) => sink.take(instruction.op, a, b, rows),
            }
            self.registers[instruction.result] = result;
        }
    }
}

fn load(lane: &mut Lane, data: &ArrayView2<f32>, column: usize, rows: &[u32]) {
    let (values, column): (&mut [f32; TILE_ROWS], _) = (cast_mut(lane), data.column(column));
    values.iter_mut().zip(rows).for_each(|(value, &row)| *value = column[row as usize]);
    // Padding repeats a real row, so that its zero weight never meets an infinity.
    values[rows.len()..].fill(column[rows[0] as usize]);
}

impl Sink<'_> {
    fn take(&mut self, op: Op, a: &[Lane], b: &[Lane], rows: &[u32]) {
        match (self, op) {
            (Self::Sums(sums), Op::Total(offset)) => kernels::total(&mut sums[offset..], a),
            (Self::Sums(sums), Op::OuterTotal(offset)) => kernels::outer_total(&mut sums[offset..], a, b),
            (Self::Rows(lanes), Op::Total(offset)) => {
                lanes[offset..]
                    .as_flattened_mut()
                    .iter_mut()
                    .zip(a.as_flattened())
                    .for_each(|(total, a)| *total += a);
            }
            (Self::Rows(lanes), Op::OuterTotal(offset)) => {
                for (totals, a) in lanes[offset..].chunks_exact_mut(b.len()).zip(a) {
                    totals.iter_mut().zip(b).for_each(|(total, b)| kernels::add_products(total, a, b));
                }
            }
            (Self::Outputs(outputs), Op::Output(first)) => {
                for (column, lane) in (first..).zip(a) {
                    let values: &[f32; TILE_ROWS] = cast_ref(lane);
                    rows.iter()
                        .zip(values)
                        .for_each(|(&row, &value)| outputs[[row as usize, column]] = value);
                }
            }
            _ => unreachable!("a program has totals or outputs, never both"),
        }
    }
}
