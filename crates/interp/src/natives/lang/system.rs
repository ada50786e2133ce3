//! `System`, `Runtime` and the process.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};

use super::array_copy::copy_array;
use crate::Ending;

use crate::natives::Methods;
use crate::vm::Vm;
use crate::word::Ref;

/// A fixed number keeps the counts fixed. With one, the library would skip its parallel code.
pub(in crate::natives) const PROCESSORS: i32 = 2;
/// What the library's random number generators take for the time, when they seed themselves.
const SEED_TIME: i64 = 0x5EED_5EED_5EED;

pub(super) const SYSTEM: Methods = &[
    native!("setIn0", |vm, stream: Ref| vm.set_static("java/lang/System", "in", stream)?),
    native!("setOut0", |vm, stream: Ref| vm.set_static("java/lang/System", "out", stream)?),
    native!("setErr0", |vm, stream: Ref| vm.set_static("java/lang/System", "err", stream)?),
    native!("currentTimeMillis", |vm| {
        if is_seeding(vm) { SEED_TIME } else { vm.wall_time().as_millis() as i64 }
    }),
    native!("nanoTime", |vm| if is_seeding(vm) { SEED_TIME + 1 } else { vm.nano_time() }),
    native!("identityHashCode", |vm, object: Ref| vm.identity_hash(object)),
    native!("arraycopy", |vm, from: Ref, from_index: i32, to: Ref, to_index: i32, count: i32| {
        copy_array(vm, (from, from_index), (to, to_index), count)?
    }),
    native!("mapLibraryName", |vm, name: Ref| {
        let name = vm.text(name)?;
        vm.new_string(&[DLL_PREFIX, &name, DLL_SUFFIX].concat())?
    }),
];

pub(super) const RUNTIME: Methods = &[
    native!("availableProcessors", |_| PROCESSORS),
    native!("maxMemory", |vm| vm.options.max_heap),
    native!("totalMemory", |vm| vm.heap.capacity()),
    native!("freeMemory", |vm| vm.heap.capacity() - vm.heap.used()),
    native!("gc", |vm| {
        vm.collect(false);
        vm.yield_now()?
    }),
    native!("beforeHalt", |_| ()),
    native!("halt0", |vm, status: i32| Err::<(), _>(vm.end(Ok(Ending::Exited(status))))?),
];

fn is_seeding(vm: &Vm) -> bool {
    let caller = vm.java_frames(&vm.thread).nth(1).map(|it| vm.program.method_class(it.method));
    caller.is_some_and(|class| {
        matches!(
            vm.program.class_name(class),
            "java/util/Random"
                | "java/util/ImmutableCollections"
                | "java/util/concurrent/ThreadLocalRandom"
                | "jdk/internal/util/random/RandomSupport"
        )
    })
}
