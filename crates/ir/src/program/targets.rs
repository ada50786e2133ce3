//! How to ask what a call may run, and the answer that the hierarchy gives.

use rustc_hash::FxHashSet;

use crate::{Body, CallKind, Flags, MethodId, MethodRef, Op, Program, QuadId};

/// Answers which methods a call may run.
pub trait CallResolver: Sync {
    /// The targets of the call `quad`, without the class initializers that it may trigger.
    fn targets(&self, program: &Program, body: &Body, quad: QuadId) -> Targets;
}

/// The methods that a call may run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Targets {
    /// Distinct methods, none abstract, in an order that is the same on every run.
    pub methods: Vec<MethodId>,
    /// Whether there can be others.
    pub certainty: Certainty,
}

/// How far a list of targets can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    /// Unknown code may run: a class is missing, or the call is linked at run time.
    Partial,
    /// Complete unless the running program defines a class of its own. A pass must guard it.
    ClassPath,
    /// Complete whatever classes arrive.
    Exact,
}

impl Targets {
    /// Nothing is known of the call.
    pub fn unknown() -> Self {
        Self { methods: Vec::new(), certainty: Certainty::Partial }
    }
}

/// Class hierarchy analysis: a receiver may be any concrete subtype of the class named.
#[derive(Clone, Copy, Debug, Default)]
pub struct HierarchyResolver;

impl CallResolver for HierarchyResolver {
    fn targets(&self, program: &Program, body: &Body, quad: QuadId) -> Targets {
        let Op::Call { kind, method, .. } = body[quad].op else { return Targets::unknown() };
        let from = program.method_class(body.origin_method(quad));
        let target = match kind {
            CallKind::Virtual | CallKind::Interface => return program.dispatch_targets(method),
            CallKind::Special => program.select_special(from, method),
            CallKind::Static | CallKind::Direct => program.resolve_method(method),
        };
        target.map_or_else(|_| Targets::unknown(), |method| program.only_target(method))
    }
}

impl Program {
    /// What a virtual or interface call of `method` may run, by the class hierarchy. It loads every
    /// subtype of the class named, so keep the answer.
    pub fn dispatch_targets(&self, method: MethodRef) -> Targets {
        let Ok(named) = self.resolve_class(self.method_ref_name(method).class) else {
            return Targets::unknown();
        };
        let Ok(resolved) = self.resolve_method(method) else { return Targets::unknown() };
        if self.is_final_method(resolved) || self.is_array(named) {
            return self.only_target(resolved);
        }
        let mut targets = Targets { methods: Vec::new(), certainty: Certainty::Exact };
        let mut seen = FxHashSet::default();
        for receiver in self.subtypes(named) {
            let class = self.class(receiver);
            let mut limit = |certainty| targets.certainty = targets.certainty.min(certainty);
            match &class.permitted_subclasses {
                None if class.flags.is_final() => {}
                None => limit(Certainty::ClassPath),
                Some(names) if names.iter().all(|&it| self.resolve_name(receiver, it).is_ok()) => {}
                Some(_) => limit(Certainty::Partial),
            }
            if self.ancestry_error(receiver).is_some() {
                limit(Certainty::Partial);
            }
            if !class.flags.intersects(Flags::ABSTRACT | Flags::INTERFACE) {
                let selected = self.select_method(receiver, resolved).ok();
                targets.methods.extend(selected.filter(|&it| seen.insert(it)));
            }
        }
        targets
    }

    fn only_target(&self, method: MethodId) -> Targets {
        let is_linked_later = self.is_signature_polymorphic(method);
        let certainty = if is_linked_later { Certainty::Partial } else { Certainty::Exact };
        let methods = Vec::from_iter((!self.method(method).flags.is_abstract()).then_some(method));
        Targets { methods, certainty }
    }
}
