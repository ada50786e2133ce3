//! The vocabulary that the printer and the parser share.

use crate::{BinaryOp, CallKind, Cond, Element, FieldAccess, Flags, UnaryOp};

pub(super) type Words<T> = &'static [(&'static str, T)];

pub(super) fn spell<T: PartialEq>(words: Words<T>, value: T) -> &'static str {
    words.iter().find(|row| row.1 == value).expect("the table lists every value").0
}

pub(super) const UNARY: Words<UnaryOp> = &[
    ("negate", UnaryOp::Neg),
    ("to_int", UnaryOp::ToInt),
    ("to_long", UnaryOp::ToLong),
    ("to_float", UnaryOp::ToFloat),
    ("to_double", UnaryOp::ToDouble),
    ("to_byte", UnaryOp::ToByte),
    ("to_char", UnaryOp::ToChar),
    ("to_short", UnaryOp::ToShort),
];

// In this table and the next, a sign comes before those that it starts with.
pub(super) const BINARY: Words<BinaryOp> = &[
    ("+", BinaryOp::Add),
    ("-", BinaryOp::Sub),
    ("*", BinaryOp::Mul),
    ("/", BinaryOp::Div),
    ("%", BinaryOp::Rem),
    ("&", BinaryOp::And),
    ("|", BinaryOp::Or),
    ("^", BinaryOp::Xor),
    ("<<", BinaryOp::Shl),
    (">>>", BinaryOp::Ushr),
    (">>", BinaryOp::Shr),
    ("cmp", BinaryOp::Cmp),
    ("cmpl", BinaryOp::CmpL),
    ("cmpg", BinaryOp::CmpG),
];

pub(super) const CONDS: Words<Cond> = &[
    ("==", Cond::Eq),
    ("!=", Cond::Ne),
    ("<=", Cond::Le),
    ("<", Cond::Lt),
    (">=", Cond::Ge),
    (">", Cond::Gt),
    ("!<=", Cond::NotLe),
    ("!<", Cond::NotLt),
    ("!>=", Cond::NotGe),
    ("!>", Cond::NotGt),
];

pub(super) const ELEMENTS: Words<Element> = &[
    ("byte", Element::Byte),
    ("char", Element::Char),
    ("short", Element::Short),
    ("int", Element::Int),
    ("long", Element::Long),
    ("float", Element::Float),
    ("double", Element::Double),
    ("ref", Element::Ref),
];

/// Each kind of call, with whether its reference is to an interface's method.
pub(super) const CALLS: Words<(CallKind, bool)> = &[
    ("static", (CallKind::Static, false)),
    ("static_interface", (CallKind::Static, true)),
    ("special", (CallKind::Special, false)),
    ("special_interface", (CallKind::Special, true)),
    ("virtual", (CallKind::Virtual, false)),
    ("virtual_interface", (CallKind::Virtual, true)),
    ("interface", (CallKind::Interface, true)),
    ("interface_class", (CallKind::Interface, false)),
    ("direct", (CallKind::Direct, false)),
    ("direct_interface", (CallKind::Direct, true)),
];

pub(super) const ACCESSES: Words<FieldAccess> = &[
    ("get", FieldAccess::Get),
    ("put", FieldAccess::Put),
    ("get_static", FieldAccess::GetStatic),
    ("put_static", FieldAccess::PutStatic),
];

/// The declarations that a flag can be on.
pub(super) const CLASS: u8 = 1;
pub(super) const FIELD: u8 = 2;
pub(super) const METHOD: u8 = 4;

pub(super) const FLAGS: Words<(Flags, u8)> = &[
    ("public", (Flags::PUBLIC, CLASS | FIELD | METHOD)),
    ("private", (Flags::PRIVATE, FIELD | METHOD)),
    ("protected", (Flags::PROTECTED, FIELD | METHOD)),
    ("static", (Flags::STATIC, FIELD | METHOD)),
    ("final", (Flags::FINAL, CLASS | FIELD | METHOD)),
    ("synchronized", (Flags::SYNCHRONIZED, METHOD)),
    ("volatile", (Flags::VOLATILE, FIELD)),
    ("bridge", (Flags::BRIDGE, METHOD)),
    ("transient", (Flags::TRANSIENT, FIELD)),
    ("varargs", (Flags::VARARGS, METHOD)),
    ("native", (Flags::NATIVE, METHOD)),
    ("abstract", (Flags::ABSTRACT, CLASS | METHOD)),
    ("strict", (Flags::STRICT, METHOD)),
    ("synthetic", (Flags::SYNTHETIC, CLASS | FIELD | METHOD)),
    ("annotation", (Flags::ANNOTATION, CLASS)),
    ("enum", (Flags::ENUM, CLASS | FIELD)),
];

/// Whether a register of this name must be quoted, because a quad can start with the word.
pub(super) fn is_keyword(word: &str) -> bool {
    const OTHERS: &[&str] = &[
        "array_length",
        "catch",
        "check_bounds",
        "check_cast",
        "check_null",
        "check_size",
        "check_store",
        "check_zero",
        "const",
        "fall_to",
        "goto",
        "has_class",
        "if",
        "init_class",
        "instanceof",
        "invoke",
        "monitor_enter",
        "monitor_exit",
        "new",
        "new_array",
        "new_multi_array",
        "null",
        "phi",
        "return",
        "static",
        "switch",
        "throw",
    ];
    OTHERS.contains(&word) || UNARY.iter().any(|row| row.0 == word)
}

pub(super) fn is_identifier_char(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '$')
}
