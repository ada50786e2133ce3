//! The graph that users see: methods, sites and edges, read off the solver's templates.

mod paths;
mod queries;
mod reader;
mod sites;
mod templates;

use quadra_ir::{LoadError, MethodId, Program};
use rustc_hash::FxHashMap;

pub use self::paths::{Chain, Hop};
pub use self::queries::{Statistics, Unresolved};
pub(crate) use self::reader::Reader;
pub(crate) use self::sites::edges_of;
pub use self::sites::{CallSite, Edge, Gap, SiteKind};
pub use self::templates::Template;
use crate::Options;
use crate::models::Model;
use crate::solver::{Context, Solver};
use crate::summary::{Routine, with_workers};
use crate::world::{Setting, World};

/// Which methods a program can reach from its roots, and what each of their calls can run.
///
/// It does not hold the program: pass the one that it was built from, and change that only through
/// [`Self::apply`]. A list that needs no program to make comes in no particular order.
pub struct CallGraph {
    pub(crate) setting: Setting,
    pub(crate) solver: Solver,
    /// The sites of each reachable method, by offset.
    pub(crate) sites: FxHashMap<MethodId, Vec<CallSite>>,
}

impl CallGraph {
    /// Builds the graph, lifting methods on rayon's pool.
    pub fn build(program: &Program, options: Options) -> Self {
        Self::build_with_progress(program, options, &|_| {})
    }

    /// [`Self::build`], which now and then tells `progress` how many methods it has reached.
    pub fn build_with_progress(
        program: &Program,
        options: Options,
        progress: &dyn Fn(usize),
    ) -> Self {
        let setting = Setting::new(program, options);
        let world = World { program, setting: &setting };
        let solver = with_workers(world, |supply| Solver::new(Context { world, supply, progress }));
        let sites = Reader::all_sites(&solver);
        Self { setting, solver, sites }
    }

    /// The options that it was built with, and its present roots.
    pub fn options(&self) -> &Options {
        &self.setting.options
    }

    /// The reachable methods.
    pub fn methods(&self) -> impl ExactSizeIterator<Item = MethodId> {
        self.sites.keys().copied()
    }

    /// Whether the method is reachable.
    pub fn contains(&self, method: MethodId) -> bool {
        self.sites.contains_key(&method)
    }

    /// The method's calls and other quads that may run code, by offset. None if it is unreachable.
    pub fn sites(&self, method: MethodId) -> &[CallSite] {
        self.sites.get(&method).map_or(&[], Vec::as_slice)
    }

    /// The distinct edges out of `caller`, by offset.
    pub fn edges_from(&self, caller: MethodId) -> impl Iterator<Item = Edge> {
        edges_of(caller, self.sites(caller))
    }

    /// Every distinct caller, offset and callee.
    pub fn edges(&self) -> impl Iterator<Item = Edge> {
        self.sites.iter().flat_map(|(&caller, sites)| edges_of(caller, sites))
    }

    /// Why some reachable methods could not be lifted, sorted. They count as missing code.
    pub fn errors(&self) -> Vec<&LoadError> {
        let reached =
            self.solver.summaries().filter(|it| it.0.method().is_some_and(|it| self.contains(it)));
        let mut errors: Vec<_> =
            reached.filter_map(|(_, summary)| summary.error.as_deref()).collect();
        errors.sort_by_cached_key(|it| it.to_string());
        errors
    }

    /// The methods that some models call, directly or through other models, sorted by id.
    fn called_by(&self, is_wanted: impl Fn(Model) -> bool) -> Vec<MethodId> {
        let routines = self.solver.summaries().map(|it| it.0);
        let models = routines.filter(|it| matches!(*it, Routine::Model(it) if is_wanted(it)));
        let (mut reader, mut methods) = (Reader::new(&self.solver), Vec::new());
        for &template in models.flat_map(|it| self.solver.templates_of(it)) {
            methods.extend_from_slice(&reader.expand(template).implied);
        }
        methods.sort_unstable();
        methods.dedup();
        methods
    }
}

/// Sorts methods as they print.
pub fn sort_by_name(program: &Program, methods: &mut [MethodId]) {
    methods.sort_by_cached_key(|&it| program.show_method(it));
}
