//! `java.lang.reflect` and `jdk.internal.reflect`.

mod array;
mod calls;
mod members;

use quadra_ir::{AttributeOwner, ClassId, Const};

pub(super) use self::members::{
    declared_fields, declared_methods, field_of, is_trusted_final, method_of, record_components,
};
use super::{Classes, Methods};
use crate::vm::{Res, Vm};
use crate::word::Ref;

pub(super) const CLASSES: Classes = &[
    ("java/lang/reflect/Array", array::ARRAY),
    ("java/lang/reflect/Executable", members::EXECUTABLE),
    ("java/lang/reflect/Field", members::FIELD),
    ("jdk/internal/reflect/ConstantPool", CONSTANT_POOL),
    ("jdk/internal/reflect/DirectConstructorHandleAccessor$NativeAccessor", calls::ACCESSOR),
    ("jdk/internal/reflect/DirectMethodHandleAccessor$NativeAccessor", calls::ACCESSOR),
    ("jdk/internal/reflect/NativeConstructorAccessorImpl", calls::ACCESSOR),
    ("jdk/internal/reflect/NativeMethodAccessorImpl", calls::ACCESSOR),
    ("jdk/internal/reflect/Reflection", REFLECTION),
];

const REFLECTION: Methods = &[
    // This method's frame and that of the one that asks come first.
    native!("getCallerClass", |vm| {
        let caller = vm.callers(2).next();
        caller.map_or(Ok(Ref::NULL), |class| vm.mirror(class))?
    }),
    native!("getClassAccessFlags", |vm, class: Ref| super::lang::access_flags(vm, class)),
    native!(
        "areNestMates",
        |vm, a: Ref, b: Ref| match (vm.mirrored_class(a), vm.mirrored_class(b)) {
            (Some(a), Some(b)) => vm.nest_host(a)? == vm.nest_host(b)?,
            _ => a == b,
        }
    ),
];

/// The part that annotations need.
const CONSTANT_POOL: Methods = &[native!(
    "getIntAt0|getLongAt0|getFloatAt0|getDoubleAt0|getUTF8At0",
    |vm, _: Ref, class: Ref, index: u16| {
        let constant = vm.mirrored_class(class).and_then(|class| pool_constant(vm, class, index));
        let constant = constant.ok_or_else(|| {
            vm.throw("java/lang/IllegalArgumentException", "Wrong type at constant pool index")
        })?;
        vm.constant(constant)?
    }
)];

fn pool_constant(vm: &Vm, class: ClassId, index: u16) -> Option<Const> {
    vm.program.class(class).content.as_ref()?.attribute_constant(vm.program, index)
}

/// The bytes of a class-file attribute, or null.
pub(super) fn attribute(
    vm: &mut Vm,
    class: ClassId,
    owner: AttributeOwner,
    name: &str,
) -> Res<Ref> {
    let program = vm.program;
    let bytes =
        program.class(class).content.as_ref().and_then(|it| it.attribute(program, owner, name));
    bytes.map_or(Ok(Ref::NULL), |bytes| vm.byte_array(&bytes))
}
