//! Call sites, with the calls of all a method's templates merged and models seen through.

use std::sync::Arc;

use quadra_ir::{CallKind, MethodId, MethodRef, Program, Symbol};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::models::Model;
use crate::solver::{Solver, TemplateId};
use crate::summary::{Routine, Step};

/// A call, or another quad that may run code.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CallSite {
    /// The bytecode offset. Where one instruction became several quads, their sites share it.
    pub offset: u32,
    /// The source line, if the class records it.
    pub line: Option<u32>,
    /// What the quad is.
    pub kind: SiteKind,
    targets: Targets,
}

/// What stands at a [`CallSite`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SiteKind {
    /// A call of this method.
    Call(CallKind, MethodRef),
    /// An `invokedynamic` with a bootstrap method of its own.
    Dynamic,
    /// No call, but it may initialize a class or make an object with a finalizer; or it stands for
    /// the work of a native method.
    Implicit,
}

/// Why a site may run more than the graph shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Gap {
    /// It needs this class, which is not on the class path.
    MissingClass(Symbol),
    /// It needs this class, which cannot be read.
    DamagedClass(Symbol),
    /// It reflects on a class or member that is not a constant.
    Reflection,
    /// A bootstrap method decides what it does.
    Bootstrap,
    /// Its receiver may come from a root's caller or from missing code.
    UnknownReceiver,
    /// It is the user's native method, or one that cannot be lifted.
    NoCode,
}

/// One method's call of another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[expect(missing_docs)]
pub struct Edge {
    pub caller: MethodId,
    /// The bytecode offset of the call.
    pub offset: u32,
    pub callee: MethodId,
}

/// Each list is sorted by id. Sites with one selector share theirs under CHA and RTA.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Targets {
    pub(crate) named: Arc<[MethodId]>,
    pub(crate) implied: Arc<[MethodId]>,
    gaps: Arc<[Gap]>,
}

impl CallSite {
    /// The methods that the call instruction itself may run.
    pub fn callees(&self) -> &[MethodId] {
        &self.targets.named
    }

    /// What else the site may run: class initializers, finalizers, reflective targets, callbacks.
    pub fn implicit_callees(&self) -> &[MethodId] {
        &self.targets.implied
    }

    /// Why it may run still more.
    pub fn gaps(&self) -> &[Gap] {
        &self.targets.gaps
    }

    /// Whether it may run `method`, in either way.
    pub fn may_run(&self, method: MethodId) -> bool {
        self.lists().iter().any(|it| it.binary_search(&method).is_ok())
    }

    pub(super) fn lists(&self) -> [&[MethodId]; 2] {
        [self.callees(), self.implicit_callees()]
    }
}

impl Gap {
    /// A few words for people.
    pub fn show(self, program: &Program) -> String {
        match self {
            Self::MissingClass(name) => format!("missing class {}", program.show_class_name(name)),
            Self::DamagedClass(name) => format!("damaged class {}", program.show_class_name(name)),
            Self::Reflection => "reflection on a computed name".into(),
            Self::Bootstrap => "bootstrap method".into(),
            Self::UnknownReceiver => "receiver of unknown class".into(),
            Self::NoCode => "native or unreadable code".into(),
        }
    }
}

/// The distinct callees at each offset.
pub(super) fn by_offset(
    sites: &[CallSite],
) -> impl Iterator<Item = (u32, std::borrow::Cow<'_, [MethodId]>)> {
    sites.chunk_by(|a, b| a.offset == b.offset).map(|sites| {
        let lists: SmallVec<[_; 2]> =
            sites.iter().flat_map(CallSite::lists).filter(|it| !it.is_empty()).collect();
        let callees = match lists[..] {
            [only] => only.into(),
            _ => sorted(lists.concat()).into(),
        };
        (sites[0].offset, callees)
    })
}

/// They ascend.
pub(crate) fn edges_of(caller: MethodId, sites: &[CallSite]) -> impl Iterator<Item = Edge> {
    by_offset(sites).flat_map(move |(offset, callees)| {
        (0..callees.len()).map(move |at| Edge { caller, offset, callee: callees[at] })
    })
}

fn sorted<T: Ord>(mut items: Vec<T>) -> Vec<T> {
    items.sort_unstable();
    items.dedup();
    items
}

/// Reads sites off a solver, and remembers what each model comes to.
pub(crate) struct Reader<'s> {
    solver: &'s Solver,
    models: FxHashMap<TemplateId, Targets>,
    found: Found,
}

#[derive(Default)]
struct Found {
    named: Vec<MethodId>,
    implied: Vec<MethodId>,
    gaps: Vec<Gap>,
}

impl Found {
    fn add(&mut self, method: MethodId, is_named: bool) {
        if is_named { &mut self.named } else { &mut self.implied }.push(method);
    }

    fn take(&mut self) -> Targets {
        fn share<T: Ord + Copy>(items: &mut Vec<T>) -> Arc<[T]> {
            items.sort_unstable();
            items.dedup();
            let shared = if items.is_empty() { Arc::default() } else { items[..].into() };
            items.clear();
            shared
        }
        Targets {
            named: share(&mut self.named),
            implied: share(&mut self.implied),
            gaps: share(&mut self.gaps),
        }
    }
}

impl<'s> Reader<'s> {
    pub(crate) fn new(solver: &'s Solver) -> Self {
        Self { solver, models: FxHashMap::default(), found: Found::default() }
    }

    pub(crate) fn all_sites(solver: &'s Solver) -> FxHashMap<MethodId, Vec<CallSite>> {
        let methods: Vec<_> = solver.methods().collect();
        // Few parts, since each has to see through the models for itself.
        let parts = methods.par_chunks(methods.len().div_ceil(rayon::current_num_threads()).max(1));
        let read = parts.flat_map_iter(|part| {
            let mut reader = Self::new(solver);
            part.iter().filter_map(move |&method| Some((method, reader.sites(method)?)))
        });
        read.collect()
    }

    /// `None` if the method is unreachable.
    pub(crate) fn sites(&mut self, method: MethodId) -> Option<Vec<CallSite>> {
        let solver = self.solver;
        let templates = solver.templates_of(Routine::Method(method));
        let summary = solver.summary(*templates.first()?);
        let mut models = Vec::new();
        let sites = summary.sites.iter().map(|site| {
            models.clear();
            for step in site.steps.clone().map(|it| it as usize) {
                let Step::Call(call) = &summary.steps[step] else { continue };
                for callee in templates.iter().flat_map(|&it| solver.callees(it, step)) {
                    match solver.routine(callee) {
                        Routine::Method(method) => self.found.add(method, call.is_named),
                        model if model.is_seen_through() => models.push((callee, call.is_named)),
                        _ => {}
                    }
                }
            }
            let targets = self.with_models(&mut models);
            CallSite {
                offset: site.origin.offset,
                line: site.origin.line(),
                kind: site.kind,
                targets,
            }
        });
        Some(sites.collect())
    }

    fn with_models(&mut self, models: &mut Vec<(TemplateId, bool)>) -> Targets {
        models.sort_unstable();
        models.dedup();
        if let [(only, true)] = models[..]
            && self.found.named.is_empty()
            && self.found.implied.is_empty()
        {
            return self.expand(only);
        }
        for &(model, is_named) in &*models {
            let Targets { named, implied, gaps } = self.expand(model);
            named.iter().for_each(|&it| self.found.add(it, is_named));
            self.found.implied.extend_from_slice(&implied);
            self.found.gaps.extend_from_slice(&gaps);
        }
        self.found.take()
    }

    /// The methods and gaps that a model's template reaches through models alone.
    pub(crate) fn expand(&mut self, model: TemplateId) -> Targets {
        let solver = self.solver;
        let walk = || {
            let mut found = Found::default();
            let (mut pending, mut seen) = (vec![(model, true)], FxHashSet::default());
            while let Some((template, is_named)) = pending.pop() {
                match solver.routine(template) {
                    Routine::Method(method) => found.add(method, is_named),
                    Routine::Model(Model::Gap(gap)) => found.gaps.push(gap),
                    routine if !routine.is_seen_through() && template != model => {}
                    _ if !seen.insert((template, is_named)) => {}
                    _ => {
                        for (index, step) in solver.summary(template).steps.iter().enumerate() {
                            let is_named =
                                is_named && matches!(step, Step::Call(call) if call.is_named);
                            pending
                                .extend(solver.callees(template, index).map(|it| (it, is_named)));
                        }
                    }
                }
            }
            found.take()
        };
        self.models.entry(model).or_insert_with(walk).clone()
    }
}
