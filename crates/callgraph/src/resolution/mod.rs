//! Call resolution after Diwan, McKinley and Moss: which virtual calls have at most one target.
//!
//! [`CallResolution`] runs the study's five analyses, by default on the assumption that the class
//! path holds every class. [`direct_calls`] assumes nothing, and is what an optimizer may act on.
//!
//! ```
//! use quadra_alias::{TypeTable, World};
//! use quadra_callgraph::resolution::{CallAnalysis, CallResolution, Verdict};
//! use quadra_ir::{Program, text};
//!
//! let mut program = Program::default();
//! text::load(&mut program, "
//!     class Shape {
//!         method Shape.draw()V (this) {
//!             return
//!         }
//!     }
//!     class Circle extends Shape {
//!         method Circle.draw()V (this) {
//!             return
//!         }
//!     }
//!     class Main {
//!         static method Main.main()V () {
//!             shape = new Circle
//!             invoke virtual Shape.draw()V (shape)
//!             return
//!         }
//!     }")?;
//! let main = [program.methods(program.application_classes()[1])[0]];
//! let table = TypeTable::new(&program, World::Program);
//! let resolution = CallResolution::new(&program, &table, &main);
//! assert_eq!(resolution.resolve(CallAnalysis::Hierarchy, &main)[0].1, Verdict::Unresolved);
//! assert!(resolution.resolve(CallAnalysis::WithinMethod, &main)[0].1.is_resolved());
//! # Ok::<(), text::ParseError>(())
//! ```

mod across;
mod direct;
mod dispatch;
mod sets;
mod within;

use quadra_alias::TypeTable;
use quadra_ir::{Body, MethodId, Op, Operand, Program, QuadId};

use self::across::Signatures;
pub use self::direct::direct_calls;
use self::dispatch::Dispatcher;
use self::sets::{SetId, Sets};
use self::within::{Declared, Propagation};

/// How to find the classes that a receiver may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CallAnalysis {
    /// Any subtype of the class that the call names.
    Hierarchy,
    /// Types flow within the method, from allocations, casts, type tests and assignments.
    WithinMethod,
    /// The same, and the merged table gives the types of loaded values.
    WithinMethodAlias,
    /// Types also flow across calls, merged for each parameter and result.
    AcrossCalls,
    /// The same, and the merged table gives the types of loaded values.
    AcrossCallsAlias,
}

impl CallAnalysis {
    /// All five, in the order of the study.
    pub const ALL: [Self; 5] = [
        Self::Hierarchy,
        Self::WithinMethod,
        Self::WithinMethodAlias,
        Self::AcrossCalls,
        Self::AcrossCallsAlias,
    ];

    /// The name in reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Hierarchy => "hierarchy",
            Self::WithinMethod => "within-method",
            Self::WithinMethodAlias => "within-method-alias",
            Self::AcrossCalls => "across-calls",
            Self::AcrossCallsAlias => "across-calls-alias",
        }
    }
}

/// A virtual or interface call, as a quad of [`Program::body`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs)]
pub struct VirtualSite {
    pub method: MethodId,
    pub quad: QuadId,
}

/// What an analysis says of one site.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// It runs no method: it is not reached, or its receiver is null.
    NoTarget,
    /// It can run only this method.
    Only(MethodId),
    /// It may run several methods, or an unknown one.
    Unresolved,
}

impl Verdict {
    /// The verdict for a complete list of targets, which may repeat.
    pub fn of(targets: impl IntoIterator<Item = MethodId>) -> Self {
        let mut targets = targets.into_iter();
        match targets.next() {
            None => Self::NoTarget,
            Some(first) if targets.all(|it| it == first) => Self::Only(first),
            Some(_) => Self::Unresolved,
        }
    }

    /// Whether the site has at most one target.
    pub fn is_resolved(self) -> bool {
        self != Self::Unresolved
    }
}

/// The five analyses of one program. They may run side by side.
pub struct CallResolution<'a> {
    program: &'a Program,
    table: &'a TypeTable,
    entries: &'a [MethodId],
    dispatcher: Dispatcher<'a>,
}

impl<'a> CallResolution<'a> {
    /// `entries` may be called with any arguments. So may whatever the JDK can call back, and
    /// whatever the table found reflection to reach.
    pub fn new(program: &'a Program, table: &'a TypeTable, entries: &'a [MethodId]) -> Self {
        Self { program, table, entries, dispatcher: Dispatcher::new(program) }
    }

    /// Sets whether the running program may add a subtype to any type that is neither final nor
    /// sealed. A site that is resolved even so needs no guard.
    #[must_use]
    pub fn allowing_new_classes(mut self, allows: bool) -> Self {
        self.dispatcher = self.dispatcher.allowing_new_classes(allows);
        self
    }

    /// The verdict on each virtual and interface call of `methods`, in the order of their code.
    pub fn resolve(
        &self,
        analysis: CallAnalysis,
        methods: &[MethodId],
    ) -> Vec<(VirtualSite, Verdict)> {
        use CallAnalysis::{AcrossCalls, AcrossCallsAlias, Hierarchy, WithinMethodAlias};
        let sets = Sets::new(self.program);
        let table = matches!(analysis, WithinMethodAlias | AcrossCallsAlias).then_some(self.table);
        let signatures = matches!(analysis, AcrossCalls | AcrossCallsAlias).then(|| {
            let reach = self.table.exposure().reach;
            Signatures::solve(&sets, table, &self.dispatcher, self.entries, reach)
        });
        let mut verdicts = Vec::new();
        for &method in methods {
            let Ok(body) = self.program.body(method) else { continue };
            let receivers = match &signatures {
                _ if analysis == Hierarchy => {
                    virtual_calls(body).map(|it| (it.0, SetId::ANY)).collect()
                }
                Some(signatures) => signatures.receivers(body),
                None => Propagation::receivers(&sets, table, &Declared, body),
            };
            verdicts.extend(receivers.into_iter().map(|(quad, receiver)| {
                let targets = self.dispatcher.targets(&sets, body, quad, receiver);
                let verdict = match targets.is_partial {
                    true => Verdict::Unresolved,
                    false => Verdict::of(targets.methods),
                };
                (VirtualSite { method, quad }, verdict)
            }));
        }
        verdicts
    }
}

/// The virtual and interface calls of a body, each with its receiver.
fn virtual_calls(body: &Body) -> impl Iterator<Item = (QuadId, Operand)> {
    body.quads().filter_map(|quad| match &body[quad].op {
        Op::Call { kind, args, .. } if kind.is_dispatched() => Some((quad, *args.first()?)),
        _ => None,
    })
}
