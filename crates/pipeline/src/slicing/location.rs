//! From `File.java:LINE` to the methods with code there.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use quadra_ir::{Body, ClassId, Program, QuadId};
use rayon::prelude::*;

use super::{SliceError, some_of};
use crate::Selection;

/// The source of some classes, as their class files name it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct SourceFile {
    /// The package's folders and the file's name, such as `java/util/Map.java`.
    pub path: String,
}

impl SourceFile {
    /// The name without folders.
    pub fn name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }

    /// The file under the first of `roots` that has it, in its package's folder or directly. A root
    /// may also be the file itself.
    pub fn find(&self, roots: impl IntoIterator<Item = PathBuf>) -> Option<PathBuf> {
        // The path comes from a class file, and must not lead out of a root.
        let is_plain = |it| matches!(it, std::path::Component::Normal(_));
        let is_inside = Path::new(&self.path).components().all(is_plain);
        let candidates = |root: PathBuf| [root.join(&self.path), root.join(self.name()), root];
        let is_it = |path: &PathBuf| is_inside && path.ends_with(self.name()) && path.is_file();
        roots.into_iter().flat_map(candidates).find(is_it)
    }

    fn of(program: &Program, class: ClassId) -> Option<Self> {
        let name = program.text(program.try_class(class).ok()?.source_file?);
        let path = match program.package_name(class) {
            "" => name.into(),
            package => format!("{package}/{name}"),
        };
        Some(Self { path })
    }

    /// Users may give less of the path than the package, or more.
    fn answers_to(&self, given: &str) -> bool {
        let (own, given) = (Path::new(&self.path), Path::new(given));
        own.ends_with(given) || given.ends_with(own)
    }
}

/// A line, with each body that has code from it.
pub(super) struct Location {
    pub(super) file: SourceFile,
    pub(super) line: u32,
    pub(super) bodies: Vec<Body>,
}

impl Location {
    pub(super) fn find(
        program: &Program,
        selection: &Selection,
        text: Option<&str>,
    ) -> Result<Self, SliceError> {
        let parts = text.map(|text| text.rsplit_once(':').unwrap_or(("", text)));
        let Some((given, Ok(line))) = parts.map(|(file, line)| (file, line.parse::<u32>())) else {
            return Err(SliceError::Location("say where to slice, as in --at Main.java:12".into()));
        };
        let (file, classes) = find_file(program, selection, &given.replace('\\', "/"))?;
        let mut bodies = Vec::new();
        let mut lines = BTreeSet::new();
        for &method in classes.iter().flat_map(|&class| program.methods(class)) {
            if selection.contains(method) && program.method(method).has_body() {
                let body = program.lift(method).map_err(|it| it.in_method(program, method))?;
                lines.extend(body.quads().filter_map(|quad| body[quad].origin.line()));
                if quads_on(&body, line).next().is_some() {
                    bodies.push(body);
                }
            }
        }
        if bodies.is_empty() {
            let near =
                lines.range(..line).next_back().into_iter().chain(lines.range(line..).next());
            let near: Vec<_> = near.map(u32::to_string).collect();
            return Err(SliceError::Location(match near.is_empty() {
                true => format!("{} has no line numbers; compile it with -g", file.path),
                false => {
                    format!("{}:{line} has no code; try line {}", file.path, near.join(" or "))
                }
            }));
        }
        Ok(Self { file, line, bodies })
    }
}

pub(super) fn quads_on(body: &Body, line: u32) -> impl Iterator<Item = QuadId> {
    body.quads().filter(move |&quad| body[quad].origin.line() == Some(line))
}

fn find_file(
    program: &Program,
    selection: &Selection,
    given: &str,
) -> Result<(SourceFile, Vec<ClassId>), SliceError> {
    let source = |&class: &ClassId| Some((SourceFile::of(program, class)?, class));
    let mut files: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (file, class) in selection.classes().par_iter().filter_map(source).collect::<Vec<_>>() {
        files.entry(file).or_default().push(class);
    }
    let mut matching: Vec<_> = files.keys().filter(|file| file.answers_to(given)).collect();
    // `a/Util.java` means that file, even if there are also `Util.java` and `b/a/Util.java`.
    let spelled_out = matching.iter().filter(|file| Path::new(given).ends_with(&file.path));
    if let Some(&longest) = spelled_out.max_by_key(|file| file.path.len()) {
        matching = vec![longest];
    }
    let message = match matching[..] {
        [file] => return Ok((file.clone(), files[file].clone())),
        [] if files.is_empty() => {
            let damaged = selection.classes().iter().find_map(|&it| program.try_class(it).err());
            let advice = "no class names its source file; compile with -g";
            damaged.map_or(advice.into(), |error| error.describe(program))
        }
        [] => {
            let name = given.rsplit('/').next().unwrap_or_default();
            let mut near: Vec<_> = files.keys().collect();
            near.sort_by_cached_key(|file| strsim::levenshtein(file.name(), name));
            let near = some_of(near.iter().take(3).map(|file| file.path.as_str()));
            format!("no class comes from `{given}`; the nearest sources are {near}")
        }
        _ => format!("say which source is meant: {}", some_of(matching.iter().map(|it| &*it.path))),
    };
    Err(SliceError::Location(message))
}
