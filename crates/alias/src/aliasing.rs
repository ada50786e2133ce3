//! The one interface to the four analyses.

use std::cell::OnceCell;
use std::sync::Arc;

use once_cell::race::OnceBox;
use quadra_ir::{
    Body, CallResolver, Certainty, Linked, LoaderId, MethodId, MethodRef, Op, Program, QuadId,
};

use crate::memo::Memo;
use crate::overlap::Overlap;
use crate::summary::Summaries;
use crate::{
    Analysis, Exit, Exposure, Path, Reach, RegisterTypes, Summary, Touch, TypeTable, World,
};

/// Only a class path of at most this many classes is read to learn whether it can define more.
const MOST_CLASSES_READ: usize = 200;

/// Answers alias queries about one program, from any thread. Each answer depends on the class path
/// alone, never on the queries before it.
pub struct Aliasing<'p> {
    program: &'p Program,
    analysis: Analysis,
    table: Option<Arc<TypeTable>>,
    resolver: Option<&'p dyn CallResolver>,
    /// No thread waits for it: listing classes uses a thread pool, whose threads may ask too.
    reach: OnceBox<Reach>,
    dispatch: Memo<MethodRef, Option<Vec<MethodId>>>,
    pub(crate) summaries: Summaries,
}

impl<'p> Aliasing<'p> {
    /// This is free, unless the analysis [merges types](Analysis::merges_types).
    pub fn new(program: &'p Program, analysis: Analysis) -> Self {
        let table =
            analysis.merges_types().then(|| Arc::new(TypeTable::new(program, World::Program)));
        Self::from_parts(program, analysis, table)
    }

    /// The same with a table that was built before. An analysis that merges no types ignores it.
    pub fn with_table(program: &'p Program, analysis: Analysis, table: &Arc<TypeTable>) -> Self {
        Self::from_parts(program, analysis, analysis.merges_types().then(|| table.clone()))
    }

    /// Lets summaries follow the virtual calls that `resolver` knows, and follow them further.
    /// They then assume that the running program defines no class of its own, which suits an
    /// analysis but not an optimizer.
    pub fn with_resolver(self, resolver: &'p dyn CallResolver) -> Self {
        Self { resolver: Some(resolver), summaries: Summaries::default(), ..self }
    }

    /// The program.
    pub fn program(&self) -> &'p Program {
        self.program
    }

    /// The analysis.
    pub fn analysis(&self) -> Analysis {
        self.analysis
    }

    /// The merged table, if the analysis has one.
    pub fn table(&self) -> Option<&TypeTable> {
        self.table.as_deref()
    }

    /// The view of one body, in either form. Types are inferred when first needed.
    pub fn accesses<'a>(&'a self, body: &'a Body) -> Accesses<'a> {
        Accesses { aliasing: self, body, types: OnceCell::new() }
    }

    /// Whether the two paths may touch the same cell.
    pub fn may_alias(&self, a: &Path, b: &Path) -> bool {
        let overlap = Overlap { program: self.program, table: self.table() };
        match self.analysis.compares_fields() {
            true => overlap.by_holder(a, b),
            false => overlap.by_content(a, b),
        }
    }

    /// Whether the summarized quad may read the cell at `path`.
    pub fn may_read(&self, summary: &Summary, path: &Path) -> bool {
        !summary.is_bounded() || self.may_touch(summary.reads(), path)
    }

    /// Whether the summarized quad may write the cell at `path`, or make another thread's write to
    /// it visible.
    pub fn may_write(&self, summary: &Summary, path: &Path) -> bool {
        !summary.is_bounded() || self.may_touch(summary.writes(), path)
    }

    /// The methods that a call may run whatever classes arrive, if that is cheap to know: it is not
    /// dispatched, cannot be overridden, or names an application class in a program that
    /// [defines no classes](Self::defines_no_classes). The JDK's hierarchy is never read.
    ///
    /// The dispatch itself may still fail, as on an object that lacks the interface.
    pub fn sure_targets(&self, body: &Body, quad: QuadId) -> Option<Vec<MethodId>> {
        let program = self.program;
        let Op::Call { kind, method, .. } = body[quad].op else { return None };
        let Linked::Method(linked) = program.linked(body, quad)? else { return None };
        if program.is_signature_polymorphic(linked) {
            return None;
        }
        if !kind.is_dispatched() || program.is_final_method(linked) {
            return Some(vec![linked]);
        }
        let named = program.resolve_class(program.method_ref_name(method).class).ok()?;
        if program.is_array(named) || program.class(named).flags.is_final() {
            return Some(program.select_method(named, linked).into_iter().collect());
        }
        if program.class_loader(named) != LoaderId::APP || !self.defines_no_classes() {
            return None;
        }
        self.dispatch.get_or(method, || {
            let targets = program.dispatch_targets(method);
            (targets.certainty != Certainty::Partial).then_some(targets.methods)
        })
    }

    /// Whether the subtypes of every class outside the JDK are provably those on the class path.
    pub fn defines_no_classes(&self) -> bool {
        self.reach() < Reach::Anything
    }

    /// How far reflection and unknown code may reach. A large class path is not read to find out.
    pub fn reach(&self) -> Reach {
        let program = self.program;
        let is_small = || {
            program.application_classes().len() <= MOST_CLASSES_READ
                && program.classes_of(LoaderId::APP).len() <= MOST_CLASSES_READ
        };
        *self.reach.get_or_init(|| {
            if is_small() { Exposure::of(program).reach } else { Reach::Anything }.into()
        })
    }

    /// The targets that a summary follows.
    pub(crate) fn targets(&self, body: &Body, quad: QuadId) -> Option<Vec<MethodId>> {
        self.sure_targets(body, quad).or_else(|| {
            let targets = self.resolver?.targets(self.program, body, quad);
            (targets.certainty != Certainty::Partial).then_some(targets.methods)
        })
    }

    pub(crate) fn has_resolver(&self) -> bool {
        self.resolver.is_some()
    }

    fn may_touch(&self, touches: &[Touch], path: &Path) -> bool {
        touches.iter().any(|touch| self.may_alias(&touch.path, path))
    }

    fn from_parts(program: &'p Program, analysis: Analysis, table: Option<Arc<TypeTable>>) -> Self {
        Self {
            program,
            analysis,
            table,
            resolver: None,
            reach: OnceBox::new(),
            dispatch: Memo::default(),
            summaries: Summaries::default(),
        }
    }
}

/// What the quads of one body read and write.
pub struct Accesses<'a> {
    pub(crate) aliasing: &'a Aliasing<'a>,
    pub(crate) body: &'a Body,
    types: OnceCell<RegisterTypes>,
}

impl Accesses<'_> {
    /// The declared types of the registers.
    pub fn types(&self) -> &RegisterTypes {
        self.types.get_or_init(|| RegisterTypes::new(self.aliasing.program, self.body))
    }

    /// The path of a load or store.
    pub fn path(&self, quad: QuadId) -> Option<Path> {
        let place = self.body[quad].op.heap_access()?.place;
        Some(Path::new(self.aliasing.program, self.types(), place))
    }

    /// All that any quad may read and write by the time it leaves this way, callees included.
    pub fn summary(&self, quad: QuadId, exit: Exit) -> Summary {
        Summary::of_quad(self, quad, exit)
    }
}
