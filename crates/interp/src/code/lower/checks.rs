//! The checks that need no instruction, because the operation that they guard tests the same.

use quadra_ir::{BinaryOp, Const, Element, Op, Operand};

use super::Lowering;

impl Lowering<'_, '_> {
    /// For each position, whether it has a check that a later quad's instruction stands for.
    pub(super) fn covered_checks(&self, is_target: &[bool]) -> Vec<bool> {
        let mut covered = vec![false; self.out.quads.len()];
        if self.out.interest.quads || self.out.context.is_some() || !self.out.doubts.is_empty() {
            return covered;
        }
        let mut guarded = None;
        for position in (0..covered.len()).rev() {
            let op = &self.quad(position as u32).op;
            covered[position] =
                !is_target[position + 1] && guarded.is_some_and(|it| covers(it, op));
            if !covered[position] {
                guarded = Some(op);
            }
        }
        covered
    }
}

/// Whether the instruction for `op` fails over to the slow path wherever `check` would fail.
fn covers(op: &Op, check: &Op) -> bool {
    match *check {
        Op::NullCheck { value: Operand::Const(Const::String(_)) }
        | Op::SizeCheck { value: Operand::Const(Const::Int(0..)) } => true,
        Op::NullCheck { value } => match op {
            Op::GetField { object, .. }
            | Op::PutField { object, .. }
            | Op::MonitorEnter { object }
            | Op::MonitorExit { object }
            | Op::Throw { exception: object }
            | Op::ArrayLength { array: object }
            | Op::ArrayLoad { array: object, .. }
            | Op::ArrayStore { array: object, .. }
            | Op::BoundsCheck { array: object, .. }
            | Op::StoreCheck { array: object, .. } => *object == value,
            Op::Call { kind, args, .. } => kind.has_receiver() && args.first() == Some(&value),
            _ => false,
        },
        Op::BoundsCheck { array: checked, index: at } => matches!(*op,
            Op::ArrayLoad { array, index, .. } | Op::ArrayStore { array, index, .. }
                if (array, index) == (checked, at)),
        Op::StoreCheck { array: checked, value: stored } => matches!(*op,
            Op::ArrayStore { element: Element::Ref, array, value, .. }
                if (array, value) == (checked, stored)),
        Op::ZeroCheck { value } => matches!(*op,
            Op::Binary { op: BinaryOp::Div | BinaryOp::Rem, rhs, .. } if rhs == value),
        Op::SizeCheck { value } => matches!(*op, Op::NewArray { length, .. } if length == value),
        _ => false,
    }
}
