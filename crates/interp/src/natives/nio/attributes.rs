//! Extended attributes, which also hold a file's DOS attributes and are copied with it.

use rustix::fs::{XattrFlags, fgetxattr, flistxattr, fremovexattr, fsetxattr};

use super::file_system::{on_file, path};
use crate::natives::Methods;
use crate::vm::{Res, Vm};
use crate::word::Ref;

/// An address and a size.
type Buffer = (u64, u64);

pub(super) const EXTENDED: Methods = &[
    native!("fgetxattr0", |vm, fd: i32, name: u64, buffer: Buffer| {
        let name = path(vm, name)?;
        fill(vm, fd, buffer, |file, bytes| fgetxattr(file, name, bytes))?
    }),
    native!("flistxattr", |vm, fd: i32, buffer: Buffer| {
        fill(vm, fd, buffer, |file, bytes| flistxattr(file, bytes))?
    }),
    native!("fsetxattr0", |vm, fd: i32, name: u64, address: u64, size: u64| {
        let (name, value) = (path(vm, name)?, vm.memory(Ref::NULL, address, size)?.to_vec());
        on_file(vm, fd, |file| Ok(fsetxattr(file, name, &value, XattrFlags::empty())?))?
    }),
    native!("fremovexattr0", |vm, fd: i32, name: u64| {
        let name = path(vm, name)?;
        on_file(vm, fd, |file| Ok(fremovexattr(file, name)?))?
    }),
];

/// Gives the size of the answer, which is all that an empty buffer gets.
fn fill(
    vm: &mut Vm,
    fd: i32,
    (address, size): Buffer,
    read: impl FnOnce(&std::fs::File, &mut [u8]) -> rustix::io::Result<usize>,
) -> Res<i32> {
    let mut bytes = vm.memory(Ref::NULL, address, size)?.to_vec();
    let count = on_file(vm, fd, |file| Ok(read(file, &mut bytes)?))?;
    vm.memory_mut(Ref::NULL, address, size)?.copy_from_slice(&bytes);
    Ok(count as i32)
}
