//! The objects that describe fields, methods, parameters and record components. A member's `slot` is
//! its position in its class.

use quadra_ir::{AttributeOwner, ClassId, FieldId, MethodId, Type};

use super::{attribute, pool_constant};
use crate::natives::Methods;
use crate::vm::{Res, Vm};
use crate::word::{Ref, Word};

const ANNOTATIONS: &str = "RuntimeVisibleAnnotations";
const TYPE_ANNOTATIONS: &str = "RuntimeVisibleTypeAnnotations";

pub(super) const FIELD: Methods = &[native!("getTypeAnnotationBytes0", |vm, this: Ref| {
    let field = field_of(vm, this)?;
    let (name, ty) = vm.program.field_name_and_type(field);
    attribute(vm, vm.program.field_class(field), AttributeOwner::Field(name, ty), TYPE_ANNOTATIONS)?
})];

pub(super) const EXECUTABLE: Methods = &[
    native!("getTypeAnnotationBytes0", |vm, this: Ref| {
        method_of(vm, this).and_then(|method| method_attribute(vm, method, TYPE_ANNOTATIONS))?
    }),
    native!("getParameters0", |vm, this: Ref| parameters(vm, this)?),
];

pub(in crate::natives) fn field_of(vm: &mut Vm, field: Ref) -> Res<FieldId> {
    member_of(vm, field, quadra_ir::Program::fields)
}

/// The method of a `Method` or a `Constructor`.
pub(in crate::natives) fn method_of(vm: &mut Vm, executable: Ref) -> Res<MethodId> {
    member_of(vm, executable, quadra_ir::Program::methods)
}

fn member_of<T: Copy>(
    vm: &mut Vm,
    member: Ref,
    list: fn(&quadra_ir::Program, ClassId) -> &[T],
) -> Res<T> {
    let (class, slot) = (vm.get(member, "clazz")?, vm.get::<u32>(member, "slot")?);
    let found =
        vm.mirrored_class(class).and_then(|class| list(vm.program, class).get(slot as usize));
    found.copied().ok_or_else(|| vm.ill_typed("a reflective object stands for no member"))
}

/// Whether not even reflection may write a field.
pub(in crate::natives) fn is_trusted_final(vm: &Vm, field: FieldId) -> bool {
    let (class, flags) = (vm.program.field_class(field), vm.program.field(field).flags);
    flags.is_final()
        && (flags.is_static()
            || vm.is_hidden_class(class)
            || vm.program.class(class).record_components.is_some())
}

pub(in crate::natives) fn declared_fields(vm: &mut Vm, mirror: Ref, only_public: bool) -> Res<Ref> {
    let program = vm.program;
    let fields = (0..).zip(vm.mirrored_class(mirror).map_or(&[][..], |it| program.fields(it)));
    let fields = fields.filter(|&(_, &it)| !only_public || program.field(it).flags.is_public());
    vm.object_array("java/lang/reflect/Field", fields, |vm, (slot, &id): (i32, _)| {
        let (class, field) = (program.field_class(id), program.field(id));
        let values = [
            ("clazz", mirror.to_word()),
            ("slot", slot.to_word()),
            ("name", vm.symbol_string(Some(field.name))?.to_word()),
            ("type", vm.type_mirror(class, Some(field.ty))?.to_word()),
            ("modifiers", field.flags.bits().to_word()),
            ("trustedFinal", is_trusted_final(vm, id).to_word()),
            ("signature", vm.symbol_string(field.generic_signature)?.to_word()),
            (
                "annotations",
                attribute(vm, class, AttributeOwner::Field(field.name, field.ty), ANNOTATIONS)?
                    .to_word(),
            ),
        ];
        object_with(vm, "java/lang/reflect/Field", values)
    })
}

pub(in crate::natives) fn declared_methods(
    vm: &mut Vm,
    mirror: Ref,
    only_public: bool,
    constructors: bool,
) -> Res<Ref> {
    let (program, names) = (vm.program, vm.program.well_known());
    let is_wanted = |id: MethodId| {
        let name = program.signature(id).name;
        name != names.clinit
            && (name == names.init) == constructors
            && (!only_public || program.method(id).flags.is_public())
    };
    let methods = vm.mirrored_class(mirror).map_or(&[][..], |it| program.methods(it));
    let wanted = (0..).zip(methods).filter(|&(_, &it)| is_wanted(it));
    let class =
        if constructors { "java/lang/reflect/Constructor" } else { "java/lang/reflect/Method" };
    vm.object_array(class, wanted, |vm, (slot, &id)| executable(vm, class, id, slot))
}

fn executable(vm: &mut Vm, kind: &'static str, id: MethodId, slot: usize) -> Res<Ref> {
    let (class, method) = (vm.program.method_class(id), vm.program.method(id));
    let prototype = vm.program.prototype(method.signature.ty);
    let values = [
        ("clazz", vm.mirror(class)?.to_word()),
        ("slot", slot as u64),
        ("parameterTypes", vm.type_mirrors(class, prototype.params.iter().copied())?.to_word()),
        (
            "exceptionTypes",
            vm.type_mirrors(class, method.throws.iter().map(|&it| Type::Object(it)))?.to_word(),
        ),
        ("modifiers", method.flags.bits().to_word()),
        ("signature", vm.symbol_string(method.generic_signature)?.to_word()),
        ("annotations", method_attribute(vm, id, ANNOTATIONS)?.to_word()),
        (
            "parameterAnnotations",
            method_attribute(vm, id, "RuntimeVisibleParameterAnnotations")?.to_word(),
        ),
    ];
    let object = object_with(vm, kind, values)?;
    if method.signature.name != vm.program.well_known().init {
        let name = vm.symbol_string(Some(method.signature.name))?;
        let (result, default) = (
            vm.type_mirror(class, prototype.result)?,
            method_attribute(vm, id, "AnnotationDefault")?,
        );
        for (field, value) in
            [("name", name), ("returnType", result), ("annotationDefault", default)]
        {
            vm.set(object, field, value)?;
        }
    }
    Ok(object)
}

/// JVMS 4.7.24: a count, then a name and flags for each.
fn parameters(vm: &mut Vm, executable: Ref) -> Res<Ref> {
    let method = method_of(vm, executable)?;
    let Some(bytes) = method_attribute(vm, method, "MethodParameters")?.non_null() else {
        return Ok(Ref::NULL);
    };
    let entries = vm.bytes(bytes)?.get(1..).unwrap_or_default().as_chunks().0.to_vec();
    vm.object_array(
        "java/lang/reflect/Parameter",
        (0..).zip(entries),
        |vm, (index, [n0, n1, f0, f1])| {
            let name =
                pool_constant(vm, vm.program.method_class(method), u16::from_be_bytes([n0, n1]));
            let name = name.map_or(Ok(0), |name| vm.constant(name))?;
            let modifiers = u16::from_be_bytes([f0, f1]).to_word();
            let values = [
                ("name", name),
                ("modifiers", modifiers),
                ("executable", executable.to_word()),
                ("index", index),
            ];
            object_with(vm, "java/lang/reflect/Parameter", values)
        },
    )
}

pub(in crate::natives) fn record_components(vm: &mut Vm, class: ClassId) -> Res<Ref> {
    let program = vm.program;
    let Some(components) = &program.class(class).record_components else { return Ok(Ref::NULL) };
    vm.object_array("java/lang/reflect/RecordComponent", components, |vm, component| {
        let is_accessor = |&(_, &id): &(usize, &MethodId)| {
            let (signature, prototype) =
                (program.signature(id), program.prototype(program.signature(id).ty));
            signature.name == component.name
                && prototype.params.is_empty()
                && prototype.result == Some(component.ty)
        };
        let accessor = program.methods(class).iter().enumerate().find(is_accessor);
        let accessor = accessor.map_or(Ok(Ref::NULL), |(slot, &id)| {
            executable(vm, "java/lang/reflect/Method", id, slot)
        })?;
        let owner = AttributeOwner::RecordComponent(component.name);
        let values = [
            ("clazz", vm.mirror(class)?),
            ("name", vm.symbol_string(Some(component.name))?),
            ("type", vm.type_mirror(class, Some(component.ty))?),
            ("accessor", accessor),
            ("signature", vm.symbol_string(component.generic_signature)?),
            ("annotations", attribute(vm, class, owner, ANNOTATIONS)?),
            ("typeAnnotations", attribute(vm, class, owner, TYPE_ANNOTATIONS)?),
        ];
        object_with(vm, "java/lang/reflect/RecordComponent", values)
    })
}

fn method_attribute(vm: &mut Vm, method: MethodId, name: &str) -> Res<Ref> {
    attribute(
        vm,
        vm.program.method_class(method),
        AttributeOwner::Method(vm.program.signature(method)),
        name,
    )
}

fn object_with<T: Word>(
    vm: &mut Vm,
    class: &'static str,
    values: impl IntoIterator<Item = (&'static str, T)>,
) -> Res<Ref> {
    let object = vm.new_library_object(class)?;
    values.into_iter().try_for_each(|(field, value)| vm.set(object, field, value))?;
    Ok(object)
}
