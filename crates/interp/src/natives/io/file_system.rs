//! `java.io.File`'s file system.

use std::fs::{self, File, Permissions};
use std::io::ErrorKind;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Component, Path, PathBuf};
use std::time::{Duration, SystemTime};

use rustix::fs::{Access, access, statvfs};

use crate::natives::Methods;
use crate::vm::{Res, Vm};
use crate::word::Ref;

/// The bits of `getBooleanAttributes0`.
const EXISTS: i32 = 1;
const REGULAR: i32 = 2;
const DIRECTORY: i32 = 4;
/// The library numbers reading, writing and executing as a mode's digits do.
const WRITE: u32 = 2;

pub(super) const FILE_SYSTEM: Methods = &[
    native!("canonicalize0", |vm, _: Ref, path: Ref| {
        let path = canonical(vm.text(path)?.as_ref());
        vm.new_string(&path.to_string_lossy())?
    }),
    native!("getBooleanAttributes0", |vm, _: Ref, file: Ref| match fs::metadata(path(vm, file)?) {
        Ok(it) if it.is_file() => EXISTS | REGULAR,
        Ok(it) if it.is_dir() => EXISTS | DIRECTORY,
        Ok(_) => EXISTS,
        Err(_) => 0,
    }),
    native!("checkAccess|checkAccess0", |vm, _: Ref, file: Ref, mode: u32| {
        access(path(vm, file)?, Access::from_bits_retain(mode as _)).is_ok()
    }),
    native!("getLastModifiedTime|getLastModifiedTime0", |vm, _: Ref, file: Ref| {
        fs::metadata(path(vm, file)?)
            .map_or(0, |it| it.mtime() * 1000 + it.mtime_nsec() / 1_000_000)
    }),
    native!("getLength|getLength0", |vm, _: Ref, file: Ref| {
        fs::metadata(path(vm, file)?).map_or(0, |it| it.len())
    }),
    native!(
        "setPermission|setPermission0",
        |vm, _: Ref, file: Ref, right: u32, enable: bool, owner_only: bool| {
            permit(&path(vm, file)?, right * if owner_only { 0o100 } else { 0o111 }, enable)
        }
    ),
    native!("setReadOnly|setReadOnly0", |vm, _: Ref, file: Ref| {
        permit(&path(vm, file)?, WRITE * 0o111, false)
    }),
    native!("createFileExclusively|createFileExclusively0", |vm, _: Ref, path: Ref| {
        match File::create_new(vm.text(path)?) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => false,
            created => vm.io(created).map(|_| true)?,
        }
    }),
    native!("delete0", |vm, _: Ref, file: Ref| {
        let path = path(vm, file)?;
        fs::remove_file(&path).or_else(|_| fs::remove_dir(&path)).is_ok()
    }),
    native!("list|list0", |vm, _: Ref, file: Ref| match fs::read_dir(path(vm, file)?) {
        Ok(entries) => vm.string_array(
            entries.flatten().map(|it| it.file_name().to_string_lossy().into_owned())
        )?,
        Err(_) => Ref::NULL,
    }),
    native!("createDirectory|createDirectory0", |vm, _: Ref, file: Ref| {
        fs::create_dir(path(vm, file)?).is_ok()
    }),
    native!("rename0", |vm, _: Ref, from: Ref, to: Ref| {
        fs::rename(path(vm, from)?, path(vm, to)?).is_ok()
    }),
    native!("setLastModifiedTime|setLastModifiedTime0", |vm, _: Ref, file: Ref, millis: u64| {
        let time = SystemTime::UNIX_EPOCH + Duration::from_millis(millis);
        File::open(path(vm, file)?).and_then(|file| file.set_modified(time)).is_ok()
    }),
    native!("getSpace|getSpace0", |vm, _: Ref, file: Ref, kind: u32| {
        let sizes = statvfs(path(vm, file)?)
            .ok()
            .map(|it| [it.f_blocks, it.f_bfree, it.f_bavail].map(|blocks| blocks * it.f_frsize));
        sizes.and_then(|it| it.get(kind as usize).copied()).unwrap_or(0)
    }),
    native!("getNameMax0", |vm, _: Ref, path: Ref| {
        vm.optional_text(path)?.and_then(|it| statvfs(it).ok()).map_or(255, |it| it.f_namemax)
    }),
];

fn path(vm: &mut Vm, file: Ref) -> Res<String> {
    vm.get(file, "path").and_then(|path| vm.text(path))
}

fn permit(path: &str, bits: u32, enable: bool) -> bool {
    let mode =
        fs::metadata(path).map(|it| if enable { it.mode() | bits } else { it.mode() & !bits });
    mode.and_then(|mode| fs::set_permissions(path, Permissions::from_mode(mode))).is_ok()
}

/// Resolves the longest part that exists, and tidies the rest.
fn canonical(path: &Path) -> PathBuf {
    let resolved = path
        .ancestors()
        .find_map(|it| Some((it.canonicalize().ok()?, path.strip_prefix(it).ok()?)));
    let (mut result, rest) = resolved.unwrap_or((PathBuf::new(), path));
    for component in rest.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => _ = result.pop(),
            _ => result.push(component),
        }
    }
    result
}
