//! What a quad reads: registers and constants.

use crate::{Kind, Reg, StringId};

/// A constant that needs no resolution. Floats are held as bits, so that NaN equals itself and
/// the two zeros differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs)]
pub enum Const {
    Int(i32),
    Long(i64),
    Float(u32),
    Double(u64),
    Null,
    String(StringId),
}

impl Const {
    /// The kind of the registers that can hold this constant.
    #[inline]
    pub fn kind(self) -> Kind {
        match self {
            Self::Int(_) => Kind::Int,
            Self::Long(_) => Kind::Long,
            Self::Float(_) => Kind::Float,
            Self::Double(_) => Kind::Double,
            Self::Null | Self::String(_) => Kind::Ref,
        }
    }

    /// The value of an unwritten field of this kind.
    pub fn zero(kind: Kind) -> Self {
        match kind {
            Kind::Int => Self::Int(0),
            Kind::Long => Self::Long(0),
            Kind::Float => Self::Float(0),
            Kind::Double => Self::Double(0),
            Kind::Ref => Self::Null,
        }
    }
}

/// A register or a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs)]
pub enum Operand {
    Reg(Reg),
    Const(Const),
}

impl Operand {
    /// The null constant.
    pub const NULL: Self = Self::Const(Const::Null);

    /// The register, if this is one.
    #[inline]
    pub fn reg(self) -> Option<Reg> {
        match self {
            Self::Reg(reg) => Some(reg),
            Self::Const(_) => None,
        }
    }

    /// The constant, if this is one.
    #[inline]
    pub fn constant(self) -> Option<Const> {
        match self {
            Self::Reg(_) => None,
            Self::Const(value) => Some(value),
        }
    }
}

impl From<Reg> for Operand {
    #[inline]
    fn from(reg: Reg) -> Self {
        Self::Reg(reg)
    }
}

impl<T: Into<Const>> From<T> for Operand {
    #[inline]
    fn from(value: T) -> Self {
        Self::Const(value.into())
    }
}

macro_rules! const_from {
    ($($value:ident: $ty:ty => $constant:expr,)*) => {$(
        impl From<$ty> for Const {
            #[inline]
            fn from($value: $ty) -> Self {
                $constant
            }
        }
    )*};
}

const_from! {
    value: i32 => Const::Int(value),
    value: i64 => Const::Long(value),
    value: f32 => Const::Float(value.to_bits()),
    value: f64 => Const::Double(value.to_bits()),
    value: StringId => Const::String(value),
}
