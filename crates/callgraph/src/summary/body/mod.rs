//! The summary of a method's quads.

mod exceptions;
mod values;

use std::cell::OnceCell;

use quadra_ir::{
    Body, CallKind, ClassId, Const, Element, FieldId, FieldRef, Handlers, Kind, Link, LinkError,
    Loadable, MethodId, MethodRef, Op, Operand, Origin, Place, QuadId, Symbol, Type,
};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::definitions::Definitions;
use super::{Builder, Definition, Part, Routine, Selector, Summary, Value};
use crate::SiteKind;
use crate::models::{self, Hook, Model};
use crate::ty::{Filter, Party, Ty};
use crate::world::World;

pub(super) fn summarize(world: World, method: MethodId) -> Summary {
    // An edit has removed it, and its callers are about to go.
    let Some(declared) = world.try_method(method) else { return Summary::default() };
    if let Some(summary) = super::mentions::summarize(world, method) {
        return summary;
    }
    let mut builder = Builder::for_method(world, method);
    let lifted = declared.has_body().then(|| world.lift(method));
    match &lifted {
        Some(Ok(body)) => builder = Translation::new(builder, body).run(),
        None if declared.flags.is_abstract() => {}
        _ => {
            models::without_code(&mut builder, method);
            builder.end_site(Origin::new(0, None), SiteKind::Implicit);
        }
    }
    let summary = builder.finish_as(Some(Routine::Method(method)));
    Summary { error: lifted.and_then(Result::err).map(Box::new), ..summary }
}

/// What a quad names, its reference operands, and where its exceptions go.
type Computation = (Option<Link>, SmallVec<Value, 4>, Value);

/// One body on its way to a summary.
pub(crate) struct Translation<'a> {
    pub(crate) out: Builder<'a>,
    pub(crate) body: &'a Body,
    /// The class of the method.
    pub(crate) class: ClassId,
    pub(crate) party: Party,
    world: World<'a>,
    definitions: OnceCell<Definitions<'a>>,
    results: Vec<Option<Value>>,
    computed: FxHashMap<Computation, Value>,
    unions: FxHashMap<SmallVec<Value, 4>, Value>,
    /// Where the exceptions go that meet each list of handlers.
    protected: FxHashMap<&'a Handlers, Value>,
    /// What each `catch` gets of the exceptions that calls and throws pass on.
    caught: FxHashMap<QuadId, Value>,
    /// Each `catch`, with each class that it takes.
    catches: Vec<(QuadId, Filter)>,
}

impl<'a> Translation<'a> {
    fn new(out: Builder<'a>, body: &'a Body) -> Self {
        let world = out.world;
        let class = world.method_class(body.method());
        Self {
            out,
            body,
            class,
            party: world.party(class),
            world,
            definitions: OnceCell::new(),
            computed: FxHashMap::default(),
            results: vec![None; body.quad_bound()],
            unions: FxHashMap::default(),
            protected: FxHashMap::default(),
            caught: FxHashMap::default(),
            catches: Vec::new(),
        }
    }

    fn run(mut self) -> Builder<'a> {
        for id in self.body.quads() {
            let quad = &self.body[id];
            self.out.mark = (0, quad.origin.offset);
            self.out.thrown = self.exceptions_of(&quad.handlers);
            if quad.op.is_check() && quad.result.is_none() {
                continue;
            }
            self.share_result(id);
            self.translate(id);
            let kind = match quad.op {
                Op::Call { kind, method, .. } => SiteKind::Call(kind, method),
                Op::CallDynamic { .. } => SiteKind::Dynamic,
                _ => SiteKind::Implicit,
            };
            self.out.end_site(quad.origin, kind);
        }
        self.fill_catches();
        self.out
    }

    fn translate(&mut self, id: QuadId) {
        let op = &self.body[id].op;
        match *op {
            Op::New { class } => match self.world.resolve_class(class) {
                Ok(class) => {
                    self.initialize(class);
                    self.out.new_object(class);
                }
                Err(error) => self.missing(id, &error, None),
            },
            Op::NewArray { class, .. } => {
                self.out.instantiate(Ty::Object(self.world.class_ref_name(class)));
            }
            Op::NewMultiArray { class, ref lengths } => {
                let outer = self.world.class_ref_name(class);
                let classes = std::iter::successors(Some(outer), |&it| self.world.element_name(it));
                let arrays: Vec<_> = classes
                    .take(lengths.len())
                    .map(|it| self.out.instantiate(Ty::Object(it)))
                    .collect();
                arrays.windows(2).for_each(|pair| self.out.store(pair[0], Part::Element, pair[1]));
            }
            Op::InitClass { class } => {
                self.world.resolve_class(class).into_iter().for_each(|it| self.initialize(it));
            }
            Op::Cast { class, value } => self.cast(id, self.world.class_ref_name(class), value),
            Op::Call { kind, method, .. } => self.call(id, kind, method),
            Op::CallDynamic { ref site, .. } => {
                let result = self.world.prototype(site.ty).result;
                models::link_dynamically(self, id, &site.bootstrap, result);
            }
            Op::LoadConstant { constant: Loadable::Dynamic(ref constant) } => {
                models::link_dynamically(self, id, &constant.bootstrap, Some(constant.ty));
            }
            Op::LoadConstant { .. } => _ = self.result(id),
            Op::Return { value: Some(value) } if self.body.kind(value) == Kind::Ref => {
                self.give_back(id, value);
            }
            Op::Throw { exception } => self.throw(id, exception),
            // With no uses to follow, CHA and RTA meet a constant only here.
            Op::Move { value: value @ Operand::Const(Const::String(_)) } => {
                _ = self.value(id, value)
            }
            _ => op.heap_access().into_iter().for_each(|it| self.access(id, it.place, it.stored)),
        }
    }

    fn give_back(&mut self, id: QuadId, operand: Operand) {
        let declared = self.world.result_type(self.body.method()).and_then(Type::class_name);
        match declared.filter(|_| self.is_element(id, operand)) {
            Some(class) => {
                let from = self.value(id, operand);
                self.out.flow_through(from, Filter::Instance(class), Value::RETURNED);
            }
            None => self
                .values(id, operand)
                .into_iter()
                .for_each(|it| self.out.flow(it, Value::RETURNED)),
        }
    }

    /// An element of an array whose class was computed is the pool, and no cast takes that apart.
    fn is_element(&self, id: QuadId, operand: Operand) -> bool {
        let is_load = |it: &Definition| matches!(*it, Definition::Quad(id) if matches!(self.body[id].op, Op::ArrayLoad { .. }));
        self.out.follows_values && self.definitions(id, operand).iter().any(is_load)
    }

    fn base(&mut self, id: QuadId, operand: Operand, part: Part) -> Value {
        let objects = self.value(id, operand);
        let is_taken_apart = !self.world.setting.budget.is_coarse() && self.is_element(id, operand);
        if is_taken_apart { self.out.members(objects, part) } else { objects }
    }

    fn initialize(&mut self, class: ClassId) {
        self.out.initialize_from(class, Some(self.class));
    }

    fn cast(&mut self, id: QuadId, class: Symbol, operand: Operand) {
        let from = self.value(id, operand);
        let to = self.open_result(id);
        let filter = super::widening::cast_filter(self.world, self.class, class);
        to.inspect(|&to| self.out.flow_through(from, filter, to));
        if self.party == Party::User || models::follows_reflection(self, id, operand) {
            self.out.call(self.cast_hook(class), &[from], to);
        }
    }

    pub(crate) fn cast_hook(&self, class: Symbol) -> Hook {
        let sees_pool = !self.world.setting.budget.pools(self.world, self.class);
        Hook::Cast { class, party: self.party, sees_pool }
    }

    fn access(&mut self, id: QuadId, place: Place, stored: Option<Operand>) {
        let (base, part) = match place {
            Place::Element { element: Element::Ref, array, .. } => (array, Part::Element),
            Place::Element { .. } => return,
            Place::Field { field, .. } | Place::Static { field } => {
                let Some(field) = self.link_field(id, field) else { return };
                let base =
                    if let Place::Field { object, .. } = place { object } else { Operand::NULL };
                (base, Part::Field(field))
            }
        };
        if let Some(stored) = stored {
            if stored != Operand::NULL {
                let (base, from) = (self.base(id, base, part), self.value(id, stored));
                self.out.store(base, part, from);
            }
        } else if let Some(to) = self.open_result(id) {
            let base = self.base(id, base, part);
            self.out.load(base, part, to);
        }
    }

    /// Links and initializes, and gives the field if its contents are followed.
    fn link_field(&mut self, id: QuadId, field: FieldRef) -> Option<FieldId> {
        let ty = self.world.field_ref_name(field).ty;
        let is_static = self.body[id].op.triggers_initialization();
        if !is_static
            && (ty.class_name().is_none() || self.party == Party::Jdk && !self.out.follows_values)
        {
            // An object of the field's class exists, or the access is never reached.
            self.result(id);
            return None;
        }
        let field = self
            .world
            .resolve_field(field)
            .inspect_err(|it| self.missing(id, it, Some(ty)))
            .ok()?;
        if is_static {
            self.initialize(self.world.field_class(field));
        }
        self.result(id);
        ty.class_name().filter(|_| self.fixed_contents(field).is_none()).map(|_| field)
    }

    fn call(&mut self, id: QuadId, kind: CallKind, method: MethodRef) {
        let world = self.world;
        let args = self.operand_values(id);
        let mut result = self.open_result(id);
        let name = world.method_ref_name(method);
        let callee = match self.out.link_call(self.class, kind, method) {
            Ok(None) => return,
            Ok(Some((target, callee))) => {
                if let Some(to) = result
                    && self.party == Party::User
                    && !world.is_application_method(target)
                {
                    // No gap in the models may empty a product in the user's code.
                    let null = self.out.null();
                    self.out.flow(null, to);
                }
                result = models::at_call(self, id, target, result);
                callee
            }
            Err(_) if models::is_object_constructor(world, name) => return,
            Err(error) => {
                self.missing(id, &error, world.prototype(name.signature.ty).result);
                if !kind.is_dispatched() {
                    return;
                }
                Selector::Virtual(method).into()
            }
        };
        self.out.call_named(callee, &args, result);
    }

    /// The quad uses code that is not there: its operands escape, and its result is open.
    fn missing(&mut self, id: QuadId, error: &LinkError, result: Option<Type>) {
        let Some(gap) = models::gap_for(self.world, error).filter(|_| self.party == Party::User)
        else {
            return;
        };
        self.out.call(Model::Gap(gap), &[], None);
        let (args, to) = (self.operand_values(id), self.open_result(id));
        let declared = models::declared_operands(self.world, &self.body[id].op);
        for (class, &declared) in self.new_operands(id).into_iter().zip(&declared) {
            let object = class.map(|it| self.out.constant(Ty::Object(it)));
            object.inspect(|&it| self.out.call(Hook::Escape(declared), &[it], None));
        }
        models::call_missing_code(&mut self.out, args.into_iter().zip(declared), result.zip(to));
    }

    /// The class of each reference operand that one `new` of this body defines.
    fn new_operands(&self, id: QuadId) -> Vec<Option<Symbol>> {
        let mut classes = Vec::new();
        self.body[id].op.for_each_operand(|operand| {
            if self.body.kind(operand) != Kind::Ref {
                return;
            }
            classes.push(match self.definitions(id, operand)[..] {
                [Definition::Quad(it)] if let Op::New { class } = self.body[it].op => {
                    Some(self.world.class_ref_name(class))
                }
                _ => None,
            });
        });
        classes
    }
}
