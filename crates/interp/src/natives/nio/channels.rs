//! File channels.

use std::io::{Seek, SeekFrom};
use std::os::unix::fs::{FileExt, MetadataExt};

use rustix::fs::{FlockOperation, fcntl_lock};
use rustix::io::Errno;

use crate::heap::Mapping;
use crate::natives::Methods;
use crate::natives::io::available;
use crate::vm::{Res, Vm};
use crate::word::{Ref, Storage};

/// The values of `IOStatus`.
const END_OF_FILE: i64 = -1;
const UNSUPPORTED: i64 = -4;
const PAGE_SIZE: i64 = 4096;
/// The size of C's `struct iovec`: an address and a length.
const VECTOR_SIZE: u64 = 16;

pub(super) const CHANNEL: Methods = &[
    native!("initIDs", |_| PAGE_SIZE),
    native!("maxDirectTransferSize0", |_| i32::MAX),
    native!("map0", |vm, this: Ref, mode: i32, position: u64, length: u64| {
        vm.get(this, "fd").and_then(|descriptor| map(vm, descriptor, mode, position, length))?
    }),
];

pub(super) const DISPATCHER: Methods = &[
    native!("init|init0|preClose0", |_| ()),
    native!("read0", |vm, descriptor: Ref, address: u64, length: u64| {
        read(vm, descriptor, address, length, None)? as i32
    }),
    native!("pread0", |vm, descriptor: Ref, address: u64, length: u64, position: u64| {
        read(vm, descriptor, address, length, Some(position))? as i32
    }),
    native!("write0", |vm, descriptor: Ref, address: u64, length: u64| {
        write(vm, descriptor, address, length, None)?
    }),
    native!("pwrite0", |vm, descriptor: Ref, address: u64, length: u64, position: u64| {
        write(vm, descriptor, address, length, Some(position))?
    }),
    native!("readv0", |vm, descriptor: Ref, vectors: u64, count: u64| {
        let mut total = 0;
        for (address, length) in read_vectors(vm, vectors, count)? {
            let count = read(vm, descriptor, address, length, None)?;
            total = if total == 0 { count } else { total + count.max(0) };
            if count < length as i64 {
                break;
            }
        }
        total
    }),
    native!("writev0", |vm, descriptor: Ref, vectors: u64, count: u64| {
        let vectors = read_vectors(vm, vectors, count)?.into_iter();
        vectors
            .map(|(address, length)| write(vm, descriptor, address, length, None))
            .sum::<Res<u64>>()?
    }),
    native!("force0", |vm, descriptor: Ref| {
        on_file(vm, descriptor, |file| file.sync_all()).map(|()| 0)?
    }),
    native!("seek0", |vm, descriptor: Ref, position: i64| {
        on_file(vm, descriptor, |file| {
            file.seek(position.try_into().map_or(SeekFrom::Current(0), SeekFrom::Start))
        })?
    }),
    native!("truncate0", |vm, descriptor: Ref, size: u64| {
        on_file(vm, descriptor, |file| file.set_len(size)).map(|()| 0)?
    }),
    native!("size0", |vm, descriptor: Ref| on_file(vm, descriptor, |file| file.metadata())?.len()),
    native!("available0", |vm, descriptor: Ref| {
        vm.fd(descriptor).and_then(|fd| available(vm, fd))?
    }),
    native!("isOther0", |vm, descriptor: Ref| {
        let metadata = on_file(vm, descriptor, |file| file.metadata())?;
        !metadata.is_file() && !metadata.is_dir()
    }),
    // A JVM's kind of lock, which belongs to the process, but any range locks the whole file. Zero
    // says that it is locked.
    native!("lock0", |vm, descriptor: Ref, blocks: bool, _: i64, _: i64, is_shared: bool| {
        let operation = match (blocks, is_shared) {
            (true, true) => FlockOperation::LockShared,
            (true, false) => FlockOperation::LockExclusive,
            (false, true) => FlockOperation::NonBlockingLockShared,
            (false, false) => FlockOperation::NonBlockingLockExclusive,
        };
        on_file(vm, descriptor, |file| match fcntl_lock(file, operation) {
            Err(Errno::AGAIN | Errno::ACCESS) => Ok(-1),
            locked => Ok(locked.map(|()| 0)?),
        })?
    }),
    native!("release0", |vm, descriptor: Ref| {
        on_file(vm, descriptor, |file| Ok(fcntl_lock(file, FlockOperation::Unlock)?))?
    }),
    native!("close0", |vm, descriptor: Ref| vm.fd(descriptor).map(|fd| vm.host.close(fd))?),
    native!("closeIntFD", |vm, fd: i32| vm.host.close(fd)),
    native!("allocationGranularity0", |_| PAGE_SIZE),
    native!("map0", |vm, descriptor: Ref, mode: i32, position: u64, length: u64| {
        map(vm, descriptor, mode, position, length)?
    }),
    native!("unmap0", |vm, address: u64| vm.off_heap.remove(address).map_or(-1, |_| 0)),
    // The library then copies by itself.
    native!("transferTo0|transferFrom0", |_| UNSUPPORTED),
    native!("canTransferToFromOverlappedMap0", |_| true),
];

pub(super) const MAPPED_MEMORY: Methods = &[
    native!("force0", |vm, _: Ref, address: u64| {
        let flushed = vm.off_heap.flush(address);
        vm.io(flushed)?
    }),
    // These are hints.
    native!("load0|unload0", |_| ()),
    native!("isLoaded0", |_| false),
];

pub(super) const FILE_KEY: Methods = &[
    native!("init(Ljava/io/FileDescriptor;)", |vm, this: Ref, descriptor: Ref| {
        let metadata = on_file(vm, descriptor, |file| file.metadata())?;
        vm.set(this, "st_dev", metadata.dev())?;
        vm.set(this, "st_ino", metadata.ino())?
    }),
    native!("init", |vm, descriptor: Ref, key: Ref| {
        let metadata = on_file(vm, descriptor, |file| file.metadata())?;
        vm.set_element(key, 0, metadata.dev())?;
        vm.set_element(key, 1, metadata.ino())?
    }),
];

pub(super) const IO_UTIL: Methods = &[
    native!("iovMax", |_| 1024),
    native!("writevMax", |_| i64::from(i32::MAX)),
    native!("fdVal", |vm, descriptor: Ref| vm.fd(descriptor)?),
    native!("setfdVal", |vm, descriptor: Ref, fd: i32| vm.set(descriptor, "fd", fd)?),
];

/// No thread is ever found blocked in a system call, so none needs a signal.
pub(super) const NATIVE_THREAD: Methods = &[
    native!("current|current0", |vm| i64::from(vm.threads.current)),
    native!("init|signal|signal0", |_| ()),
    native!("supportPendingSignals0", |_| true),
];

fn on_file<T>(
    vm: &mut Vm,
    descriptor: Ref,
    work: impl FnOnce(&mut std::fs::File) -> std::io::Result<T>,
) -> Res<T> {
    vm.fd(descriptor).and_then(|fd| vm.with_file(fd, work))
}

fn read(
    vm: &mut Vm,
    descriptor: Ref,
    address: u64,
    length: u64,
    position: Option<u64>,
) -> Res<i64> {
    let fd =
        vm.memory_mut(Ref::NULL, address, length).map(drop).and_then(|()| vm.fd(descriptor))?;
    let buffer = vm.off_heap.bytes_mut(address, length).unwrap_or_default();
    let count = match position {
        Some(position) => vm.host.file(fd).and_then(|file| file.read_at(buffer, position)),
        None => vm.host.read(fd, buffer),
    };
    vm.io(count).map(|count| if count == 0 && length > 0 { END_OF_FILE } else { count as i64 })
}

fn write(
    vm: &mut Vm,
    descriptor: Ref,
    address: u64,
    length: u64,
    position: Option<u64>,
) -> Res<u64> {
    let fd = vm.memory(Ref::NULL, address, length).map(drop).and_then(|()| vm.fd(descriptor))?;
    let bytes = vm.off_heap.bytes(address, length).unwrap_or_default();
    let written = match position {
        Some(position) => vm.host.file(fd).and_then(|file| file.write_all_at(bytes, position)),
        None => vm.host.write(fd, bytes),
    };
    vm.io(written).map(|()| length)
}

fn read_vectors(vm: &mut Vm, address: u64, count: u64) -> Res<Vec<(u64, u64)>> {
    let memory = vm.memory(Ref::NULL, address, count * VECTOR_SIZE)?;
    let vectors = memory.as_chunks::<{ VECTOR_SIZE as usize }>().0.iter();
    Ok(vectors.map(|it| (Storage::Double.decode(it), Storage::Double.decode(&it[8..]))).collect())
}

fn map(vm: &mut Vm, descriptor: Ref, mode: i32, position: u64, length: u64) -> Res<u64> {
    let mapping = [Mapping::ReadOnly, Mapping::Shared]
        .get(mode as usize)
        .copied()
        .unwrap_or(Mapping::Private);
    let fd = vm.fd(descriptor)?;
    let address =
        vm.host.file(fd).and_then(|file| vm.off_heap.map(file, position, length, mapping));
    vm.io(address)
}
