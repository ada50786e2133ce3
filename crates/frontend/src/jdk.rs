//! Finding an installed JDK.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use crate::Error;

/// An installed JDK or JRE, version 8 or later.
#[derive(Debug, Clone)]
pub struct Jdk {
    home: PathBuf,
    library: Library,
    release: Option<u16>,
}

/// Where a JDK keeps its classes.
#[derive(Debug, Clone)]
pub(crate) enum Library {
    /// The file `lib/modules`, from JDK 9 on.
    Image(PathBuf),
    /// The folder of `rt.jar`.
    Jars(PathBuf),
}

impl Jdk {
    /// The JDK that `JAVA_HOME` names, else the one whose `java` is on the `PATH`.
    pub fn find() -> Result<Jdk, Error> {
        if let Some(home) = env::var_os("JAVA_HOME").filter(|home| !home.is_empty()) {
            return Jdk::at(&home).map_err(|_| Error::BadJavaHome(home.into()));
        }
        let java = format!("java{}", env::consts::EXE_SUFFIX);
        let path = env::var_os("PATH").unwrap_or_default();
        let java =
            env::split_paths(&path).map(|folder| folder.join(&java)).find(|java| java.is_file());
        java.and_then(|java| Jdk::of_launcher(&java)).ok_or(Error::NoJdk)
    }

    /// As a rule `java` is, or links to, a JDK's `bin/java`. A version manager's script or macOS's
    /// stub has to be asked.
    fn of_launcher(java: &Path) -> Option<Jdk> {
        let by_place = || Jdk::at(java.canonicalize().ok()?.parent()?.parent()?).ok();
        by_place().or_else(|| {
            let output =
                Command::new(java).args(["-XshowSettings:properties", "-version"]).output().ok()?;
            let settings = String::from_utf8_lossy(&output.stderr);
            Jdk::at(settings.lines().find_map(|line| line.trim().strip_prefix("java.home = "))?)
                .ok()
        })
    }

    /// The JDK in the folder `home`, or in the macOS bundle or conda environment there.
    pub fn at(home: impl AsRef<Path>) -> Result<Jdk, Error> {
        let given = home.as_ref();
        [given.to_owned(), given.join("Contents/Home"), given.join("lib/jvm")]
            .into_iter()
            .find_map(|home| {
                let library = Library::under(&home)?;
                Some(Jdk { release: read_release(&home), home, library })
            })
            .ok_or_else(|| Error::NotAJdk(given.to_owned()))
    }

    /// The folder that holds `bin` and `lib`.
    pub fn home(&self) -> &Path {
        &self.home
    }

    /// The feature release, such as 8, 17 or 25, unless a modular JDK has lost its `release` file.
    pub fn release(&self) -> Option<u16> {
        match self.library {
            Library::Image(_) => self.release,
            Library::Jars(_) => Some(8),
        }
    }

    pub(crate) fn library(&self) -> &Library {
        &self.library
    }
}

impl Library {
    fn under(home: &Path) -> Option<Library> {
        let image = home.join("lib/modules");
        if image.is_file() {
            return Some(Library::Image(image));
        }
        [home.join("jre/lib"), home.join("lib")]
            .into_iter()
            .find(|lib| lib.join("rt.jar").is_file())
            .map(Library::Jars)
    }
}

fn read_release(home: &Path) -> Option<u16> {
    let text = fs::read_to_string(home.join("release")).ok()?;
    let version = text.lines().find_map(|line| line.strip_prefix("JAVA_VERSION=\""))?;
    version.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    #[test]
    fn a_script_in_place_of_java_is_asked_for_its_home() {
        let (real, folder) = (Jdk::find().unwrap(), tempfile::tempdir().unwrap());
        let script = folder.path().join("java");
        fs::write(
            &script,
            format!("#!/bin/sh\nexec '{}/bin/java' \"$@\"\n", real.home().display()),
        )
        .unwrap();
        fs::set_permissions(&script, fs::Permissions::from_mode(0o755)).unwrap();
        let found = Jdk::of_launcher(&script).unwrap();
        assert_eq!(found.home().canonicalize().unwrap(), real.home().canonicalize().unwrap());
    }
}
