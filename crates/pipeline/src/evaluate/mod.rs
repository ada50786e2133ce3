//! The study of Diwan, McKinley and Moss, on any program: what each alias analysis and each call
//! resolution analysis gives in the code, in a run, and against what a perfect analysis could give.
//!
//! ```
//! use quadra_pipeline::evaluate::{Study, StudyOptions};
//! use quadra_pipeline::{GraphRequest, Project, Sources};
//!
//! let inputs = vec![quadra_testkit::program("SkipList").classes()];
//! let loaded = Sources { inputs, ..Sources::default() }.load()?;
//! let project = Project::new(loaded, GraphRequest::default(), &|_| {})?;
//! let report = Study::new(&project, &StudyOptions::default())?.aliases(None)?;
//! assert!(report.rows[1].pairs_across_methods < report.rows[0].pairs_across_methods);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod aliases;
mod calls;
mod groundwork;
mod redundancy;
mod workload;

use std::sync::Arc;

use quadra_alias::{Reach, TypeTable, World};
use quadra_callgraph::CallGraph;
use quadra_ir::{Body, MethodId, Program, QuadId};
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde::Serialize;

pub use self::aliases::{AliasReport, AliasRow};
use self::calls::Verdicts;
pub use self::calls::{CallReport, CallRow, CallRun, HotCall, Share};
pub use self::groundwork::Groundwork;
pub use self::redundancy::{Causes, HotLoad, LoadRun};
pub use self::workload::{RunError, Workload};
use crate::{MethodPattern, NoMatch, Project, Selection};

/// What to study, and how.
#[derive(Clone, Debug)]
pub struct StudyOptions {
    /// Only the methods that match any of these, if there are any.
    pub methods: Vec<MethodPattern>,
    /// Whether to [assume](World::Closed) that reflection at most instantiates classes.
    pub closed_world: bool,
    /// How many sites each list of the hottest holds.
    pub hottest: usize,
}

impl Default for StudyOptions {
    fn default() -> Self {
        Self { methods: Vec::new(), closed_world: false, hottest: 10 }
    }
}

/// A study of the application's methods that a call graph reaches.
pub struct Study<'a> {
    program: &'a Program,
    graph: &'a CallGraph,
    /// Sorted by name. Each has a body that can be read.
    methods: Vec<MethodId>,
    world: World,
    table: Arc<TypeTable>,
    verdicts: Option<Verdicts>,
    hottest: usize,
}

impl<'a> Study<'a> {
    /// Chooses the methods, and builds the merged table.
    pub fn new(project: &'a Project, options: &StudyOptions) -> Result<Self, NoMatch> {
        Self::on(
            Groundwork::new(project.program(), project.is_library(), options),
            project,
            options,
        )
    }

    /// The same, with the groundwork that was made with `project` and these `options`.
    pub fn on(
        groundwork: Groundwork,
        project: &'a Project,
        options: &StudyOptions,
    ) -> Result<Self, NoMatch> {
        let (program, graph) = (project.program(), &project.graph);
        let selection = Selection::new(program, &options.methods)?;
        let is_studied = |&method: &MethodId| {
            program.is_application_method(method)
                && selection.contains(method)
                && program.body(method).is_ok()
        };
        let mut methods: Vec<_> =
            graph.methods().collect::<Vec<_>>().into_par_iter().filter(is_studied).collect();
        methods.sort_by_cached_key(|&it| program.show_method(it));
        let Groundwork { world, table, verdicts } = groundwork;
        Ok(Self { program, graph, methods, world, table, verdicts, hottest: options.hottest })
    }

    fn body(&self, method: MethodId) -> &'a Body {
        self.program.body(method).expect("it was read before")
    }

    /// The methods under study, in another loading of the same program.
    fn methods_in(&self, other: &Program) -> FxHashSet<MethodId> {
        self.methods.iter().filter_map(|&it| self.counterpart(other, it)).collect()
    }

    fn counterpart(&self, other: &Program, method: MethodId) -> Option<MethodId> {
        let program = self.program;
        let (class, signature) = (program.method_class(method), program.signature(method));
        let class =
            other.find_class(program.class_loader(class), program.class_name(class)).ok()?;
        let signature = other
            .parse_signature(program.text(signature.name), program.descriptor(signature.ty))?;
        other.declared_method(class, signature)
    }

    fn reflection(&self) -> Option<Reflection> {
        let exposure = self.table.exposure();
        let may = match exposure.reach {
            Reach::Nothing => return None,
            Reach::Instances => "instantiate any class",
            Reach::Constructors => "call any constructor",
            Reach::Fields => "write any field",
            Reach::Anything => "do anything",
        };
        Some(Reflection { may, cause: exposure.cause.clone()? })
    }
}

/// Why the merged table is not complete, so that declared subtypes stand in for some or all of it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Reflection {
    /// What unseen code is taken to be able to do.
    pub may: &'static str,
    /// The first place that lets it.
    pub cause: String,
}

/// A place in the program as it was compiled.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Place {
    /// The method.
    pub method: String,
    /// The bytecode offset.
    pub offset: u32,
    /// The source line, if the class records it.
    pub line: Option<u32>,
}

impl Place {
    fn of(program: &Program, body: &Body, quad: QuadId) -> Self {
        let (method, origin) = (program.show_method(body.origin_method(quad)), body[quad].origin);
        Self { method, offset: origin.offset, line: origin.line() }
    }
}
