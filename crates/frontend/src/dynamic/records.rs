//! A record's `toString`, `hashCode` and `equals` (`ObjectMethods`).

use quadra_ir::{
    BinaryOp, CallKind, ClassId, ClassRef, Cond, DynamicSite, FieldAccess, FieldRef, Handle, Kind,
    Loadable, Op, Operand, Program, Type,
};

use super::as_string;
use super::concat::Builder;
use crate::draft::{Draft, Label, Wrapper};

const OBJECTS: &str = "java/util/Objects";

pub(super) fn expand(
    draft: &mut Draft<'_>,
    host: ClassId,
    site: &DynamicSite,
    args: &[Operand],
) -> Option<Operand> {
    let program = draft.program;
    let [Loadable::Class(record), names, getters @ ..] = &site.bootstrap.arguments[..] else {
        return None;
    };
    let field = |getter: &Loadable| match *getter {
        Loadable::Handle(Handle::Field(FieldAccess::Get, field)) => {
            Some((field, program.field_ref_name(field).ty))
        }
        _ => None,
    };
    let components: Vec<(FieldRef, Type)> = getters.iter().map(field).collect::<Option<_>>()?;
    let own_type = format!("(L{};", program.class_name(host));
    let rest_of_type = program.descriptor(site.ty).strip_prefix(&own_type)?;
    if program.class_ref_name(*record) != program.class_symbol(host) {
        return None;
    }
    match (program.text(site.name), rest_of_type) {
        ("toString", ")Ljava/lang/String;") => {
            let names = String::from_utf16_lossy(program.string_units(as_string(names)?));
            let names: Vec<&str> = names.split_terminator(';').collect();
            (names.len() == components.len())
                .then(|| to_string(draft, simple_name(program, host), &names, &components, args[0]))
        }
        ("hashCode", ")I") => Some(hash_code(draft, &components, args[0])),
        ("equals", "Ljava/lang/Object;)Z") => {
            Some(equals(draft, *record, &components, args[0], args[1]))
        }
        _ => None,
    }
}

/// What `Class.getSimpleName` gives.
fn simple_name(program: &Program, class: ClassId) -> &str {
    match program
        .class(class)
        .inner_classes
        .iter()
        .find(|inner| inner.name == program.class_symbol(class))
    {
        Some(inner) => inner.simple_name.map_or("", |name| program.text(name)),
        None => program.class_name(class).rsplit('/').next().unwrap_or_default(),
    }
}

fn to_string(
    draft: &mut Draft<'_>,
    class: &str,
    names: &[&str],
    components: &[(FieldRef, Type)],
    this: Operand,
) -> Operand {
    let builder = Builder::new(draft);
    let mut before = format!("{class}[");
    for (name, &(field, ty)) in names.iter().zip(components) {
        builder.append_text(draft, &format!("{before}{name}="));
        let value = draft.get_field(field, this);
        builder.append(draft, value, ty);
        before = ", ".to_owned();
    }
    builder.append_text(draft, &if names.is_empty() { before + "]" } else { "]".to_owned() });
    builder.finish(draft)
}

fn hash_code(draft: &mut Draft<'_>, components: &[(FieldRef, Type)], this: Operand) -> Operand {
    let mut sum = None;
    for &(field, ty) in components {
        let value = draft.get_field(field, this);
        let hash = match (ty, Wrapper::of(ty)) {
            (Type::Byte | Type::Char | Type::Short | Type::Int, _) => value,
            (_, Some(wrapper)) => draft.call_library(
                CallKind::Static,
                wrapper.class,
                "hashCode",
                &format!("({})I", wrapper.letter()),
                &[value],
            ),
            (_, None) => draft.call_library(
                CallKind::Static,
                OBJECTS,
                "hashCode",
                "(Ljava/lang/Object;)I",
                &[value],
            ),
        };
        let scaled = sum.map(|sum| draft.binary(BinaryOp::Mul, sum, 31.into()));
        sum = Some(scaled.map_or(hash, |scaled| draft.binary(BinaryOp::Add, scaled, hash)));
    }
    sum.unwrap_or(0.into())
}

fn equals(
    draft: &mut Draft<'_>,
    record: ClassRef,
    components: &[(FieldRef, Type)],
    this: Operand,
    other: Operand,
) -> Operand {
    let (result, equal, unequal, end) =
        (draft.merged(Kind::Int), draft.label(), draft.label(), draft.label());
    draft.branch(Cond::Eq, this, other, equal);
    let is_instance = draft.instance_of(record, other);
    draft.branch(Cond::Eq, is_instance, 0.into(), unequal);
    let other = draft.cast(record, other);
    // The JDK compares the last component first.
    for &(field, ty) in components.iter().rev() {
        let values = [draft.get_field(field, this), draft.get_field(field, other)];
        branch_if_different(draft, ty, values, unequal);
    }
    draft.close_and_open(Some(equal), equal);
    draft.assign(result, Op::Move { value: 1.into() });
    draft.close_and_open(Some(end), unequal);
    draft.assign(result, Op::Move { value: 0.into() });
    draft.close_and_open(Some(end), end);
    result.into()
}

fn branch_if_different(draft: &mut Draft<'_>, ty: Type, values: [Operand; 2], target: Label) {
    match Wrapper::of(ty) {
        None => {
            let is_equal = draft.call_library(
                CallKind::Static,
                OBJECTS,
                "equals",
                "(Ljava/lang/Object;Ljava/lang/Object;)Z",
                &values,
            );
            draft.branch(Cond::Eq, is_equal, 0.into(), target);
        }
        Some(wrapper) if ty.kind().is_floating() => {
            let order = draft.call_library(
                CallKind::Static,
                wrapper.class,
                "compare",
                &format!("({0}{0})I", wrapper.letter()),
                &values,
            );
            draft.branch(Cond::Ne, order, 0.into(), target);
        }
        Some(_) => draft.branch(Cond::Ne, values[0], values[1], target),
    }
}
