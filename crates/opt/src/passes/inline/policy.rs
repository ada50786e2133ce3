//! Which callees are worth their size.
//!
//! Every quad that is inlined must be optimized again, at the method's first call, and most methods
//! run only a few times. So the quads that a call is expected to save must pay for the callee's size.

use std::sync::Arc;

use quadra_ir::{Body, Flags, MethodId, QuadId};

use crate::analysis::has_cycle;
use crate::callees::Callee;
use crate::{Context, library};

/// The quads of callee that one saved call pays for, and the most that a body may gain.
struct Terms {
    own_callee: f32,
    library_callee: f32,
    largest_callee: usize,
    /// A body with a loop that is larger than this may double.
    growth: usize,
    /// How often a call must run, for each entry to the body, to be looked at.
    warm: f32,
}

/// In a small application, much of the code is hot.
const GENEROUS: Terms = Terms {
    own_callee: 100.0,
    library_callee: 24.0,
    largest_callee: 150,
    growth: 500,
    warm: 0.003,
};
const FRUGAL: Terms =
    Terms { own_callee: 24.0, library_callee: 24.0, largest_callee: 50, growth: 60, warm: 0.2 };

/// A callee of this size takes hardly more room than its call.
const TINY: usize = 5;
/// A guard gains less.
const GUARDED: f32 = 0.1;
/// A loop's own quads dwarf those of the call.
const LOOP_PENALTY: usize = 3;
const LARGEST_BODY: usize = 8000;
const DEEPEST: usize = 8;
/// An initializer runs once, so only its loops matter.
const INITIALIZER_RUNS: f32 = GENEROUS.warm / 2.0;

pub(super) struct Policy<'a> {
    cx: &'a Context<'a>,
    terms: Terms,
    size: usize,
    /// The quads that have been inlined, in earlier runs of the pass too.
    grown: usize,
    is_initializer: bool,
}

impl<'a> Policy<'a> {
    pub(super) fn new(body: &Body, cx: &'a Context) -> Self {
        let program = cx.program();
        let size = body.quad_count();
        let grown = body.quads().filter(|&quad| body.origin_method(quad) != body.method()).count();
        let terms = if cx.is_in_small_application(body.method()) { GENEROUS } else { FRUGAL };
        let own_size = if has_cycle(body) { size - grown } else { 0 };
        Self {
            cx,
            terms: Terms { growth: terms.growth.max(own_size), ..terms },
            size,
            grown,
            is_initializer: program.signature(body.method()).name == program.well_known().clinit,
        }
    }

    pub(super) fn entry_runs(&self) -> f32 {
        if self.is_initializer { INITIALIZER_RUNS } else { 1.0 }
    }

    /// Whether any call that runs this often could be inlined.
    pub(super) fn is_warm(&self, runs: f32) -> bool {
        runs >= self.terms.warm
    }

    pub(super) fn is_worth_a_guard(runs: f32) -> bool {
        runs >= GUARDED
    }

    /// The callee, if it is to be inlined at `call`. Its size is then charged.
    pub(super) fn admit(
        &mut self,
        body: &Body,
        call: QuadId,
        method: MethodId,
        runs: f32,
        is_certain: bool,
    ) -> Option<Arc<Callee>> {
        let program = self.cx.program();
        let rate = if program.is_application_method(method) {
            self.terms.own_callee
        } else {
            self.terms.library_callee
        };
        // A constructor's object may turn out not to escape.
        let is_constructor = program.signature(method).name == program.well_known().init;
        let paid = runs * rate * if is_constructor { 1.5 } else { 1.0 };
        let largest = (paid as usize)
            .min(self.terms.largest_callee)
            .min(self.terms.growth.saturating_sub(self.grown));
        let largest = if is_certain { largest.max(TINY) } else { largest };
        let unusual = Flags::SYNCHRONIZED | Flags::NATIVE | Flags::ABSTRACT;
        let is_allowed = self.size < LARGEST_BODY
            && largest > 0
            && !program.method(method).flags.intersects(unusual)
            && body
                .call_stack(body[call].origin)
                .enumerate()
                .all(|(depth, it)| depth < DEEPEST && it.0 != method)
            && !library::is_seldom_called(program, method)
            && !library::must_be_called(program, method);
        let callee = is_allowed.then(|| self.cx.callee(method, 2 * largest + TINY))??;
        // A method that only throws is where its caller has put what is rare.
        let cost =
            (callee.size + callee.usual_size) / 2 * if callee.has_loop { LOOP_PENALTY } else { 1 };
        if callee.usual_size == 0 || cost > largest {
            return None;
        }
        self.size += callee.size;
        self.grown += callee.size.saturating_sub(2);
        Some(callee)
    }
}
