//! Writing a summary, for bodies and models alike.

use quadra_ir::{ClassId, MethodId, Origin, Symbol};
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
    pub(crate) thrown: Value,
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
            let (split, is_used, is_pooled, is_returned): (Split, _, _, _) = Default::default();
            summary.shape.params.push(Param { declared, split, is_used, is_pooled, is_returned });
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
        if widening::pools_parameters(world, method) {
            let has_receiver = !world.method(method).flags.is_static();
            builder.pool_parameters(has_receiver, |it| world.setting.table.is_general(it));
        }
        builder
    }

    /// Sends the arguments that are declared as some classes to the pool.
    pub(crate) fn pool_parameters(&mut self, has_receiver: bool, pools: impl Fn(Symbol) -> bool) {
        let params = self.summary.shape.params.iter_mut().skip(has_receiver.into());
        params.for_each(|it| it.is_pooled = self.follows_values && pools(it.declared));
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
        let is_idle = self.source(to) == Source::Global(Global::Pool)
            && self.source(from) == Source::Constant(Ty::Pooled);
        if from != to && !is_idle {
            self.push_flow(Step::Flow { from, to, filter });
        }
    }

    pub(crate) fn flow_to_global(&mut self, from: Value, global: Global) {
        let to = self.global(global);
        self.flow_through(from, Filter::Instance(self.world.well_known().object), to);
    }

    /// Puts `objects` in the pool, and gives what stands for that.
    pub(crate) fn pooled(&mut self, objects: Value) -> Value {
        self.flow_to_global(objects, Global::Pool);
        if self.follows_values { self.constant(Ty::Pooled) } else { objects }
    }

    /// `objects`, or in a large program the pool that they are put in.
    pub(crate) fn widened(&mut self, objects: Value) -> Value {
        if self.world.setting.budget.is_coarse() { self.pooled(objects) } else { objects }
    }

    /// Returns `objects`; by way of the pool if they may be of very many classes.
    pub(crate) fn give_as(&mut self, objects: Value, declared: Symbol) {
        let given =
            if self.world.is_megamorphic(declared) { self.pooled(objects) } else { objects };
        self.flow(given, Value::RETURNED);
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

    /// What a part holds, if it takes no object to tell.
    pub(super) fn contents(&mut self, part: Part) -> Option<Value> {
        match self.single_set(part)? {
            Global::Pool if self.follows_values => Some(self.constant(Ty::Pooled)),
            global => Some(self.global(global)),
        }
    }

    fn single_set(&self, part: Part) -> Option<Global> {
        let (world, budget) = (self.world, self.world.setting.budget);
        let Part::Field(field) = part else { return budget.is_coarse().then_some(Global::Pool) };
        if widening::pools_field(world, field) {
            return Some(Global::Pool);
        }
        let class = world.field_class(field);
        let is_single = world.field(field).flags.is_static()
            || world.class(class).flags.is_final()
            || budget.pools(world, class);
        is_single.then_some(Global::Field(field))
    }

    pub(crate) fn load(&mut self, base: Value, part: Part, to: Value) {
        if let Some(from) = self.contents(part) {
            return self.flow(from, to);
        }
        let base = self.base(base, part);
        self.push_flow(Step::Load { base, part, to });
    }

    pub(crate) fn store(&mut self, base: Value, part: Part, from: Value) {
        if let Some(global) = self.single_set(part) {
            let to = self.global(global);
            return self.flow_through(from, part.contents(self.world, Ty::AnyArray), to);
        }
        let base = self.base(base, part);
        self.push_flow(Step::Store { base, part, from });
    }

    /// The pool has no parts of its own.
    fn base(&mut self, objects: Value, part: Part) -> Value {
        if !self.world.setting.budget.is_coarse() {
            return objects;
        }
        let members = self.local();
        self.flow_through(objects, part.bases(self.world), members);
        members
    }

    /// The arrays of references among `objects`.
    pub(crate) fn arrays(&mut self, objects: Value) -> Value {
        self.narrow(objects, self.world.setting.table.object_array)
    }

    /// The elements of the arrays among `objects`.
    pub(crate) fn elements(&mut self, objects: Value) -> Value {
        let (array, to) = (self.arrays(objects), self.local());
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

    /// Puts the pool in place of the parameters that go to it.
    fn replace_pooled_parameters(&mut self) {
        for position in 0..self.summary.shape.params.len() {
            if !self.summary.shape.params[position].is_pooled {
                continue;
            }
            let (param, pooled) = (Value::param(position), self.constant(Ty::Pooled));
            let Summary { shape, values, steps, .. } = &mut self.summary;
            values[param.index()] = Source::Global(Global::Pool);
            for step in steps {
                step.for_each_value(|value| {
                    if *value == param {
                        (*value, shape.params[position].is_used) = (pooled, true);
                    }
                });
            }
        }
    }

    pub(super) fn finish_as(mut self, routine: Option<Routine>) -> Summary {
        self.replace_pooled_parameters();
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
                Value::THROWN => {}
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
                shape.params.iter_mut().for_each(|it| it.is_used = true);
            }
            widening::choose(world, method, &mut summary);
        }
        summary
    }
}
