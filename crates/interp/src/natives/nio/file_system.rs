//! `java.nio.file`'s file system. Paths come as C strings, flags as the system's own numbers, and
//! errors go back as their `errno`.

use std::ffi::OsStr;
use std::fs::{self, DirBuilder, File, Metadata, Permissions};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{self as unix, DirBuilderExt, MetadataExt, PermissionsExt};
use std::path::PathBuf;
use std::time::SystemTime;

use rustix::fs::{Access, AtFlags, CWD, Mode, OFlags, Timespec, Timestamps};
use rustix::io::Errno;

use crate::natives::io::reason;
use crate::natives::{Descriptor, Methods};
use crate::vm::{Res, Vm};
use crate::word::{Ref, args};

/// The capabilities that `init` reports. Without `openat`, the library lists directories plainly.
/// Up to JDK 23 they are `futimes`, `futimens`, `lutimes` and extended attributes; later, the last.
const OLDER_CAPABILITIES: i32 = 0b11_1100;
const CAPABILITIES: i32 = 0b1000;
const BIRTH_TIME: i32 = 1 << 16;

pub(super) const DISPATCHER: Methods = &[
    native!("init", |vm| {
        BIRTH_TIME | if vm.boot.release <= 23 { OLDER_CAPABILITIES } else { CAPABILITIES }
    }),
    native!("getcwd", |vm| path_result(vm, std::env::current_dir())?),
    native!("strerror", |vm, errno: i32| {
        vm.byte_array(reason(&io::Error::from_raw_os_error(errno)).as_bytes())?
    }),
    native!("open0", |vm, path: u64, flags: u32, mode: u32| {
        let flags = OFlags::from_bits_retain(flags as _) | OFlags::CLOEXEC;
        let (file, path) = at(vm, path, |path| {
            Ok((rustix::fs::open(&path, flags, Mode::from_raw_mode(mode as _))?, path))
        })?;
        vm.add_file(&path, file.into())
    }),
    native!("dup", |vm, fd: i32| {
        on_file(vm, fd, |file| file.try_clone()).map(|file| vm.host.open(Descriptor::File(file)))?
    }),
    native!("close0", |vm, fd: i32| vm.host.close(fd)),
    native!("read|read0", |vm, fd: i32, address: u64, length: u64| {
        vm.memory_mut(Ref::NULL, address, length)?;
        let count = vm.host.read(fd, vm.off_heap.bytes_mut(address, length).unwrap_or_default());
        checked(vm, count)? as i32
    }),
    native!("write|write0", |vm, fd: i32, address: u64, length: u64| {
        let written = vm
            .memory(Ref::NULL, address, length)
            .map(<[u8]>::to_vec)
            .map(|it| vm.host.write(fd, &it))?;
        checked(vm, written).map(|()| length)?
    }),
    native!("link0", |vm, old: u64, new: u64| {
        path(vm, old).and_then(|old| at(vm, new, |new| fs::hard_link(old, new)))?
    }),
    native!("symlink0", |vm, old: u64, new: u64| {
        path(vm, old).and_then(|old| at(vm, new, |new| unix::symlink(old, new)))?
    }),
    native!("rename0", |vm, old: u64, new: u64| {
        path(vm, old).and_then(|old| at(vm, new, |new| fs::rename(old, new)))?
    }),
    native!("unlink0", |vm, path: u64| at(vm, path, fs::remove_file)?),
    native!("rmdir0", |vm, path: u64| at(vm, path, fs::remove_dir)?),
    native!("mkdir0", |vm, path: u64, mode: u32| {
        at(vm, path, |path| DirBuilder::new().mode(mode).create(path))?
    }),
    native!("readlink0", |vm, link: u64| {
        path(vm, link).and_then(|it| path_result(vm, fs::read_link(it)))?
    }),
    native!("realpath0", |vm, link: u64| {
        path(vm, link).and_then(|it| path_result(vm, fs::canonicalize(it)))?
    }),
    native!("stat0(JLsun/nio/fs/UnixFileAttributes;)V", |vm, path: u64, attributes: Ref| {
        at(vm, path, fs::metadata).and_then(|it| describe(vm, attributes, &it))?
    }),
    native!("stat0", |vm, file: u64, attributes: Ref| match fs::metadata(path(vm, file)?) {
        Ok(metadata) => describe(vm, attributes, &metadata).map(|()| 0)?,
        Err(error) => errno(&error),
    }),
    native!("stat1", |vm, file: u64| fs::metadata(path(vm, file)?).map_or(0, |it| it.mode())),
    native!("lstat0", |vm, path: u64, attributes: Ref| {
        at(vm, path, fs::symlink_metadata).and_then(|it| describe(vm, attributes, &it))?
    }),
    native!("fstat|fstat0", |vm, fd: i32, attributes: Ref| {
        on_file(vm, fd, |file| file.metadata()).and_then(|it| describe(vm, attributes, &it))?
    }),
    native!("access0(JI)V", |vm, path: u64, mode: u32| at(vm, path, |path| access(path, mode))?),
    native!("access0", |vm, file: u64, mode: u32| {
        access(path(vm, file)?, mode).map_or_else(|it| errno(&it), |()| 0)
    }),
    native!("exists0", |vm, file: u64| path(vm, file)?.exists()),
    native!("chmod0", |vm, path: u64, mode: u32| {
        at(vm, path, |path| fs::set_permissions(path, Permissions::from_mode(mode)))?
    }),
    native!("fchmod|fchmod0", |vm, fd: i32, mode: u32| {
        on_file(vm, fd, |file| file.set_permissions(Permissions::from_mode(mode)))?
    }),
    native!("fchmodatNoFollowSupported0", |_| false),
    native!("chown0", |vm, path: u64, user: u32, group: u32| {
        at(vm, path, |path| unix::chown(path, Some(user), Some(group)))?
    }),
    native!("lchown0", |vm, path: u64, user: u32, group: u32| {
        at(vm, path, |path| unix::lchown(path, Some(user), Some(group)))?
    }),
    native!("fchown|fchown0", |vm, fd: i32, user: u32, group: u32| {
        on_file(vm, fd, |file| unix::fchown(file, Some(user), Some(group)))?
    }),
    native!("utimes0", |vm, path: u64, accessed: i64, modified: i64| {
        set_times(vm, path, &times(accessed, modified, 1000), AtFlags::empty())?
    }),
    native!("lutimes0", |vm, path: u64, accessed: i64, modified: i64| {
        set_times(vm, path, &times(accessed, modified, 1000), AtFlags::SYMLINK_NOFOLLOW)?
    }),
    // The library passes only the current directory.
    native!("utimensat0", |vm, _: i32, path: u64, accessed: i64, modified: i64, flags: u32| {
        set_times(vm, path, &times(accessed, modified, 1), AtFlags::from_bits_retain(flags as _))?
    }),
    native!("futimes|futimes0", |vm, fd: i32, accessed: i64, modified: i64| {
        on_file(vm, fd, |file| Ok(rustix::fs::futimens(file, &times(accessed, modified, 1000))?))?
    }),
    native!("futimens|futimens0", |vm, fd: i32, accessed: i64, modified: i64| {
        on_file(vm, fd, |file| Ok(rustix::fs::futimens(file, &times(accessed, modified, 1))?))?
    }),
    native!("opendir0", |vm, path: u64| {
        at(vm, path, fs::read_dir).map(|it| vm.host.directories.add(it))?
    }),
    native!("readdir|readdir0", |vm, directory: i64| {
        let entry = vm.host.directories.get(directory).and_then(|it| it.next().transpose());
        checked(vm, entry)?
            .map_or(Ok(Ref::NULL), |entry| vm.byte_array(entry.file_name().as_bytes()))?
    }),
    native!("closedir", |vm, directory: i64| drop(vm.host.directories.remove(directory))),
    native!("getpwuid", |vm, id: u32| {
        path_result(
            vm,
            uzers::get_user_by_uid(id).map(|it| it.name().into()).ok_or(Errno::NOENT.into()),
        )?
    }),
    native!("getgrgid", |vm, id: u32| {
        path_result(
            vm,
            uzers::get_group_by_gid(id).map(|it| it.name().into()).ok_or(Errno::NOENT.into()),
        )?
    }),
    native!("getpwnam0", |vm, name: u64| {
        uzers::get_user_by_name(&path(vm, name)?).map_or(u32::MAX, |it| it.uid())
    }),
    native!("getgrnam0", |vm, name: u64| {
        uzers::get_group_by_name(&path(vm, name)?).map_or(u32::MAX, |it| it.gid())
    }),
];

pub(super) const COPYING: Methods = &[
    native!("init|posix_fadvise", |_| 0),
    native!("transfer|directCopy0", |vm, to: i32, from: i32| {
        let mut from = on_file(vm, from, |file| file.try_clone())?;
        on_file(vm, to, |to| io::copy(&mut from, to)).map(|_| 0)?
    }),
];

fn errno(error: &io::Error) -> i32 {
    error.raw_os_error().unwrap_or(Errno::INVAL.raw_os_error())
}

fn checked<T>(vm: &mut Vm, result: io::Result<T>) -> Res<T> {
    result.or_else(|error| {
        let exception = vm.construct("sun/nio/fs/UnixException", "(I)", args![errno(&error)])?;
        Err(vm.rethrow(exception))
    })
}

pub(super) fn path(vm: &mut Vm, address: u64) -> Res<PathBuf> {
    vm.memory(Ref::NULL, address, 1)?;
    let bytes = vm.off_heap.rest(address).and_then(|it| it.split(|&byte| byte == 0).next());
    Ok(OsStr::from_bytes(bytes.unwrap_or_default()).into())
}

pub(super) fn at<T>(
    vm: &mut Vm,
    address: u64,
    work: impl FnOnce(PathBuf) -> io::Result<T>,
) -> Res<T> {
    let result = work(path(vm, address)?);
    checked(vm, result)
}

pub(super) fn on_file<T>(
    vm: &mut Vm,
    fd: i32,
    work: impl FnOnce(&mut File) -> io::Result<T>,
) -> Res<T> {
    let result = vm.host.file(fd).and_then(work);
    checked(vm, result)
}

fn path_result(vm: &mut Vm, result: io::Result<PathBuf>) -> Res<Ref> {
    checked(vm, result).and_then(|path| vm.byte_array(path.as_os_str().as_bytes()))
}

fn access(path: PathBuf, mode: u32) -> io::Result<()> {
    Ok(rustix::fs::access(path, Access::from_bits_retain(mode as _))?)
}

fn set_times(vm: &mut Vm, path: u64, times: &Timestamps, flags: AtFlags) -> Res<()> {
    at(vm, path, |path| Ok(rustix::fs::utimensat(CWD, path, times, flags)?))
}

/// Times in units of `unit` nanoseconds.
fn times(accessed: i64, modified: i64, unit: i64) -> Timestamps {
    let per_second = 1_000_000_000 / unit;
    let time = |time: i64| Timespec {
        tv_sec: time.div_euclid(per_second),
        tv_nsec: (time.rem_euclid(per_second) * unit) as _,
    };
    Timestamps { last_access: time(accessed), last_modification: time(modified) }
}

fn describe(vm: &mut Vm, attributes: Ref, metadata: &Metadata) -> Res<()> {
    let birth =
        metadata.created().ok().and_then(|it| it.duration_since(SystemTime::UNIX_EPOCH).ok());
    let values = [
        ("st_mode", metadata.mode().into()),
        ("st_ino", metadata.ino()),
        ("st_dev", metadata.dev()),
        ("st_rdev", metadata.rdev()),
        ("st_nlink", metadata.nlink()),
        ("st_uid", metadata.uid().into()),
        ("st_gid", metadata.gid().into()),
        ("st_size", metadata.size()),
        ("st_atime_sec", metadata.atime() as u64),
        ("st_atime_nsec", metadata.atime_nsec() as u64),
        ("st_mtime_sec", metadata.mtime() as u64),
        ("st_mtime_nsec", metadata.mtime_nsec() as u64),
        ("st_ctime_sec", metadata.ctime() as u64),
        ("st_ctime_nsec", metadata.ctime_nsec() as u64),
        ("st_birthtime_sec", birth.map_or(metadata.mtime() as u64, |it| it.as_secs())),
        (
            "st_birthtime_nsec",
            birth.map_or(metadata.mtime_nsec() as u64, |it| it.subsec_nanos().into()),
        ),
        ("birthtime_available", birth.is_some().into()),
    ];
    values.into_iter().try_for_each(|(field, value)| vm.set_if_present(attributes, field, value))
}
