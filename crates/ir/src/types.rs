//! The kinds of registers, and the types of fields, parameters and array elements.

use std::fmt;

use crate::{MethodType, Symbol};

/// What a register holds. Booleans, bytes, chars and shorts are ints.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[expect(missing_docs)]
pub enum Kind {
    Int,
    Long,
    Float,
    Double,
    Ref,
}

impl Kind {
    /// Whether this is `int` or `long`.
    pub fn is_integral(self) -> bool {
        matches!(self, Self::Int | Self::Long)
    }

    /// Whether this is `float` or `double`.
    pub fn is_floating(self) -> bool {
        matches!(self, Self::Float | Self::Double)
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Int => "int",
            Self::Long => "long",
            Self::Float => "float",
            Self::Double => "double",
            Self::Ref => "reference",
        })
    }
}

/// A declared type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs)]
pub enum Type {
    Boolean,
    Byte,
    Char,
    Short,
    Int,
    Long,
    Float,
    Double,
    /// A class or array class by name: `java/lang/String`, `[I`, `[Ljava/lang/String;`.
    Object(Symbol),
}

const PRIMITIVES: [(Type, u8, &str); 8] = [
    (Type::Boolean, b'Z', "boolean"),
    (Type::Byte, b'B', "byte"),
    (Type::Char, b'C', "char"),
    (Type::Short, b'S', "short"),
    (Type::Int, b'I', "int"),
    (Type::Long, b'J', "long"),
    (Type::Float, b'F', "float"),
    (Type::Double, b'D', "double"),
];

impl Type {
    /// The kind of the registers that hold this type.
    #[inline]
    pub fn kind(self) -> Kind {
        self.element().kind()
    }

    /// How an array stores this type.
    #[inline]
    pub fn element(self) -> Element {
        match self {
            Self::Boolean | Self::Byte => Element::Byte,
            Self::Char => Element::Char,
            Self::Short => Element::Short,
            Self::Int => Element::Int,
            Self::Long => Element::Long,
            Self::Float => Element::Float,
            Self::Double => Element::Double,
            Self::Object(_) => Element::Ref,
        }
    }

    /// The name of the class, unless this is a primitive type.
    pub fn class_name(self) -> Option<Symbol> {
        match self {
            Self::Object(name) => Some(name),
            _ => None,
        }
    }

    /// The primitive type with this descriptor letter.
    pub fn from_letter(letter: u8) -> Option<Self> {
        PRIMITIVES.iter().find(|row| row.1 == letter).map(|row| row.0)
    }

    /// The descriptor letter of a primitive type.
    pub fn letter(self) -> Option<char> {
        PRIMITIVES.iter().find(|row| row.0 == self).map(|row| char::from(row.1))
    }

    /// The Java keyword of a primitive type.
    pub fn keyword(self) -> Option<&'static str> {
        PRIMITIVES.iter().find(|row| row.0 == self).map(|row| row.2)
    }
}

/// The element of an array access.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[expect(missing_docs)]
pub enum Element {
    /// A byte or a boolean: as in bytecode, only the array knows which.
    Byte,
    Char,
    Short,
    Int,
    Long,
    Float,
    Double,
    Ref,
}

impl Element {
    /// The kind of the registers that hold such an element.
    #[inline]
    pub fn kind(self) -> Kind {
        match self {
            Self::Byte | Self::Char | Self::Short | Self::Int => Kind::Int,
            Self::Long => Kind::Long,
            Self::Float => Kind::Float,
            Self::Double => Kind::Double,
            Self::Ref => Kind::Ref,
        }
    }
}

/// A method's name and type: what one method must share with another to override it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs)]
pub struct Signature {
    pub name: Symbol,
    pub ty: MethodType,
}

/// A parsed method descriptor.
#[derive(Debug)]
pub struct Prototype {
    /// The parameters, without any receiver.
    pub params: Box<[Type]>,
    /// `None` for `void`.
    pub result: Option<Type>,
}
