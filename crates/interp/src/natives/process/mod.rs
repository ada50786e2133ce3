//! What the library learns about the process that it runs in.

mod properties;

use std::os::unix::ffi::OsStrExt;

use rustix::process;

use super::{Classes, Methods};
use crate::error::Cause;

pub(super) const CLASSES: Classes = &[
    ("java/lang/ProcessEnvironment|java/lang/ProcessHandleImpl", PROCESS),
    ("java/lang/ProcessImpl", &[native!("init", |_| ())]),
    ("jdk/internal/misc/VM", USER),
    ("jdk/internal/util/SystemProps$Raw", properties::RAW),
];

const PROCESS: Methods = &[
    native!("environ", |vm| {
        let texts = std::env::vars_os().flat_map(|(name, value)| [name, value]);
        vm.object_array("[B", texts, |vm, text| vm.byte_array(text.as_bytes()))?
    }),
    native!("getCurrentPid0", |_| i64::from(std::process::id())),
    // Zero says that it is alive, and that its start time is unknown.
    native!("isAlive0", |vm, pid: i64| match pid == std::process::id().into() {
        true => 0_i64,
        false => return Err(vm.stop(Cause::Unsupported("looking at other processes".to_owned()))),
    }),
];

const USER: Methods = &[
    native!("getuid", |_| i64::from(process::getuid().as_raw())),
    native!("geteuid", |_| i64::from(process::geteuid().as_raw())),
    native!("getgid", |_| i64::from(process::getgid().as_raw())),
    native!("getegid", |_| i64::from(process::getegid().as_raw())),
];
