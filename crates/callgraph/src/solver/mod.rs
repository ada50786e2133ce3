//! One solver for the first build and for every update.
//!
//! It finds the least fixed point of the steps of every reachable template. Each fact remembers
//! the one reason that first made it true: a type in a set its edge, a link its receiver type, a
//! template its calling rule. Reasons are older than their facts, so they form no cycle. An update
//! takes back just the facts whose reason is gone ([`retract`]), then lets the ordinary rules
//! ([`templates`], [`calls`]) derive again those that have another.

mod arena;
mod calls;
mod dispatch;
mod members;
mod network;
mod results;
mod retract;
mod templates;
mod types;
mod words;

use std::collections::VecDeque;
use std::sync::Arc;

use cranelift_entity::SecondaryMap;
use cranelift_entity::packed_option::PackedOption;
use quadra_ir::{MethodId, entity_impl};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use self::arena::Arena;
use self::calls::CallRule;
use self::dispatch::Dispatcher;
use self::network::{Network, Watcher};
pub(crate) use self::retract::Revision;
use self::templates::{AccessRule, Handle};
use self::types::Types;
use self::words::Word;
use crate::models::Model;
use crate::summary::{Global, Param, Part, Routine, Summary, Supply, Value};
use crate::ty::Ty;
use crate::world::World;

macro_rules! ids {
    ($($name:ident)*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub(crate) struct $name(u32);
        entity_impl!($name);
    )*};
}

ids!(TypeId FilterId NodeId EdgeId SelectorId RoutineId TemplateId CallId AccessId);

/// The class of each parameter of a template, `None` where it is wide. Empty if all are.
type Tuple = SmallVec<Option<TypeId>, 2>;

/// What the solver reads from outside.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub(crate) world: World<'a>,
    pub(crate) supply: &'a dyn Supply,
    /// Hears how many methods have been reached.
    pub(crate) progress: &'a dyn Fn(usize),
}

#[derive(Default)]
pub(crate) struct Solver {
    types: Types,
    network: Network,
    dispatcher: Dispatcher,
    routines: Routines,
    templates: Arena<TemplateId, Template>,
    by_tuple: FxHashMap<(RoutineId, Tuple), TemplateId>,
    calls: Arena<CallId, CallRule>,
    accesses: Arena<AccessId, AccessRule>,
    globals: FxHashMap<Global, NodeId>,
    cells: FxHashMap<(TypeId, Part), NodeId>,
    /// The templates with steps that are not yet in the network.
    unfinished: VecDeque<TemplateId>,
    /// Calls that wait for their target's summary.
    waiting: Vec<(CallId, RoutineId, Option<Word>)>,
    /// Kept only during an update.
    journal: Option<Journal>,
    methods_seen: usize,
}

#[derive(Default)]
struct Routines {
    all: Arena<RoutineId, RoutineState>,
    of_method: SecondaryMap<MethodId, PackedOption<RoutineId>>,
    others: FxHashMap<Routine, RoutineId>,
}

struct RoutineState {
    routine: Routine,
    summary: Option<Arc<Summary>>,
    /// The summary's shape, with each parameter's filter, where a call finds it without a detour.
    params: SmallVec<(Param, FilterId), 2>,
    returns: bool,
    throws: bool,
    /// Whether some parameter may be split.
    splits: bool,
    templates: SmallVec<TemplateId, 2>,
    /// The template whose parameters are all wide.
    wide: Option<TemplateId>,
}

struct Template {
    routine: RoutineId,
    /// The routine's, which spares a look-up for each edge that is read.
    method: PackedOption<MethodId>,
    tuple: Tuple,
    /// One for each value of the summary, once it is needed.
    nodes: Vec<PackedOption<NodeId>>,
    /// One for each step of the summary.
    handles: Vec<Handle>,
    callers: SmallVec<CallId, 2>,
    /// The caller that made it reachable.
    reason: Option<CallId>,
    is_live: bool,
}

/// What an update has touched.
#[derive(Default)]
struct Journal {
    /// The templates whose links or summaries changed.
    touched: FxHashSet<TemplateId>,
    born: Vec<TemplateId>,
    /// The templates that lost their reason, and those of them still to be taken apart.
    doubted: Vec<TemplateId>,
    doomed: Vec<TemplateId>,
    /// The calls that lost a link which other types may bear out.
    doubted_calls: Vec<CallId>,
    spare_nodes: Vec<NodeId>,
}

/// A template apart from any solver: its method, and its parameters' classes.
pub(crate) type TemplateKey = (MethodId, SmallVec<Option<Ty>, 2>);

impl Template {
    /// The class of a value that is a parameter and not wide.
    fn exact(&self, value: usize) -> Option<TypeId> {
        *self.tuple.get(value.checked_sub(Value::param(0).index())?)?
    }
}

impl Routines {
    #[inline]
    fn find(&self, routine: Routine) -> Option<RoutineId> {
        match routine {
            Routine::Method(method) => self.of_method[method].expand(),
            _ => self.others.get(&routine).copied(),
        }
    }

    #[inline]
    fn id(&mut self, routine: Routine) -> RoutineId {
        self.find(routine).unwrap_or_else(|| self.add(routine))
    }

    fn add(&mut self, routine: Routine) -> RoutineId {
        let (summary, params, [returns, throws, splits], templates, wide) = Default::default();
        let state =
            RoutineState { routine, summary, params, returns, throws, splits, templates, wide };
        let id = self.all.insert(state);
        match routine {
            Routine::Method(method) => self.of_method[method] = id.into(),
            _ => _ = self.others.insert(routine, id),
        }
        id
    }
}

impl Solver {
    pub(crate) fn new(cx: Context) -> Self {
        let mut solver = Self::default();
        solver.types.intern(cx.world, Ty::Null);
        solver.types.intern(cx.world, Ty::Pooled);
        solver.globals.insert(Global::Pool, solver.network.pool());
        let start = solver.routines.id(Routine::Model(Model::Start));
        solver.set_summary(cx, start, cx.supply.get(Routine::Model(Model::Start)));
        let template = solver.template(start, Tuple::new());
        solver.enliven(template, None);
        solver.solve(cx);
        solver
    }

    fn solve(&mut self, cx: Context) {
        let (mut news, mut watchers) = (Vec::new(), Vec::new());
        loop {
            while let Some(template) = self.unfinished.pop_front() {
                self.finish_template(cx, template);
            }
            // Each pass over the changed sets gives the workers time to make the summaries.
            let waiting = std::mem::take(&mut self.waiting);
            let changed = self.network.take_changed(waiting.is_empty());
            if waiting.is_empty() && changed.is_empty() {
                return;
            }
            for node in changed {
                self.network.propagate(node, &self.types, &mut news, &mut watchers);
                for &watcher in &watchers {
                    match watcher {
                        Watcher::Access(rule) => self.extend_access(cx, rule, &news),
                        Watcher::Receiver(call) => self.extend_call(cx, call, Some(&news), None),
                        Watcher::Argument(call, position) => {
                            self.extend_call(cx, call, None, Some((position.into(), &news)));
                        }
                    }
                }
            }
            // The workers start at the other end.
            for (call, routine, receivers) in waiting.into_iter().rev() {
                if self.routines.all[routine].summary.is_none() {
                    self.set_summary(
                        cx,
                        routine,
                        cx.supply.get(self.routines.all[routine].routine),
                    );
                }
                self.call_routine(cx, call, routine, receivers, None);
            }
            (cx.progress)(self.methods_seen);
        }
    }
}
