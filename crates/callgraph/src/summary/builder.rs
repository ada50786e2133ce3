//! Writing a summary, for bodies and models alike.

use quadra_ir::{ClassId, FieldId, MethodId, Origin, Symbol};
use rustc_hash::FxHashMap;

use super::{
    Call, Callee, Global, Param, Part, Routine, Selector, Site, Source, Split, Step, Summary,
    Value, widening,
};
use crate::SiteKind;
use crate::models::Model;
use crate::ty::{Filter, Ty};
use crate::world::World;

/// Under CHA and RTA it keeps only constants and calls: every value is then taken to hold all that
/// is instantiated. So one text of each model serves the three algorithms, and their graphs nest.
pub(crate) struct Builder<'a> {
    pub(crate) world: World<'a>,
    /// Where the exceptions of calls go from here on.
    pub(super) thrown: Value,
    /// Marks the locals from here on.
    pub(super) mark: (u32, u32),
    pub(super) follows_values: bool,
    summary: Summary,
    /// Each constant and global, and whether it was counted as instantiated.
    shared: FxHashMap<Source, (Value, bool)>,
}

impl<'a> Builder<'a> {
    /// `params` are the declared classes of the reference parameters.
    pub(crate) fn new(world: World<'a>, params: impl IntoIterator<Item = Symbol>) -> Self {
        let follows_values = world.options().algorithm.follows_values();
        let mut summary = Summary::default();
        summary.values.reserve(16);
        summary.values.push(Source::Boundary(Value::RETURNED));
        summary.values.push(Source::Global(Global::LibraryExceptions));
        for (position, declared) in params.into_iter().enumerate() {
            summary.values.push(Source::Boundary(Value::param(position)));
            let (is_used, is_returned, split) = (false, false, Split::default());
            summary.shape.params.push(Param { declared, split, is_used, is_returned });
        }
        let shared = FxHashMap::default();
        Self { world, thrown: Value::THROWN, mark: (0, 0), follows_values, summary, shared }
    }

    /// A routine that takes `count` references of any class.
    pub(crate) fn with_arity(world: World<'a>, count: usize) -> Self {
        Self::new(world, std::iter::repeat_n(world.well_known().object, count))
    }

    pub(super) fn for_method(world: World<'a>, method: MethodId) -> Self {
        let mut builder = Self::new(world, world.reference_params(method));
        if world.is_application_method(method) {
            builder.summary.shape.is_application = true;
            builder.summary.values[Value::THROWN.index()] = Source::Boundary(Value::THROWN);
        }
        builder
    }

    pub(crate) fn params(&self) -> Vec<Value> {
        (0..self.summary.shape.params.len()).map(Value::param).collect()
    }

    pub(crate) fn local(&mut self) -> Value {
        if !self.follows_values {
            return Value::RETURNED;
        }
        let (tag, offset) = self.mark;
        self.summary.values.push(Source::Local { tag, offset });
        Value(self.summary.values.len() as u32 - 1)
    }

    fn shared(&mut self, source: Source) -> &mut (Value, bool) {
        self.shared.entry(source).or_insert_with(|| {
            self.summary.values.push(source);
            (Value(self.summary.values.len() as u32 - 1), false)
        })
    }

    pub(crate) fn global(&mut self, global: Global) -> Value {
        match self.follows_values || global == Global::Instantiated {
            true => self.shared(Source::Global(global)).0,
            false => self.local(),
        }
    }

    pub(crate) fn constant(&mut self, ty: Ty) -> Value {
        match self.follows_values || ty == Ty::Null {
            true => self.shared(Source::Constant(ty)).0,
            false => self.instantiate(ty),
        }
    }

    pub(crate) fn null(&mut self) -> Value {
        self.constant(Ty::Null)
    }

    /// A constant that also counts as [instantiated](Global::Instantiated).
    pub(crate) fn instantiate(&mut self, ty: Ty) -> Value {
        let (value, is_counted) = self.shared(Source::Constant(ty));
        let from = *value;
        if !std::mem::replace(is_counted, true) {
            let to = self.global(Global::Instantiated);
            self.summary.steps.push(Step::Flow { from, to, filter: Filter::Any });
        }
        from
    }

    /// A new object of `class`, which the JVM will finalize. No constructor has run.
    pub(crate) fn new_object(&mut self, class: ClassId) -> Value {
        let object = self.instantiate(Ty::Object(self.world.class_symbol(class)));
        if let Some(finalizer) = self.world.setting.table.finalizer(self.world, class) {
            self.invoke(finalizer, &[object], None);
        }
        object
    }

    pub(crate) fn initialize(&mut self, class: ClassId) {
        self.initialize_from(class, None);
    }

    /// The code of `user` runs only once its own initializers have begun.
    pub(super) fn initialize_from(&mut self, class: ClassId, user: Option<ClassId>) {
        let world = self.world;
        let begun = user.map_or(&[][..], |it| &world.program.ancestry(it).chain);
        if begun.contains(&class) {
            return;
        }
        for initializer in world.setting.table.initializers(world, class) {
            if !begun.contains(&world.method_class(initializer)) {
                self.call(Callee::Method(initializer), &[], None);
            }
        }
    }

    pub(crate) fn flow(&mut self, from: Value, to: Value) {
        match self.summary.shape.params.get_mut(from.index().wrapping_sub(Value::FIRST_PARAM)) {
            Some(param) if to == Value::RETURNED => param.is_returned = true,
            _ => self.flow_through(from, Filter::Any, to),
        }
    }

    pub(crate) fn flow_through(&mut self, from: Value, filter: Filter, to: Value) {
        if from != to {
            self.push_flow(Step::Flow { from, to, filter });
        }
    }

    pub(crate) fn flow_to_global(&mut self, from: Value, global: Global) {
        let to = self.global(global);
        self.flow_through(from, Filter::Instance(self.world.well_known().object), to);
    }

    /// What `from` holds of `class`.
    pub(crate) fn narrow(&mut self, from: Value, class: Symbol) -> Value {
        let to = self.local();
        self.flow_through(from, Filter::Instance(class), to);
        to
    }

    /// Every instantiated subtype of `class`.
    pub(crate) fn existing(&mut self, class: Symbol) -> Value {
        let all = self.global(Global::Instantiated);
        self.narrow(all, class)
    }

    pub(crate) fn union(&mut self, values: impl IntoIterator<Item = Value>) -> Value {
        let to = self.local();
        values.into_iter().for_each(|from| self.flow(from, to));
        to
    }

    /// The one set of a field that needs no object to find.
    pub(crate) fn global_field(&mut self, field: FieldId) -> Option<Value> {
        let is_single = self.world.field(field).flags.is_static()
            || self.world.class(self.world.field_class(field)).flags.is_final();
        is_single.then(|| self.global(Global::Field(field)))
    }

    pub(crate) fn load(&mut self, base: Value, part: Part, to: Value) {
        match if let Part::Field(field) = part { self.global_field(field) } else { None } {
            Some(from) => self.flow(from, to),
            None => self.push_flow(Step::Load { base, part, to }),
        }
    }

    pub(crate) fn store(&mut self, base: Value, part: Part, from: Value) {
        if let Part::Field(field) = part
            && let Some(to) = self.global_field(field)
            && let Some(declared) = self.world.field(field).ty.class_name()
        {
            return self.flow_through(from, Filter::Instance(declared), to);
        }
        self.push_flow(Step::Store { base, part, from });
    }

    pub(crate) fn elements(&mut self, array: Value) -> Value {
        let to = self.local();
        self.load(array, Part::Element, to);
        to
    }

    fn push_flow(&mut self, step: Step) {
        if self.follows_values {
            self.summary.steps.push(step);
        }
    }

    /// Calls exactly `method`; an instance method only if there is a receiver.
    pub(crate) fn invoke(&mut self, method: MethodId, args: &[Value], result: Option<Value>) {
        self.call(self.exactly(method), args, result);
    }

    pub(crate) fn exactly(&self, method: MethodId) -> Callee {
        match self.world.method(method).flags.is_static() {
            true => Callee::Method(method),
            false => Selector::Special(method).into(),
        }
    }

    /// Calls `method`, or what overrides it in the receiver's class.
    pub(crate) fn dispatch(&mut self, method: MethodId, args: &[Value], result: Option<Value>) {
        self.call(Selector::Virtual(self.world.ref_to_method(method)), args, result);
    }

    pub(crate) fn result_of(&mut self, callee: impl Into<Callee>, args: &[Value]) -> Value {
        let result = self.local();
        self.call(callee, args, Some(result));
        result
    }

    pub(crate) fn call(&mut self, callee: impl Into<Callee>, args: &[Value], to: Option<Value>) {
        self.push_call(callee.into(), args, to, false);
    }

    /// The call that an instruction names.
    pub(crate) fn call_named(&mut self, callee: Callee, args: &[Value], result: Option<Value>) {
        self.push_call(callee, args, result, true);
    }

    fn push_call(&mut self, callee: Callee, args: &[Value], result: Option<Value>, is_named: bool) {
        let mut call = Call { callee, args: args.into(), result, thrown: self.thrown, is_named };
        if !self.follows_values {
            let is_constant = |it: &Value| matches!(self.source(*it), Source::Constant(_));
            call.callee = match callee {
                Callee::Selected(Selector::Hook(hook)) if hook.only_moves_values() => return,
                Callee::Selected(Selector::Hook(_)) if args.first().is_some_and(is_constant) => {
                    callee
                }
                Callee::Selected(Selector::Special(method)) => Callee::Method(method),
                Callee::Selected(selector) => Model::AnyReceiver(selector).into(),
                Callee::Method(_) | Callee::Model(_) => callee,
            };
            call.args.truncate(call.callee.fixed().is_none().into());
            call.result = None;
        }
        self.summary.steps.push(Step::Call(call));
    }

    /// Applies `selector` to every instantiated type, which is how CHA and RTA dispatch.
    pub(crate) fn select_among_all(&mut self, selector: Selector) {
        let args = [self.global(Global::Instantiated)][..].into();
        let (callee, thrown) = (selector.into(), self.thrown);
        self.summary.steps.push(Step::Call(Call {
            callee,
            args,
            result: None,
            thrown,
            is_named: true,
        }));
    }

    pub(super) fn source(&self, value: Value) -> Source {
        self.summary.values[value.index()]
    }

    pub(super) fn step_count(&self) -> u32 {
        self.summary.steps.len() as u32
    }

    /// Makes a site of the calls from step `start` on.
    pub(super) fn end_site(&mut self, start: u32, origin: Origin, kind: SiteKind) {
        let has_calls =
            self.summary.steps[start as usize..].iter().any(|it| matches!(it, Step::Call(_)));
        if has_calls || kind != SiteKind::Implicit {
            self.summary.sites.push(Site { origin, kind, steps: start..self.step_count() });
        }
    }

    pub(crate) fn finish(self) -> Summary {
        self.finish_as(None)
    }

    pub(super) fn finish_as(self, routine: Option<Routine>) -> Summary {
        let Self { mut summary, world, follows_values, .. } = self;
        summary.values.shrink_to_fit();
        summary.steps.shrink_to_fit();
        summary.sites.sort_by_key(|it| it.origin.offset);
        let shape = &mut summary.shape;
        if !follows_values {
            shape.params.iter_mut().for_each(|it| it.is_returned = false);
            return summary;
        }
        for step in &mut summary.steps {
            step.for_each_value(|value| match *value {
                Value::RETURNED => shape.returns = true,
                Value::THROWN => shape.throws = true,
                _ => {
                    let param = shape.params.get_mut(value.index() - Value::FIRST_PARAM);
                    param.into_iter().for_each(|it| it.is_used = true);
                }
            });
        }
        if let Some(method) = routine.and_then(Routine::method) {
            if shape.is_application {
                // What an edit is likely to change stays out of the shape.
                shape.returns =
                    world.result_type(method).is_some_and(|it| it.class_name().is_some());
                shape.throws = true;
                shape.params.iter_mut().for_each(|it| it.is_used = true);
            }
            widening::choose(world, method, &mut summary);
        }
        summary
    }
}
