//! `jdk.internal.misc.Unsafe`. One thread runs at a time, so every access is atomic and volatile.

use std::time::Duration;

use crate::heap::ELEMENTS;
use crate::natives::reflect::field_of;
use crate::natives::{Methods, lang};
use crate::vm::{Res, Vm};
use crate::word::{Ref, Storage};

/// An object and an offset, or null and an address.
type Place = (Ref, u64);

macro_rules! get {
    ($names:literal, $storage:ident) => {
        native!($names, |vm, _: Ref, base: Ref, offset: u64| {
            vm.unsafe_load(base, offset, Storage::$storage)?
        })
    };
}

macro_rules! put {
    ($names:literal, $storage:ident) => {
        native!($names, |vm, _: Ref, base: Ref, offset: u64, word: u64| {
            vm.unsafe_store(base, offset, Storage::$storage, word)?
        })
    };
}

macro_rules! exchange {
    ($names:literal, $storage:ident, |$old:ident, $expected:pat_param| $result:expr) => {
        native!($names, |vm, _: Ref, base: Ref, offset: u64, expected: u64, word: u64| {
            let $old = vm.unsafe_load(base, offset, Storage::$storage)?;
            if $old == expected {
                vm.unsafe_store(base, offset, Storage::$storage, word)?;
            }
            let $expected = expected;
            $result
        })
    };
}

pub(super) const UNSAFE: Methods = &[
    get!("getBoolean|getBooleanVolatile", Boolean),
    get!("getByte|getByteVolatile", Byte),
    get!("getChar|getCharVolatile", Char),
    get!("getShort|getShortVolatile", Short),
    get!("getInt|getIntVolatile|getFloat|getFloatVolatile", Single),
    get!("getLong|getLongVolatile|getDouble|getDoubleVolatile", Double),
    get!("getReference|getReferenceVolatile", Ref),
    put!("putBoolean|putBooleanVolatile", Boolean),
    put!("putByte|putByteVolatile", Byte),
    put!("putChar|putCharVolatile|putShort|putShortVolatile", Char),
    put!("putInt|putIntVolatile|putFloat|putFloatVolatile", Single),
    put!("putLong|putLongVolatile|putDouble|putDoubleVolatile", Double),
    put!("putReference|putReferenceVolatile", Ref),
    exchange!("compareAndSetInt", Single, |old, expected| old == expected),
    exchange!("compareAndSetLong", Double, |old, expected| old == expected),
    exchange!("compareAndSetReference", Ref, |old, expected| old == expected),
    exchange!("compareAndExchangeInt", Single, |old, _| old),
    exchange!("compareAndExchangeLong", Double, |old, _| old),
    exchange!("compareAndExchangeReference", Ref, |old, _| old),
    native!("loadFence|storeFence|fullFence", |_| ()),
    native!("allocateMemory0", |vm, _: Ref, size: u64| vm.off_heap.allocate(size).unwrap_or(0)),
    native!("reallocateMemory0", |vm, _: Ref, old: u64, size: u64| {
        let Some(new) = vm.off_heap.allocate(size) else { return Ok(0) };
        let kept = vm.off_heap.rest(old).map_or(0, <[u8]>::len).min(size as usize);
        copy(vm, (Ref::NULL, old), (Ref::NULL, new), kept as u64, 1)?;
        free(vm, old).map(|()| new)?
    }),
    native!("freeMemory0", |vm, _: Ref, address: u64| free(vm, address)?),
    native!("setMemory0", |vm, _: Ref, base: Ref, offset: u64, count: u64, value: i8| {
        vm.memory_mut(base, offset, count)?.fill(value as u8)
    }),
    native!(
        "copyMemory0|copySwapMemory0",
        |vm, _: Ref, from: Place, to: Place, sizes: (u64, u64)| {
            copy(vm, from, to, sizes.0, sizes.1 as usize)?
        }
    ),
    native!("objectFieldOffset0|staticFieldOffset0", |vm, _: Ref, field: Ref| {
        field_of(vm, field).and_then(|it| vm.unsafe_offset(it))?
    }),
    native!("objectFieldOffset1|knownObjectFieldOffset0", |vm, _: Ref, class: Ref, name: Ref| {
        let name = vm.text(name)?;
        let field = vm.mirrored_class(class).and_then(|class| vm.declared_field(class, &name));
        field
            .ok_or_else(|| vm.throw("java/lang/InternalError", &name))
            .and_then(|it| vm.unsafe_offset(it))?
    }),
    native!("staticFieldBase0", |vm, _: Ref, field: Ref| {
        field_of(vm, field).and_then(|it| vm.statics(vm.program.field_class(it)))?
    }),
    native!("arrayBaseOffset0", |vm, _: Ref, class: Ref| element(vm, class).map(|_| ELEMENTS)?),
    native!("arrayIndexScale0", |vm, _: Ref, class: Ref| element(vm, class)?.size()),
    native!("shouldBeInitialized0", |vm, _: Ref, class: Ref| {
        vm.mirrored_class(class).is_some_and(|it| !vm.is_initialized(it))
    }),
    native!("ensureClassInitialized0", |vm, _: Ref, class: Ref| {
        vm.mirrored_class(class).map_or(Ok(()), |it| vm.initialize(it))?
    }),
    native!("allocateInstance", |vm, _: Ref, mirror: Ref| {
        let class = vm.require(mirror).map(|it| vm.mirrored_class(it))?;
        class
            .ok_or_else(|| vm.throw("java/lang/InstantiationException", ""))
            .and_then(|it| vm.instantiate_checked(it))?
    }),
    native!("defineClass0", |vm,
                             _: Ref,
                             name: Ref,
                             bytes: lang::Bytes,
                             loader: Ref,
                             domain: Ref| {
        lang::define(vm, loader, (name, bytes, domain), None)?
    }),
    native!("throwException", |vm, _: Ref, exception: Ref| {
        Err::<(), _>(vm.require(exception).map(|it| vm.rethrow(it))?)?
    }),
    native!("park", |vm, _: Ref, is_absolute: bool, time: i64| {
        let amount = time.max(0) as u64;
        vm.park(match is_absolute {
            true => Some(Duration::from_millis(amount).saturating_sub(vm.wall_time())),
            false => (time != 0).then(|| Duration::from_nanos(amount)),
        })?
    }),
    native!("unpark", |vm, _: Ref, thread: Ref| {
        if let Some(thread) = thread.non_null().map(|it| vm.thread_id(it)).transpose()?.flatten() {
            vm.unpark(thread);
        }
    }),
    // The load average is unobtainable.
    native!("getLoadAverage0", |_| -1),
];

fn element(vm: &mut Vm, mirror: Ref) -> Res<Storage> {
    let shape = vm.mirrored_class(mirror).map_or(0, |class| vm.shape(class));
    vm.heap.shapes[shape as usize]
        .element
        .ok_or_else(|| vm.throw("java/lang/IllegalArgumentException", "not an array class"))
}

fn free(vm: &mut Vm, address: u64) -> Res<()> {
    if address == 0 || vm.off_heap.remove(address).is_some() {
        Ok(())
    } else {
        Err(vm.wild(Ref::NULL, address, 0))
    }
}

/// Reverses the bytes of each element, if those have more than one.
fn copy(vm: &mut Vm, from: Place, to: Place, count: u64, element_size: usize) -> Res<()> {
    let mut bytes = vm.memory(from.0, from.1, count)?.to_vec();
    if element_size > 1 {
        bytes.chunks_exact_mut(element_size).for_each(<[u8]>::reverse);
    }
    vm.memory_mut(to.0, to.1, count)?.copy_from_slice(&bytes);
    Ok(())
}
