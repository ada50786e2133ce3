//! The methods that a call is certain, or likely, to run.

use quadra_ir::{BlockId, Body, CallKind, ClassId, Flags, MethodId, Op, QuadId};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::guess::Guesser;
use super::policy::Policy;
use crate::Context;
use crate::analysis::{Definitions, Points, Types};
use crate::hierarchy::FewClasses;

#[derive(Clone, Copy)]
pub(super) struct Target {
    pub(super) method: MethodId,
    /// The exact class of the receiver, if it is known or is to be tested.
    pub(super) class: Option<ClassId>,
}

pub(super) struct Dispatch {
    pub(super) targets: SmallVec<Target, 2>,
    pub(super) is_certain: bool,
}

enum Receiver {
    Exact(ClassId),
    Likely(FewClasses),
}

/// What is known of the receivers of a body's calls, before any is inlined.
pub(super) struct Receivers(FxHashMap<QuadId, Receiver>);

impl Receivers {
    /// Looks at the calls in `blocks`, each given with how often it runs.
    pub(super) fn new(
        body: &Body,
        cx: &Context,
        blocks: impl Iterator<Item = (BlockId, f32)>,
    ) -> Self {
        let mut calls = Vec::new();
        for (block, runs) in blocks {
            for (position, &quad) in body[block].quads.iter().enumerate() {
                if let Op::Call { kind, ref args, .. } = body[quad].op
                    && kind.is_dispatched()
                    && cx
                        .linked_method(body, quad)
                        .is_some_and(|it| !cx.program().is_final_method(it))
                {
                    calls.push((quad, args[0], block, position, runs));
                }
            }
        }
        if calls.is_empty() {
            return Self(FxHashMap::default());
        }
        let (definitions, points) = (Definitions::new(body), Points::new(body));
        let types = Types::new(body, cx, &definitions, &points);
        let guesser = Guesser { body, cx, definitions: &definitions, types: &types };
        let known = calls.into_iter().filter_map(|(call, receiver, block, position, runs)| {
            let point = points.at(block, position);
            let guess = || {
                Policy::is_worth_a_guard(runs)
                    .then(|| Receiver::Likely(guesser.classes(call, receiver, point)))
            };
            Some((call, types.exact_class(receiver, point).map(Receiver::Exact).or_else(guess)?))
        });
        Self(known.collect())
    }

    /// `known` is the receiver's exact class, if the inliner has learnt it since.
    pub(super) fn dispatch(
        &self,
        body: &Body,
        cx: &Context,
        call: QuadId,
        known: Option<ClassId>,
    ) -> Option<Dispatch> {
        let certain =
            |target| Some(Dispatch { targets: SmallVec::from([target]), is_certain: true });
        if let Some(method) = cx.fixed_target(body, call) {
            return certain(Target { method, class: known });
        }
        let likely = match (known, self.0.get(&call)) {
            (Some(class), _) | (None, Some(&Receiver::Exact(class))) => {
                return certain(select(body, cx, call, class)?);
            }
            (None, Some(Receiver::Likely(classes))) => &classes[..],
            (None, None) => &[],
        };
        // An interface call must also fail for an object that lacks the interface.
        if matches!(body[call].op, Op::Call { kind: CallKind::Virtual, .. })
            && let Some(&[method]) = cx.aliasing().sure_targets(body, call).as_deref()
            && is_selected_by_all(body, cx, call, method)
        {
            return certain(Target { method, class: None });
        }
        let targets = likely.iter().filter_map(|&class| select(body, cx, call, class)).collect();
        Some(Dispatch { targets, is_certain: false })
    }
}

/// What the call runs on an object of exactly `class`, if it is sure to run something.
fn select(body: &Body, cx: &Context, call: QuadId, class: ClassId) -> Option<Target> {
    let (program, Op::Call { kind, method, .. }) = (cx.program(), &body[call].op) else {
        return None;
    };
    let named = program.resolve_class(program.method_ref_name(*method).class).ok()?;
    let is_usable = !program.is_array(class)
        && program.ancestry_error(class).is_none()
        && program.is_subtype(class, named)
        && program.resolve_class(program.ref_to_class(class)) == Ok(class);
    let method =
        is_usable.then(|| program.select_method(class, cx.linked_method(body, call)?).ok())??;
    (*kind == CallKind::Virtual || program.method(method).flags.is_public())
        .then_some(Target { method, class: Some(class) })
}

/// A class that was compiled apart may lack the method, and must then fail.
fn is_selected_by_all(body: &Body, cx: &Context, call: QuadId, method: MethodId) -> bool {
    let (program, Op::Call { method: named, .. }) = (cx.program(), &body[call].op) else {
        return false;
    };
    let Ok(named) = program.resolve_class(program.method_ref_name(*named).class) else {
        return false;
    };
    let selects = |class: ClassId| {
        program.class(class).flags.intersects(Flags::ABSTRACT | Flags::INTERFACE)
            || select(body, cx, call, class).is_some_and(|it| it.method == method)
    };
    !program.is_array(named) && program.subtypes(named).into_iter().all(selects)
}
