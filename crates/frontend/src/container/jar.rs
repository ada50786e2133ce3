//! An archive as a class loader sees it.

use std::sync::Arc;

use bytes::Bytes;

use super::{Archive, Container};
use crate::Error;

const VERSIONS: &str = "META-INF/versions/";

/// Folders of one archive laid over each other: the first that has a path supplies it.
pub(crate) struct Jar {
    archive: Arc<Archive>,
    roots: Vec<String>,
}

impl Jar {
    /// What lies under `root`, which is empty or ends with `/`.
    pub(crate) fn under(archive: Arc<Archive>, root: &str) -> Jar {
        Jar { archive, roots: vec![root.to_owned()] }
    }

    /// A multi-release jar as Java `release` sees it: the newest version up to that one comes
    /// first.
    pub(crate) fn multi_release(archive: Arc<Archive>, release: u16) -> Jar {
        let mut versions: Vec<u16> = archive
            .paths_under(VERSIONS)
            .filter_map(|path| path[VERSIONS.len()..].split('/').next()?.parse().ok())
            .filter(|version| release > 8 && (8..=release).contains(version))
            .collect();
        versions.sort_unstable();
        versions.dedup();
        let versioned = versions.iter().rev().map(|version| format!("{VERSIONS}{version}/"));
        Jar { roots: versioned.chain([String::new()]).collect(), archive }
    }

    fn entry(&self, path: &str) -> Option<String> {
        self.roots
            .iter()
            .map(|root| [root, path].concat())
            .find(|entry| self.archive.contains(entry))
    }
}

impl Container for Jar {
    fn read(&self, path: &str) -> Result<Option<Bytes>, Error> {
        match &self.roots[..] {
            [root] if root.is_empty() => self.archive.read(path),
            _ => self.entry(path).map_or(Ok(None), |entry| self.archive.read(&entry)),
        }
    }

    fn paths(&self) -> Result<Vec<String>, Error> {
        let layers = self
            .roots
            .iter()
            .flat_map(|root| self.archive.paths_under(root).map(|path| &path[root.len()..]));
        let mut paths: Vec<String> = layers.map(str::to_owned).collect();
        paths.sort();
        paths.dedup();
        Ok(paths)
    }

    fn location(&self, path: &str) -> String {
        self.archive.location(self.entry(path).as_deref().unwrap_or(path))
    }
}
