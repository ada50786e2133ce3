//! Folders under `target/testkit` that are built once, whoever asks and however many at a time.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use anyhow::Result;

/// The root of the workspace.
pub fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("testkit lies in the workspace")
}

/// The folder that `build` fills for this `key`, which must cover everything that `build` reads.
///
/// `build` works in a scratch folder that is renamed when it succeeds, so an interrupted build
/// leaves nothing that looks finished.
pub fn cached(
    label: &str,
    key: impl Hash,
    build: impl FnOnce(&Path) -> Result<()>,
) -> Result<PathBuf> {
    let mut hasher = DefaultHasher::new();
    key.hash(&mut hasher);
    let name = format!("{label}-{:016x}", hasher.finish());
    let root = workspace().join("target").join("testkit");
    let folder = root.join(&name);
    if !folder.exists() {
        fs::create_dir_all(&root)?;
        let lock = File::create(root.join(format!("{name}.lock")))?;
        lock.lock()?;
        if !folder.exists() {
            let scratch = tempfile::tempdir_in(&root)?;
            build(scratch.path())?;
            fs::rename(scratch.keep(), &folder)?;
        }
    }
    Ok(folder)
}

/// The entries of a folder, sorted.
pub(crate) fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths =
        fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

/// Writes a file, and the folders that lead to it.
pub(crate) fn write_file(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    fs::create_dir_all(path.parent().expect("a file has a folder"))?;
    Ok(fs::write(path, contents)?)
}
