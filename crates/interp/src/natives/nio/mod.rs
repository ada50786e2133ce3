//! `sun.nio.fs` and `sun.nio.ch`, for files only.

mod attributes;
mod channels;
mod file_stores;
mod file_system;

use super::Classes;

pub(super) const CLASSES: Classes = &[
    ("java/nio/MappedMemoryUtils", channels::MAPPED_MEMORY),
    ("sun/nio/ch/FileChannelImpl", channels::CHANNEL),
    ("sun/nio/ch/FileChannelImpl|sun/nio/ch/FileDispatcherImpl", channels::DISPATCHER),
    ("sun/nio/ch/UnixDispatcher|sun/nio/ch/UnixFileDispatcherImpl", channels::DISPATCHER),
    ("sun/nio/ch/FileKey", channels::FILE_KEY),
    ("sun/nio/ch/IOUtil", channels::IO_UTIL),
    ("sun/nio/ch/NativeThread", channels::NATIVE_THREAD),
    ("sun/nio/fs/LinuxNativeDispatcher|sun/nio/fs/UnixCopyFile", file_system::COPYING),
    ("sun/nio/fs/LinuxNativeDispatcher|sun/nio/fs/UnixNativeDispatcher", file_stores::MOUNTS),
    ("sun/nio/fs/UnixNativeDispatcher", attributes::EXTENDED),
    ("sun/nio/fs/UnixNativeDispatcher", file_system::DISPATCHER),
];
