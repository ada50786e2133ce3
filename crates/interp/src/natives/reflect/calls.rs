//! Calling methods and constructors reflectively.

use quadra_ir::MethodId;

use super::method_of;
use crate::natives::Methods;
use crate::vm::{Res, Unwind, Vm, Words, widen};
use crate::word::{Ref, Word, args};

const ILLEGAL_ARGUMENT: &str = "java/lang/IllegalArgumentException";

pub(super) const ACCESSOR: Methods = &[
    native!("invoke0", |vm, reflected: Ref, receiver: Ref, arguments: Ref| {
        let (program, mut method) = (vm.program, method_of(vm, reflected)?);
        let class = program.method_class(method);
        vm.initialize(class)?;
        let receiver = (!program.method(method).flags.is_static()).then_some(receiver);
        if let Some(receiver) = receiver {
            if !vm.require(receiver).and_then(|it| vm.is_instance(it, class))? {
                return Err(
                    vm.throw(ILLEGAL_ARGUMENT, "object is not an instance of declaring class")
                );
            }
            method = vm.select(method, receiver).map_err(|unwind| wrap(vm, unwind))?;
        }
        let word = call(vm, method, reflected, receiver, arguments)?;
        let result = program.prototype(program.signature(method).ty).result;
        result.map_or(Ok(Ref::NULL), |ty| vm.box_value(ty, word))?
    }),
    native!("newInstance0", |vm, reflected: Ref, arguments: Ref| {
        let constructor = method_of(vm, reflected)?;
        let object = vm.instantiate_checked(vm.program.method_class(constructor))?;
        call(vm, constructor, reflected, Some(object), arguments).map(|_| object)?
    }),
];

fn call(
    vm: &mut Vm,
    method: MethodId,
    reflected: Ref,
    receiver: Option<Ref>,
    arguments: Ref,
) -> Res<u64> {
    let types: Vec<Ref> = vm.get(reflected, "parameterTypes").and_then(|it| vm.elements(it))?;
    let arguments = arguments.non_null().map_or(Ok(Vec::new()), |it| vm.elements(it))?;
    if arguments.len() != types.len() {
        let detail = format!(": {} expected: {}", arguments.len(), types.len());
        let detail = if vm.boot.release > 17 { &detail } else { "" };
        return Err(vm.throw(ILLEGAL_ARGUMENT, &format!("wrong number of arguments{detail}")));
    }
    let mut words: Words = receiver.map(Word::to_word).into_iter().collect();
    for (argument, ty) in arguments.into_iter().zip(types) {
        words.push(convert(vm, argument, ty)?);
    }
    vm.invoke(method, &words).map_err(|unwind| wrap(vm, unwind))
}

/// The word for `value` as an instance of the `Class` object `ty`, which may take unboxing.
fn convert(vm: &mut Vm, value: Ref, ty: Ref) -> Res<u64> {
    let word = match vm.mirrored_class(ty) {
        Some(class) => {
            (value.is_null() || vm.is_instance(value, class)?).then_some(value.to_word())
        }
        None if value.is_null() => return Err(vm.throw(ILLEGAL_ARGUMENT, "")),
        None => vm
            .unbox(value)?
            .zip(vm.mirrored_type(ty)?)
            .and_then(|((from, word), to)| widen(word, from, to)),
    };
    word.ok_or_else(|| vm.throw(ILLEGAL_ARGUMENT, "argument type mismatch"))
}

fn wrap(vm: &mut Vm, unwind: Unwind) -> Unwind {
    let Unwind::Throw(cause) = unwind else { return unwind };
    let wrapper = vm.construct(
        "java/lang/reflect/InvocationTargetException",
        "(Ljava/lang/Throwable;)",
        args![cause],
    );
    wrapper.map_or_else(|unwind| unwind, Unwind::Throw)
}
