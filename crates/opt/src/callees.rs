//! Callees, prepared once for all their callers.

use std::sync::Arc;

use parking_lot::RwLock;
use quadra_ir::{Body, MethodId, Op, QuadId};
use rustc_hash::FxHashMap;

use crate::analysis::NonNull;
use crate::{Context, Pass, Plan, ssa};

/// A longer method is not looked into.
const MOST_QUADS: usize = 400;

/// What tidies a callee, so far as the plan has these passes at all.
const PREPARATION: [&str; 4] = ["null-checks", "simplify", "dead-code", "blocks"];

pub(crate) struct Callees {
    preparation: Vec<Pass>,
    prepared: RwLock<FxHashMap<MethodId, Option<Arc<Callee>>>>,
}

/// A tidied body in SSA form, with nothing inlined into it.
pub(crate) struct Callee {
    pub(crate) body: Body,
    pub(crate) never_returns_null: bool,
}

impl Callees {
    pub(crate) fn new(plan: &Plan) -> Self {
        let planned = |name| plan.steps().find(|pass| pass.name() == name).cloned();
        let preparation = PREPARATION.into_iter().filter_map(planned).collect();
        Self { preparation, prepared: RwLock::default() }
    }
}

impl Context<'_> {
    /// The one method that a call runs, if that needs no knowledge of its receiver.
    pub(crate) fn fixed_target(&self, body: &Body, call: QuadId) -> Option<MethodId> {
        let Op::Call { kind, .. } = body[call].op else { return None };
        let method = self.linked_method(body, call)?;
        (!kind.is_dispatched() || self.program().is_final_method(method)).then_some(method)
    }

    /// Whether a call is known to give an object.
    pub(crate) fn never_returns_null(&self, body: &Body, call: QuadId) -> bool {
        let target = self.sees_callees.then(|| self.fixed_target(body, call)).flatten();
        target.and_then(|it| self.callee(it)).is_some_and(|it| it.never_returns_null)
    }

    /// `None` if the method is long, or has no code that passes may rely on.
    pub(crate) fn callee(&self, method: MethodId) -> Option<Arc<Callee>> {
        let prepared = &self.optimizer.callees.prepared;
        if !self.sees_callees {
            return None;
        }
        if let Some(known) = prepared.read().get(&method) {
            return known.clone();
        }
        let callee = self.prepare(method).map(Arc::new);
        prepared.write().entry(method).or_insert(callee).clone()
    }

    fn prepare(&self, method: MethodId) -> Option<Callee> {
        let program = self.program();
        if program.runs_natively(method) || !program.is_static_class(program.method_class(method)) {
            return None;
        }
        let mut body = program.lift(method).ok().filter(|it| it.quad_count() <= MOST_QUADS)?;
        let memory = self.memory.take().into();
        let cx = Context { optimizer: self.optimizer, sees_callees: false, memory };
        ssa::construct(&mut body);
        for pass in &self.optimizer.callees.preparation {
            pass.run(&mut body, &cx);
        }
        let never_returns_null = NonNull::is_every_result(&body, &cx);
        self.memory.swap(&cx.memory);
        Some(Callee { body, never_returns_null })
    }
}
