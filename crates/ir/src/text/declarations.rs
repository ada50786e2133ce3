//! Printing of names, constants, and the declarations around bodies.

use std::fmt::Write;

use super::escape;
use super::words::{self, ACCESSES, CALLS, FLAGS, spell};
use crate::{
    Bootstrap, CallKind, ClassId, ClassRef, Const, FieldRef, Flags, Handle, Loadable, MethodId,
    MethodRef, Program, Signature, Symbol, Type,
};

/// The lines that open a class and declare its fields. Its methods and a `}` should follow.
pub fn print_class_header(program: &Program, id: ClassId) -> String {
    let (class, names) = (program.class(id), Names(program));
    let list = |list: &[Symbol]| join(list.iter().map(|&it| names.class_name(it)));
    let mut out = match class.flags.is_interface() {
        true => flags(class.flags - Flags::ABSTRACT, words::CLASS) + "interface ",
        false => flags(class.flags, words::CLASS) + "class ",
    } + &names.class_name(class.name);
    if let Some(parent) = class.superclass.filter(|&it| it != program.well_known().object) {
        _ = write!(out, " extends {}", names.class_name(parent));
    }
    if !class.interfaces.is_empty() {
        _ = write!(out, " implements {}", list(&class.interfaces));
    }
    if let Some(permitted) = class.permitted_subclasses.as_ref().filter(|it| !it.is_empty()) {
        _ = write!(out, " permits {}", list(permitted));
    }
    out += " {\n";
    if let Some(file) = class.source_file {
        _ = writeln!(out, "  source {}", escape::name(program.text(file)).replace("\\u{2e}", "."));
    }
    if let Some(host) = class.nest_host {
        _ = writeln!(out, "  nest_host {}", names.class_name(host));
    }
    if !class.nest_members.is_empty() {
        _ = writeln!(out, "  nest_members {}", list(&class.nest_members));
    }
    for field in program.fields(id).iter().map(|&it| program.field(it)) {
        let value = field.constant.map(|it| format!(" = {}", names.constant(it)));
        let (flags, name) = (flags(field.flags, words::FIELD), names.typed(field.name, field.ty));
        _ = writeln!(out, "  {flags}field {name}{}", value.unwrap_or_default());
    }
    out
}

/// A method's flags and name, which are the whole declaration of one that has no body.
pub fn print_method_header(program: &Program, method: MethodId) -> String {
    let declared = program.try_method(method).map_or(Flags::empty(), |it| it.flags);
    flags(declared, words::METHOD) + "method " + &Names(program).method(method)
}

fn flags(flags: Flags, declaration: u8) -> String {
    let set = FLAGS.iter().filter(|(_, (flag, on))| on & declaration != 0 && flags.contains(*flag));
    set.flat_map(|(word, _)| [word, " "]).collect()
}

pub(super) fn join(items: impl Iterator<Item = impl AsRef<str>>) -> String {
    let mut out = String::new();
    for (index, item) in items.enumerate() {
        out += if index == 0 { "" } else { ", " };
        out += item.as_ref();
    }
    out
}

/// Spells the parts of a quad that do not depend on its body.
#[derive(Clone, Copy)]
pub(super) struct Names<'p>(pub(super) &'p Program);

impl Names<'_> {
    fn class_name(self, name: Symbol) -> String {
        escape::name(self.0.text(name)).replace('/', ".")
    }

    pub(super) fn class(self, class: ClassRef) -> String {
        self.class_name(self.0.class_ref_name(class))
    }

    fn typed(self, name: Symbol, ty: Type) -> String {
        let descriptor = self.0.type_descriptor(ty);
        format!("{}:{}", escape::name(self.0.text(name)), escape::descriptor(&descriptor))
    }

    pub(super) fn signature(self, Signature { name, ty }: Signature) -> String {
        [escape::name(self.0.text(name)), escape::descriptor(self.0.descriptor(ty))].concat()
    }

    pub(super) fn field(self, field: FieldRef) -> String {
        let name = self.0.field_ref_name(field);
        self.class(name.class) + "." + &self.typed(name.name, name.ty)
    }

    pub(super) fn method(self, method: MethodId) -> String {
        let class = self.0.class_symbol(self.0.method_class(method));
        self.class_name(class) + "." + &self.signature(self.0.signature(method))
    }

    fn method_ref(self, method: MethodRef) -> String {
        let name = self.0.method_ref_name(method);
        self.class(name.class) + "." + &self.signature(name.signature)
    }

    pub(super) fn call(self, kind: CallKind, method: MethodRef) -> String {
        let kind = spell(CALLS, (kind, self.0.method_ref_name(method).is_interface));
        format!("{kind} {}", self.method_ref(method))
    }

    pub(super) fn constant(self, constant: Const) -> String {
        // A sign marks NaN and infinity as numbers rather than registers.
        macro_rules! floating {
            ($float:ty, $bits:expr, $suffix:literal, $tag:literal) => {
                match <$float>::from_bits($bits) {
                    value if value.is_finite() => format!("{value:?}{}", $suffix),
                    value if value.is_infinite() => format!("{value:+}{}", $suffix),
                    _ if $bits == <$float>::NAN.to_bits() => format!("+NaN{}", $suffix),
                    _ => format!("{:#x}_{}", $bits, $tag),
                }
            };
        }
        match constant {
            Const::Int(value) => value.to_string(),
            Const::Long(value) => format!("{value}L"),
            Const::Float(bits) => floating!(f32, bits, "F", "F"),
            Const::Double(bits) => floating!(f64, bits, "", "D"),
            Const::Null => "null".into(),
            Const::String(string) => escape::string(self.0.string_units(string)),
        }
    }

    pub(super) fn loadable(self, loadable: &Loadable) -> String {
        match loadable {
            Loadable::Value(value) => self.constant(*value),
            Loadable::Class(class) => format!("class {}", self.class(*class)),
            Loadable::MethodType(ty) => {
                format!("type {}", escape::descriptor(self.0.descriptor(*ty)))
            }
            Loadable::Handle(handle) => format!("handle {}", self.handle(*handle)),
            Loadable::Dynamic(it) => {
                let name = self.typed(it.name, it.ty);
                format!("dynamic {} {name} {}", it.key, self.bootstrap(&it.bootstrap))
            }
        }
    }

    pub(super) fn bootstrap(self, bootstrap: &Bootstrap) -> String {
        let arguments = join(bootstrap.arguments.iter().map(|it| self.loadable(it)));
        format!("by {} [{arguments}]", self.handle(bootstrap.method))
    }

    fn handle(self, handle: Handle) -> String {
        match handle {
            Handle::Field(access, field) => {
                format!("{} {}", spell(ACCESSES, access), self.field(field))
            }
            Handle::Method(kind, method) => self.call(kind, method),
            Handle::Constructor(method) => format!("new {}", self.method_ref(method)),
        }
    }
}
