//! An opened class path, as the source of a program's classes.

mod entries;
mod inputs;
mod loader;
mod outlines;

use std::path::PathBuf;
use std::sync::Arc;

use bytes::Bytes;
use quadra_ir::{ClassDef, ClassId, ClassSource, LoadError, LoaderId, Outline, Program, Resource};

pub use self::inputs::Inputs;
pub(crate) use self::loader::Entry;
use self::loader::Loader;
use crate::content::read_class;
use crate::{Error, Jdk};

/// The inputs, libraries and JDK that [`Inputs::open`] found. Clones share it.
#[derive(Clone)]
pub struct ClassPath(Arc<Opened>);

struct Opened {
    jdk: Option<Jdk>,
    boot: Loader,
    application: Loader,
    main_class: Option<String>,
    damaged: Vec<Error>,
    missing: Vec<PathBuf>,
}

impl ClassPath {
    /// A new program of these classes. None is read until it is asked for.
    pub fn program(&self) -> Program {
        Program::new(self.clone())
    }

    /// The JDK that was given, or that was found for a `jrt:/` input.
    pub fn jdk(&self) -> Option<&Jdk> {
        self.0.jdk.as_ref()
    }

    /// The class that the application's first manifest says to start, with dots in its name. For a
    /// Spring Boot jar that is the `Start-Class`, and not the launcher.
    pub fn main_class(&self) -> Option<&str> {
        self.0.main_class.as_deref()
    }

    /// The archives that could not be opened, and so are left out. Damage to one class shows when
    /// that is loaded.
    pub fn damaged(&self) -> &[Error] {
        &self.0.damaged
    }

    /// The entries of the given class paths that do not exist. Like `java`, we go on without them.
    pub fn missing_entries(&self) -> &[PathBuf] {
        &self.0.missing
    }

    /// The jars and folders of the application and its libraries, in the order that they are
    /// searched.
    pub fn containers(&self) -> impl Iterator<Item = &str> {
        self.0.application.entries.iter().map(|entry| &*entry.name)
    }

    /// The names of the JDK's modules, sorted. JDK 8 has none.
    pub fn modules(&self) -> impl Iterator<Item = &str> {
        self.0.boot.entries.iter().filter_map(|entry| entry.module.as_deref())
    }

    fn loader(&self, loader: LoaderId) -> &Loader {
        if loader == LoaderId::BOOT { &self.0.boot } else { &self.0.application }
    }
}

impl std::fmt::Debug for ClassPath {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let entries: Vec<&str> =
            self.0.application.entries.iter().map(|entry| &*entry.name).collect();
        f.debug_struct("ClassPath")
            .field("entries", &entries)
            .field("jdk", &self.0.jdk)
            .finish_non_exhaustive()
    }
}

impl ClassSource for ClassPath {
    fn load(
        &self,
        program: &Program,
        loader: LoaderId,
        name: &str,
    ) -> Result<Option<ClassDef>, LoadError> {
        let path = [name, ".class"].concat();
        let Some((entry, bytes)) = self.loader(loader).files(&path).next() else { return Ok(None) };
        let in_file = |reason: String| LoadError {
            file: Some(entry.container.location(&path)),
            ..LoadError::new(reason)
        };
        let bytes = bytes.map_err(|error| match error {
            Error::Unreadable { reason, .. } => in_file(reason),
            other => LoadError::new(other.to_string()),
        })?;
        let mut def = read_class(program, loader, bytes, Some(entry.clone()))
            .map_err(|error| in_file(error.to_string()))?;
        let found = program.text(def.class.name);
        if found != name {
            return Err(in_file(format!(
                "the file is misplaced: it holds {}",
                found.replace('/', ".")
            )));
        }
        def.class.is_application = entry.is_application;
        def.class.container = Some(entry.name.clone());
        def.class.module = entry.module.as_deref().map(|module| program.symbol(module));
        Ok(Some(def))
    }

    fn read(
        &self,
        program: &Program,
        loader: LoaderId,
        bytes: &[u8],
    ) -> Result<ClassDef, LoadError> {
        crate::read_class(program, loader, bytes)
    }

    fn application_classes(&self, program: &Program) -> Vec<ClassId> {
        let of_loader = |loader| {
            let names = self.loader(loader).classes(|entry| entry.is_application).into_iter();
            names.map(move |(_, path)| {
                program.class_id(loader, program.symbol(&path[..path.len() - ".class".len()]))
            })
        };
        of_loader(LoaderId::BOOT).chain(of_loader(LoaderId::APP)).collect()
    }

    fn outlines(&self, program: &Program, loader: LoaderId) -> Vec<Outline> {
        outlines::outlines(program, loader, self.loader(loader))
    }

    fn resources(&self, loader: LoaderId, path: &str) -> Vec<Resource> {
        let resource = |(entry, bytes): (&Arc<Entry>, Result<Bytes, Error>)| {
            Some(Resource { container: entry.name.clone(), bytes: bytes.ok()?.into() })
        };
        self.loader(loader).files(path).filter_map(resource).collect()
    }

    fn service_providers(&self, loader: LoaderId, service: &str) -> Vec<String> {
        self.loader(loader).service_providers(service)
    }
}
