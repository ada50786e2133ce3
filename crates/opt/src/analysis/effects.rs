//! The effects of each quad, knowing that a class is initialized after its first use.

use std::ops::Index;

use quadra_ir::{Body, Effects, EntityRef, Op, QuadId};
use rustc_hash::FxHashMap;

use super::{Points, Scope};
use crate::Context;

/// What each quad of a body may do; index it by [`QuadId`].
///
/// Once a quad that initializes a class has completed, the class is initialized, or this thread is
/// initializing it further down its stack. Either way, later uses in this activation run no code.
#[derive(Clone, Debug)]
pub struct QuadEffects(Vec<Effects>);

impl QuadEffects {
    /// The effects in a body that has no unreachable block.
    pub fn new(body: &Body, cx: &Context) -> Self {
        let mut effects = vec![Effects::ANY_CODE; body.quad_bound()];
        let mut doubtful = Vec::new();
        for quad in body.quads() {
            let (own, class) = cx.effects_once_initialized(body, quad);
            effects[quad.index()] = if class.is_some() { own | Effects::ANY_CODE } else { own };
            doubtful.extend(class.filter(|class| !doubtful.contains(class)));
        }
        if doubtful.is_empty() {
            return Self(effects);
        }
        let (program, points) = (cx.program(), Points::new(body));
        let mut initialized = FxHashMap::<_, Scope>::default();
        for (block, quad, point) in points.quads(body) {
            // Linking a call loads its class, which is wasted unless that is in doubt.
            let is_of_interest = match body[quad].op {
                Op::Call { method, .. } => {
                    let named = program.class_ref_name(program.method_ref_name(method).class);
                    doubtful.iter().any(|&class| program.class_symbol(class) == named)
                }
                _ => true,
            };
            if body[quad].op.triggers_initialization()
                && is_of_interest
                && let Some(class) = cx.linkage(body, quad).and_then(|it| it.initializes)
            {
                if initialized.get(&class).is_some_and(|scope| scope.contains(point)) {
                    effects[quad.index()] = cx.effects_once_initialized(body, quad).0;
                } else {
                    initialized.insert(class, points.after(body, block, quad, point));
                }
            }
        }
        Self(effects)
    }
}

impl Index<QuadId> for QuadEffects {
    type Output = Effects;

    #[inline]
    fn index(&self, quad: QuadId) -> &Effects {
        &self.0[quad.index()]
    }
}
