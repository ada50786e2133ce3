//! Putting computations in the place of heap accesses.

use quadra_ir::{BinaryOp, Body, Handlers, Op, Operand, QuadId, Type, UnaryOp};

/// Gives a quad an operation that cannot throw. Follow with [`Body::remove_unreachable_blocks`].
pub(crate) fn set_quiet_op(body: &mut Body, quad: QuadId, op: Op) {
    body.set_op(quad, op);
    if !body[quad].handlers.is_empty() {
        body[quad].handlers = Handlers::NONE;
    }
}

/// What a cell of type `ty` holds once `value` is stored in it.
pub(crate) fn narrowed(ty: Type, value: Operand) -> Op {
    match ty {
        Type::Boolean => Op::Binary { op: BinaryOp::And, lhs: value, rhs: 1.into() },
        Type::Byte => Op::Unary { op: UnaryOp::ToByte, value },
        Type::Char => Op::Unary { op: UnaryOp::ToChar, value },
        Type::Short => Op::Unary { op: UnaryOp::ToShort, value },
        _ => Op::Move { value },
    }
}
