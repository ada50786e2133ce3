//! `System.arraycopy`, where it may fail.

use crate::heap::element_address;
use crate::vm::{Res, Vm};
use crate::word::{Ref, Storage};

/// The checks come in HotSpot's order, with its messages.
pub(super) fn copy_array(
    vm: &mut Vm,
    source: (Ref, i32),
    target: (Ref, i32),
    count: i32,
) -> Res<()> {
    const STORE: &str = "java/lang/ArrayStoreException";
    let (from_class, to_class) = (vm.class_of(source.0)?, vm.class_of(target.0)?);
    let program = vm.program;
    let element = |vm: &mut Vm, side, class| {
        let component = program.component_type(program.class_symbol(class));
        let message =
            || format!("arraycopy: {side} type {} is not an array", program.show_class(class));
        let keyword = component.ok_or_else(|| vm.throw(STORE, &message()))?.keyword();
        Ok(keyword.unwrap_or("object array"))
    };
    let (from_kind, to_kind) =
        (element(vm, "source", from_class)?, element(vm, "destination", to_class)?);
    if from_kind != to_kind {
        return Err(vm.throw(
            STORE,
            &format!("arraycopy: type mismatch: can not copy {from_kind}[] into {to_kind}[]"),
        ));
    }
    let sides = [("source", source), ("destination", target)]
        .map(|(side, (array, index))| (side, index, vm.heap.length(array)));
    let negative = sides.iter().find(|it| it.1 < 0).map(|(side, index, length)| {
        format!("arraycopy: {side} index {index} out of bounds for {from_kind}[{length}]")
    });
    let backwards = || (count < 0).then(|| format!("arraycopy: length {count} is negative"));
    let too_long = || {
        let (side, index, length) = sides.iter().find(|it| it.1 as u32 + count as u32 > it.2)?;
        let end = *index as u32 + count as u32;
        Some(format!("arraycopy: last {side} index {end} out of bounds for {from_kind}[{length}]"))
    };
    if let Some(message) = negative.or_else(backwards).or_else(too_long) {
        return Err(vm.throw("java/lang/ArrayIndexOutOfBoundsException", &message));
    }
    // The question leaves its answer where the next step looks for it.
    vm.is_instance(source.0, to_class)?;
    if vm.try_copy_array(source.0, source.1 as u32, target.0, target.1 as u32, count as u32) {
        return Ok(());
    }
    for step in 0..count as u32 {
        let value = vm.heap.read(element_address(source.0, Storage::Ref, source.1 as u32 + step));
        if !vm.can_store(target.0, value)? {
            let [from, to] =
                [from_class, to_class].map(|it| program.component_class(it).unwrap_or(it));
            let (from_name, to_name) = (vm.class_name(from), vm.class_name(to));
            let message = match program.is_subtype(to, from) {
                true => format!(
                    "element type mismatch: can not cast one of the elements of {from_name}[] to the type of the destination array, {to_name}"
                ),
                false => format!("type mismatch: can not copy {from_name}[] into {to_name}[]"),
            };
            return Err(vm.throw(STORE, &format!("arraycopy: {message}")));
        }
        vm.heap.write(element_address(target.0, Storage::Ref, target.1 as u32 + step), value);
    }
    Ok(())
}
