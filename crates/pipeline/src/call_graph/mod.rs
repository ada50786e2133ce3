//! A program with its call graph: choosing roots, following new builds, and finding dead code.

mod builds;
mod dead_code;
mod fingerprints;
mod impact;
mod roots;

use quadra_callgraph::{Algorithm, CallGraph, Difference, Edit, EditError, Options, sort_by_name};
use quadra_ir::{LoadError, LoaderId, MethodId, Program};

pub use self::builds::{Build, BuildError, Update};
pub use self::dead_code::DeadCode;
use self::fingerprints::Digests;
pub use self::impact::Impact;
pub use self::roots::{RootChoice, Roots, RootsError};
use crate::{Loaded, MethodPattern, NoMatch};

/// How to build a [`Project`]'s graph.
#[derive(Clone, Debug)]
pub struct GraphRequest {
    /// Where the graph starts, in each build.
    pub roots: Roots,
    /// How a call's receivers are found.
    pub algorithm: Algorithm,
    /// Whether to model reflection.
    pub reflection: bool,
}

impl Default for GraphRequest {
    fn default() -> Self {
        Self { roots: Roots::default(), algorithm: Algorithm::default(), reflection: true }
    }
}

impl GraphRequest {
    fn options(&self, roots: Vec<MethodId>) -> Options {
        Options { roots, algorithm: self.algorithm, reflection: self.reflection }
    }
}

/// A program and its call graph, which change together.
///
/// ```
/// use quadra_pipeline::{GraphRequest, MethodPattern, Project, Sources};
///
/// let inputs = vec![quadra_testkit::program("SkipList").classes()];
/// let loaded = Sources { inputs, ..Sources::default() }.load()?;
/// let project = Project::new(loaded, GraphRequest::default(), &|_| {})?;
/// let target = project.find(&MethodPattern::new("Random.nextBoolean"))?;
/// let chain = project.graph.path(project.program(), &target).expect("it is reachable");
/// assert_eq!(project.program().method_name(chain.hops[0].caller), "main");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Project {
    /// The present build.
    pub loaded: Loaded,
    /// Its graph.
    pub graph: CallGraph,
    /// Which roots the request came to.
    pub choice: RootChoice,
    roots: Roots,
    /// Those of the present build, once they are needed.
    digests: Option<Digests>,
    /// The classes that no longer match their digests.
    edited: Vec<String>,
}

/// Why a call cannot be deleted.
#[derive(Debug, thiserror::Error)]
pub enum DeleteError {
    /// There is no such method.
    #[error(transparent)]
    NoMatch(#[from] NoMatch),
    /// The pattern matches several methods with a call at that offset.
    #[error("more than one method matches: {}", .0.join(", "))]
    Ambiguous(Vec<String>),
    /// There is no such call.
    #[error(transparent)]
    Edit(#[from] EditError),
}

impl Project {
    /// Builds the graph. `progress` hears how many methods it has reached.
    pub fn new(
        loaded: Loaded,
        request: GraphRequest,
        progress: &dyn Fn(usize),
    ) -> Result<Self, RootsError> {
        let (choice, methods) = request.roots.find(&loaded)?;
        Ok(Self::with_roots(loaded, request, (choice, methods), progress))
    }

    /// Builds the graph, while another thread does `work` with the program, the roots, and whether
    /// they are [a library's](Self::is_library).
    pub(crate) fn beside<T: Send>(
        loaded: Loaded,
        request: GraphRequest,
        work: impl FnOnce(&Program, &[MethodId], bool) -> T + Send,
    ) -> Result<(Self, T), RootsError> {
        let (choice, methods) = request.roots.find(&loaded)?;
        let (program, is_library) = (&loaded.program, request.roots.offer_all(&choice));
        let (graph, result) = std::thread::scope(|scope| {
            let other = scope.spawn(|| work(program, &methods, is_library));
            (CallGraph::build(program, request.options(methods.clone())), other.join())
        });
        let result = result.unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        Ok((Self::of_graph(loaded, graph, choice, request.roots), result))
    }

    fn with_roots(
        loaded: Loaded,
        request: GraphRequest,
        (choice, methods): (RootChoice, Vec<MethodId>),
        progress: &dyn Fn(usize),
    ) -> Self {
        let graph =
            CallGraph::build_with_progress(&loaded.program, request.options(methods), progress);
        Self::of_graph(loaded, graph, choice, request.roots)
    }

    fn of_graph(loaded: Loaded, graph: CallGraph, choice: RootChoice, roots: Roots) -> Self {
        Self { loaded, graph, choice, roots, digests: None, edited: Vec::new() }
    }

    /// The program as it now is.
    pub fn program(&self) -> &Program {
        &self.loaded.program
    }

    /// Whether the roots include all that a client could call.
    pub fn is_library(&self) -> bool {
        self.roots.offer_all(&self.choice)
    }

    /// The methods that a pattern names, sorted by name: the application's if it names any, else
    /// the reachable ones, else any others.
    pub fn find(&self, pattern: &MethodPattern) -> Result<Vec<MethodId>, NoMatch> {
        let program = self.program();
        let mut found = pattern
            .find_in(program, &program.application_classes())
            .or_else(|_| pattern.find(program, &self.graph.methods().collect::<Vec<_>>()))
            .or_else(|_| {
                pattern.find_in(
                    program,
                    &[LoaderId::APP, LoaderId::BOOT].map(|it| program.classes_of(it)).concat(),
                )
            })?;
        sort_by_name(program, &mut found);
        Ok(found)
    }

    /// Deletes the call at this bytecode offset of the method that `pattern` names.
    pub fn delete_call(
        &mut self,
        pattern: &MethodPattern,
        offset: u32,
    ) -> Result<Difference, DeleteError> {
        let (program, mut methods) = (self.program(), self.find(pattern)?);
        if let [_, _, ..] = methods[..] {
            let has_call = |&method: &MethodId| {
                let is_call = |it: &quadra_ir::Quad| {
                    it.origin.offset == offset && matches!(it.op, quadra_ir::Op::Call { .. })
                };
                program.lift(method).is_ok_and(|body| body.quads().any(|it| is_call(&body[it])))
            };
            match methods.iter().copied().filter(has_call).collect::<Vec<_>>()[..] {
                [only] => methods = vec![only],
                _ => {
                    return Err(DeleteError::Ambiguous(
                        methods.iter().map(|&it| program.show_method(it)).collect(),
                    ));
                }
            }
        }
        let host = program.host(program.method_class(methods[0]));
        self.edited.push(program.class_name(host).to_owned());
        Ok(self
            .graph
            .apply(&mut self.loaded.program, Edit::DeleteCall { method: methods[0], offset })?)
    }

    /// The application's classes and the reachable methods that cannot be read, sorted.
    pub fn errors(&self) -> Vec<LoadError> {
        let program = self.program();
        let needed = self.graph.gaps().into_iter().filter_map(|gap| match gap {
            quadra_callgraph::Gap::DamagedClass(name) => {
                Some(program.class_id(LoaderId::APP, name))
            }
            _ => None,
        });
        let damage = |class| match program.try_class(class) {
            Err(quadra_ir::LinkError::Damaged(error)) => Some(LoadError::clone(&error)),
            _ => None,
        };
        let classes = program.application_classes().into_iter().chain(needed).filter_map(damage);
        let mut errors: Vec<_> = classes.chain(self.graph.errors().into_iter().cloned()).collect();
        errors.sort();
        errors.dedup();
        errors
    }

    /// The sorted names of the missing classes that reachable code needs. Without a JDK, its classes
    /// are not counted.
    pub fn missing_classes(&self) -> Vec<String> {
        let has_jdk = self.loaded.class_path.jdk().is_some();
        let names = self.graph.gaps().into_iter().filter_map(|gap| match gap {
            quadra_callgraph::Gap::MissingClass(name) => Some(self.program().show_class_name(name)),
            _ => None,
        });
        let mut names: Vec<_> = names.filter(|it| has_jdk || !it.starts_with("java.")).collect();
        names.sort_unstable();
        names
    }
}
