//! Reverse-mode differentiation, as more nodes of the same graph.

use std::f32::consts::FRAC_PI_2;

use super::trace::{Op, Value};

/// Records the nodes that add the gradient of `loss` to the totals, parameter by parameter.
/// `seed` is each row's share in the objective.
///
/// Derivatives with respect to the data are recorded too; lowering drops them as unused.
pub(super) fn record_gradient<'t>(loss: Value<'t>, seed: Value<'t>) {
    let tracer = loss.tracer;
    let nodes = tracer.nodes();
    let mut adjoints: Vec<Option<Value>> = vec![None; nodes.len()];
    adjoints[loss.id] = Some(seed);

    for (id, node) in nodes.iter().enumerate().rev() {
        let Some(adjoint) = adjoints[id] else { continue };
        let result = Value { tracer, id };
        let operand = |index: usize| Value { tracer, id: node.operands[index] };
        let shares = match node.op {
            Op::Add => vec![adjoint, adjoint],
            Op::Sub => vec![adjoint, -adjoint],
            Op::Mul => vec![adjoint * operand(1), adjoint * operand(0)],
            Op::Div => {
                let scaled = adjoint / operand(1);
                vec![scaled, -(scaled * result)]
            }
            Op::Exp => vec![adjoint * result],
            Op::Ln => vec![adjoint / operand(0)],
            Op::Sin(phase) => {
                vec![adjoint * tracer.record(Op::Sin(phase + FRAC_PI_2), &[operand(0)], node.width)]
            }
            // Every row's adjoint is the mean's own times that row's weight, just as the source needs.
            Op::BatchMean { source, .. } => {
                adjoints[source] = Some(adjoint);
                vec![]
            }
            Op::Splines { derivative } => {
                let count = node.width / operand(0).width();
                vec![(adjoint * operand(0).splines(count, derivative + 1)).sum_groups(count)]
            }
            Op::Sparse(index) => {
                let transposed = tracer.maps.borrow()[index].transposed(operand(0).width());
                vec![adjoint.mapped(transposed)]
            }
            // tanh′ = 1 − tanh²
            Op::Tanh => vec![adjoint - adjoint * result * result],
            // A leaky ReLU keeps its input's sign, so the input's register can be freed early.
            Op::Gate { slope } if slope > 0.0 && node.operands[0] == node.operands[1] => {
                vec![adjoint.gate(result, slope)]
            }
            Op::Gate { slope } => vec![adjoint.gate(operand(1), slope)],
            Op::Dense(layer) | Op::Invertible(layer) => {
                let is_relative = matches!(node.op, Op::Invertible(_));
                tracer.record(
                    Op::OuterTotal(layer.offset),
                    &[adjoint, if is_relative { result } else { operand(0) }],
                    0,
                );
                tracer.record(Op::Total(layer.bias_offset()), &[adjoint], 0);
                if is_relative {
                    // −log |det(I + E)| has the gradient −I.
                    let diagonal = (-seed)
                        .gather(node.width * node.width, |at| (at % (node.width + 1) == 0).then_some(0));
                    tracer.record(Op::Total(layer.offset), &[diagonal], 0);
                }
                vec![tracer.record(Op::DenseTransposed(layer), &[adjoint], layer.inputs)]
            }
            Op::Parameter(offset) => {
                tracer.record(Op::Total(offset), &[adjoint], 0);
                vec![]
            }
            Op::ExpParameter(offset) => {
                tracer.record(Op::Total(offset), &[adjoint * result], 0);
                vec![]
            }
            Op::Input(_) | Op::RowWeight | Op::Constant(_) => vec![],
            Op::DenseTransposed(_) | Op::Total(_) | Op::OuterTotal(_) | Op::Output(_) => {
                unreachable!("a model cannot trace {:?}", node.op)
            }
        };
        for (&operand, share) in node.operands.iter().zip(shares) {
            adjoints[operand] = Some(adjoints[operand].map_or(share, |sum| sum + share));
        }
    }
}
