//! File streams and `RandomAccessFile`.

use std::fs::{File, OpenOptions};
use std::io::{Seek, SeekFrom};

use rustix::io::Errno;

use super::{available, reason};
use crate::natives::Methods;
use crate::vm::{Res, Vm};
use crate::word::Ref;

/// A bit of `RandomAccessFile`'s mode.
const READ_WRITE: i32 = 2;

pub(super) const DESCRIPTOR: Methods = &[
    // Only Windows has handles.
    native!("getHandle", |_| -1_i64),
    native!("getAppend", |vm, fd: i32| vm.host.file(fd).is_ok_and(|file| is_appending(file))),
    native!("sync|sync0", |vm, this: Ref| {
        let synced = vm.fd(this).map(|fd| vm.host.file(fd).and_then(|file| file.sync_all()))?;
        synced.map_err(|_| vm.throw("java/io/SyncFailedException", "sync failed"))?
    }),
    native!("close0", |vm, this: Ref| {
        vm.fd(this).map(|fd| vm.host.close(fd))?;
        vm.set(this, "fd", -1)?
    }),
    native!("cleanupClose0", |vm, fd: i32| vm.host.close(fd)),
];

pub(super) const INPUT: Methods = &[
    native!("open0", |vm, this: Ref, path: Ref| {
        open(vm, this, path, OpenOptions::new().read(true))?
    }),
    native!("available0", |vm, this: Ref| open_fd(vm, this).and_then(|fd| available(vm, fd))?),
    native!("skip0", |vm, this: Ref, count: i64| {
        let fd = open_fd(vm, this)?;
        vm.with_file(fd, |file| file.seek(SeekFrom::Current(count))).map(|_| count)?
    }),
    native!("isRegularFile0", |vm, this: Ref| {
        let fd = open_fd(vm, this)?;
        vm.host.file(fd).and_then(|file| file.metadata()).is_ok_and(|it| it.is_file())
    }),
];

pub(super) const OUTPUT: Methods = &[native!("open0", |vm, this: Ref, path: Ref, append: bool| {
    open(
        vm,
        this,
        path,
        OpenOptions::new().write(true).create(true).append(append).truncate(!append),
    )?
})];

pub(super) const RANDOM_ACCESS: Methods = &[
    native!("open0", |vm, this: Ref, path: Ref, mode: i32| {
        let writes = mode & READ_WRITE != 0;
        open(vm, this, path, OpenOptions::new().read(true).write(writes).create(writes))?
    }),
    native!("seek0", |vm, this: Ref, position: u64| {
        open_fd(vm, this)
            .and_then(|fd| vm.with_file(fd, |file| file.seek(SeekFrom::Start(position))))?;
    }),
    native!("setLength|setLength0", |vm, this: Ref, length: u64| {
        let fd = open_fd(vm, this)?;
        vm.with_file(fd, |file| {
            let position = file.stream_position()?.min(length);
            file.set_len(length)?;
            file.seek(SeekFrom::Start(position))
        })?;
    }),
];

pub(super) const SHARED: Methods = &[
    native!("read0", |vm, this: Ref| {
        let (fd, mut byte) = (open_fd(vm, this)?, [0]);
        vm.await_input(fd)?;
        let count = vm.host.read(fd, &mut byte);
        if vm.io(count)? == 0 { -1 } else { i32::from(byte[0]) }
    }),
    native!("readBytes|readBytes0", |vm, this: Ref, array: Ref, offset: i32, length: i32| {
        let (address, length) = vm.byte_range(array, offset, length)?;
        if length == 0 {
            return Ok(0);
        }
        let fd = open_fd(vm, this)?;
        vm.await_input(fd)?;
        let count = vm.host.read(fd, vm.heap.bytes_mut(address, length));
        vm.io(count).map(|count| if count == 0 { -1 } else { count as i32 })?
    }),
    native!("write|write0", |vm, this: Ref, byte: i32| {
        let written = open_fd(vm, this).map(|fd| vm.host.write(fd, &[byte as u8]))?;
        vm.io(written)?
    }),
    native!("writeBytes|writeBytes0", |vm, this: Ref, array: Ref, offset: i32, length: i32| {
        let (address, length) = vm.byte_range(array, offset, length)?;
        if length == 0 {
            return Ok(0);
        }
        let written =
            open_fd(vm, this).map(|fd| vm.host.write(fd, vm.heap.bytes(address, length)))?;
        vm.io(written)?
    }),
    // A stream that is no file has neither a length nor a position, which zero says.
    native!("length|length0", |vm, this: Ref| {
        let fd = open_fd(vm, this)?;
        vm.host.file(fd).and_then(|file| file.metadata()).map_or(0, |it| it.len())
    }),
    native!("getFilePointer|position0", |vm, this: Ref| {
        let fd = open_fd(vm, this)?;
        vm.host.file(fd).and_then(Seek::stream_position).unwrap_or(0)
    }),
];

fn open(vm: &mut Vm, stream: Ref, path: Ref, options: &OpenOptions) -> Res<()> {
    let path = vm.text(path)?;
    let file = options.open(&path).and_then(|file| {
        if file.metadata()?.is_dir() { Err(Errno::ISDIR.into()) } else { Ok(file) }
    });
    let file = file.map_err(|error| {
        vm.throw("java/io/FileNotFoundException", &format!("{path} ({})", reason(&error)))
    })?;
    let appends = is_appending(&file);
    let (fd, descriptor) = (vm.add_file(path.as_ref(), file), vm.get(stream, "fd")?);
    vm.set(descriptor, "fd", fd)?;
    vm.set(descriptor, "append", appends)
}

fn is_appending(file: &File) -> bool {
    rustix::fs::fcntl_getfl(file).is_ok_and(|it| it.contains(rustix::fs::OFlags::APPEND))
}

fn open_fd(vm: &mut Vm, stream: Ref) -> Res<i32> {
    match vm.get(stream, "fd").and_then(|it| vm.fd(it))? {
        -1 => Err(vm.throw("java/io/IOException", "Stream Closed")),
        fd => Ok(fd),
    }
}
