//! The shader's source, and programs in the form that it reads.

use bytemuck::{Pod, Zeroable};
use strum::{Display, EnumIter, IntoEnumIterator};

use crate::compute::adam::{MEAN_DECAY, SQUARE_DECAY};
use crate::compute::natural::{KEPT_ROWS, MOMENTUM, TRUST};
use crate::compute::parameters::Dense;
use crate::compute::program::{Instruction, Program};
use crate::compute::trace::Op;

pub const TILE_ROWS: usize = 32;
pub const UPDATE_THREADS: usize = 64;

#[derive(Clone, Copy, Display, EnumIter)]
#[strum(serialize_all = "SCREAMING_SNAKE_CASE")]
enum Opcode {
    Input,
    RowWeight,
    Constant,
    Parameter,
    ExpParameter,
    Add,
    Sub,
    Mul,
    Div,
    Exp,
    Ln,
    Tanh,
    Sin,
    Gate,
    Splines,
    Sparse,
    Dense,
    DenseTransposed,
    Total,
    OuterTotal,
}

/// Threads per workgroup. In a narrow program most instructions have work for only a few.
pub fn threads_for(program: &Program) -> usize {
    let lanes: usize =
        program.instructions.iter().map(|instruction| program.widths[instruction.result]).sum();
    if lanes <= 16 * program.instructions.len() { 16 } else { 128 }
}

/// What a batch is for.
#[derive(Clone, Copy, Display, EnumIter, PartialEq)]
#[strum(serialize_all = "SCREAMING_SNAKE_CASE")]
pub enum Purpose {
    Measure,
    Adam,
    Natural,
    /// The first pass of a loss that takes a batch mean.
    BatchMean,
}

pub fn shader_source(threads: usize) -> String {
    let opcodes = Opcode::iter().map(|code| format!("const {code} = {}u;\n", code as u32));
    let purposes = Purpose::iter().map(|purpose| format!("const {purpose} = {}u;\n", purpose as u32));
    let settings = format!(
        "const TILE_ROWS = {TILE_ROWS}u; const THREADS = {threads}u; const UPDATE_THREADS = {UPDATE_THREADS}u;\n\
         const MEAN_DECAY = {MEAN_DECAY}f; const SQUARE_DECAY = {SQUARE_DECAY}f;\n\
         const KEPT_ROWS = {KEPT_ROWS}u; const MOMENTUM = {MOMENTUM}f; const TRUST = {TRUST}f;\n"
    );
    let files = concat!(
        include_str!("bindings.wgsl"),
        include_str!("interpreter.wgsl"),
        include_str!("adam.wgsl"),
        include_str!("natural.wgsl")
    );
    opcodes.chain(purposes).collect::<String>() + &settings + files
}

/// The shader's `Job`: one batch, and the sizes of what it works on.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub struct Job {
    pub instructions: u32,
    pub first_row: u32,
    pub rows: u32,
    pub groups: u32,
    pub columns: u32,
    pub lanes: u32,
    pub parameters: u32,
    pub index: u32,
    pub count: u32,
    pub purpose: u32,
    pub update_size: f32,
    pub update_floor: f32,
    pub factor: u32,
    pub block: u32,
    pub first_mean: u32,
    /// This ends the job at a multiple of 16 bytes, as a uniform must.
    pub end_of_means: u32,
}

/// The start of the shader's `tables`, for the natural gradient.
pub fn affine_table(parameters: usize, affines: &[Dense]) -> Vec<u32> {
    let mut table = vec![[0, 0]; parameters];
    for layer in affines {
        table[layer.offset..layer.bias_offset() + layer.outputs]
            .fill([layer.offset as u32, layer.outputs as u32]);
    }
    table.into_flattened()
}

/// The shader's `Instruction`s, with the registers laid end to end. The sparse maps go into `tables`.
pub fn encode(program: &Program, tables: &mut Vec<u32>) -> Vec<[u32; 9]> {
    let mut map_starts = Vec::new();
    for map in &program.maps {
        map_starts.push(tables.len());
        let mut next = tables.len() + map.0.len() + 1;
        for count in map.0.iter().map(Vec::len).chain([0]) {
            tables.push(next as u32);
            next += count;
        }
        tables.extend(map.0.iter().flatten().map(|&lane| lane as u32));
    }
    let widths = &program.widths;
    let starts: Vec<usize> =
        widths.iter().scan(0, |next, width| Some(std::mem::replace(next, *next + width))).collect();
    let encode_one = |&Instruction { op, result, operands: [a, b] }: &Instruction| {
        let (code, offset, value) = fields(op, &map_starts);
        let [result, a, b] =
            [result, a, b].map(|register| [starts[register] as u32, widths[register] as u32]);
        [code as u32, offset as u32, value.to_bits(), result[0], result[1], a[0], a[1], b[0], b[1]]
    };
    program.instructions.iter().map(encode_one).collect()
}

fn fields(op: Op, map_starts: &[usize]) -> (Opcode, usize, f32) {
    match op {
        Op::Input(column) => (Opcode::Input, column, 0.0),
        Op::RowWeight => (Opcode::RowWeight, 0, 0.0),
        Op::Constant(value) => (Opcode::Constant, 0, value),
        Op::Parameter(offset) | Op::BatchMean { offset, .. } => (Opcode::Parameter, offset, 0.0),
        Op::ExpParameter(offset) => (Opcode::ExpParameter, offset, 0.0),
        Op::Add => (Opcode::Add, 0, 0.0),
        Op::Sub => (Opcode::Sub, 0, 0.0),
        Op::Mul => (Opcode::Mul, 0, 0.0),
        Op::Div => (Opcode::Div, 0, 0.0),
        Op::Exp => (Opcode::Exp, 0, 0.0),
        Op::Ln => (Opcode::Ln, 0, 0.0),
        Op::Tanh => (Opcode::Tanh, 0, 0.0),
        Op::Sin(phase) => (Opcode::Sin, 0, phase),
        Op::Gate { slope } => (Opcode::Gate, 0, slope),
        Op::Splines { derivative } => (Opcode::Splines, derivative as usize, 0.0),
        Op::Sparse(index) => (Opcode::Sparse, map_starts[index], 0.0),
        Op::Dense(layer) | Op::Invertible(layer) => (Opcode::Dense, layer.offset, 0.0),
        Op::DenseTransposed(layer) => (Opcode::DenseTransposed, layer.offset, 0.0),
        Op::Total(offset) => (Opcode::Total, offset, 0.0),
        Op::OuterTotal(offset) => (Opcode::OuterTotal, offset, 0.0),
        Op::Output(_) => unreachable!("an objective has no outputs"),
    }
}
