//! `jdk.internal`: the library's own view of the virtual machine.

mod memory;

mod unsafe_class;

use std::fs::File;

use quadra_ir::LoaderId;

use super::{Classes, Methods};
use crate::error::Cause;
use crate::word::{Ref, args};

pub(super) const CLASSES: Classes = &[
    ("jdk/internal/jimage/NativeImageBuffer", IMAGE),
    ("jdk/internal/loader/BootLoader", BOOT_LOADER),
    ("jdk/internal/loader/NativeLibraries", NATIVE_LIBRARIES),
    ("jdk/internal/misc/CDS", SHARING),
    ("jdk/internal/misc/PreviewFeatures", &[native!("isPreviewEnabled", |_| false)]),
    // Only one thread runs at a time, and none stops in the middle of an access.
    ("jdk/internal/misc/ScopedMemoryAccess", &[native!("closeScope0", |_| true)]),
    ("jdk/internal/misc/Signal", SIGNAL),
    ("jdk/internal/misc/Unsafe", unsafe_class::UNSAFE),
    ("jdk/internal/misc/VM", VM),
    ("jdk/internal/perf/Perf", PERF),
    // Without continuations, the library gives each virtual thread a thread of its own.
    (
        "jdk/internal/vm/ContinuationSupport|jdk/internal/vm/ForeignLinkerSupport",
        &[native!("isSupported0", |_| false)],
    ),
];

const VM: Methods = &[
    native!("initialize|initializeFromArchive", |_| ()),
    native!("getRuntimeArguments", |vm| vm.string_array([""; 0])?),
    // -1 asks for a nearer offset.
    native!("getNanoTimeAdjustment", |vm, seconds: i64| {
        let nanos = vm.wall_time().as_nanos() as i128 - i128::from(seconds) * 1_000_000_000;
        if nanos.abs() < 1_000_000_000 << 32 { nanos as i64 } else { -1 }
    }),
    native!("latestUserDefinedLoader0", |vm| {
        let program = vm.program;
        let is_users = |&class: &_| {
            program.visible_loader(program.class_loader(class)) != LoaderId::BOOT
                && !program.is_reflection_accessor(class)
        };
        let class = vm.callers(0).find(is_users);
        vm.finish_boot()?;
        class.map_or(Ok(Ref::NULL), |class| vm.home(class).map(|(loader, _)| loader))?
    }),
];

/// There is no archive of shared classes.
const SHARING: Methods = &[
    native!(
        "isDumpingClassList0|isDumpingArchive0|isSharingEnabled0|needsClassInitBarrier0",
        |_| false
    ),
    native!("getCDSConfigStatus|getRandomSeedForDumping", |_| 0),
    native!("initializeFromArchive", |_| ()),
];

/// Handlers can be installed, but the host's signals never reach them.
const SIGNAL: Methods = &[
    native!("findSignal0", |vm, name: Ref| {
        const NAMES: &str = "HUP INT QUIT ILL TRAP ABRT BUS FPE KILL USR1 SEGV USR2 PIPE ALRM TERM STKFLT CHLD CONT STOP TSTP \
                             TTIN TTOU URG XCPU XFSZ VTALRM PROF WINCH";
        let name = vm.text(name)?;
        NAMES.split(' ').position(|it| it == name).map_or(-1, |index| index as i32 + 1)
    }),
    native!("handle0", |_| 0_i64),
];

const PERF: Methods = &[native!("createLong", |vm| {
    vm.call_static::<Ref>("java/nio/ByteBuffer", "allocate", args![8])?
})];

const BOOT_LOADER: Methods = &[
    native!("setBootLoaderUnnamedModule0", |vm, module: Ref| {
        vm.loaders.boot_unnamed_module = vm.pin(module)
    }),
    native!("getSystemPackageLocation", |vm, package: Ref| {
        let package = vm.text(package)?;
        let module = vm.package_module(Ref::NULL, &package);
        let name =
            module.map(|it| vm.get(it, "name").and_then(|name| vm.text(name))).transpose()?;
        vm.optional_string(name.map(|name| format!("jrt:/{name}")).as_deref())?
    }),
    native!("getSystemPackageNames", |vm| {
        let program = vm.program;
        let classes = vm
            .heap
            .shapes
            .iter()
            .filter_map(|it| it.class)
            .filter(|&it| program.class(it).module.is_some());
        let mut packages: std::collections::BTreeSet<_> =
            classes.map(|it| program.package_name(it)).collect();
        packages.retain(|it| vm.package_module(Ref::NULL, it).is_some());
        vm.string_array(packages)?
    }),
];

/// The JDK's own libraries count as built in; a method of theirs that is missing here stops the run.
const NATIVE_LIBRARIES: Methods = &[
    native!("findBuiltinLib", |vm, file: Ref| {
        let name = vm.text(file)?;
        let is_jdks = vm
            .options
            .java_home
            .as_ref()
            .is_some_and(|home| home.join("lib").join(&name).is_file());
        if is_jdks { file } else { Ref::NULL }
    }),
    native!("load", |vm, _: Ref, name: Ref, is_built_in: bool| {
        if !is_built_in {
            let what = format!(
                "loading the native library {}",
                quadra_ir::text::printable(&vm.text(name)?)
            );
            return Err(vm.stop(Cause::Unsupported(what)));
        }
        true
    }),
    native!("unload", |_| ()),
];

const IMAGE: Methods = &[native!("getNativeMap", |vm, path: Ref| {
    let file = File::open(vm.text(path)?);
    let mapped = file.and_then(|file| Ok((file.metadata()?.len(), file)));
    match mapped.and_then(|(size, file)| {
        Ok((vm.off_heap.map(&file, 0, size, crate::heap::Mapping::ReadOnly)?, size))
    }) {
        Ok((address, size)) => {
            let descriptor = if vm.boot.release >= 21 { "(JJ)" } else { "(JI)" };
            vm.construct("java/nio/DirectByteBuffer", descriptor, args![address, size])?
        }
        Err(_) => Ref::NULL,
    }
})];
