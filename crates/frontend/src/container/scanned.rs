//! Class files known by the names inside them.

use std::collections::BTreeMap;

use bytes::Bytes;
use rayon::prelude::*;

use super::{Container, class_name};
use crate::Error;
use crate::classfile::Header;

/// A container whose class files may lie anywhere, shown as if each lay where its name says.
pub(crate) struct Scanned {
    inner: Box<dyn Container>,
    /// From the path where a JVM would look to the path where the file is.
    places: BTreeMap<String, String>,
}

impl Scanned {
    /// Reads the names in the class files at `paths`. A damaged file is known by its path, so that
    /// loading it reports it.
    pub(crate) fn new(inner: Box<dyn Container>, paths: Vec<String>) -> Scanned {
        let by_path =
            |path: &str| format!("{}.class", path.trim_end_matches(".class").replace('.', "_"));
        let proper_path =
            |path: &str| Scanned::proper_path(&*inner, path).unwrap_or_else(|| by_path(path));
        let found: Vec<(String, String)> =
            paths.into_par_iter().map(|path| (proper_path(&path), path)).collect();
        let mut places = BTreeMap::new();
        for (proper, path) in found.into_iter().filter(|(proper, _)| class_name(proper).is_some()) {
            // The file that a JVM would find wins over stray copies; otherwise the first does.
            if proper == path || !places.contains_key(&proper) {
                places.insert(proper, path);
            }
        }
        Scanned { inner, places }
    }

    /// Whether there may be a class at `path`. Beside a file, macOS may leave a `._` twin with its
    /// metadata.
    pub(crate) fn is_class_file(path: &str) -> bool {
        path.ends_with(".class")
            && !path.rsplit('/').next().is_some_and(|name| name.starts_with("._"))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.places.is_empty()
    }

    /// Where a JVM would look for the class that lies at `path`, if its name can be read.
    pub(crate) fn proper_path(container: &dyn Container, path: &str) -> Option<String> {
        let header = Header::read(container.read(path).ok()??).ok()?;
        Some(format!("{}.class", header.name().ok()?))
    }
}

impl Container for Scanned {
    fn read(&self, path: &str) -> Result<Option<Bytes>, Error> {
        match self.places.get(path) {
            Some(place) => self.inner.read(place),
            None if class_name(path).is_some() => Ok(None),
            None => self.inner.read(path),
        }
    }

    fn paths(&self) -> Result<Vec<String>, Error> {
        Ok(self.places.keys().cloned().collect())
    }

    fn location(&self, path: &str) -> String {
        self.inner.location(self.places.get(path).map_or(path, String::as_str))
    }
}
