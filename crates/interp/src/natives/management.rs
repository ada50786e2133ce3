//! The little of `sun.management` that programs use to learn about themselves. Of the optional
//! kinds of monitoring, all but the current thread's time report that they are not supported.

use super::lang::{PROCESSORS, all_threads};
use super::{Classes, Methods};
use crate::word::{Ref, args};

pub(super) const CLASSES: Classes = &[
    ("com/sun/management/internal/OperatingSystemImpl", &[native!("initialize0", |_| ())]),
    ("com/sun/management/internal/Flag", FLAGS),
    // As with `-XX:-UseContainerSupport`.
    ("jdk/internal/platform/CgroupMetrics", &[native!("isUseContainerSupport", |_| false)]),
    ("sun/management/MemoryImpl", MEMORY),
    ("sun/management/ThreadImpl", THREADS),
    ("sun/management/VMManagementImpl", RUNTIME),
];

const RUNTIME: Methods = &[
    native!("getVersion0", |vm| vm.new_string("4.0")?),
    native!("initOptionalSupportFields", |vm| {
        vm.set_static("sun/management/VMManagementImpl", "currentThreadCpuTimeSupport", true)?
    }),
    native!("getProcessId", |_| std::process::id()),
    native!("getAvailableProcessors", |_| PROCESSORS),
    native!("getVmArguments0", |vm| {
        let arguments =
            vm.options.properties.iter().map(|(name, value)| format!("-D{name}={value}"));
        vm.string_array(arguments.collect::<Vec<_>>())?
    }),
    native!("getStartupTime", |vm| vm.wall_time().as_millis() as i64 - vm.nano_time() / 1_000_000),
    native!("getUptime0", |vm| vm.nano_time() / 1_000_000),
    native!("getLiveThreadCount", |vm| vm.threads.objects().count() as i32),
    native!("getDaemonThreadCount", |vm| vm.threads.daemons() as i32),
    native!("getPeakThreadCount", |vm| vm.threads.peak as i32),
    native!("getTotalThreadCount", |vm| vm.threads.last),
    native!("getTotalClassCount", |vm| vm.heap.shapes.iter().filter_map(|it| it.class).count()
        as u64),
    native!("getUnloadedClassCount", |_| 0),
    native!("getVerboseClass|getVerboseGC|isThreadContentionMonitoringEnabled", |_| false),
    native!("isThreadAllocatedMemoryEnabled", |_| false),
    native!("isThreadCpuTimeEnabled", |_| true),
];

const THREADS: Methods = &[
    native!("getThreads", |vm| all_threads(vm)?),
    // The library asks only about the current thread.
    native!("getThreadTotalCpuTime0|getThreadUserCpuTime0", |vm| vm.cpu_time()),
    native!("setThreadCpuTimeEnabled0", |_| ()),
];

/// None of HotSpot's options exists.
const FLAGS: Methods = &[
    native!("initialize", |_| ()),
    native!("getFlags|getInternalFlagCount", |_| 0),
    native!("getAllFlagNames", |vm| vm.string_array([""; 0])?),
];

const MEMORY: Methods = &[
    native!("getMemoryPools0", |vm| {
        vm.object_array("java/lang/management/MemoryPoolMXBean", [], |_, it| Ok(it))?
    }),
    native!("getMemoryManagers0", |vm| {
        vm.object_array("java/lang/management/MemoryManagerMXBean", [], |_, it| Ok(it))?
    }),
    // All of the memory that Java code has is heap.
    native!("getMemoryUsage0", |vm, _: Ref, is_heap: bool| {
        let (capacity, undefined) = (vm.heap.capacity(), -1_i64 as u64);
        let heap = (vm.heap.used(), capacity, vm.options.max_heap.max(capacity));
        let (used, committed, max) = if is_heap { heap } else { (0, 0, undefined) };
        vm.construct(
            "java/lang/management/MemoryUsage",
            "(JJJJ)",
            args![undefined, used, committed, max],
        )?
    }),
];
