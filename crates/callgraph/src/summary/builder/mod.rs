//! Writing a summary, for bodies and models alike.

mod calls;
mod heap;
mod links;

use std::hash::BuildHasher;

use hashbrown::HashTable;
use quadra_ir::{MethodId, Symbol};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::simplify::simplify;
use super::{Global, Param, Routine, Source, Split, Step, Summary, Value, widening};
use crate::ty::{Filter, Ty};
use crate::world::World;

/// Under CHA and RTA it keeps only constants and calls: every value is then taken to hold all that
/// is instantiated. So one text of each model serves the three algorithms, and their graphs nest.
pub(crate) struct Builder<'a> {
    pub(crate) world: World<'a>,
    /// Where the exceptions of calls go from here on.
    pub(crate) thrown: Value,
    /// Marks the locals from here on.
    pub(in crate::summary) mark: (u32, u32),
    pub(in crate::summary) follows_values: bool,
    summary: Summary,
    /// Each constant and global, and whether it was counted as instantiated.
    shared: FxHashMap<Source, (Value, bool)>,
    /// The index of each step. A body repeats many, and a set needs each once.
    known_steps: HashTable<u32>,
    members: FxHashMap<(Value, Filter), Value>,
}

impl<'a> Builder<'a> {
    /// `params` are the declared classes of the reference parameters.
    pub(crate) fn new(world: World<'a>, params: impl IntoIterator<Item = Symbol>) -> Self {
        let follows_values = world.options().algorithm.follows_values();
        let mut summary = Summary::default();
        summary.values.reserve(if follows_values { 16 } else { 6 });
        summary.values.push(Source::Boundary(Value::RETURNED));
        summary.values.push(Source::Global(Global::LibraryExceptions));
        for (position, declared) in params.into_iter().enumerate() {
            summary.values.push(Source::Boundary(Value::param(position)));
            let (split, is_used, is_pooled, is_returned): (Split, _, _, _) = Default::default();
            summary.shape.params.push(Param { declared, split, is_used, is_pooled, is_returned });
        }
        let (thrown, (mark, shared, known_steps, members)) = (Value::THROWN, Default::default());
        Self { world, thrown, mark, follows_values, summary, shared, known_steps, members }
    }

    /// A routine that takes `count` references of any class.
    pub(crate) fn with_arity(world: World<'a>, count: usize) -> Self {
        Self::new(world, std::iter::repeat_n(world.well_known().object, count))
    }

    pub(in crate::summary) fn for_method(world: World<'a>, method: MethodId) -> Self {
        let mut builder = Self::new(world, world.reference_params(method));
        if widening::pools_parameters(world, method) {
            let has_receiver = !world.method(method).flags.is_static();
            builder.pool_parameters(has_receiver, |it| world.setting.table.is_general(it));
        } else if world.is_application_method(method) {
            builder.summary.shape.is_precise = true;
            builder.summary.values[Value::THROWN.index()] = Source::Boundary(Value::THROWN);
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
            self.push(Step::Flow { from, to, filter: Filter::Any });
        }
        from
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

    /// `objects`; by way of the pool if they are shared widely and may be of very many classes.
    pub(crate) fn shared_as(&mut self, objects: Value, declared: Symbol) -> Value {
        if self.world.is_megamorphic(declared) { self.pooled(objects) } else { objects }
    }

    /// Returns [that](Self::shared_as).
    pub(crate) fn give_as(&mut self, objects: Value, declared: Symbol) {
        let given = self.shared_as(objects, declared);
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

    fn push_flow(&mut self, step: Step) {
        if self.follows_values {
            self.push(step);
        }
    }

    /// Gives the step's index.
    fn push(&mut self, step: Step) -> u32 {
        let (steps, hash) = (&mut self.summary.steps, |it: &Step| FxBuildHasher.hash_one(it));
        let at = |&index: &u32| &steps[index as usize];
        let entry = self.known_steps.entry(hash(&step), |it| *at(it) == step, |it| hash(at(it)));
        let index = *entry.or_insert(steps.len() as u32).get();
        if index as usize == steps.len() {
            steps.push(step);
        }
        index
    }

    pub(in crate::summary) fn source(&self, value: Value) -> Source {
        self.summary.values[value.index()]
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

    pub(in crate::summary) fn finish_as(mut self, routine: Option<Routine>) -> Summary {
        if self.follows_values && !self.summary.shape.is_precise {
            simplify(&mut self.summary);
        }
        self.replace_pooled_parameters();
        let Self { mut summary, world, follows_values, .. } = self;
        summary.values.shrink_to_fit();
        summary.steps.shrink_to_fit();
        summary.site_calls.shrink_to_fit();
        summary.sites.shrink_to_fit();
        summary.sites.sort_by_key(|it| it.origin.offset);
        let shape = &mut summary.shape;
        if !follows_values {
            shape.params.clear();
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
            if shape.is_precise {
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
