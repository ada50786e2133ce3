//! Java's arithmetic (JVMS 2.8 and 6.5), for the constant folder and the interpreter alike.
//!
//! The typed methods are always inlined, so a call with a constant operator compiles to that one
//! operation.

use crate::{Const, Kind};

/// An operation on one number. Its operand's kind picks the instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[expect(missing_docs)]
pub enum UnaryOp {
    Neg,
    ToInt,
    ToLong,
    ToFloat,
    ToDouble,
    ToByte,
    ToChar,
    ToShort,
}

/// An operation on two numbers of one kind. A shift's distance is always an int.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[expect(missing_docs)]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    And,
    Or,
    Xor,
    Shl,
    Shr,
    Ushr,
    /// Compares longs, giving -1, 0 or 1.
    Cmp,
    /// Compares floats or doubles; NaN gives -1.
    CmpL,
    /// Compares floats or doubles; NaN gives 1.
    CmpG,
}

/// The test of a branch. References allow `Eq` and `Ne`. The four `Not` tests are for floats and
/// doubles only: like `Ne`, and unlike the rest, they hold when an operand is NaN.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[expect(missing_docs)]
pub enum Cond {
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
    NotLt,
    NotLe,
    NotGt,
    NotGe,
}

impl UnaryOp {
    /// The kind of the result, or `None` if the operation does not apply to `operand`.
    #[inline(always)]
    pub fn result_kind(self, operand: Kind) -> Option<Kind> {
        let converted = |to| (operand != to).then_some(to);
        match self {
            _ if operand == Kind::Ref => None,
            Self::Neg => Some(operand),
            Self::ToInt => converted(Kind::Int),
            Self::ToLong => converted(Kind::Long),
            Self::ToFloat => converted(Kind::Float),
            Self::ToDouble => converted(Kind::Double),
            Self::ToByte | Self::ToChar | Self::ToShort => {
                (operand == Kind::Int).then_some(Kind::Int)
            }
        }
    }

    /// The result, or `None` if the operation does not apply to `value`.
    #[inline(always)]
    pub fn fold(self, value: Const) -> Option<Const> {
        // Rust's `as` rounds, saturates and maps NaN to zero just as Java's conversions do.
        macro_rules! convert {
            ($x:expr, $negated:expr) => {
                match self {
                    Self::Neg => $negated.into(),
                    Self::ToInt => ($x as i32).into(),
                    Self::ToLong => ($x as i64).into(),
                    Self::ToFloat => ($x as f32).into(),
                    Self::ToDouble => ($x as f64).into(),
                    Self::ToByte => i32::from($x as i8).into(),
                    Self::ToChar => i32::from($x as u16).into(),
                    Self::ToShort => i32::from($x as i16).into(),
                }
            };
        }
        self.result_kind(value.kind())?;
        Some(match value {
            Const::Int(x) => convert!(x, x.wrapping_neg()),
            Const::Long(x) => convert!(x, x.wrapping_neg()),
            Const::Float(x) => convert!(f32::from_bits(x), -f32::from_bits(x)),
            Const::Double(x) => convert!(f64::from_bits(x), -f64::from_bits(x)),
            Const::Null | Const::String(_) => return None,
        })
    }
}

macro_rules! integral {
    ($name:ident, $signed:ty, $unsigned:ty) => {
        /// The result, or `None` for a zero divisor or an operator that gives another kind.
        #[inline(always)]
        pub fn $name(self, a: $signed, b: $signed) -> Option<$signed> {
            Some(match self {
                Self::Add => a.wrapping_add(b),
                Self::Sub => a.wrapping_sub(b),
                Self::Mul => a.wrapping_mul(b),
                Self::Div | Self::Rem if b == 0 => return None,
                Self::Div => a.wrapping_div(b),
                Self::Rem => a.wrapping_rem(b),
                Self::And => a & b,
                Self::Or => a | b,
                Self::Xor => a ^ b,
                Self::Shl => a.wrapping_shl(b as u32),
                Self::Shr => a.wrapping_shr(b as u32),
                Self::Ushr => (a as $unsigned).wrapping_shr(b as u32) as $signed,
                Self::Cmp | Self::CmpL | Self::CmpG => return None,
            })
        }
    };
}

macro_rules! floating {
    ($name:ident, $float:ty) => {
        /// The result, or `None` for an operator that does not give this kind.
        #[inline(always)]
        pub fn $name(self, a: $float, b: $float) -> Option<$float> {
            match self {
                Self::Add => Some(a + b),
                Self::Sub => Some(a - b),
                Self::Mul => Some(a * b),
                Self::Div => Some(a / b),
                Self::Rem => Some(a % b),
                _ => None,
            }
        }
    };
}

impl BinaryOp {
    integral!(on_ints, i32, u32);
    integral!(on_longs, i64, u64);
    floating!(on_floats, f32);
    floating!(on_doubles, f64);

    /// The result of `Cmp`, `CmpL` or `CmpG`.
    #[inline(always)]
    pub fn compare<T: PartialOrd>(self, a: T, b: T) -> i32 {
        a.partial_cmp(&b).map_or(if self == Self::CmpG { 1 } else { -1 }, |order| order as i32)
    }

    /// Whether this is one of the three shifts.
    pub fn is_shift(self) -> bool {
        matches!(self, Self::Shl | Self::Shr | Self::Ushr)
    }

    /// Whether this is one of the three comparisons.
    pub fn is_comparison(self) -> bool {
        matches!(self, Self::Cmp | Self::CmpL | Self::CmpG)
    }

    /// Whether the operands may be swapped.
    pub fn is_commutative(self) -> bool {
        matches!(self, Self::Add | Self::Mul | Self::And | Self::Or | Self::Xor)
    }

    /// The kind of the result, or `None` if the operation does not apply to these kinds.
    pub fn result_kind(self, lhs: Kind, rhs: Kind) -> Option<Kind> {
        let applies = match self {
            Self::Add | Self::Sub | Self::Mul | Self::Div | Self::Rem => lhs != Kind::Ref,
            Self::And | Self::Or | Self::Xor | Self::Shl | Self::Shr | Self::Ushr => {
                lhs.is_integral()
            }
            Self::Cmp => lhs == Kind::Long,
            Self::CmpL | Self::CmpG => lhs.is_floating(),
        };
        let expected_rhs = if self.is_shift() { Kind::Int } else { lhs };
        let result = if self.is_comparison() { Kind::Int } else { lhs };
        (applies && rhs == expected_rhs).then_some(result)
    }

    /// The result, or `None` for a zero divisor or operands of the wrong kinds.
    pub fn fold(self, lhs: Const, rhs: Const) -> Option<Const> {
        macro_rules! apply {
            ($method:ident, $a:expr, $b:expr) => {
                match self.is_comparison() {
                    true => Some(self.compare($a, $b).into()),
                    false => self.$method($a, $b).map(Const::from),
                }
            };
        }
        self.result_kind(lhs.kind(), rhs.kind())?;
        match (lhs, rhs) {
            (Const::Int(a), Const::Int(b)) => apply!(on_ints, a, b),
            (Const::Long(a), Const::Long(b)) => apply!(on_longs, a, b),
            (Const::Long(a), Const::Int(b)) => apply!(on_longs, a, i64::from(b)),
            (Const::Float(a), Const::Float(b)) => {
                apply!(on_floats, f32::from_bits(a), f32::from_bits(b))
            }
            (Const::Double(a), Const::Double(b)) => {
                apply!(on_doubles, f64::from_bits(a), f64::from_bits(b))
            }
            _ => None,
        }
    }
}

impl Cond {
    /// Whether `a` and `b` pass the test.
    #[inline(always)]
    #[expect(clippy::neg_cmp_op_on_partial_ord, reason = "the `Not` tests must hold for NaN")]
    pub fn holds<T: PartialOrd>(self, a: T, b: T) -> bool {
        match self {
            Self::Eq => a == b,
            Self::Ne => a != b,
            Self::Lt => a < b,
            Self::Le => a <= b,
            Self::Gt => a > b,
            Self::Ge => a >= b,
            Self::NotLt => !(a < b),
            Self::NotLe => !(a <= b),
            Self::NotGt => !(a > b),
            Self::NotGe => !(a >= b),
        }
    }

    /// Whether operands of this kind can be tested so.
    pub fn applies_to(self, kind: Kind) -> bool {
        match self {
            Self::Eq | Self::Ne => true,
            Self::Lt | Self::Le | Self::Gt | Self::Ge => kind != Kind::Ref,
            Self::NotLt | Self::NotLe | Self::NotGt | Self::NotGe => kind.is_floating(),
        }
    }

    /// The test that holds for operands of `kind` exactly when this one fails.
    pub fn negated(self, kind: Kind) -> Self {
        let pick = |ordered, unordered| if kind.is_floating() { unordered } else { ordered };
        match self {
            Self::Eq => Self::Ne,
            Self::Ne => Self::Eq,
            Self::Lt => pick(Self::Ge, Self::NotLt),
            Self::Le => pick(Self::Gt, Self::NotLe),
            Self::Gt => pick(Self::Le, Self::NotGt),
            Self::Ge => pick(Self::Lt, Self::NotGe),
            Self::NotLt => Self::Lt,
            Self::NotLe => Self::Le,
            Self::NotGt => Self::Gt,
            Self::NotGe => Self::Ge,
        }
    }

    /// The same test with its operands exchanged.
    pub fn swapped(self) -> Self {
        match self {
            Self::Eq | Self::Ne => self,
            Self::Lt => Self::Gt,
            Self::Le => Self::Ge,
            Self::Gt => Self::Lt,
            Self::Ge => Self::Le,
            Self::NotLt => Self::NotGt,
            Self::NotLe => Self::NotGe,
            Self::NotGt => Self::NotLt,
            Self::NotGe => Self::NotLe,
        }
    }

    /// The outcome, or `None` for operands of the wrong kinds.
    pub fn fold(self, lhs: Const, rhs: Const) -> Option<bool> {
        if lhs.kind() != rhs.kind() || !self.applies_to(lhs.kind()) {
            return None;
        }
        Some(match (lhs, rhs) {
            (Const::Int(a), Const::Int(b)) => self.holds(a, b),
            (Const::Long(a), Const::Long(b)) => self.holds(a, b),
            (Const::Float(a), Const::Float(b)) => self.holds(f32::from_bits(a), f32::from_bits(b)),
            (Const::Double(a), Const::Double(b)) => {
                self.holds(f64::from_bits(a), f64::from_bits(b))
            }
            // String constants are interned, so equal text is one object.
            _ => (lhs == rhs) == (self == Self::Eq),
        })
    }
}
