//! The untagged 64-bit words that registers, arguments and results travel in.

use quadra_ir::{Element, Type};

/// A value that fits a register. Those of 32 bits or fewer leave the upper half zero.
pub(crate) trait Word: Copy {
    fn from_word(word: u64) -> Self;
    fn to_word(self) -> u64;
}

macro_rules! words {
    ($($ty:ty: |$word:ident| $from:expr, |$value:ident| $to:expr;)*) => {$(
        impl Word for $ty {
            #[inline(always)]
            fn from_word($word: u64) -> Self {
                $from
            }

            #[inline(always)]
            fn to_word(self) -> u64 {
                let $value = self;
                $to
            }
        }
    )*};
}

words! {
    (): |_word| (), |_value| 0;
    bool: |word| word as u8 != 0, |value| value.into();
    i8: |word| word as i8, |value| i32::from(value).to_word();
    u16: |word| word as u16, |value| value.into();
    i16: |word| word as i16, |value| i32::from(value).to_word();
    i32: |word| word as i32, |value| (value as u32).into();
    u32: |word| word as u32, |value| value.into();
    i64: |word| word as i64, |value| value as u64;
    u64: |word| word, |value| value;
    f32: |word| f32::from_bits(word as u32), |value| value.to_bits().into();
    f64: |word| f64::from_bits(word), |value| value.to_bits();
    Ref: |word| Ref(word as u32), |value| value.0.into();
}

/// Converts each expression to a word, as the arguments of a call.
macro_rules! args {
    ($($value:expr),* $(,)?) => {
        &[$($crate::word::Word::to_word($value)),*]
    };
}
pub(crate) use args;

/// A reference: the address of an object in the heap, or zero. Objects never move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Ref(pub u32);

impl Ref {
    pub(crate) const NULL: Self = Self(0);

    #[inline(always)]
    pub(crate) fn is_null(self) -> bool {
        self.0 == 0
    }

    #[inline(always)]
    pub(crate) fn non_null(self) -> Option<Self> {
        (!self.is_null()).then_some(self)
    }

    /// The address `offset` bytes into the object. It wraps, so it cannot leave the heap.
    #[inline(always)]
    pub(crate) fn at(self, offset: u32) -> u32 {
        self.0.wrapping_add(offset)
    }
}

/// How a field or element is laid out in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Storage {
    Boolean,
    Byte,
    Char,
    Short,
    /// An int or a float.
    Single,
    /// A long or a double.
    Double,
    Ref,
}

impl Storage {
    #[inline(always)]
    pub(crate) const fn size(self) -> u32 {
        match self {
            Self::Boolean | Self::Byte => 1,
            Self::Char | Self::Short => 2,
            Self::Single | Self::Ref => 4,
            Self::Double => 8,
        }
    }

    /// The word that the first [`Self::size`] of `bytes` hold.
    #[inline(always)]
    pub(crate) fn decode(self, bytes: &[u8]) -> u64 {
        match self {
            Self::Boolean => bytes[0].into(),
            Self::Byte => (bytes[0] as i8).to_word(),
            Self::Char => u16::from_le_bytes(*first(bytes)).into(),
            Self::Short => i16::from_le_bytes(*first(bytes)).to_word(),
            Self::Single | Self::Ref => u32::from_le_bytes(*first(bytes)).into(),
            Self::Double => u64::from_le_bytes(*first(bytes)),
        }
    }

    /// Narrows `word` into the first [`Self::size`] of `bytes`.
    #[inline(always)]
    pub(crate) fn encode(self, word: u64, bytes: &mut [u8]) {
        match self {
            Self::Boolean => bytes[0] = word as u8 & 1,
            Self::Byte => bytes[0] = word as u8,
            Self::Char | Self::Short => *first_mut(bytes) = (word as u16).to_le_bytes(),
            Self::Single | Self::Ref => *first_mut(bytes) = (word as u32).to_le_bytes(),
            Self::Double => *first_mut(bytes) = word.to_le_bytes(),
        }
    }
}

// Unlike `copy_from_slice`, these never leave a call in a handler.
#[inline(always)]
fn first<const N: usize>(bytes: &[u8]) -> &[u8; N] {
    bytes.first_chunk().expect("the caller has checked the size")
}

#[inline(always)]
fn first_mut<const N: usize>(bytes: &mut [u8]) -> &mut [u8; N] {
    bytes.first_chunk_mut().expect("the caller has checked the size")
}

impl From<Element> for Storage {
    fn from(element: Element) -> Self {
        match element {
            Element::Byte => Self::Byte,
            Element::Char => Self::Char,
            Element::Short => Self::Short,
            Element::Int | Element::Float => Self::Single,
            Element::Long | Element::Double => Self::Double,
            Element::Ref => Self::Ref,
        }
    }
}

impl From<Type> for Storage {
    fn from(ty: Type) -> Self {
        if ty == Type::Boolean { Self::Boolean } else { ty.element().into() }
    }
}
