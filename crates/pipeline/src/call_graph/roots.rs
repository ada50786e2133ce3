//! Where a call graph starts.

use std::fmt;

use quadra_callgraph::managed_methods;
use quadra_ir::text::printable;
use quadra_ir::{ClassId, Flags, MethodId, Program};
use rayon::prelude::*;

use crate::{Loaded, MainError, MethodPattern, NoMatch};

/// The roots that a user asks for; they add up. With none, they are the manifest's main class, else
/// every `main`, else the library's. A `main` brings along the [methods that frameworks
/// call](managed_methods).
#[derive(Clone, Debug, Default)]
pub struct Roots {
    /// The classes whose `main` methods are roots.
    pub main_classes: Vec<String>,
    /// The application's methods that are roots.
    pub entries: Vec<MethodPattern>,
    /// Whether all that a client could call is a root.
    pub library: bool,
}

/// Which roots were taken.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RootChoice {
    /// Those asked for.
    Given,
    /// The manifest's main class, which has this name.
    Manifest(String),
    /// This many `main` methods.
    EveryMain(usize),
    /// All that a client could call.
    Library,
}

impl fmt::Display for RootChoice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Given => f.write_str("those given"),
            Self::Manifest(class) => write!(f, "{}, the manifest's main class", printable(class)),
            Self::EveryMain(1) => f.write_str("the only main method"),
            Self::EveryMain(count) => write!(f, "all {count} main methods"),
            Self::Library => f.write_str("all that a client of the library could call"),
        }
    }
}

/// Why there are no roots.
#[derive(Debug, thiserror::Error)]
pub enum RootsError {
    /// A main class is missing or damaged.
    #[error(transparent)]
    Class(#[from] MainError),
    /// A class has no `main` that a JVM would start.
    #[error("{} has no main method; name other roots with --entry", printable(.0))]
    NoMain(String),
    /// A pattern names nothing.
    #[error(transparent)]
    NoMatch(#[from] NoMatch),
}

impl Roots {
    /// The root methods, in an order that is the same on every run.
    pub fn find(&self, loaded: &Loaded) -> Result<(RootChoice, Vec<MethodId>), RootsError> {
        let program = &loaded.program;
        if self.main_classes.is_empty() && self.entries.is_empty() && !self.library {
            return Ok(default_roots(loaded));
        }
        let mut roots = Vec::new();
        for name in &self.main_classes {
            roots.extend(launched(loaded, name)?);
        }
        if !self.main_classes.is_empty() {
            roots = with_managed(program, roots);
        }
        for pattern in &self.entries {
            roots.extend(pattern.find_on_class_path(program)?);
        }
        if self.library {
            roots.extend(library_roots(program));
        }
        Ok((RootChoice::Given, roots))
    }

    /// Whether they came to all that a client could call.
    pub(super) fn offer_all(&self, choice: &RootChoice) -> bool {
        self.library || *choice == RootChoice::Library
    }

    /// Requests that add up to this one, and can fail one by one.
    pub(super) fn parts(&self) -> impl Iterator<Item = Self> {
        let mains = self
            .main_classes
            .iter()
            .map(|it| Self { main_classes: vec![it.clone()], ..Self::default() });
        let entries =
            self.entries.iter().map(|it| Self { entries: vec![it.clone()], ..Self::default() });
        let has_rest = self.library || self.main_classes.is_empty() && self.entries.is_empty();
        mains
            .chain(entries)
            .chain(has_rest.then(|| Self { library: self.library, ..Self::default() }))
    }
}

fn default_roots(loaded: &Loaded) -> (RootChoice, Vec<MethodId>) {
    if let Some(name) = loaded.class_path.main_class()
        && let Ok(roots) = launched(loaded, name)
    {
        return (RootChoice::Manifest(name.to_owned()), with_managed(&loaded.program, roots));
    }
    let program = &loaded.program;
    let declared =
        |class| main_method(program, class).filter(|&it| program.method_class(it) == class);
    // An instance method of that name is seldom meant to be launched, but in a class of Java 21 on.
    let is_meant = |&main: &MethodId| {
        program.method(main).flags.is_static()
            || program.class(program.method_class(main)).version.0 >= 65
    };
    match readable_classes(program).filter_map(declared).filter(is_meant).collect::<Vec<_>>() {
        none if none.is_empty() => (RootChoice::Library, library_roots(program)),
        mains => (RootChoice::EveryMain(mains.len()), with_managed(program, mains)),
    }
}

fn with_managed(program: &Program, mains: Vec<MethodId>) -> Vec<MethodId> {
    [mains, managed_methods(program)].concat()
}

/// The launcher initializes the class that it is given, even if that inherits its `main`.
fn launched(loaded: &Loaded, name: &str) -> Result<Vec<MethodId>, RootsError> {
    let program = &loaded.program;
    // A main class with a missing supertype is still worth analysing.
    let known = program.find_class(quadra_ir::LoaderId::APP, &name.replace('.', "/"));
    let class = known.or_else(|_| loaded.main_class(Some(name)))?;
    let main = main_method(program, class).ok_or_else(|| RootsError::NoMain(name.to_owned()))?;
    let is_inherited = program.method_class(main) != class;
    Ok(std::iter::once(main).chain(program.initializers(class).filter(|_| is_inherited)).collect())
}

/// JLS 12.1.4: the one with arguments if there is one, and not private.
fn main_method(program: &Program, class: ClassId) -> Option<MethodId> {
    ["([Ljava/lang/String;)V", "()V"].into_iter().find_map(|descriptor| {
        let found = program.find_method(class, program.parse_signature("main", descriptor)?);
        found.filter(|&it| program.method(it).has_body() && !program.method(it).flags.is_private())
    })
}

fn readable_classes(program: &Program) -> impl ParallelIterator<Item = ClassId> {
    program.application_classes().into_par_iter().filter(|&it| program.try_class(it).is_ok())
}

/// What public classes declare or inherit for others to call, and whatever overrides that.
fn library_roots(program: &Program) -> Vec<MethodId> {
    let is_offered = |&method: &MethodId| {
        program.method(method).flags.intersects(Flags::PUBLIC | Flags::PROTECTED)
    };
    let is_public = |class| program.class(class).flags.is_public();
    let of_class = |class| {
        let ancestry = program.ancestry(class);
        let overrides_offered = |method| {
            let mut inherited = ancestry
                .iter()
                .filter(|&it| it != class && is_public(it))
                .filter_map(|it| program.declared_method(it, program.signature(method)));
            let is_constructor = program.signature(method).name == program.well_known().init;
            ancestry.error.is_some()
                || !is_constructor
                    && inherited.any(|it| is_offered(&it) && program.overrides(method, it))
        };
        let owners = ancestry.iter().filter(|&it| {
            it == class || program.class(it).is_application && !is_public(it) && is_public(class)
        });
        let offered = owners.flat_map(|it| program.methods(it)).copied().filter(is_offered);
        let is_root = |&it: &MethodId| {
            !program.method(it).flags.is_abstract() && (is_public(class) || overrides_offered(it))
        };
        let initializer = program.initializer(class).filter(|_| is_public(class));
        offered.filter(is_root).chain(initializer).collect::<Vec<_>>()
    };
    let classes = readable_classes(program).flat_map_iter(|host| {
        std::iter::once(host).chain(program.companions(host).iter().copied())
    });
    let mut roots: Vec<_> = classes.flat_map_iter(of_class).collect();
    let mut seen = rustc_hash::FxHashSet::default();
    roots.retain(|&it| seen.insert(it));
    roots
}
