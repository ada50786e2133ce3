//! What a pass may ask about the program around its body.

use std::cell::RefCell;

use once_cell::race::{OnceBool, OnceBox};
use quadra_alias::Aliasing;
use quadra_ir::{
    Body, CallResolver, ClassId, Effects, FieldId, Flags, Link, Linked, LoaderId, MethodId, Op,
    Program, QuadId, Symbol,
};
use rustc_hash::FxHashMap;

use crate::fields::{FieldFacts, Stores};
use crate::hierarchy::FewClasses;
use crate::{Optimizer, library};

/// What a pass may ask about the program around its body. Answers are remembered.
pub struct Context<'a> {
    pub(crate) optimizer: &'a Optimizer<'a>,
    /// Whether passes may look into callees. They may not while a callee is being prepared, which
    /// keeps answers free of cycles, and so of the order of the questions.
    pub(crate) sees_callees: bool,
    pub(crate) memory: RefCell<Memory>,
}

/// What is found by reading the whole class path. Threads race to fill these cells and never wait for
/// one another: listing classes uses a thread pool, whose threads may ask too.
#[derive(Default)]
pub(crate) struct WholeProgram {
    pub(crate) is_application_small: OnceBool,
    /// The classes that a small application makes objects of.
    pub(crate) instantiated: OnceBox<Vec<ClassId>>,
    pub(crate) stores: OnceBox<Option<Stores>>,
}

/// The answers that outlive one body.
#[derive(Default)]
pub(crate) struct Memory {
    /// By the class that links and, for a write, the name of the method, which a final field minds.
    /// The flag tells `init_class` from `has_class`, which link alike.
    links: FxHashMap<(Link, ClassId, Option<Symbol>, bool), Option<Linkage>>,
    pub(crate) trusted_classes: FxHashMap<(LoaderId, Symbol), Option<ClassId>>,
    pub(crate) concrete_subtypes: FxHashMap<ClassId, FewClasses>,
    pub(crate) field_facts: FxHashMap<FieldId, FieldFacts>,
    pub(crate) stored_classes: FxHashMap<FieldId, Option<ClassId>>,
}

/// What a link that is sure to succeed adds to its operation.
#[derive(Clone, Copy)]
pub(crate) struct Linkage {
    pub(crate) linked: Linked,
    pub(crate) effects: Effects,
    /// The class whose initialization it triggers, if that could be noticed.
    pub(crate) initializes: Option<ClassId>,
}

impl<'a> Context<'a> {
    /// A context for running passes or analyses by hand.
    pub fn new(optimizer: &'a Optimizer<'a>) -> Self {
        let memory = optimizer.memories.lock().pop().unwrap_or_default();
        Self { optimizer, sees_callees: true, memory: RefCell::new(memory) }
    }

    /// Runs `work` with a context that does not [see callees](Self::sees_callees).
    pub(crate) fn without_callees<T>(&self, work: impl FnOnce(&Context) -> T) -> T {
        let memory = self.memory.take().into();
        let cx = Context { optimizer: self.optimizer, sees_callees: false, memory };
        let result = work(&cx);
        self.memory.swap(&cx.memory);
        result
    }

    /// The program.
    pub fn program(&self) -> &'a Program {
        self.optimizer.program
    }

    /// The alias analysis that was chosen.
    pub fn aliasing(&self) -> &'a Aliasing<'a> {
        &self.optimizer.aliasing
    }

    /// The resolver of calls, if one was given.
    pub fn resolver(&self) -> Option<&'a dyn CallResolver> {
        self.optimizer.resolver
    }

    /// As [`Program::linked`], but quick.
    pub fn linked(&self, body: &Body, quad: QuadId) -> Option<Linked> {
        self.linkage(body, quad).map(|linkage| linkage.linked)
    }

    /// The class that a quad links to, if that is sure to succeed.
    pub fn linked_class(&self, body: &Body, quad: QuadId) -> Option<ClassId> {
        match self.linked(body, quad)? {
            Linked::Class(class) => Some(class),
            Linked::Field(_) | Linked::Method(_) => None,
        }
    }

    /// The method that a call links to, if that is sure to succeed.
    pub fn linked_method(&self, body: &Body, quad: QuadId) -> Option<MethodId> {
        match self.linked(body, quad)? {
            Linked::Method(method) => Some(method),
            Linked::Class(_) | Linked::Field(_) => None,
        }
    }

    /// As [`Program::effects`], but quick. [`QuadEffects`](crate::analysis::QuadEffects) is sharper.
    #[inline]
    pub fn effects(&self, body: &Body, quad: QuadId) -> Effects {
        match self.effects_once_initialized(body, quad) {
            (effects, None) => effects,
            (effects, Some(_)) => effects | Effects::ANY_CODE,
        }
    }

    /// What a quad does apart from initializing a class, and the class that it may initialize.
    #[inline]
    pub(crate) fn effects_once_initialized(
        &self,
        body: &Body,
        quad: QuadId,
    ) -> (Effects, Option<ClassId>) {
        let op = &body[quad].op;
        let own = op.own_effects();
        if own == Effects::ANY_CODE || op.link().is_none() {
            return (own, None);
        }
        match self.linkage(body, quad) {
            Some(linkage) => (own | linkage.effects, self.may_initialize(body, quad, linkage)),
            None => (own | Effects::ANY_CODE, None),
        }
    }

    pub(crate) fn may_initialize(
        &self,
        body: &Body,
        quad: QuadId,
        linkage: Linkage,
    ) -> Option<ClassId> {
        let frame = body[quad].origin.frame;
        linkage.initializes.filter(|&class| self.program().may_initialize(body, frame, class))
    }

    pub(crate) fn linkage(&self, body: &Body, quad: QuadId) -> Option<Linkage> {
        let (program, link, from) =
            (self.program(), body[quad].op.link()?, body.origin_method(quad));
        let is_write = matches!(link, Link::Field(access, _) if access.is_write());
        let writer = is_write.then(|| program.signature(from).name);
        let key =
            (link, program.method_class(from), writer, body[quad].op.triggers_initialization());
        let links = &mut self.memory.borrow_mut().links;
        *links.entry(key).or_insert_with(|| Linkage::new(program, body, quad))
    }
}

impl Drop for Context<'_> {
    fn drop(&mut self) {
        // A callee's context only borrows its caller's memory.
        if self.sees_callees {
            self.optimizer.memories.lock().push(self.memory.take());
        }
    }
}

impl Linkage {
    #[cold]
    fn new(program: &Program, body: &Body, quad: QuadId) -> Option<Self> {
        let (op, linked) = (&body[quad].op, program.linked(body, quad)?);
        let effects = match linked {
            Linked::Field(field) if program.field(field).flags.contains(Flags::VOLATILE) => {
                Effects::SYNCHRONIZES
            }
            Linked::Class(class)
                if matches!(op, Op::New { .. }) && program.has_finalizer(class) =>
            {
                Effects::WRITES
            }
            _ => Effects::empty(),
        };
        let is_noticed = |&class: &ClassId| {
            let mut owners = program.initializers(class).map(|it| program.method_class(it));
            owners.any(|owner| !library::initializes_unnoticed(program, owner))
        };
        let initializes = op.triggers_initialization().then(|| program.class_of(linked));
        Some(Self { linked, effects, initializes: initializes.filter(is_noticed) })
    }
}
