//! Identities of Java's arithmetic. Those of floats and doubles are left alone: NaN and the two
//! zeros break nearly all of them.

use quadra_ir::{BinaryOp, Body, Cond, Const, Element, Kind, Op, Operand, UnaryOp};

use crate::analysis::{Definitions, limits};

pub(super) enum Simpler {
    /// The quad gives this.
    Value(Operand),
    /// The check passes.
    Nothing,
    /// This does the same, and may be simplified further.
    Op(Op),
}

#[inline]
pub(super) fn simpler(body: &Body, definitions: &Definitions, op: &Op) -> Option<Simpler> {
    let algebra = Algebra { body, definitions };
    match *op {
        Op::Move { value } => Some(Simpler::Value(value)),
        Op::Unary { op, value } => algebra.unary(op, value),
        Op::Binary { op, lhs, rhs } => algebra.binary(op, lhs, rhs),
        Op::Branch { cond, lhs, rhs, target } => {
            let (cond, lhs, rhs) = algebra.test(cond, lhs, rhs)?;
            Some(Simpler::Op(Op::Branch { cond, lhs, rhs, target }))
        }
        Op::NullCheck { value } => {
            matches!(algebra.op(value)?, Op::New { .. } | Op::NewArray { .. })
                .then_some(Simpler::Nothing)
        }
        Op::ZeroCheck { value } => integer(value).filter(|&it| it != 0).map(|_| Simpler::Nothing),
        Op::SizeCheck { value } => integer(value).filter(|&it| it >= 0).map(|_| Simpler::Nothing),
        Op::ArrayLength { array } => match algebra.op(array)? {
            Op::NewArray { length, .. } => Some(Simpler::Value(*length)),
            Op::NewMultiArray { lengths, .. } => Some(Simpler::Value(lengths[0])),
            _ => None,
        },
        Op::ArrayStore { element, array, index, value } => match (element, algebra.op(value)?) {
            (Element::Byte, &Op::Unary { op: UnaryOp::ToByte, value })
            | (Element::Char, &Op::Unary { op: UnaryOp::ToChar, value })
            | (Element::Short, &Op::Unary { op: UnaryOp::ToShort, value }) => {
                Some(Simpler::Op(Op::ArrayStore { element, array, index, value }))
            }
            _ => None,
        },
        _ => None,
    }
}

fn integer(value: Operand) -> Option<i64> {
    match value.constant()? {
        Const::Int(value) => Some(value.into()),
        Const::Long(value) => Some(value),
        _ => None,
    }
}

struct Algebra<'a> {
    body: &'a Body,
    definitions: &'a Definitions,
}

impl Algebra<'_> {
    fn op(&self, value: Operand) -> Option<&Op> {
        self.definitions.op(self.body, value)
    }

    fn is_within(&self, value: Operand, least: i64, most: i64) -> bool {
        self.body.kind(value) == Kind::Int && {
            let limits = limits(self.body, self.definitions, value);
            least <= limits.0 && limits.1 <= most
        }
    }

    fn unary(&self, op: UnaryOp, value: Operand) -> Option<Simpler> {
        if let Some(constant) = value.constant() {
            return op.fold(constant).map(|folded| Simpler::Value(folded.into()));
        }
        let same = match (op, self.op(value)) {
            (UnaryOp::ToByte, _) if self.is_within(value, i8::MIN.into(), i8::MAX.into()) => value,
            (UnaryOp::ToShort, _) if self.is_within(value, i16::MIN.into(), i16::MAX.into()) => {
                value
            }
            (UnaryOp::ToChar, _) if self.is_within(value, 0, u16::MAX.into()) => value,
            (UnaryOp::Neg, Some(&Op::Unary { op: UnaryOp::Neg, value }))
                if self.body.kind(value).is_integral() =>
            {
                value
            }
            (UnaryOp::ToInt, Some(&Op::Unary { op: UnaryOp::ToLong, value }))
                if self.body.kind(value) == Kind::Int =>
            {
                value
            }
            _ => return None,
        };
        Some(Simpler::Value(same))
    }

    fn binary(&self, op: BinaryOp, lhs: Operand, rhs: Operand) -> Option<Simpler> {
        let kind = self.body.kind(lhs);
        match (lhs.constant(), rhs.constant()) {
            (Some(lhs), Some(rhs)) => op.fold(lhs, rhs).map(|folded| Simpler::Value(folded.into())),
            _ if !kind.is_integral() || op.is_comparison() => None,
            (Some(_), None) if op.is_commutative() => {
                Some(Simpler::Op(Op::Binary { op, lhs: rhs, rhs: lhs }))
            }
            (_, Some(constant)) => self.with_constant(op, lhs, constant),
            (_, None) => self.cancelled(op, lhs, rhs).map(Simpler::Value),
        }
    }

    fn cancelled(&self, op: BinaryOp, lhs: Operand, rhs: Operand) -> Option<Operand> {
        let parts = |value, wanted| match *self.op(value)? {
            Op::Binary { op, lhs, rhs } if op == wanted => Some((lhs, rhs)),
            _ => None,
        };
        let other =
            |(a, b): (Operand, Operand), one| [(a, b), (b, a)].into_iter().find(|it| it.0 == one);
        match op {
            BinaryOp::And | BinaryOp::Or if lhs == rhs => Some(lhs),
            BinaryOp::Sub | BinaryOp::Xor if lhs == rhs => {
                Some(Const::zero(self.body.kind(lhs)).into())
            }
            BinaryOp::Sub => other(parts(lhs, BinaryOp::Add)?, rhs).map(|it| it.1),
            BinaryOp::Add => {
                [(lhs, rhs), (rhs, lhs)].into_iter().find_map(|(difference, added)| {
                    parts(difference, BinaryOp::Sub).filter(|it| it.1 == added).map(|it| it.0)
                })
            }
            _ => None,
        }
    }

    fn with_constant(&self, op: BinaryOp, lhs: Operand, constant: Const) -> Option<Simpler> {
        let (kind, number) = (self.body.kind(lhs), integer(constant.into())?);
        let value = |value: Operand| Some(Simpler::Value(value));
        let rewritten =
            |op, lhs, rhs: Const| Some(Simpler::Op(Op::Binary { op, lhs, rhs: rhs.into() }));
        let is_low_mask = number > 0 && number & number.wrapping_add(1) == 0;
        match (op, number) {
            _ if op.is_shift() => {
                (number & if kind == Kind::Int { 31 } else { 63 } == 0).then(|| value(lhs))?
            }
            (BinaryOp::Add | BinaryOp::Sub | BinaryOp::Or | BinaryOp::Xor, 0)
            | (BinaryOp::Mul | BinaryOp::Div, 1)
            | (BinaryOp::And, -1) => value(lhs),
            (BinaryOp::Mul | BinaryOp::And, 0) | (BinaryOp::Rem, 1 | -1) => {
                value(Const::zero(kind).into())
            }
            (BinaryOp::Or, -1) => value(constant.into()),
            (BinaryOp::And, _) if is_low_mask && self.is_within(lhs, 0, number) => value(lhs),
            (BinaryOp::Sub, _) => rewritten(BinaryOp::Add, lhs, UnaryOp::Neg.fold(constant)?),
            // On integers, the commutative operators are also associative.
            _ => match *self.op(lhs)? {
                Op::Binary { op: inner, lhs, rhs: Operand::Const(first) }
                    if inner == op && op.is_commutative() =>
                {
                    rewritten(op, lhs, op.fold(first, constant)?)
                }
                _ => None,
            },
        }
    }

    /// A constant goes to the right, and a comparison joins the branch that tests it.
    fn test(&self, cond: Cond, lhs: Operand, rhs: Operand) -> Option<(Cond, Operand, Operand)> {
        match (lhs, rhs) {
            (Operand::Const(_), Operand::Reg(_)) => Some((cond.swapped(), rhs, lhs)),
            (Operand::Reg(_), _) if lhs == rhs && !self.body.kind(lhs).is_floating() => {
                Some((cond, 0.into(), 0.into()))
            }
            (_, Operand::Const(Const::Int(0))) => match *self.op(lhs)? {
                Op::Binary { op: BinaryOp::Cmp, lhs, rhs } => Some((cond, lhs, rhs)),
                Op::Binary { op: BinaryOp::Xor | BinaryOp::Sub, lhs, rhs }
                    if matches!(cond, Cond::Eq | Cond::Ne) =>
                {
                    rhs.constant().map(|_| (cond, lhs, rhs))
                }
                _ => None,
            },
            _ => None,
        }
    }
}
