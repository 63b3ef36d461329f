//! Turns a program into the shader's instructions: constants and parameters become operands,
//! instructions fuse into runs, and a barrier stands only where threads read each other's results.

use super::shader::{Code, DEPTH, NARROW, NOWHERE, Opcode, Operand, Source, VECTORS};
use crate::compute::program::{Instruction, Program};
use crate::compute::trace::Op;

const REGISTER: u32 = Source::Register as u32;

/// Threads per workgroup: one for each four rows of a lane in an average instruction. In a narrow
/// program, more would stand idle.
pub fn threads_for(program: &Program) -> u32 {
    let lanes: usize =
        program.instructions.iter().map(|instruction| program.widths[instruction.result]).sum();
    match (lanes / program.instructions.len()) as u32 * VECTORS {
        ..=64 => NARROW,
        65..=128 => 128,
        _ => 256,
    }
}

/// The instructions, and the lanes that their registers take. Totals and the operands of outer
/// products keep theirs to the end, for the update.
pub fn encode(program: &Program, map_starts: &[usize]) -> (Vec<Code>, u32) {
    let mut code = translate(program, map_starts);
    fuse(&mut code);
    let lanes = allot_registers(&mut code);
    (code, lanes)
}

/// Until the registers are allotted, an operand's place is the instruction that gives it.
fn translate(program: &Program, map_starts: &[usize]) -> Vec<Code> {
    let mut contents = vec![Operand::default(); program.widths.len()];
    let (mut code, is_narrow) = (Vec::new(), threads_for(program) == NARROW);
    for &Instruction { op, result, operands } in &program.instructions {
        let width = program.widths[result] as u32;
        let direct = |source: Source, place| Operand { source: source as u32, place, width };
        let mut operands = operands.map(|register| contents[register]);
        let [a, b] = operands.map(|operand| operand.width);
        let (op, offset, value) = match op {
            Op::Constant(value) => {
                contents[result] = direct(Source::Constant, value.to_bits());
                continue;
            }
            Op::Parameter(offset) | Op::BatchMean { offset, .. } => {
                contents[result] = direct(Source::Parameter, offset as u32);
                continue;
            }
            Op::ExpParameter(offset) => {
                operands[0] = direct(Source::Parameter, offset as u32);
                (Opcode::Exp, 0, 0.0)
            }
            // A narrow layer's gradient per tile takes no more room than its operands would.
            Op::OuterTotal(offset) if is_narrow || a * b <= VECTORS * (a + b) => (Opcode::Total, offset, 0.0),
            Op::OuterTotal(offset) => {
                // The update reads only registers, since it changes the parameters as it goes.
                for operand in operands.iter_mut().filter(|operand| operand.source != REGISTER) {
                    let (op, operands) = (Opcode::Copy as u32, [*operand, Operand::default()]);
                    *operand =
                        append(&mut code, Code { op, width: operand.width, operands, ..Code::default() });
                }
                (Opcode::OuterTotal, offset, 0.0)
            }
            Op::Input(column) => (Opcode::Input, column, 0.0),
            Op::RowWeight => (Opcode::RowWeight, 0, 0.0),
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
            Op::Output(_) => unreachable!("an objective has no outputs"),
        };
        let it = Code { op: op as u32, offset: offset as u32, value, width, operands, ..Code::default() };
        let given = append(&mut code, it);
        if width > 0 {
            contents[result] = given;
        }
    }
    code
}

fn append(code: &mut Vec<Code>, it: Code) -> Operand {
    code.push(it);
    Operand { source: REGISTER, place: code.len() as u32 - 1, width: it.width }
}

/// A thread takes each of its numbers through a whole run, with the latest result in hand.
fn fuse(code: &mut [Code]) {
    let (mut head, mut last_barrier) = (0, 0);
    for at in 0..code.len() {
        let (run_width, it) = (code[head].width, &mut code[at]);
        let crosses_lanes = it.op >= Opcode::Splines as u32;
        let is_unsettled = |operand: &Operand| operand.source == REGISTER && operand.place >= last_barrier;
        if crosses_lanes && it.operands.iter().any(is_unsettled) {
            (it.waits, last_barrier) = (1, at as u32);
        }
        let is_tiled =
            (it.is(Opcode::Dense) || it.is(Opcode::DenseTransposed)) && it.operands[0].width >= DEPTH;
        if it.waits == 1 || is_tiled || it.width != run_width || it.width == 0 {
            head = at;
        }
        for operand in &mut it.operands {
            if head < at && operand.source == REGISTER && operand.place as usize == at - 1 {
                operand.source = Source::Previous as u32;
            }
        }
        code[head].run += 1;
    }
}

/// A result that only the next instruction wants gets none. A register is used again only after a
/// barrier, when no thread can still be reading it.
fn allot_registers(code: &mut [Code]) -> u32 {
    const NEVER: usize = 0;
    let mut last_use = vec![NEVER; code.len()];
    for (at, it) in code.iter().enumerate() {
        for operand in it.operands.iter().filter(|operand| operand.source == REGISTER) {
            let last = &mut last_use[operand.place as usize];
            *last = if it.is(Opcode::OuterTotal) { usize::MAX } else { at.max(*last) };
        }
    }

    // Each register's first lane, its width, and the last instruction to read it.
    let mut registers: Vec<(u32, u32, usize)> = Vec::new();
    let (mut lanes, mut last_barrier) = (0, 0);
    for at in 0..code.len() {
        let mut it = code[at];
        if it.waits == 1 {
            last_barrier = at;
        }
        for operand in it.operands.iter_mut().filter(|operand| operand.source == REGISTER) {
            operand.place = code[operand.place as usize].result;
        }
        // A total keeps one vector per entry for the update.
        let (width, last) = match it.is(Opcode::Total) {
            true => (it.entries().div_ceil(VECTORS), usize::MAX),
            false => (it.width, last_use[at]),
        };
        it.result = if last == NEVER {
            NOWHERE
        } else if let Some(free) = registers.iter_mut().rfind(|free| free.1 == width && free.2 < last_barrier)
        {
            free.2 = last;
            free.0
        } else {
            registers.push((lanes, width, last));
            lanes += width;
            lanes - width
        };
        code[at] = it;
    }
    lanes
}
