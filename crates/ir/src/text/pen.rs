//! Appends the parts of the text form to one string, with no string for each part.

use std::fmt::Write;

use super::escape;
use super::locals::Locals;
use super::words::{ACCESSES, CALLS, spell};
use crate::{
    BlockId, Bootstrap, CallKind, ClassRef, Const, FieldRef, Handle, Loadable, MethodId, MethodRef,
    MethodType, Operand, Program, Reg, Signature, Symbol, Type,
};

pub(super) struct Pen<'a> {
    pub(super) program: &'a Program,
    pub(super) locals: &'a Locals,
    pub(super) out: &'a mut String,
}

impl Pen<'_> {
    #[inline]
    pub(super) fn put(&mut self, part: impl Spell) {
        part.spell(self);
    }
}

/// Something that has a spelling. A tuple's is that of its members, one after another.
pub(super) trait Spell {
    fn spell(self, pen: &mut Pen<'_>);
}

/// Items with commas between them.
pub(super) struct List<I>(pub(super) I);

/// The name of a class.
pub(super) struct ClassName(pub(super) Symbol);

/// The name and type of a field or dynamic constant.
pub(super) struct Typed(pub(super) Symbol, pub(super) Type);

/// The kind of a call, and its method.
pub(super) struct Callee(pub(super) CallKind, pub(super) MethodRef);

impl<I: IntoIterator<Item: Spell>> Spell for List<I> {
    fn spell(self, pen: &mut Pen<'_>) {
        for (index, item) in self.0.into_iter().enumerate() {
            pen.put(((index > 0).then_some(", "), item));
        }
    }
}

impl<T: Spell> Spell for Option<T> {
    #[inline]
    fn spell(self, pen: &mut Pen<'_>) {
        self.into_iter().for_each(|part| pen.put(part));
    }
}

macro_rules! spell_tuples {
    () => {};
    ($first:ident $($rest:ident)*) => {
        impl<$first: Spell, $($rest: Spell),*> Spell for ($first, $($rest),*) {
            #[inline]
            #[expect(non_snake_case)]
            fn spell(self, pen: &mut Pen<'_>) {
                let ($first, $($rest),*) = self;
                pen.put($first);
                $(pen.put($rest);)*
            }
        }
        spell_tuples!($($rest)*);
    };
}

spell_tuples!(A B C D E F G H);

macro_rules! spellings {
    ($pen:ident; $($value:pat, $ty:ty => $spelling:expr,)*) => {$(
        impl Spell for $ty {
            #[inline]
            fn spell(self, $pen: &mut Pen<'_>) {
                let $value = self;
                $spelling
            }
        }
    )*};
}

spellings! {
    pen;
    text, &str => pen.out.push_str(text),
    number, i32 => pen.put(itoa::Buffer::new().format(number)),
    number, u32 => pen.put(itoa::Buffer::new().format(number)),
    reg, Reg => pen.put(pen.locals.reg(reg)),
    block, BlockId => match pen.locals.position(block) {
        Some(position) => pen.put(("B", position)),
        None => pen.put("removed"),
    },
    operand, &Operand => match *operand {
        Operand::Reg(reg) => pen.put(reg),
        Operand::Const(value) => pen.put(value),
    },
    name, Symbol => pen.put(&*escape::name(pen.program.text(name))),
    ClassName(name), ClassName => pen.put(&*escape::name(pen.program.text(name)).replace('/', ".")),
    class, ClassRef => pen.put(ClassName(pen.program.class_ref_name(class))),
    Typed(name, ty), Typed => {
        pen.put((name, ":", &*escape::descriptor(&pen.program.type_descriptor(ty))))
    },
    ty, MethodType => pen.put(&*escape::descriptor(pen.program.descriptor(ty))),
    Signature { name, ty }, Signature => pen.put((name, ty)),
    field, FieldRef => {
        let name = pen.program.field_ref_name(field);
        pen.put((name.class, ".", Typed(name.name, name.ty)))
    },
    method, MethodId => {
        let class = pen.program.class_symbol(pen.program.method_class(method));
        pen.put((ClassName(class), ".", pen.program.signature(method)))
    },
    method, MethodRef => {
        let name = pen.program.method_ref_name(method);
        pen.put((name.class, ".", name.signature))
    },
    Callee(kind, method), Callee => {
        let is_interface = pen.program.method_ref_name(method).is_interface;
        pen.put((spell(CALLS, (kind, is_interface)), " ", method))
    },
    handle, Handle => match handle {
        Handle::Field(access, field) => pen.put((spell(ACCESSES, access), " ", field)),
        Handle::Method(kind, method) => pen.put(Callee(kind, method)),
        Handle::Constructor(method) => pen.put(("new ", method)),
    },
    loadable, &Loadable => match loadable {
        Loadable::Value(value) => pen.put(*value),
        Loadable::Class(class) => pen.put(("class ", *class)),
        Loadable::MethodType(ty) => pen.put(("type ", *ty)),
        Loadable::Handle(handle) => pen.put(("handle ", *handle)),
        Loadable::Dynamic(it) => {
            pen.put(("dynamic ", it.key, " ", Typed(it.name, it.ty), " ", &it.bootstrap))
        }
    },
    it, &Bootstrap => pen.put(("by ", it.method, " [", List(&it.arguments), "]")),
}

impl Spell for Const {
    fn spell(self, pen: &mut Pen<'_>) {
        // A sign marks NaN and infinity as numbers rather than registers.
        macro_rules! floating {
            ($float:ty, $bits:expr, $suffix:literal, $tag:literal) => {
                _ = match <$float>::from_bits($bits) {
                    value if value.is_finite() => write!(pen.out, "{value:?}{}", $suffix),
                    value if value.is_infinite() => write!(pen.out, "{value:+}{}", $suffix),
                    _ if $bits == <$float>::NAN.to_bits() => write!(pen.out, "+NaN{}", $suffix),
                    _ => write!(pen.out, "{:#x}_{}", $bits, $tag),
                }
            };
        }
        match self {
            Const::Int(value) => pen.put(value),
            Const::Long(value) => pen.put((itoa::Buffer::new().format(value), "L")),
            Const::Float(bits) => floating!(f32, bits, "F", "F"),
            Const::Double(bits) => floating!(f64, bits, "", "D"),
            Const::Null => pen.put("null"),
            Const::String(string) => escape::string(pen.program.string_units(string), pen.out),
        }
    }
}
