//! `java.lang.reflect.Array`.

use quadra_ir::{ClassId, Type};

use crate::natives::Methods;
use crate::vm::{Mirrored, Res, Unwind, Vm, widen};
use crate::word::Ref;

macro_rules! getter {
    ($name:literal, $ty:ident) => {
        native!($name, |vm, array: Ref, index: i32| get(vm, array, index, Type::$ty)?)
    };
}

macro_rules! setter {
    ($name:literal, $ty:ident) => {
        native!($name, |vm, array: Ref, at: i32, word: u64| set(vm, array, at, Type::$ty, word)?)
    };
}

pub(super) const ARRAY: Methods = &[
    native!("newArray", |vm, component: Ref, length: i32| {
        let length = vm.require(component).and_then(|_| vm.check_size(length))?;
        array_class(vm, component, 1).and_then(|class| vm.new_multi_array(class, &[length]))?
    }),
    native!("multiNewArray", |vm, component: Ref, lengths: Ref| {
        let lengths = vm
            .elements(lengths)?
            .into_iter()
            .map(|it| vm.check_size(it))
            .collect::<Res<Vec<_>>>()?;
        if lengths.is_empty() {
            return Err(illegal(vm, "Wrong number of dimensions"));
        }
        array_class(vm, component, lengths.len())
            .and_then(|class| vm.new_multi_array(class, &lengths))?
    }),
    native!("getLength", |vm, array: Ref| component(vm, array).map(|_| vm.heap.length(array))?),
    native!("get", |vm, array: Ref, index: i32| {
        let (ty, word) = load(vm, array, index)?;
        vm.box_value(ty, word)?
    }),
    getter!("getBoolean", Boolean),
    getter!("getByte", Byte),
    getter!("getChar", Char),
    getter!("getShort", Short),
    getter!("getInt", Int),
    getter!("getLong", Long),
    getter!("getFloat", Float),
    getter!("getDouble", Double),
    native!("set", |vm, array: Ref, index: i32, value: Ref| match load(vm, array, index)?.0 {
        Type::Object(_) if vm.can_store(array, value)? => vm.set_element(array, index, value)?,
        Type::Object(_) => return Err(illegal(vm, "array element type mismatch")),
        _ if value.is_null() => return Err(illegal(vm, "")),
        _ => {
            let (ty, word) =
                vm.unbox(value)?.ok_or_else(|| illegal(vm, "argument type mismatch"))?;
            set(vm, array, index, ty, word)?;
        }
    }),
    setter!("setBoolean", Boolean),
    setter!("setByte", Byte),
    setter!("setChar", Char),
    setter!("setShort", Short),
    setter!("setInt", Int),
    setter!("setLong", Long),
    setter!("setFloat", Float),
    setter!("setDouble", Double),
];

fn illegal(vm: &mut Vm, message: &str) -> Unwind {
    vm.throw("java/lang/IllegalArgumentException", message)
}

fn array_class(vm: &mut Vm, component: Ref, dimensions: usize) -> Res<ClassId> {
    let first = match vm.mirrored(component)? {
        Mirrored::Class(class) => vm.array_class(class),
        Mirrored::Primitive(ty) => {
            ty.map(|it| vm.array_shape(it)).and_then(|it| vm.heap.shapes[it as usize].class)
        }
    };
    let class =
        first.and_then(|first| (1..dimensions).try_fold(first, |class, _| vm.array_class(class)));
    class.ok_or_else(|| illegal(vm, ""))
}

fn component(vm: &mut Vm, array: Ref) -> Res<Type> {
    let class = vm.class_of(array)?;
    vm.program
        .component_type(vm.program.class_symbol(class))
        .ok_or_else(|| illegal(vm, "Argument is not an array"))
}

fn load(vm: &mut Vm, array: Ref, index: i32) -> Res<(Type, u64)> {
    let ty = component(vm, array)?;
    if index as u32 >= vm.heap.length(array) {
        return Err(vm.throw("java/lang/ArrayIndexOutOfBoundsException", ""));
    }
    Ok((ty, vm.element(array, index)?))
}

fn get(vm: &mut Vm, array: Ref, index: i32, wanted: Type) -> Res<u64> {
    let (ty, word) = load(vm, array, index)?;
    let message = if ty.class_name().is_some() {
        "Argument is not an array of primitive type"
    } else {
        "argument type mismatch"
    };
    widen(word, ty, wanted).ok_or_else(|| illegal(vm, message))
}

fn set(vm: &mut Vm, array: Ref, index: i32, given: Type, word: u64) -> Res<()> {
    let word = widen(word, given, load(vm, array, index)?.0)
        .ok_or_else(|| illegal(vm, "argument type mismatch"))?;
    vm.set_element(array, index, word)
}
