//! Checks a function that was read from a file, before the interpreter trusts it.

use super::program::{Function, Instruction, Program};
use super::trace::Op;

/// Per row. Both are above what the largest model that can be fitted takes.
const MOST_LANES: usize = 200_000;
const MOST_WORK: usize = 50_000_000;

impl Function {
    /// Whether it runs in bounded time and memory with this many columns, parameters and outputs.
    pub fn is_sound(&self, inputs: usize, parameters: usize, outputs: usize) -> bool {
        let Program { instructions, widths, maps } = &self.program;
        let fits = |start: usize, len: usize, total: usize| start.saturating_add(len) <= total;
        // The instruction's work, if it stays within its registers and the parameters.
        let work = |&Instruction { op, result, operands }: &Instruction| {
            let (out, a, b) = (*widths.get(result)?, *widths.get(operands[0])?, *widths.get(operands[1])?);
            let work = match op {
                _ if result != 0 && operands.contains(&result) => None,
                Op::Input(first) => fits(first, out, inputs).then_some(out),
                Op::Constant(_) => Some(out),
                Op::Parameter(first) | Op::ExpParameter(first) => fits(first, out, parameters).then_some(out),
                Op::Add | Op::Sub | Op::Mul | Op::Div | Op::Gate { .. } => {
                    ([a, b] == [out; 2]).then_some(out)
                }
                Op::Exp | Op::Ln | Op::Tanh | Op::Sin(_) => (a == out).then_some(out),
                Op::Splines { .. } => (a > 0 && out > 0 && out % a == 0).then_some(out),
                Op::Sparse(index) => {
                    let map = &maps.get(index)?.0;
                    let is_inside = map.len() == out && map.iter().flatten().all(|&lane| lane < a);
                    is_inside.then(|| out + map.iter().map(Vec::len).sum::<usize>())
                }
                Op::Dense(layer) | Op::Invertible(layer) => {
                    (a + 1).checked_mul(out).filter(|&size| a > 0 && fits(layer.offset, size, parameters))
                }
                Op::Output(first) => fits(first, a, outputs).then_some(a),
                _ => None,
            };
            work.map(|work| work.saturating_add(1))
        };
        let add = |total: usize, instruction| {
            total.checked_add(work(instruction)?).filter(|&total| total <= MOST_WORK)
        };
        self.outputs == outputs
            && widths.first() == Some(&0)
            && widths.iter().fold(0, |lanes: usize, &width| lanes.saturating_add(width)) <= MOST_LANES
            && instructions.iter().try_fold(0, add).is_some()
    }
}
