//! Folders on disk.

use std::fs::{self, File};
use std::io::{ErrorKind, Read};
use std::path::{Component, Path, PathBuf};

use bytes::Bytes;
use walkdir::WalkDir;

use super::{Container, check_size};
use crate::Error;

/// A folder, which is walked only when all its paths are asked for.
pub(crate) struct Folder(pub(crate) PathBuf);

impl Container for Folder {
    fn read(&self, path: &str) -> Result<Option<Bytes>, Error> {
        // Names come from class files, so they must not lead out of the folder.
        if !Path::new(path).components().all(|part| matches!(part, Component::Normal(_))) {
            return Ok(None);
        }
        let file = self.0.join(path);
        let size = match fs::metadata(&file) {
            Ok(metadata) if metadata.is_file() => metadata.len(),
            Err(reason) if reason.kind() == ErrorKind::PermissionDenied => {
                return Err(Error::io(file, reason));
            }
            _ => return Ok(None),
        };
        check_size(path, size).map_err(|reason| Error::unreadable(file.display(), reason))?;
        let mut bytes = Vec::with_capacity(size as usize);
        File::open(&file)
            .and_then(|opened| opened.take(size).read_to_end(&mut bytes))
            .map_err(|reason| Error::io(file, reason))?;
        Ok(Some(bytes.into()))
    }

    fn paths(&self) -> Result<Vec<String>, Error> {
        let mut paths = Vec::new();
        for entry in WalkDir::new(&self.0).follow_links(true).sort_by_file_name() {
            match entry {
                Ok(entry) if entry.file_type().is_file() => {
                    let relative = entry.path().strip_prefix(&self.0).ok().and_then(Path::to_str);
                    paths.extend(relative.map(|path| path.replace(std::path::MAIN_SEPARATOR, "/")));
                }
                Err(error)
                    if error
                        .io_error()
                        .is_some_and(|reason| reason.kind() == ErrorKind::PermissionDenied) =>
                {
                    return Err(Error::io(
                        error.path().unwrap_or(&self.0),
                        ErrorKind::PermissionDenied.into(),
                    ));
                }
                // Folders, and links that dangle or form a loop, hold no class of their own.
                _ => {}
            }
        }
        Ok(paths)
    }

    fn location(&self, path: &str) -> String {
        self.0.join(path).display().to_string()
    }
}

/// The files directly in `folder` with the given extension, in either case, sorted.
pub(crate) fn files_in(folder: &Path, extension: &str) -> Result<Vec<PathBuf>, Error> {
    let entries = fs::read_dir(folder).map_err(|reason| Error::io(folder, reason))?;
    let mut files: Vec<PathBuf> = entries
        .filter_map(|entry| Some(entry.ok()?.path()))
        .filter(|path| path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension)))
        .collect();
    files.sort();
    Ok(files)
}
