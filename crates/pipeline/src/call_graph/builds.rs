//! Comparing two builds class by class, and applying what changed.

use std::path::PathBuf;

use quadra_callgraph::{Difference, Edit, SiteKind, sort_by_name};
use quadra_ir::text;
use quadra_ir::{ClassDef, ClassId, ClassSource, LoadError, LoaderId, MethodId, Program};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::fingerprints::{Digests, digests, meanings};
use super::{GraphRequest, Project, RootChoice, RootsError};
use crate::{Loaded, Sources, SourcesError, TextFormat};

/// A new build, read and compared with a [`Project`]'s, and not yet applied.
pub struct Build {
    loaded: Loaded,
    digests: Digests,
    pub(super) changed: Vec<ClassDef>,
    pub(super) removed: Vec<ClassId>,
    roots: (RootChoice, Vec<MethodId>),
    /// The archives and classes that cannot be read. If the build is applied, they are missing.
    pub damage: Vec<String>,
}

/// Why a build cannot take the place of the last.
#[derive(Debug, thiserror::Error)]
pub enum BuildError {
    /// It cannot be opened.
    #[error(transparent)]
    Sources(#[from] SourcesError),
    /// It lacks the roots.
    #[error(transparent)]
    Roots(#[from] RootsError),
    /// Only class files and quads can be compared.
    #[error("{}: only class files and .quads files can be compared with another build", .0.display())]
    Unsupported(PathBuf),
}

/// What a new build changed. The lists of methods are sorted by name.
#[derive(Clone, Debug, Default)]
pub struct Update {
    /// How many classes were added, removed, or have other bytes.
    pub classes: usize,
    /// The methods whose quads or flags differ. Lines, offsets and variable names do not count. The
    /// constructors and initializer of a class with other supertypes or fields do.
    pub changed: Vec<MethodId>,
    /// The methods that are new.
    pub added: Vec<MethodId>,
    /// The methods that are gone.
    pub removed: Vec<MethodId>,
    /// What the graph gained and lost.
    pub difference: Difference,
}

impl Project {
    /// [`Self::new`] for a build whose files may be overwritten: it first notes what they hold.
    pub fn to_follow(
        loaded: Loaded,
        request: GraphRequest,
        progress: &dyn Fn(usize),
    ) -> Result<Self, RootsError> {
        let digests = Some(digests(&loaded));
        Ok(Self { digests, ..Self::new(loaded, request, progress)? })
    }

    /// Reads the classes of `sources` that differ from the present build's. Its libraries and JDK
    /// are taken to be the same.
    pub fn read_build(&mut self, sources: &Sources) -> Result<Build, BuildError> {
        self.digests.get_or_insert_with(|| digests(&self.loaded));
        let loaded = sources.load()?;
        let (program, new) = (self.program(), digests(&loaded));
        let old = self.digests.iter().flatten();
        let same: FxHashSet<_> = old
            .clone()
            .filter(|&(name, digest)| {
                digest.is_some() && new.get(name) == Some(digest) && !self.edited.contains(name)
            })
            .map(|it| it.0)
            .collect();
        let mut differing: Vec<_> =
            old.map(|it| it.0).chain(new.keys()).filter(|it| !same.contains(it)).collect();
        differing.sort_unstable();
        differing.dedup();

        let mut changed = quads_classes(program, sources)?;
        differing.retain(|&name| !changed.iter().any(|it| program.text(it.class.name) == name));
        // A class that leaves the application may uncover a library's.
        let read = |&name: &&String| {
            (
                program.class_id(LoaderId::APP, program.symbol(name)),
                loaded.class_path.load(program, LoaderId::APP, name),
            )
        };
        let mut damage: Vec<_> =
            loaded.class_path.damaged().iter().map(ToString::to_string).collect();
        let mut removed = Vec::new();
        for (class, def) in differing.par_iter().map(read).collect::<Vec<_>>() {
            match def.map_err(|it: LoadError| damage.push(it.in_class(program, class).to_string()))
            {
                Ok(Some(def)) => changed.push(def),
                _ => removed.push(class),
            }
        }
        let (choice, roots) = self.roots.find(&loaded)?;
        let roots =
            (choice, roots.into_iter().map(|it| translate(&loaded.program, it, program)).collect());
        Ok(Build { loaded, digests: new, changed, removed, roots, damage })
    }

    /// A class that `build` lacks, though it holds a root or unchanged code calls it. That is how a
    /// build looks before it has finished.
    pub fn still_needed(&self, build: &Build) -> Option<ClassId> {
        let program = self.program();
        let changed: FxHashSet<_> = build.changed.iter().map(|it| it.class.name).collect();
        let removed: FxHashMap<_, _> =
            build.removed.iter().map(|&it| (program.class_symbol(it), it)).collect();
        let host = |method| program.class_symbol(program.host(program.method_class(method)));
        let stays = |&it: &MethodId| {
            !removed.is_empty() && !changed.contains(&host(it)) && !removed.contains_key(&host(it))
        };
        let sites = self.graph.methods().filter(stays).flat_map(|it| self.graph.sites(it));
        let named = sites.filter_map(|site| match site.kind {
            SiteKind::Call(_, method) => {
                Some(program.class_ref_name(program.method_ref_name(method).class))
            }
            _ => None,
        });
        let roots = self
            .graph
            .options()
            .roots
            .iter()
            .map(|&it| program.class_symbol(program.method_class(it)));
        roots
            .chain(named)
            .filter_map(|it| removed.get(&it).copied())
            .min_by_key(|&it| program.class_name(it))
    }

    /// Makes `build` the present one, in one incremental step.
    pub fn apply_build(&mut self, build: Build) -> Update {
        let Build { loaded, digests, changed, removed, roots: (choice, roots), .. } = build;
        let program = &mut self.loaded.program;
        let put = changed.iter().map(|it| program.class_id(LoaderId::APP, it.class.name));
        let classes: Vec<_> = put.chain(removed.iter().copied()).collect();
        let before = meanings(program, &classes);

        program.set_source(loaded.class_path.clone());
        let mut edits: Vec<_> = removed.into_iter().map(Edit::RemoveClass).collect();
        edits.extend((!changed.is_empty()).then_some(Edit::PutClasses(LoaderId::APP, changed)));
        edits.extend([Edit::SetRoots(roots), Edit::ServicesChanged]);
        let difference = self.graph.apply_all(program, edits).expect("these edits cannot fail");

        let after = meanings(program, &classes);
        let mut update = Update { classes: classes.len(), difference, ..Update::default() };
        update.removed.extend(before.keys().filter(|it| !after.contains_key(it)));
        for (&method, meaning) in &after {
            match before.get(&method) {
                None => update.added.push(method),
                Some(old) => update.changed.extend((old != meaning).then_some(method)),
            }
        }
        for list in [&mut update.changed, &mut update.added, &mut update.removed] {
            sort_by_name(program, list);
        }
        (self.loaded.class_path, self.digests, self.choice) =
            (loaded.class_path, Some(digests), choice);
        self.edited.clear();
        update
    }

    /// The inputs once `new` has replaced the one that it shares the most classes with.
    pub fn inputs_with(
        inputs: &[PathBuf],
        new: &std::path::Path,
    ) -> Result<Vec<PathBuf>, SourcesError> {
        let names = |input: &std::path::Path| {
            let program =
                Sources { inputs: vec![input.into()], ..Sources::default() }.load()?.program;
            Ok::<_, SourcesError>(
                program
                    .application_classes()
                    .into_iter()
                    .map(|it| program.class_name(it).to_owned())
                    .collect::<FxHashSet<_>>(),
            )
        };
        let (mut inputs, mut best) = (inputs.to_vec(), (0, 0));
        if inputs.len() > 1 {
            let wanted = names(new)?;
            for (position, input) in inputs.iter().enumerate() {
                best =
                    best.max((names(input).map(|it| it.intersection(&wanted).count())?, position));
            }
            if best.0 == 0 {
                inputs.push(new.into());
                return Ok(inputs);
            }
        }
        inputs.splice(best.1..inputs.len().min(best.1 + 1), [new.into()]);
        Ok(inputs)
    }
}

/// The classes of the inputs in text, read for `program`.
fn quads_classes(program: &Program, sources: &Sources) -> Result<Vec<ClassDef>, BuildError> {
    let mut defs = Vec::new();
    for path in sources.inputs.iter().rev() {
        match TextFormat::of(path) {
            Some(TextFormat::Quads) => {
                defs.extend(crate::load::read(path, |it| text::parse(program, LoaderId::APP, it))?)
            }
            Some(TextFormat::Imp) => return Err(BuildError::Unsupported(path.clone())),
            None => {}
        }
    }
    Ok(defs)
}

/// The id that a method of `from` has in `to`.
fn translate(from: &Program, method: MethodId, to: &Program) -> MethodId {
    let (class, ty) = (from.method_class(method), from.signature(method).ty);
    let signature = to.parse_signature(from.method_name(method), from.descriptor(ty));
    let class = to.class_id(from.class_loader(class), to.symbol(from.class_name(class)));
    to.method_id(class, signature.expect("it was parsed before"))
}
