//! What native methods keep between calls. A program's file descriptors are its own numbers, so it
//! can neither use nor close the host's.

use std::collections::VecDeque;
use std::fs::{File, ReadDir};
use std::io::{self, Read, Write};

use rustc_hash::FxHashMap;

use super::util::{Deflater, Inflater, Shared};
use crate::vm::JavaFrame;
use crate::word::Ref;

/// `EBADF` and `ESPIPE`, which every Unix numbers alike.
const BAD_DESCRIPTOR: i32 = 9;
const NOT_SEEKABLE: i32 = 29;

pub(crate) struct Host<'p> {
    descriptors: Table<Descriptor<'p>>,
    pub(super) directories: Table<ReadDir>,
    /// For each open table of mounts, the lines that are left.
    pub(super) mounts: Table<VecDeque<String>>,
    pub(super) inflaters: Table<Shared<Inflater>>,
    pub(super) deflaters: Table<Shared<Deflater>>,
    /// For each stack walk under way, the frames that it has not seen.
    pub(super) walks: Table<VecDeque<JavaFrame>>,
    pub(super) signers: FxHashMap<Ref, Ref>,
    pub has_unfinished_error_line: bool,
}

pub(crate) enum Descriptor<'p> {
    File(File),
    /// A random device under the virtual clock, so that UUIDs and temporary names repeat.
    FixedEntropy(File, fastrand::Rng),
    Input(Box<dyn Read + 'p>),
    Output(Box<dyn Write + 'p>),
}

/// Things that Java code knows by number. The lowest free number is used first.
pub(super) struct Table<T>(Vec<Option<T>>);

impl<T> Table<T> {
    /// Zero is kept free, since the library takes it for no handle.
    fn new() -> Self {
        Self(vec![None])
    }

    pub(super) fn add(&mut self, item: T) -> i64 {
        let index =
            self.0.iter().skip(1).position(Option::is_none).map_or(self.0.len(), |it| it + 1);
        self.0.resize_with(self.0.len().max(index + 1), || None);
        self.0[index] = Some(item);
        index as i64
    }

    pub(super) fn get(&mut self, number: i64) -> io::Result<&mut T> {
        self.0
            .get_mut(number as usize)
            .and_then(Option::as_mut)
            .ok_or(io::Error::from_raw_os_error(BAD_DESCRIPTOR))
    }

    pub(super) fn remove(&mut self, number: i64) -> Option<T> {
        self.0.get_mut(number as usize)?.take()
    }
}

impl<'p> Host<'p> {
    pub(crate) fn new() -> Self {
        Self {
            descriptors: Table(vec![share(io::stdin()), share(io::stdout()), share(io::stderr())]),
            directories: Table::new(),
            mounts: Table::new(),
            inflaters: Table::new(),
            deflaters: Table::new(),
            walks: Table::new(),
            signers: FxHashMap::default(),
            has_unfinished_error_line: false,
        }
    }

    /// Replaces one of the three standard streams.
    pub(crate) fn redirect(&mut self, fd: usize, descriptor: Descriptor<'p>) {
        self.descriptors.0[fd] = Some(descriptor);
    }

    /// Writes as `PrintStream` does, ignoring errors.
    pub(crate) fn print(&mut self, fd: i32, text: &str) {
        _ = self.write(fd, text.as_bytes());
    }

    pub(super) fn open(&mut self, descriptor: Descriptor<'p>) -> i32 {
        self.descriptors.add(descriptor) as i32
    }

    /// A standard stream's number stays taken, as under a JVM.
    pub(super) fn close(&mut self, fd: i32) {
        if self.descriptors.remove(fd.into()).is_some() && fd <= 2 {
            self.redirect(fd as usize, Descriptor::Output(Box::new(io::sink())));
        }
    }

    /// An embedder's stream is like a pipe, for which this fails.
    pub(super) fn file(&mut self, fd: i32) -> io::Result<&mut File> {
        match self.descriptors.get(fd.into())? {
            Descriptor::File(file) | Descriptor::FixedEntropy(file, _) => Ok(file),
            Descriptor::Input(_) | Descriptor::Output(_) => {
                Err(io::Error::from_raw_os_error(NOT_SEEKABLE))
            }
        }
    }

    pub(super) fn read(&mut self, fd: i32, buffer: &mut [u8]) -> io::Result<usize> {
        match self.descriptors.get(fd.into())? {
            Descriptor::File(file) => file.read(buffer),
            Descriptor::FixedEntropy(_, random) => {
                random.fill(buffer);
                Ok(buffer.len())
            }
            Descriptor::Input(input) => input.read(buffer),
            Descriptor::Output(_) => Err(io::Error::from_raw_os_error(BAD_DESCRIPTOR)),
        }
    }

    pub(super) fn write(&mut self, fd: i32, bytes: &[u8]) -> io::Result<()> {
        if let (2, Some(&last)) = (fd, bytes.last()) {
            self.has_unfinished_error_line = last != b'\n';
        }
        match self.descriptors.get(fd.into())? {
            Descriptor::File(file) | Descriptor::FixedEntropy(file, _) => file.write_all(bytes),
            Descriptor::Output(output) => output.write_all(bytes).and_then(|()| output.flush()),
            Descriptor::Input(_) => Err(io::Error::from_raw_os_error(BAD_DESCRIPTOR)),
        }
    }
}

/// One of the process's own streams, without the buffer that Rust keeps for it.
#[cfg(unix)]
fn share<'p>(stream: impl std::os::fd::AsFd) -> Option<Descriptor<'p>> {
    stream.as_fd().try_clone_to_owned().ok().map(|it| Descriptor::File(it.into()))
}

#[cfg(windows)]
fn share<'p>(stream: impl std::os::windows::io::AsHandle) -> Option<Descriptor<'p>> {
    stream.as_handle().try_clone_to_owned().ok().map(|it| Descriptor::File(it.into()))
}
