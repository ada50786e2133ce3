//! Moves and arithmetic. The result goes to `a`; the operands are `b` and `c`, or the constant `x`.

use quadra_ir::BinaryOp::{self, *};
use quadra_ir::UnaryOp::{self, *};
use quadra_ir::{Const, Kind};

use super::Mode::{self, Constant, InSlot, Latest};
use super::{Instr, OrSlow, Slot, Source, handler, specialize};
use crate::word::Word;

pub(crate) fn copy(to: Slot, from: Source) -> Instr {
    let (b, x) = from.split();
    let run = specialize!(MODE: Mode = from.mode(), [InSlot, Constant] => handler!(|cpu| {
        let Instr { b, x, .. } = cpu.instr();
        cpu.result(cpu.operand::<u64>(MODE, b, x))
    }));
    Instr { a: to, b, x, ..Instr::new(run) }
}

/// `op` must apply to `kind`, and the operand be no constant.
pub(crate) fn unary(op: UnaryOp, kind: Kind, to: Slot, from: Source) -> Instr {
    macro_rules! on {
        ($ty:ty, $ops:tt) => {
            specialize!(OP: UnaryOp = op, $ops => specialize!(MODE: Mode = from.mode(), [InSlot, Latest] =>
                handler!(|cpu| {
                    let value = Const::from(cpu.operand::<$ty>(MODE, cpu.instr().b, 0));
                    cpu.result(OP.fold(value).and_then(number_word).or_slow()?)
                })
            ))
        };
    }
    let run = match kind {
        Kind::Long => on!(i64, [Neg, ToInt, ToFloat, ToDouble]),
        Kind::Float => on!(f32, [Neg, ToInt, ToLong, ToDouble]),
        Kind::Double => on!(f64, [Neg, ToInt, ToLong, ToFloat]),
        Kind::Int | Kind::Ref => {
            on!(i32, [Neg, ToLong, ToFloat, ToDouble, ToByte, ToChar, ToShort])
        }
    };
    Instr { a: to, b: from.split().0, ..Instr::new(run) }
}

/// `op` must apply to `kind`, and the operands' modes be among those listed.
/// A zero divisor is left to the slow path.
pub(crate) fn binary(op: BinaryOp, kind: Kind, to: Slot, lhs: Source, rhs: Source) -> Instr {
    let modes = (lhs.mode(), rhs.mode());
    macro_rules! on {
        ($ty:ty, $ops:tt, |$a:ident, $b:ident| $result:expr) => {
            specialize!(OP: BinaryOp = op, $ops => specialize!(
                MODES: (Mode, Mode) = modes,
                [
                    (InSlot, InSlot), (InSlot, Constant), (InSlot, Latest),
                    (Latest, InSlot), (Latest, Constant), (Constant, InSlot)
                ] =>
                handler!(|cpu| {
                    let Instr { b, c, x, .. } = cpu.instr();
                    let $a: $ty = cpu.operand(MODES.0, b, x);
                    let $b: $ty = cpu.operand(MODES.1, c, x);
                    cpu.result($result)
                })
            ))
        };
    }
    macro_rules! integral {
        ($ty:ty, $method:ident) => {
            on!($ty, [Add, Sub, Mul, Div, Rem, And, Or, Xor, Shl, Shr, Ushr], |a, b| {
                OP.$method(a, b).or_slow()?
            })
        };
    }
    let run = match (kind, op.is_comparison()) {
        (Kind::Int | Kind::Ref, _) => integral!(i32, on_ints),
        (Kind::Long, false) => integral!(i64, on_longs),
        (Kind::Long, true) => on!(i64, [Cmp], |a, b| OP.compare(a, b)),
        (Kind::Float, false) => {
            on!(f32, [Add, Sub, Mul, Div, Rem], |a, b| OP.on_floats(a, b).or_slow()?)
        }
        (Kind::Float, true) => on!(f32, [CmpL, CmpG], |a, b| OP.compare(a, b)),
        (Kind::Double, false) => {
            on!(f64, [Add, Sub, Mul, Div, Rem], |a, b| OP.on_doubles(a, b).or_slow()?)
        }
        (Kind::Double, true) => on!(f64, [CmpL, CmpG], |a, b| OP.compare(a, b)),
    };
    let ((b, left), (c, right)) = (lhs.split(), rhs.split());
    Instr { a: to, b, c, x: left | right, ..Instr::new(run) }
}

/// The word of a constant, unless it is a string.
#[inline(always)]
pub(crate) fn number_word(value: Const) -> Option<u64> {
    match value {
        Const::Int(value) => Some(value.to_word()),
        Const::Long(value) => Some(value.to_word()),
        Const::Float(bits) => Some(bits.into()),
        Const::Double(bits) => Some(bits),
        Const::Null => Some(0),
        Const::String(_) => None,
    }
}
