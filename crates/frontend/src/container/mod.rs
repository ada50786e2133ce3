//! The places where class files and resources lie.

mod archive;
mod folder;
mod image;
mod jar;
mod manifest;
mod scanned;

use bytes::Bytes;

pub(crate) use self::archive::Archive;
pub(crate) use self::folder::{Folder, files_in};
pub(crate) use self::image::{Image, Module};
pub(crate) use self::jar::Jar;
pub(crate) use self::manifest::Manifest;
pub(crate) use self::scanned::Scanned;
use crate::{Error, limits};

/// A tree of files, addressed by relative paths with `/` between the parts.
pub(crate) trait Container: Send + Sync {
    /// The file at `path`, if there is one.
    fn read(&self, path: &str) -> Result<Option<Bytes>, Error>;

    /// The paths of all files, in an order that is the same on every run.
    fn paths(&self) -> Result<Vec<String>, Error>;

    /// How messages name the file at `path`.
    fn location(&self, path: &str) -> String;
}

/// The class that a JVM would look for at `path`.
pub(crate) fn class_name(path: &str) -> Option<&str> {
    let name = path.strip_suffix(".class")?;
    // A dot marks what no class name can reach, such as the `._A.class` that macOS adds to
    // archives.
    let reachable =
        !name.contains('.') && !name.starts_with("META-INF/") && !name.ends_with("module-info");
    reachable.then_some(name)
}

/// Refuses a file that is past the limit for its kind, before any of it is read.
pub(crate) fn check_size(path: &str, size: u64) -> Result<(), String> {
    let limit = if path.ends_with(".class") { limits::CLASS_BYTES } else { limits::ENTRY_BYTES };
    if size > limit {
        return Err(format!("its {size} bytes are past the limit of {} MiB", limit >> 20));
    }
    Ok(())
}
