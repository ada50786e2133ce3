//! `Thread`.

use std::time::Duration;

use crate::natives::Methods;
use crate::vm::{Res, Vm};
use crate::word::Ref;

pub(super) const THREAD: Methods = &[
    native!("currentThread|currentCarrierThread", |vm| vm.threads.current_object()),
    native!("start0", |vm, this: Ref| vm.start_thread(this)?),
    native!("yield|yield0", |vm| vm.yield_now()?),
    native!("sleep", |vm, millis: i64| {
        timeout(vm, millis, Duration::from_millis).and_then(|it| vm.sleep(it))?
    }),
    native!("sleep0|sleepNanos0", |vm, nanos: i64| {
        timeout(vm, nanos, Duration::from_nanos).and_then(|it| vm.sleep(it))?
    }),
    native!("interrupt0", |vm, this: Ref| vm.thread_id(this)?.map_or((), |it| vm.interrupt(it))),
    native!("isAlive", |vm, this: Ref| vm.thread_id(this)?.is_some()),
    native!("holdsLock", |vm, object: Ref| {
        vm.require(object)?;
        vm.lock_owner(object) == Some(vm.threads.current)
    }),
    native!("getThreads|getAllThreads", |vm| all_threads(vm)?),
    native!("getStackTrace0", |vm, this: Ref| stack_trace(vm, this)?),
    native!("dumpThreads", |vm, threads: Ref| {
        let threads = vm.elements(threads)?;
        vm.object_array("[Ljava/lang/StackTraceElement;", threads, stack_trace)?
    }),
    native!("scopedValueCache", |vm| vm.thread.scoped_values),
    native!("setScopedValueCache", |vm, cache: Ref| vm.thread.scoped_values = cache),
    // The library asks only after a stack overflow has lost the bindings; null says there are none.
    native!("findScopedValueBindings", |_| Ref::NULL),
    // The counter of thread ids, which starts after the main thread's.
    native!("getNextThreadIdOffset", |vm| {
        vm.off_heap.add(crate::heap::Block::Allocated(first_thread_id(vm).to_le_bytes().into()))
    }),
    native!(
        "setPriority0|setNativeName|clearInterruptEvent|ensureMaterializedForStackWalk",
        |_| ()
    ),
];

pub(in crate::natives) fn all_threads(vm: &mut Vm) -> Res<Ref> {
    let threads: Vec<_> = vm.threads.objects().collect();
    vm.object_array("java/lang/Thread", threads, |_, thread| Ok(thread))
}

fn first_thread_id(vm: &Vm) -> u64 {
    if vm.boot.release >= 24 { 4 } else { 2 }
}

pub(super) fn timeout(vm: &mut Vm, amount: i64, unit: fn(u64) -> Duration) -> Res<Duration> {
    let amount = amount.try_into();
    amount
        .map(unit)
        .map_err(|_| vm.throw("java/lang/IllegalArgumentException", "timeout value is negative"))
}

/// Null for a thread that is not alive.
fn stack_trace(vm: &mut Vm, thread: Ref) -> Res<Ref> {
    let Some(running) = vm.thread_id(thread)?.and_then(|it| vm.running(it)) else {
        return Ok(Ref::NULL);
    };
    let frames: Vec<_> = vm.visible_frames(vm.java_frames(running)).collect();
    vm.object_array("java/lang/StackTraceElement", frames, |vm, frame| {
        let element = vm.new_library_object("java/lang/StackTraceElement")?;
        vm.fill_stack_trace_element(element, frame).map(|()| element)
    })
}
