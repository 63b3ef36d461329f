//! The shader's source, and programs in the form that it reads.

use bytemuck::{Pod, Zeroable};
use strum::{Display, EnumIter, IntoEnumIterator};

use crate::compute::adam::{MEAN_DECAY, SQUARE_DECAY};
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
    Add,
    Sub,
    Mul,
    Exp,
    Tanh,
    Gate,
    Dense,
    DenseTransposed,
    Total,
    OuterTotal,
}

/// Threads per workgroup. In a narrow program most instructions have work for only a few.
pub fn threads_for(program: &Program) -> usize {
    if program.widths.iter().all(|&width| width <= 16) { 16 } else { 128 }
}

pub fn shader_source(threads: usize) -> String {
    let opcodes: String = Opcode::iter().map(|code| format!("const {code} = {}u;\n", code as u32)).collect();
    format!(
        "{opcodes}const TILE_ROWS = {TILE_ROWS}u; const THREADS = {threads}u;\n\
         const UPDATE_THREADS = {UPDATE_THREADS}u;\n\
         const MEAN_DECAY = {MEAN_DECAY}f; const SQUARE_DECAY = {SQUARE_DECAY}f;\n{}",
        include_str!("interpreter.wgsl")
    )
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
    pub learns: u32,
    pub update_size: f32,
    pub update_floor: f32,
    /// Uniforms come in multiples of 16 bytes.
    pub padding: u32,
}

/// The shader's `Instruction`s, with the registers laid end to end.
pub fn encode(program: &Program) -> Vec<[u32; 9]> {
    let widths = &program.widths;
    let starts: Vec<usize> =
        widths.iter().scan(0, |next, width| Some(std::mem::replace(next, *next + width))).collect();
    let encode_one = |&Instruction { op, result, operands: [a, b] }: &Instruction| {
        let (code, offset, value) = fields(op);
        let [result, a, b] =
            [result, a, b].map(|register| [starts[register] as u32, widths[register] as u32]);
        [code as u32, offset as u32, value.to_bits(), result[0], result[1], a[0], a[1], b[0], b[1]]
    };
    program.instructions.iter().map(encode_one).collect()
}

fn fields(op: Op) -> (Opcode, usize, f32) {
    match op {
        Op::Input(column) => (Opcode::Input, column, 0.0),
        Op::RowWeight => (Opcode::RowWeight, 0, 0.0),
        Op::Constant(value) => (Opcode::Constant, 0, value),
        Op::Parameter(scalar) => (Opcode::Parameter, scalar.offset, 0.0),
        Op::Add => (Opcode::Add, 0, 0.0),
        Op::Sub => (Opcode::Sub, 0, 0.0),
        Op::Mul => (Opcode::Mul, 0, 0.0),
        Op::Exp => (Opcode::Exp, 0, 0.0),
        Op::Tanh => (Opcode::Tanh, 0, 0.0),
        Op::Gate { slope } => (Opcode::Gate, 0, slope),
        Op::Dense(layer) => (Opcode::Dense, layer.offset, 0.0),
        Op::DenseTransposed(layer) => (Opcode::DenseTransposed, layer.offset, 0.0),
        Op::Total(offset) => (Opcode::Total, offset, 0.0),
        Op::OuterTotal(offset) => (Opcode::OuterTotal, offset, 0.0),
        Op::Output(_) => unreachable!("an objective has no outputs"),
    }
}
