//! What to open.

use std::env;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::entries::{Entries, Role, expand_wildcard};
use super::loader::Loader;
use super::{ClassPath, Opened};
use crate::container::{Image, files_in};
use crate::jdk::Library;
use crate::{Error, Jdk};

/// An application, its libraries and a JDK, to be opened as a [`ClassPath`].
///
/// Classes are searched in the JDK, the inputs, the libraries that those carry or name, and then
/// the class paths.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Inputs {
    inputs: Vec<PathBuf>,
    modules: Vec<String>,
    class_path: Vec<(PathBuf, Role)>,
    jdk: Option<Jdk>,
    release: Option<u16>,
}

impl Inputs {
    /// No classes yet, and no JDK.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds to the application a class file, a folder of them, a jar, war or jmod, `folder/*` for
    /// the jars in a folder, `jrt:/MODULE` for a module of the JDK, or `jrt:/` for all of it. Class
    /// files are known by the names inside them.
    pub fn input(mut self, input: impl AsRef<Path>) -> Self {
        match input.as_ref().to_str().and_then(|text| text.strip_prefix("jrt:")) {
            Some(module) => self.modules.push(module.trim_matches('/').to_owned()),
            None => self.inputs.push(input.as_ref().to_owned()),
        }
        self
    }

    /// Adds libraries, written as for `java -cp`.
    pub fn class_path(self, class_path: impl AsRef<OsStr>) -> Self {
        self.add_class_path(class_path.as_ref(), Role::Library)
    }

    /// Adds to the application a class path written as for `java -cp`. Unlike an
    /// [input](Self::input), a folder here is not searched through: as on a JVM, a class must lie
    /// where its name says.
    pub fn application_class_path(self, class_path: impl AsRef<OsStr>) -> Self {
        self.add_class_path(class_path.as_ref(), Role::Application)
    }

    fn add_class_path(mut self, class_path: &OsStr, role: Role) -> Self {
        let or_current =
            |path: PathBuf| if path.as_os_str().is_empty() { ".".into() } else { path };
        self.class_path.extend(env::split_paths(class_path).map(|path| (or_current(path), role)));
        self
    }

    /// Sets the class library. Without one the JDK's classes are missing, which does not hinder
    /// lifting.
    pub fn jdk(mut self, jdk: Jdk) -> Self {
        self.jdk = Some(jdk);
        self
    }

    /// Sets the Java release that multi-release jars are read for. It is the JDK's by default, or
    /// else the newest.
    pub fn release(mut self, release: u16) -> Self {
        self.release = Some(release);
        self
    }

    /// Opens the archives and reads their directories.
    ///
    /// # Errors
    /// If an input does not exist, if all the inputs are damaged or empty, or if the JDK is
    /// damaged. Lesser trouble is left in [`ClassPath::damaged`] and
    /// [`ClassPath::missing_entries`].
    pub fn open(self) -> Result<ClassPath, Error> {
        let jdk = match self.jdk {
            None if !self.modules.is_empty() => Some(Jdk::find()?),
            given => given,
        };
        let boot = jdk
            .as_ref()
            .map_or_else(|| Ok(Loader::default()), |jdk| open_jdk(jdk, &self.modules))?;
        let mut entries =
            Entries::new(self.release.or(jdk.as_ref().and_then(Jdk::release)).unwrap_or(u16::MAX));
        let mut inputs = Vec::new();
        for input in &self.inputs {
            let found = expand_wildcard(input)?;
            if found.is_empty() {
                return Err(Error::NoClasses { path: input.clone(), hint: "" });
            }
            inputs.extend(found);
        }
        entries.add_inputs(&inputs)?;
        entries.add_class_path(&self.class_path);
        let Entries { opened, main_class, mut damaged, missing, first_empty, .. } = entries;
        let wants_application = !inputs.is_empty()
            || self.class_path.iter().any(|(_, role)| *role == Role::Application);
        let has_application =
            !self.modules.is_empty() || opened.iter().any(|entry| entry.is_application);
        if wants_application
            && !has_application
            && let Some(error) = damaged.drain(..).next().or(first_empty)
        {
            return Err(error);
        }
        Ok(ClassPath(Arc::new(Opened {
            jdk,
            boot,
            application: Loader::of_entries(opened),
            main_class,
            damaged,
            missing,
        })))
    }
}

/// `modules` are the application's; the empty name stands for all.
fn open_jdk(jdk: &Jdk, modules: &[String]) -> Result<Loader, Error> {
    let is_application =
        |name: &str| modules.iter().any(|module| module.is_empty() || module == name);
    let loader = match jdk.library() {
        Library::Image(path) => Loader::of_image(Image::open(path)?, is_application),
        Library::Jars(folder) => {
            let role = if is_application("") { Role::Application } else { Role::Library };
            let boot = ["rt", "resources", "jsse", "jce", "charsets", "jfr"]
                .map(|name| folder.join(name).with_extension("jar"));
            let jars =
                boot.into_iter().chain(files_in(&folder.join("ext"), "jar").unwrap_or_default());
            let mut entries = Entries::new(8);
            entries.add_class_path(&jars.map(|jar| (jar, role)).collect::<Vec<_>>());
            entries.damaged.pop().map_or(Ok(Loader::of_entries(entries.opened)), Err)?
        }
    };
    match modules.iter().find(|module| !module.is_empty() && loader.module(module).is_none()) {
        Some(module) => {
            Err(Error::NoSuchModule { module: module.clone(), jdk: jdk.home().to_owned() })
        }
        None => Ok(loader),
    }
}
