//! Stack traces and stack walks.

use quadra_ir::{EntityRef, MethodId};

use super::invoke::{bind_method, method_flags};
use crate::natives::{Args, Argument, Methods};
use crate::vm::{HIDDEN_FIELD, JavaFrame, Res, Vm};
use crate::word::{Ref, args};

const WALKER_CLASS: &str = "java/lang/StackStreamFactory$AbstractStackWalker";
/// A bit of a walk's mode.
const SHOW_HIDDEN_FRAMES: i32 = 0x20;
/// From this JDK on, a walk counts frames rather than giving where they end.
const COUNTING_RELEASE: u16 = 22;

pub(super) const THROWABLE: Methods = &[
    native!("fillInStackTrace", |vm, this: Ref| vm.fill_in_stack_trace(this).map(|()| this)?),
    native!("getExtendedNPEMessage", |vm, this: Ref| {
        let message = vm.null_pointer_message(this)?;
        vm.optional_string(message.as_deref())?
    }),
];

pub(super) const ELEMENT: Methods = &[
    native!("initStackTraceElements", |vm, elements: Ref, source: Ref| {
        let is_throwable = vm.is_library_instance(source, "java/lang/Throwable")?;
        let backtrace = if is_throwable { vm.get(source, "backtrace")? } else { source };
        for (element, frame) in
            vm.elements(elements)?.into_iter().zip(vm.read_backtrace(backtrace)?)
        {
            vm.fill_stack_trace_element(element, frame)?;
        }
    }),
    native!("initStackTraceElement", |vm, element: Ref, info: Ref| {
        let (method, offset) = (walked_method(vm, info)?, vm.get::<u32>(info, "bci")?);
        let body = vm.program.body(method).ok().filter(|_| !vm.program.runs_natively(method));
        let origin = body
            .and_then(|body| body.quads().map(|it| body[it].origin).find(|it| it.offset == offset));
        vm.fill_stack_trace_element(element, JavaFrame { method, origin })?
    }),
    native!("expandStackFrameInfo", |vm, this: Ref| {
        walked_method(vm, this).and_then(|method| super::invoke::name_method(vm, this, method))?
    }),
];

pub(super) const WALKER: Methods = &[
    native!("checkStackWalkModes", |_| true),
    native!("callStackWalk(JIII", |vm, this: Ref, start: (i32, i32), batch: Batch| {
        walk(vm, this, start, batch)?
    }),
    // Later JDKs also pass a continuation and its scope.
    native!("callStackWalk", |vm, this: Ref, start: (i32, i32), _: (Ref, Ref), batch: Batch| {
        walk(vm, this, start, batch)?
    }),
    native!("fetchStackFrames(J", |vm, _: Ref, _: i64, anchor: i64, batch: Batch| {
        batch.start + fill(vm, anchor, batch)?
    }),
    native!("fetchStackFrames(I", |vm, _: Ref, _: i32, anchor: i64, _: i32, batch: Batch| {
        fill(vm, anchor, batch)?
    }),
];

/// The part of a buffer that a walk is to fill next.
#[derive(Clone, Copy)]
struct Batch {
    size: i32,
    start: i32,
    buffer: Ref,
}

impl Argument for Batch {
    fn take(args: &mut Args) -> Self {
        let (size, start, buffer) = Argument::take(args);
        Self { size, start, buffer }
    }
}

fn walk(vm: &mut Vm, walker: Ref, (mode, skip): (i32, i32), batch: Batch) -> Res<Ref> {
    let (program, base) = (vm.program, vm.library_class(WALKER_CLASS)?);
    let is_walker = |frame: &JavaFrame| {
        let class = program.method_class(frame.method);
        program.is_subtype(class, base) || program.class_name(class) == "java/lang/StackWalker"
    };
    let frames = vm.java_frames(&vm.thread).skip_while(is_walker).skip(skip.max(0) as usize);
    let frames = frames
        .filter(|it| mode & SHOW_HIDDEN_FRAMES != 0 || !vm.is_hidden_method(it.method))
        .collect();
    let anchor = vm.host.walks.add(frames);
    let result = fill(vm, anchor, batch).and_then(|count| {
        let size = if vm.boot.release >= COUNTING_RELEASE { count } else { batch.size };
        vm.call_virtual(
            WALKER_CLASS,
            "doStackWalk",
            args![walker, anchor, skip, size, batch.start, batch.start + count],
        )
    });
    vm.host.walks.remove(anchor);
    result
}

/// Gives how many frames it filled in.
fn fill(vm: &mut Vm, anchor: i64, Batch { size, start, buffer }: Batch) -> Res<i32> {
    let end = if vm.boot.release >= COUNTING_RELEASE { size } else { start + size };
    for index in start..end {
        let Some(frame) = vm.host.walks.get(anchor).ok().and_then(|it| it.pop_front()) else {
            return Ok(index - start);
        };
        let (class, info) =
            (vm.mirror(vm.program.method_class(frame.method))?, vm.element::<Ref>(buffer, index)?);
        if vm.can_store(buffer, class)? {
            vm.set_element(buffer, index, class)?;
            continue;
        }
        if vm.has_field(info, "memberName")? {
            vm.get(info, "memberName")
                .and_then(|member| bind_method(vm, member, frame.method, None))?;
        } else {
            let mut holder = class;
            if vm.has_field(info, "bci")? {
                holder = vm.new_library_object("java/lang/invoke/ResolvedMethodName")?;
                vm.set(holder, "vmholder", class)?;
                vm.heap.write(holder.at(HIDDEN_FIELD), frame.method.as_u32());
            }
            vm.set(info, "classOrMemberName", holder)?;
            let flags =
                vm.get::<i32>(info, "flags")? & !0x00FF_FFFF | method_flags(vm, frame.method);
            vm.set(info, "flags", flags)?;
        }
        vm.set_if_present(info, "bci", frame.origin.map_or(0, |it| it.offset))?;
    }
    Ok(end - start)
}

fn walked_method(vm: &mut Vm, info: Ref) -> Res<MethodId> {
    if vm.has_field(info, "memberName")? {
        return vm.get(info, "memberName").and_then(|member| vm.member_method(member));
    }
    let holder: Ref = vm.get(info, "classOrMemberName")?;
    Ok(MethodId::new(vm.heap.read::<u32>(holder.at(HIDDEN_FIELD)) as usize))
}
