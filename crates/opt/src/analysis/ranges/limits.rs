//! The least and the greatest value of an int, from the operations that give it.

use quadra_ir::{BinaryOp, Body, Const, Element, Op, Operand, UnaryOp};

use crate::analysis::Definitions;

/// Both ends are included.
pub(crate) type Limits = (i64, i64);

pub(super) const ANY: Limits = (i32::MIN as i64, i32::MAX as i64);
pub(super) const NATURAL: Limits = (0, i32::MAX as i64);
const BYTE: Limits = (i8::MIN as i64, i8::MAX as i64);
const SHORT: Limits = (i16::MIN as i64, i16::MAX as i64);
const CHAR: Limits = (0, u16::MAX as i64);

const DEPTH: u32 = 3;
const MOST_INPUTS: usize = 4;

/// The limits of an int wherever it is used.
pub(crate) fn limits(body: &Body, definitions: &Definitions, value: Operand) -> Limits {
    within(body, definitions, value, DEPTH)
}

/// The limits of what a cell of this kind holds, if that is an int.
pub(crate) fn limits_of_element(element: Element) -> Limits {
    match element {
        Element::Byte => BYTE,
        Element::Char => CHAR,
        Element::Short => SHORT,
        _ => ANY,
    }
}

fn within(body: &Body, definitions: &Definitions, value: Operand, depth: u32) -> Limits {
    if let Operand::Const(Const::Int(value)) = value {
        return (value.into(), value.into());
    }
    let of =
        |value: Operand| if depth == 0 { ANY } else { within(body, definitions, value, depth - 1) };
    match definitions.op(body, value) {
        Some(Op::ArrayLength { .. }) => NATURAL,
        Some(Op::InstanceOf { .. } | Op::HasClass { .. }) => (0, 1),
        Some(&Op::ArrayLoad { element, .. }) => limits_of_element(element),
        Some(Op::Unary { op: UnaryOp::ToByte, .. }) => BYTE,
        Some(Op::Unary { op: UnaryOp::ToChar, .. }) => CHAR,
        Some(Op::Unary { op: UnaryOp::ToShort, .. }) => SHORT,
        Some(Op::Binary { op, .. }) if op.is_comparison() => (-1, 1),
        Some(&Op::Binary { op, lhs, rhs: Operand::Const(Const::Int(constant)) }) => {
            with_constant(op, || of(lhs), constant)
        }
        Some(Op::Phi { inputs }) if inputs.len() <= MOST_INPUTS => {
            let mut all = (i64::MAX, i64::MIN);
            for input in inputs {
                if all != ANY {
                    let (least, most) = of(input.1);
                    all = (all.0.min(least), all.1.max(most));
                }
            }
            all
        }
        _ => ANY,
    }
}

fn with_constant(op: BinaryOp, lhs: impl Fn() -> Limits, constant: i32) -> Limits {
    let (wide, distance) = (i64::from(constant), constant & 31);
    let rising = |map: &dyn Fn(i64) -> i64| {
        let (least, most) = lhs();
        Some((map(least), map(most))).filter(|it| ANY.0 <= it.0 && it.1 <= ANY.1).unwrap_or(ANY)
    };
    match op {
        BinaryOp::And if constant >= 0 => (0, wide),
        BinaryOp::Add => rising(&|it| it + wide),
        BinaryOp::Mul if constant > 0 => rising(&|it| it * wide),
        BinaryOp::Div if constant > 0 => rising(&|it| it / wide),
        BinaryOp::Rem if constant > 0 => (if lhs().0 >= 0 { 0 } else { 1 - wide }, wide - 1),
        BinaryOp::Shl => rising(&|it| it << distance),
        BinaryOp::Shr => rising(&|it| it >> distance),
        BinaryOp::Ushr if lhs().0 >= 0 => rising(&|it| it >> distance),
        BinaryOp::Ushr if distance > 0 => (0, i64::from(u32::MAX >> distance)),
        _ => ANY,
    }
}
