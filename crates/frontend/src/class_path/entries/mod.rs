//! Turns the paths that a user gives into class path entries, with the libraries that archives
//! carry or name.

mod archives;

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;
use rustc_hash::FxHashSet;

use super::loader::Entry;
use crate::Error;
use crate::container::{Archive, Container, Folder, Manifest, Scanned, files_in};

/// Where Spring Boot jars and wars keep their libraries.
const LIBRARY_FOLDERS: [&str; 3] = ["BOOT-INF/lib/", "WEB-INF/lib/", "WEB-INF/lib-provided/"];

const COMPILERS: [(&str, &str); 4] =
    [("java", "javac -g"), ("kt", "kotlinc"), ("scala", "scalac"), ("groovy", "groovyc")];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// Part of the application, whose classes may lie anywhere in it.
    Input,
    /// Part of the application, laid out for a JVM.
    Application,
    Library,
}

/// The entries of one class loader, as they are found.
pub(super) struct Entries {
    pub(super) opened: Vec<Entry>,
    pub(super) main_class: Option<String>,
    pub(super) damaged: Vec<Error>,
    pub(super) missing: Vec<PathBuf>,
    /// Why the first input without classes has none. Among other inputs that is no fault.
    pub(super) first_empty: Option<Error>,
    release: u16,
    /// Canonical paths. Each is opened once, so manifests that name each other do no harm.
    claimed: FxHashSet<PathBuf>,
    /// How much the archives nested in the current file have inflated to.
    nested_bytes: u64,
}

/// The jars in the folder, if `path` ends in `*`; else `path` itself.
pub(super) fn expand_wildcard(path: &Path) -> Result<Vec<PathBuf>, Error> {
    if path.ends_with("*") { files_in(folder_of(path), "jar") } else { Ok(vec![path.to_owned()]) }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

impl Entries {
    pub(super) fn new(release: u16) -> Self {
        let (opened, damaged, missing) = Default::default();
        Entries {
            opened,
            main_class: None,
            first_empty: None,
            damaged,
            missing,
            release,
            claimed: FxHashSet::default(),
            nested_bytes: 0,
        }
    }

    pub(super) fn add_inputs(&mut self, inputs: &[PathBuf]) -> Result<(), Error> {
        let inputs = inputs
            .iter()
            .filter_map(|path| self.claim(path).map(|is_new| is_new.then_some(path)).transpose());
        for input in inputs.collect::<Result<Vec<_>, _>>()? {
            match self.add(input, Role::Input) {
                Err(error @ Error::Unreadable { .. }) => self.damaged.push(error),
                other => other?,
            }
        }
        // No input's library may hide another input's class.
        self.opened.sort_by_key(|entry| !entry.is_application);
        Ok(())
    }

    pub(super) fn add_class_path(&mut self, class_path: &[(PathBuf, Role)]) {
        let mut claimed = Vec::new();
        for (written, role) in class_path {
            for path in expand_wildcard(written).unwrap_or_else(|_| vec![written.clone()]) {
                match self.claim(&path) {
                    Ok(is_new) => claimed.extend(is_new.then_some((path, *role))),
                    Err(_) => self.missing.push(path),
                }
            }
        }
        for (path, role) in claimed {
            self.add(&path, role).unwrap_or_else(|error| self.damaged.push(error));
        }
    }

    /// Whether `path` is new.
    fn claim(&mut self, path: &Path) -> Result<bool, Error> {
        Ok(self.claimed.insert(fs::canonicalize(path).map_err(|reason| Error::io(path, reason))?))
    }

    /// Adds a claimed path, and then what its manifest's `Class-Path` leads to, depth first as a
    /// JVM does.
    fn add(&mut self, path: &Path, role: Role) -> Result<(), Error> {
        let mut pending = self.add_alone(path, role)?;
        while let Some(library) = pending.pop() {
            // Manifests often name optional jars, which a JVM passes over in silence.
            if self.claim(&library).unwrap_or(false) {
                match self.add_alone(&library, Role::Library) {
                    Ok(more) => pending.extend(more),
                    Err(error) => self.damaged.push(error),
                }
            }
        }
        Ok(())
    }

    /// Gives the libraries that the manifest names, last first.
    fn add_alone(&mut self, path: &Path, role: Role) -> Result<Vec<PathBuf>, Error> {
        let has_extension =
            |extension: &str| path.extension().is_some_and(|found| found == extension);
        if path.is_dir() {
            self.add_folder(path, role)?;
        } else if let Some(&(_, compiler)) =
            COMPILERS.iter().find(|(extension, _)| has_extension(extension))
        {
            return Err(Error::SourceFile { path: path.to_owned(), compiler });
        } else if !path.is_file() {
            return Err(Error::unreadable(path.display(), "neither a regular file nor a folder"));
        } else if has_extension("class") || starts_as_class_file(path) {
            let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            let class = Scanned::new(
                Box::new(Folder(path.parent().unwrap_or(path).to_owned())),
                vec![name],
            );
            self.push_scanned(path, class, role, "");
        } else {
            self.nested_bytes = 0;
            let manifest = self.add_archive(Archive::open(path)?, role, 0);
            let real_path = fs::canonicalize(path).map_err(|reason| Error::io(path, reason))?;
            let urls = manifest.get("Class-Path").unwrap_or_default().split_whitespace().rev();
            return Ok(urls
                .map(|url| {
                    folder_of(&real_path).join(
                        &*percent_decode_str(url.trim_start_matches("file:")).decode_utf8_lossy(),
                    )
                })
                .collect());
        }
        Ok(Vec::new())
    }

    fn add_folder(&mut self, path: &Path, role: Role) -> Result<(), Error> {
        let folder = Folder(path.to_owned());
        if role != Role::Input {
            self.push(path.display(), folder, role);
            return Ok(());
        }
        let mut paths = folder.paths()?;
        let hint = hint(paths.iter().map(String::as_str));
        self.note_main_class(&Manifest::of(&folder)?, role);
        paths.retain(|path| Scanned::is_class_file(path));
        self.push_scanned(path, Scanned::new(Box::new(folder), paths), role, hint);
        // It may be an unpacked war or Spring Boot jar.
        let jars = LIBRARY_FOLDERS
            .iter()
            .flat_map(|folder| files_in(&path.join(folder), "jar").unwrap_or_default());
        self.add_class_path(&jars.map(|jar| (jar, Role::Library)).collect::<Vec<_>>());
        Ok(())
    }

    fn note_main_class(&mut self, manifest: &Manifest, role: Role) {
        if role != Role::Library && self.main_class.is_none() {
            self.main_class = manifest
                .get("Start-Class")
                .or(manifest.get("Main-Class"))
                .map(|name| name.replace('/', "."));
        }
    }

    fn push_scanned(&mut self, path: &Path, classes: Scanned, role: Role, hint: &'static str) {
        let is_empty = classes.is_empty();
        self.push(path.display(), classes, if is_empty { Role::Library } else { role });
        if is_empty {
            self.first_empty.get_or_insert(Error::NoClasses { path: path.to_owned(), hint });
        }
    }

    fn push(&mut self, name: impl ToString, container: impl Container + 'static, role: Role) {
        self.opened.push(Entry {
            container: Box::new(container),
            name: name.to_string().into(),
            module: None,
            is_application: role != Role::Library,
        });
    }
}

/// What to tell a user whose input has these files and no classes.
fn hint<'a>(mut paths: impl Iterator<Item = &'a str>) -> &'static str {
    let hint = |path: &str| match path.rsplit_once('.')?.1 {
        "jar" => Some("; to read the jars in a folder, give them or `FOLDER/*`"),
        "java" => Some("; compile its sources first (`javac -g`)"),
        _ => None,
    };
    paths.find_map(hint).unwrap_or_default()
}

fn starts_as_class_file(path: &Path) -> bool {
    let mut magic = [0; 4];
    File::open(path).and_then(|mut file| file.read_exact(&mut magic)).is_ok()
        && magic == crate::classfile::MAGIC
}
