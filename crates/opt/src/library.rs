//! All that the optimizer takes for granted about the Java class library.

use quadra_ir::{
    ClassId, Const, FieldId, Flags, LoaderId, MethodId, MethodName, MethodRef, Op, Program, QuadId,
    Symbol, Type,
};

use crate::fields::FieldFacts;

/// What holds of a field of the library in a program that uses no reflection on fields.
pub(crate) fn field_facts(program: &Program, field: FieldId) -> FieldFacts {
    let class = program.field_class(field);
    let name = (program.class_name(class), program.text(program.field(field).name));
    let (is_never_null, is_stable) = match name {
        _ if program.class_loader(class) != LoaderId::BOOT => (false, false),
        ("java/lang/String", "value")
        | ("java/lang/Integer$IntegerCache" | "java/lang/Long$LongCache", "cache")
        | ("java/lang/Character$CharacterCache", "cache") => (true, true),
        ("java/lang/String", "coder")
        | ("java/lang/Integer" | "java/lang/Long" | "java/lang/Character", "value")
        | ("java/lang/Float" | "java/lang/Double", "value") => (false, true),
        ("java/lang/AbstractStringBuilder", "value")
        | ("java/util/ArrayList", "elementData")
        | ("java/util/ArrayDeque", "elements") => (true, false),
        // Natives set these, though they are final.
        ("java/lang/System", _) => (false, false),
        _ => (false, program.field(field).flags.contains(Flags::STATIC | Flags::FINAL)),
    };
    FieldFacts { is_never_null, is_stable, ..FieldFacts::default() }
}

/// Whether this is an array's `clone`, which no class can override, and which gives a new array.
pub(crate) fn clones_array(program: &Program, method: MethodRef) -> bool {
    let name = program.method_ref_name(method);
    program.text(name.signature.name) == "clone"
        && program.component_type(program.class_ref_name(name.class)).is_some()
}

/// Whether the class's initializer does no more than fill in the class's own static fields. Nothing
/// can tell when such a one runs, as long as it precedes the first use of those fields, and that
/// use sees to it.
pub(crate) fn initializes_unnoticed(program: &Program, class: ClassId) -> bool {
    let name = program.class_name(class);
    let is_listed = if let Some(name) = name.strip_prefix("java/lang/") {
        matches!(
            name,
            "Object"
                | "String"
                | "StringLatin1"
                | "StringUTF16"
                | "AbstractStringBuilder"
                | "StringBuilder"
                | "StringBuffer"
                | "Math"
                | "StrictMath"
                | "Boolean"
                | "Byte"
                | "Short"
                | "Character"
                | "Integer"
                | "Long"
                | "Float"
                | "Double"
                | "Character$CharacterCache"
                | "Integer$IntegerCache"
                | "Long$LongCache"
                | "CharacterDataLatin1"
        )
    } else {
        matches!(
            name,
            "java/util/ArrayList"
                | "java/util/Arrays"
                | "java/util/HashMap$TreeNode"
                | "jdk/internal/util/ArraysSupport"
                | "jdk/internal/util/Preconditions"
        )
    };
    is_listed && program.class_loader(class) == LoaderId::BOOT
}

/// The constant that the first quad of such an initializer gives a final field, as `String`'s does
/// for `COMPACT_STRINGS`. No code can have seen the field before.
pub(crate) fn constant_flag(program: &Program, field: FieldId) -> Option<Const> {
    let class = program.field_class(field);
    if !program.field(field).flags.is_final() || !initializes_unnoticed(program, class) {
        return None;
    }
    let body = program.body(program.initializer(class)?).ok()?;
    let stored = |quad: QuadId| match body[quad].op {
        Op::PutStatic { field: named, value } if program.resolve_field(named) == Ok(field) => {
            Some(value)
        }
        _ => None,
    };
    let value = stored(body.quads().next()?)?.constant()?;
    (body.quads().filter_map(stored).count() == 1).then_some(value)
}

/// If the method is a `valueOf` that boxes a primitive, the class of the box. Such a method has no
/// effect but its result, which is not null and whose `value` field holds the argument.
pub(crate) fn boxed_by(program: &Program, method: MethodRef) -> Option<&'static str> {
    let MethodName { class, signature, .. } = program.method_ref_name(method);
    if program.text(signature.name) != "valueOf" {
        return None;
    }
    let name = match program.prototype(signature.ty).params[..] {
        [Type::Char] => "java/lang/Character",
        [Type::Int] => "java/lang/Integer",
        [Type::Long] => "java/lang/Long",
        [Type::Float] => "java/lang/Float",
        [Type::Double] => "java/lang/Double",
        _ => return None,
    };
    let is_library = |class| program.class_loader(class) == LoaderId::BOOT;
    let is_named = program.text(program.class_ref_name(class)) == name;
    (is_named && program.resolve_class(class).is_ok_and(is_library)).then_some(name)
}

/// Whether the virtual machine gives the call itself a meaning, which its code does not show.
pub(crate) fn must_be_called(program: &Program, method: MethodId) -> bool {
    let class = program.method_class(method);
    let is_special = |&annotation: &Symbol| {
        let name = program.text(annotation).rsplit('/').next();
        matches!(
            name,
            Some(
                "CallerSensitive" | "DontInline" | "ChangesCurrentThread" | "JvmtiMountTransition"
            )
        )
    };
    // The collector reads and clears referents, and `reachabilityFence` is there too.
    program.class_loader(class) == LoaderId::BOOT
        && (program.class_name(class).starts_with("java/lang/ref/")
            || program.method(method).annotations.iter().any(is_special))
}

/// Whether the method serves only strings beyond Latin-1. This guides choices, and nothing rests on it.
pub(crate) fn is_seldom_called(program: &Program, method: MethodId) -> bool {
    program.class_name(program.method_class(method)) == "java/lang/StringUTF16"
}
