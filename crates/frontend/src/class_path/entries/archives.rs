//! The layouts of archives: plain and multi-release jars, jmods, wars, Spring Boot jars, and archives
//! of archives.

use std::sync::Arc;

use super::{Entries, LIBRARY_FOLDERS, Role, hint};
use crate::container::{Archive, Container, Jar, Manifest, Scanned, class_name};
use crate::{Error, limits};

/// Where Spring Boot jars and wars keep their own classes.
const CLASS_FOLDERS: [&str; 2] = ["BOOT-INF/classes/", "WEB-INF/classes/"];

impl Entries {
    pub(super) fn add_archive(&mut self, archive: Archive, role: Role, depth: u32) -> Manifest {
        let archive = Arc::new(archive);
        let manifest = Manifest::of(&*archive).unwrap_or_else(|error| {
            self.damaged.push(error);
            Manifest::default()
        });
        self.note_main_class(&manifest, role);
        let under = |root| Jar::under(archive.clone(), root);
        let has_classes = |folder: &&str| archive.paths_under(folder).any(Scanned::is_class_file);
        if let Some(folder) = CLASS_FOLDERS.into_iter().find(has_classes) {
            self.push(archive.location(folder.trim_end_matches('/')), under(folder), role);
            let is_library =
                |path: &str| LIBRARY_FOLDERS.iter().any(|folder| path.starts_with(folder));
            self.add_nested(&archive, is_library, Role::Library, depth);
            // At the top is at most a launcher.
            self.push(archive.name(), under(""), Role::Library);
        } else if archive.contains("classes/module-info.class") {
            self.push(archive.name(), under("classes/"), role);
        } else if manifest
            .get("Multi-Release")
            .is_some_and(|value| value.eq_ignore_ascii_case("true"))
        {
            self.push(archive.name(), Jar::multi_release(archive.clone(), self.release), role);
        } else if role == Role::Input {
            self.add_input_archive(&archive, depth);
        } else {
            self.push(archive.name(), under(""), role);
        }
        manifest
    }

    /// Finds the classes also if they were zipped from a folder above their packages, or lie in
    /// archives inside.
    fn add_input_archive(&mut self, archive: &Arc<Archive>, depth: u32) {
        let jar = Jar::under(archive.clone(), "");
        let class_files = || {
            archive.paths_under("").filter(|path| {
                Scanned::is_class_file(path)
                    && !path.starts_with("META-INF/")
                    && !path.ends_with("module-info.class")
            })
        };
        match class_files().next() {
            Some(first)
                if class_name(first).is_none()
                    || Scanned::proper_path(&jar, first).is_some_and(|proper| proper != first) =>
            {
                self.push(
                    archive.name(),
                    Scanned::new(Box::new(jar), class_files().map(str::to_owned).collect()),
                    Role::Input,
                );
            }
            Some(_) => self.push(archive.name(), jar, Role::Input),
            None => {
                self.push(archive.name(), jar, Role::Library);
                self.first_empty.get_or_insert(Error::NoClasses {
                    path: archive.name().into(),
                    hint: hint(archive.paths_under("")),
                });
                self.add_nested(archive, |_| true, Role::Input, depth);
            }
        }
    }

    fn add_nested(
        &mut self,
        outer: &Archive,
        is_wanted: impl Fn(&str) -> bool,
        role: Role,
        depth: u32,
    ) {
        for path in outer.paths_as_stored(|path| {
            (path.ends_with(".jar") || path.ends_with(".war")) && is_wanted(path)
        }) {
            let added = self
                .open_nested(outer, path, depth + 1)
                .map(|inner| self.add_archive(inner, role, depth + 1));
            self.damaged.extend(added.err());
            if self.nested_bytes > limits::NESTED_BYTES {
                break;
            }
        }
    }

    fn open_nested(&mut self, outer: &Archive, path: &str, depth: u32) -> Result<Archive, Error> {
        let location = outer.location(path);
        if depth > limits::ARCHIVE_DEPTH {
            return Err(Error::unreadable(
                location,
                format!("archives nest past the limit of {} deep", limits::ARCHIVE_DEPTH),
            ));
        }
        // Even an empty archive costs something to keep.
        self.nested_bytes += outer.size_of(path).clamp(64 << 10, limits::ENTRY_BYTES);
        if self.nested_bytes > limits::NESTED_BYTES {
            return Err(Error::unreadable(
                location,
                format!(
                    "nested archives inflate past the limit of {} MiB",
                    limits::NESTED_BYTES >> 20
                ),
            ));
        }
        Archive::in_memory(location, outer.read(path)?.unwrap_or_default())
    }
}
