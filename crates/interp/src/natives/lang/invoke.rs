//! `java.lang.invoke`: resolving the `MemberName`s that method handles are made of.

use quadra_ir::{
    ClassId, EntityRef, FieldId, FieldName, LinkError, MethodId, MethodName, Signature,
};

use crate::natives::Methods;
use crate::natives::reflect::{field_of, is_trusted_final, method_of};
use crate::vm::{HIDDEN_FIELD, Res, Vm};
use crate::word::Ref;

/// The bits of `MemberName.flags`, above the modifiers.
const IS_METHOD: i32 = 0x0001_0000;
const IS_CONSTRUCTOR: i32 = 0x0002_0000;
const IS_FIELD: i32 = 0x0004_0000;
const CALLER_SENSITIVE: i32 = 0x0010_0000;
const TRUSTED_FINAL: i32 = 0x0020_0000;
const HIDDEN: i32 = 0x0040_0000;
const KIND_SHIFT: i32 = 24;

/// JVMS table 5.4.3.5-A.
const GET_FIELD: i32 = 1;
const GET_STATIC: i32 = 2;
const PUT_FIELD: i32 = 3;
const INVOKE_VIRTUAL: i32 = 5;
const INVOKE_STATIC: i32 = 6;
const INVOKE_SPECIAL: i32 = 7;
const INVOKE_INTERFACE: i32 = 9;

/// Only reflection reaches these: a call in code is linked to something else.
pub(super) const HANDLE: Methods = &[native!("invoke|invokeExact", |vm| {
    let message = "MethodHandle.invoke cannot be invoked reflectively";
    Err::<(), _>(vm.throw("java/lang/UnsupportedOperationException", message))?
})];

pub(super) const NATIVES: Methods = &[
    native!("init", |vm, member: Ref, reflected: Ref| {
        if vm.is_library_instance(reflected, "java/lang/reflect/Field")? {
            field_of(vm, reflected).and_then(|field| bind_field(vm, member, field, false))?;
        } else if let method = method_of(vm, reflected)?
            && !vm.program.is_signature_polymorphic(method)
        {
            bind_method(vm, member, method, None)?;
        }
    }),
    native!("expand", |vm, member: Ref| {
        if vm.get::<i32>(member, "flags")? & IS_FIELD == 0 {
            vm.member_method(member).and_then(|method| name_method(vm, member, method))?;
        }
    }),
    native!("resolve", |vm, member: Ref, _: Ref, _: i32, is_speculative: bool| {
        match resolve(vm, member)? {
            Ok(()) => member,
            Err(_) if is_speculative => Ref::NULL,
            Err(error) => return Err(vm.link_error(&error)),
        }
    }),
    native!("objectFieldOffset|staticFieldOffset", |vm, member: Ref| {
        member_field(vm, member).and_then(|field| vm.unsafe_offset(field))?
    }),
    native!("staticFieldBase", |vm, member: Ref| {
        member_field(vm, member).and_then(|field| vm.statics(vm.program.field_class(field)))?
    }),
    native!("setCallSiteTargetNormal|setCallSiteTargetVolatile", |vm, site: Ref, target: Ref| {
        vm.set(site, "target", target)?
    }),
    native!("clearCallSiteContext", |_| ()),
];

fn member_field(vm: &mut Vm, member: Ref) -> Res<FieldId> {
    vm.member_index(member).map(FieldId::new)
}

/// The library makes the access checks itself.
fn resolve(vm: &mut Vm, member: Ref) -> Res<Result<(), LinkError>> {
    if vm.heap.read::<u32>(member.at(HIDDEN_FIELD)) != 0 {
        return Ok(Ok(()));
    }
    let (program, flags) = (vm.program, vm.get::<i32>(member, "flags")?);
    let (kind, ty) = (flags >> KIND_SHIFT & 0xF, vm.get::<Ref>(member, "type")?);
    let name = program.symbol(&vm.get(member, "name").and_then(|it| vm.text(it))?);
    let class = vm.get(member, "clazz").map(|it| vm.mirrored_class(it))?;
    let named = class.map_or_else(|| vm.library_class("java/lang/Object"), Ok)?;
    let class = program.ref_to_class(named);
    if flags & IS_FIELD != 0 {
        let ty = vm
            .mirrored_type(ty)?
            .ok_or_else(|| vm.throw("java/lang/NoSuchFieldError", program.text(name)))?;
        return match program.find_field(named, name, ty) {
            Some(field) => bind_field(vm, member, field, kind >= PUT_FIELD).map(Ok),
            None => {
                Ok(Err(LinkError::NoSuchField(program.field_ref(FieldName { class, name, ty }))))
            }
        };
    }
    let signature = Signature { name, ty: descriptor(vm, ty)? };
    let is_interface = program.class(named).flags.is_interface();
    let is_member =
        |&it: &MethodId| flags & IS_CONSTRUCTOR == 0 || program.method_class(it) == named;
    match program.find_method(named, signature).filter(is_member) {
        None => Ok(Err(LinkError::NoSuchMethod(program.method_ref(MethodName {
            class,
            signature,
            is_interface,
        })))),
        Some(method) if program.method(method).flags.is_static() != (kind == INVOKE_STATIC) => {
            Ok(Err(LinkError::StaticMethodMismatch(method)))
        }
        Some(method) => bind_method(vm, member, method, Some((named, kind))).map(Ok),
    }
}

fn descriptor(vm: &mut Vm, ty: Ref) -> Res<quadra_ir::MethodType> {
    let (result, params) =
        (vm.get(ty, "rtype")?, vm.get(ty, "ptypes").and_then(|it| vm.elements(it))?);
    let mut spell = |mirror| {
        Ok(vm.mirrored_type(mirror)?.map_or("V".to_owned(), |it| vm.program.type_descriptor(it)))
    };
    let params = params.into_iter().map(&mut spell).collect::<Res<String>>()?;
    let text = format!("({params}){}", spell(result)?);
    vm.program.method_type(&text).ok_or_else(|| vm.throw("java/lang/NoSuchMethodError", &text))
}

/// The flags of a method's `MemberName`, without its kind.
pub(super) fn method_flags(vm: &Vm, method: MethodId) -> i32 {
    let when = |holds, flag| if holds { flag } else { 0 };
    let is_constructor = vm.program.signature(method).name == vm.program.well_known().init;
    i32::from(vm.program.method(method).flags.bits())
        | if is_constructor { IS_CONSTRUCTOR } else { IS_METHOD }
        | when(
            vm.has_library_annotation(method, "jdk/internal/reflect/CallerSensitive"),
            CALLER_SENSITIVE,
        )
        | when(vm.boot.release >= 22 && vm.is_hidden_method(method), HIDDEN)
}

/// `asked` is the class and the kind of reference that the method was looked up by.
pub(super) fn bind_method(
    vm: &mut Vm,
    member: Ref,
    method: MethodId,
    asked: Option<(ClassId, i32)>,
) -> Res<()> {
    let (program, flags) = (vm.program, method_flags(vm, method));
    let mut class = program.method_class(method);
    let (named, asked) = asked.unwrap_or((class, INVOKE_VIRTUAL));
    let is_interface = |class| program.class(class).flags.is_interface();
    let kind = if program.method(method).flags.is_static() {
        INVOKE_STATIC
    } else if asked == INVOKE_SPECIAL
        || flags & IS_CONSTRUCTOR != 0
        || program.is_final_method(method)
    {
        INVOKE_SPECIAL
    } else if is_interface(class) && is_interface(named) {
        INVOKE_INTERFACE
    } else {
        class = if is_interface(class) { named } else { class };
        INVOKE_VIRTUAL
    };
    bind(vm, member, class, flags | kind << KIND_SHIFT, method.as_u32())
}

fn bind_field(vm: &mut Vm, member: Ref, field: FieldId, is_setter: bool) -> Res<()> {
    let modifiers = vm.program.field(field).flags;
    let getter = if modifiers.is_static() { GET_STATIC } else { GET_FIELD };
    let kind = getter + if is_setter { PUT_FIELD - GET_FIELD } else { 0 };
    let trust = if is_trusted_final(vm, field) { TRUSTED_FINAL } else { 0 };
    let flags = i32::from(modifiers.bits()) | IS_FIELD | trust | kind << KIND_SHIFT;
    bind(vm, member, vm.program.field_class(field), flags, field.as_u32())
}

fn bind(vm: &mut Vm, member: Ref, class: ClassId, flags: i32, index: u32) -> Res<()> {
    let class = vm.mirror(class)?;
    vm.set(member, "clazz", class)?;
    vm.set(member, "flags", flags)?;
    vm.heap.write(member.at(HIDDEN_FIELD), index + 1);
    Ok(())
}

/// Fills in the `name` and the `type` that an object lacks.
pub(super) fn name_method(vm: &mut Vm, object: Ref, method: MethodId) -> Res<()> {
    let (program, signature) = (vm.program, vm.program.signature(method));
    for (field, text) in
        [("name", program.text(signature.name)), ("type", program.descriptor(signature.ty))]
    {
        if vm.get::<Ref>(object, field)?.is_null() {
            vm.interned(text).and_then(|text| vm.set(object, field, text))?;
        }
    }
    Ok(())
}
