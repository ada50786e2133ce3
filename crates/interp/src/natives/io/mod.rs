//! `java.io`.

mod file_system;
mod streams;

use std::fs::File;
use std::io::{self, IsTerminal, Seek};
use std::path::Path;
use std::time::Duration;

use fastrand::Rng;
use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::{Classes, Descriptor, Methods};
use crate::Clock;
use crate::threads::Wait;
use crate::vm::{Res, Vm};
use crate::word::Ref;

pub(super) const CLASSES: Classes = &[
    ("java/io/Console", CONSOLE),
    ("java/io/FileCleanable|java/io/FileDescriptor", streams::DESCRIPTOR),
    ("java/io/FileInputStream", streams::INPUT),
    ("java/io/FileOutputStream", streams::OUTPUT),
    ("java/io/RandomAccessFile", streams::RANDOM_ACCESS),
    ("java/io/FileInputStream|java/io/FileOutputStream|java/io/RandomAccessFile", streams::SHARED),
    ("java/io/ObjectStreamClass", OBJECT_STREAM_CLASS),
    ("java/io/UnixFileSystem", file_system::FILE_SYSTEM),
];

const CONSOLE: Methods = &[
    native!("istty", |vm| is_terminal(vm, 0) && is_terminal(vm, 1)),
    native!("ttyStatus", |vm| {
        (0..3).map(|fd| i32::from(is_terminal(vm, fd)) << (2 - fd)).sum::<i32>()
    }),
    // Null leaves the choice to the default charset.
    native!("encoding", |_| Ref::NULL),
];

const OBJECT_STREAM_CLASS: Methods = &[native!("hasStaticInitializer", |vm, class: Ref| {
    let class = vm.mirrored_class(class);
    class.map_or(Ok(()), |it| vm.initialize(it))?;
    class.is_some_and(|it| vm.program.initializer(it).is_some())
})];

fn is_terminal(vm: &mut Vm, fd: i32) -> bool {
    vm.host.file(fd).is_ok_and(|file| file.is_terminal())
}

/// An error as the C library words it.
pub(super) fn reason(error: &io::Error) -> String {
    let text = error.to_string();
    text.split(" (os error").next().unwrap_or_default().to_owned()
}

impl Vm<'_> {
    /// Throws `IOException` for an error.
    pub(super) fn io<T>(&mut self, result: io::Result<T>) -> Res<T> {
        result.map_err(|error| self.throw("java/io/IOException", &reason(&error)))
    }

    /// Gives a number to the file that was opened at `path`.
    pub(super) fn add_file(&mut self, path: &Path, file: File) -> i32 {
        let is_entropy = matches!(path.to_str(), Some("/dev/random" | "/dev/urandom"));
        let seed = self.now() as u64;
        self.host.open(match self.options.clock {
            Clock::Virtual if is_entropy => Descriptor::FixedEntropy(file, Rng::with_seed(seed)),
            _ => Descriptor::File(file),
        })
    }

    /// Lets other threads run while standard input has nothing to read. Input that comes promptly
    /// leaves the schedule as it is, and under the virtual clock all input does.
    pub(super) fn await_input(&mut self, fd: i32) -> Res<()> {
        let mut patience = Timespec { tv_sec: 0, tv_nsec: 200_000_000 };
        while fd == 0 && self.options.clock == Clock::Real && self.threads.has_other_work() {
            let Ok(file) = self.host.file(fd) else { break };
            if poll(&mut [PollFd::new(file, PollFlags::IN)], Some(&patience)) != Ok(0) {
                break;
            }
            patience.tv_nsec = 0;
            self.block(Wait::Input, Some(Duration::from_millis(5)))?;
        }
        Ok(())
    }

    /// The number in a `FileDescriptor`.
    pub(super) fn fd(&mut self, descriptor: Ref) -> Res<i32> {
        self.get(descriptor, "fd")
    }

    /// Works on the file with the number `fd`.
    pub(super) fn with_file<T>(
        &mut self,
        fd: i32,
        work: impl FnOnce(&mut File) -> io::Result<T>,
    ) -> Res<T> {
        let result = self.host.file(fd).and_then(work);
        self.io(result)
    }
}

/// How many bytes can be read without blocking.
pub(super) fn available(vm: &mut Vm, fd: i32) -> Res<i32> {
    let Ok(file) = vm.host.file(fd) else { return Ok(0) };
    let count = file.metadata().and_then(|metadata| match metadata.is_file() {
        true => Ok(metadata.len().saturating_sub(file.stream_position()?)),
        false => Ok(rustix::io::ioctl_fionread(&*file).unwrap_or(0)),
    });
    vm.io(count).map(|count| count.try_into().unwrap_or(i32::MAX))
}
