//! Standard output, or a file that appears only once it is whole.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use quadra_ir::text::printable;
use serde::Serialize;
use tempfile::TempPath;

/// A buffered destination. Dropped without [`Self::finish`], it leaves a file as it was.
pub(crate) struct Sink {
    writer: BufWriter<Box<dyn Write + Send>>,
    /// The temporary file being written, and the path that it will take.
    pending: Option<(TempPath, PathBuf)>,
}

impl Sink {
    /// Standard output if there is no path, or it is `-`.
    pub(crate) fn open(path: Option<&Path>) -> Result<Self> {
        let Some(path) = path.filter(|&path| path != "-") else {
            return Ok(Self::new(io::stdout(), None));
        };
        Self::create(path).with_context(|| cannot_write(path))
    }

    fn create(path: &Path) -> io::Result<Self> {
        // A device or pipe cannot be replaced, and `/dev/stdout` may lead to a file that is in use.
        if path.exists() && !path.is_file() || path.is_symlink() && path.starts_with("/dev") {
            return Ok(Self::new(File::options().append(true).open(path)?, None));
        }
        let target = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let folder = target.parent().unwrap_or(&target);
        let (file, temporary) =
            tempfile::Builder::new().make_in(folder, |it| File::create_new(it))?.into_parts();
        Ok(Self::new(file, Some((temporary, target))))
    }

    fn new(writer: impl Write + Send + 'static, pending: Option<(TempPath, PathBuf)>) -> Self {
        Self { writer: BufWriter::with_capacity(1 << 16, Box::new(writer)), pending }
    }

    /// Flushes, and puts a file in its place.
    pub(crate) fn finish(mut self) -> Result<()> {
        self.writer.flush()?;
        drop(self.writer);
        let Some((temporary, target)) = self.pending else { return Ok(()) };
        temporary.persist(&target).map_err(|it| it.error).with_context(|| cannot_write(&target))
    }
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", printable(&path.to_string_lossy()))
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

/// Writes one JSON value and a line end.
pub(crate) fn write_json(out: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut *out, value)?;
    writeln!(out)
}

/// Writes `{"KEY": [...]}` an item at a time, each on its own line.
pub(crate) struct JsonList {
    is_empty: bool,
}

impl JsonList {
    pub(crate) fn open(out: &mut impl Write, key: &'static str) -> io::Result<Self> {
        write!(out, "{{\"{key}\": [").map(|()| Self { is_empty: true })
    }

    /// The list follows the members of `head`, which is an object that has some.
    pub(crate) fn open_after(
        out: &mut impl Write,
        head: &serde_json::Value,
        key: &'static str,
    ) -> io::Result<Self> {
        let head = head.to_string();
        write!(out, "{},\n\"{key}\": [", &head[..head.len() - 1]).map(|()| Self { is_empty: true })
    }

    /// `item` is already JSON, so that threads can do the formatting.
    pub(crate) fn push(&mut self, out: &mut impl Write, item: &str) -> io::Result<()> {
        let comma = if std::mem::take(&mut self.is_empty) { "" } else { "," };
        write!(out, "{comma}\n{item}")
    }

    pub(crate) fn close(self, out: &mut impl Write) -> io::Result<()> {
        writeln!(out, "\n]}}")
    }
}
