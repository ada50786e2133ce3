//! Callees, prepared once for all their callers.

use std::sync::Arc;

use parking_lot::RwLock;
use quadra_ir::{BlockId, Body, MethodId, Op, QuadId};
use rustc_hash::FxHashMap;

use crate::analysis::{Frequencies, NonNull, has_cycle};
use crate::{Context, Pass, Plan, library, ssa};

/// A longer method is not read to learn whether it can return null.
const MOST_QUADS_READ: usize = 40;

/// What tidies a callee, so far as the plan has these passes at all.
const PREPARATION: [&str; 3] = ["simplify", "null-checks", "blocks"];

pub(crate) struct Callees {
    preparation: Vec<Pass>,
    prepared: RwLock<FxHashMap<MethodId, Arc<Callee>>>,
}

/// A tidied body in SSA form, with nothing inlined into it.
pub(crate) struct Callee {
    pub(crate) body: Body,
    pub(crate) frequencies: Frequencies,
    /// Its quads, without the phi quads.
    pub(crate) size: usize,
    /// Those of them that may lead to a return.
    pub(crate) usual_size: usize,
    pub(crate) has_loop: bool,
    lifted_size: usize,
    never_returns_null: bool,
}

impl Callees {
    pub(crate) fn new(plan: &Plan) -> Self {
        let planned = |name| plan.passes().find(|pass| pass.name() == name).cloned();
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
        if let Op::Call { method, .. } = body[call].op
            && (library::boxed_by(self.program(), method).is_some()
                || library::clones_array(self.program(), method))
        {
            return true;
        }
        let target = self.sees_callees.then(|| self.fixed_target(body, call)).flatten();
        target
            .and_then(|it| self.callee(it, MOST_QUADS_READ))
            .is_some_and(|it| it.never_returns_null)
    }

    /// `None` if the method has more than `most_quads` as lifted, or no code that passes may rely on.
    pub(crate) fn callee(&self, method: MethodId, most_quads: usize) -> Option<Arc<Callee>> {
        let (program, prepared) = (self.program(), &self.optimizer.callees.prepared);
        if !self.sees_callees {
            return None;
        }
        if let Some(known) = prepared.read().get(&method) {
            return (known.lifted_size <= most_quads).then(|| known.clone());
        }
        if program.runs_natively(method) || !program.is_static_class(program.method_class(method)) {
            return None;
        }
        let lifted = program.body(method).ok().filter(|it| it.quad_count() <= most_quads)?;
        let callee = Arc::new(self.prepare(Body::clone(lifted)));
        Some(prepared.write().entry(method).or_insert(callee).clone())
    }

    fn prepare(&self, mut body: Body) -> Callee {
        let lifted_size = body.quad_count();
        ssa::construct(&mut body);
        let never_returns_null = self.without_callees(|cx| {
            for pass in &self.optimizer.callees.preparation {
                pass.run(&mut body, cx);
            }
            NonNull::is_every_result(&body, cx)
        });
        let frequencies = Frequencies::new(&body);
        let size_of = |&block: &BlockId| body[block].quads.len() - body.phis(block).len();
        let size = body.layout().iter().map(size_of).sum();
        let usual_size =
            body.layout().iter().filter(|&&it| !frequencies.ends_in_throw(it)).map(size_of).sum();
        let has_loop = has_cycle(&body);
        Callee { body, frequencies, size, usual_size, has_loop, lifted_size, never_returns_null }
    }
}
