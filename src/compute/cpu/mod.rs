//! The CPU back end: each instruction runs over a tile of rows, four at a time.

mod kernels;

use bytemuck::{cast_mut, cast_ref};
use ndarray::{Array2, ArrayView2};
use wide::f32x4;

use self::kernels::{Lane, TILE_ROWS, map, zip};
use super::program::{Instruction, Program};
use super::trace::Op;

/// The working memory for one program.
#[derive(Clone, Debug)]
pub(super) struct Machine {
    registers: Vec<Vec<Lane>>,
    /// Four partial sums each, added up only once per batch.
    totals: Vec<f32x4>,
}

/// What the instructions read while they work on one tile.
struct Tile<'a> {
    parameters: &'a [f32],
    data: ArrayView2<'a, f32>,
    rows: &'a [u32],
    row_weight: f32,
}

impl Machine {
    pub fn new(program: &Program, totals: usize) -> Self {
        Self {
            registers: program.widths.iter().map(|&width| vec![Lane::default(); width]).collect(),
            totals: vec![f32x4::ZERO; totals],
        }
    }

    /// The program's totals, as means over `rows`.
    pub fn totals(
        &mut self,
        code: &[Instruction],
        parameters: &[f32],
        data: ArrayView2<f32>,
        rows: &[u32],
    ) -> Vec<f32> {
        let row_weight = 1.0 / rows.len() as f32;
        for rows in rows.chunks(TILE_ROWS) {
            self.run(code, &Tile { parameters, data: data.view(), rows, row_weight }, &mut |_, _| ());
        }
        self.totals.iter_mut().map(|total| kernels::sum(std::mem::take(total))).collect()
    }

    /// The program's outputs, as `[row][output]`.
    pub fn outputs(
        &mut self,
        code: &[Instruction],
        parameters: &[f32],
        data: ArrayView2<f32>,
        count: usize,
    ) -> Array2<f32> {
        let mut outputs = Array2::zeros((data.nrows(), count));
        let all_rows: Vec<u32> = (0..data.nrows() as u32).collect();
        for rows in all_rows.chunks(TILE_ROWS) {
            let tile = Tile { parameters, data: data.view(), rows, row_weight: 0.0 };
            self.run(code, &tile, &mut |column, values| {
                rows.iter().zip(values).for_each(|(&row, &value)| outputs[[row as usize, column]] = value);
            });
        }
        outputs
    }

    fn run(&mut self, code: &[Instruction], tile: &Tile, output: &mut dyn FnMut(usize, &[f32; TILE_ROWS])) {
        let splat = |value: f32| Lane::default().map(|_| f32x4::splat(value));
        for instruction in code {
            let mut result = std::mem::take(&mut self.registers[instruction.result]);
            let [a, b] = instruction.operands.map(|register| self.registers[register].as_slice());
            match instruction.op {
                Op::Input(column) => {
                    // Padding repeats a real row, so that its zero weight never meets an infinity.
                    let values: &mut [f32; TILE_ROWS] = cast_mut(&mut result[0]);
                    let column = tile.data.column(column);
                    values.iter_mut().zip(tile.rows).for_each(|(value, &row)| *value = column[row as usize]);
                    values[tile.rows.len()..].fill(column[tile.rows[0] as usize]);
                }
                Op::RowWeight => {
                    result[0] = splat(tile.row_weight);
                    cast_mut::<_, [f32; TILE_ROWS]>(&mut result[0])[tile.rows.len()..].fill(0.0);
                }
                Op::Constant(value) => result.fill(splat(value)),
                Op::Parameter(scalar) => result.fill(splat(tile.parameters[scalar.offset])),
                Op::Add => zip(&mut result, a, b, |a, b| a + b),
                Op::Sub => zip(&mut result, a, b, |a, b| a - b),
                Op::Mul => zip(&mut result, a, b, |a, b| a * b),
                Op::Exp => map(&mut result, a, f32x4::exp),
                Op::Tanh => map(&mut result, a, kernels::tanh),
                Op::Gate { slope } => {
                    let slope = f32x4::splat(slope);
                    zip(&mut result, a, b, |a, b| b.simd_gt(f32x4::ZERO).select(a, slope * a));
                }
                Op::Dense(layer) => kernels::dense(&mut result, a, &tile.parameters[layer.offset..]),
                Op::DenseTransposed(layer) => {
                    kernels::dense_transposed(&mut result, a, &tile.parameters[layer.offset..])
                }
                Op::Total(offset) => kernels::total(&mut self.totals[offset..], a),
                Op::OuterTotal(offset) => kernels::outer_total(&mut self.totals[offset..], a, b),
                Op::Output(column) => output(column, cast_ref(&a[0])),
            }
            self.registers[instruction.result] = result;
        }
    }
}
