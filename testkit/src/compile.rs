//! Compiling Java sources that are given as text.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::cache::write_file;
use crate::{Jdk, Outcome, cached};

/// Compiles one source file, `NAME.java`, and returns the folder of its classes.
pub fn compile_class(name: &str, source: &str) -> PathBuf {
    compile(&[(&format!("{}.java", name.replace('.', "/")), source)])
}

/// Compiles pairs of a relative path and a source, and returns the folder of their classes.
///
/// The folder is shared with everyone who compiles the same sources: copy it to change it.
pub fn compile(sources: &[(&str, &str)]) -> PathBuf {
    compile_against(sources, &[])
}

/// Like [`compile`], with libraries. These are known by their paths, so they must never change.
pub fn compile_against(sources: &[(&str, &str)], libraries: &[PathBuf]) -> PathBuf {
    let key = (Jdk::installed(), sources, libraries);
    cached("classes", key, |classes| javac(sources, libraries, classes))
        .unwrap_or_else(|error| panic!("{error:#}"))
}

/// One run of `javac`, with no cache.
pub(crate) fn javac(sources: &[(&str, &str)], libraries: &[PathBuf], classes: &Path) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let mut command = Jdk::installed().javac();
    command.current_dir(&scratch).arg("-d").arg(classes);
    if !libraries.is_empty() {
        command.arg("-cp").arg(env::join_paths(libraries)?);
    }
    for (path, source) in sources {
        write_file(&scratch.path().join(path), source)?;
        command.arg(path);
    }
    Outcome::of_success(&mut command).map(drop)
}
