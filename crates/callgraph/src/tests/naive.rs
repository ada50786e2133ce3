//! The meaning of summaries, written for clarity: plain sets, and every step of every template
//! tried in a random order until nothing changes.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use quadra_ir::Program;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::models::Model;
use crate::summary::{Call, Callee, Global, Part, Routine, Source, Step, Summary, Value};
use crate::ty::{Filter, Ty};
use crate::world::World;
use crate::{CallGraph, Template};

/// For each method's template: the types of its locals and result, and the methods' templates that
/// each step calls.
pub(super) type Outcome = BTreeMap<String, Vec<BTreeSet<String>>>;

type Key = (Routine, Vec<Option<Ty>>);

#[derive(Clone, PartialEq, Eq, Hash)]
enum Set {
    Own(usize, Value),
    Constant(Ty),
    Global(Global),
    Cell(Ty, Part),
}

struct Naive<'a> {
    world: World<'a>,
    summaries: FxHashMap<Routine, Rc<Summary>>,
    templates: Vec<Key>,
    sets: FxHashMap<Set, FxHashSet<Ty>>,
    calls: FxHashSet<(usize, usize, usize)>,
    changed: bool,
}

pub(super) fn solve(program: &Program, like: &CallGraph, seed: u64) -> Outcome {
    let (summaries, sets, calls) = Default::default();
    let templates = vec![(Routine::Model(Model::Start), Vec::new())];
    let world = World { program, setting: &like.setting };
    let mut naive = Naive { world, summaries, templates, sets, calls, changed: true };
    let mut rng = fastrand::Rng::with_seed(seed);
    while std::mem::take(&mut naive.changed) {
        let mut work = Vec::new();
        for template in 0..naive.templates.len() {
            work.extend(
                (0..naive.summary(naive.templates[template].0).steps.len())
                    .map(|it| (template, it)),
            );
        }
        rng.shuffle(&mut work);
        work.into_iter().for_each(|(template, step)| naive.run(template, step));
    }
    let name = |at: usize| {
        let (routine, tuple) = &naive.templates[at];
        Some(Template((routine.method()?, tuple[..].into())).show(program))
    };
    let describe = |at: usize| {
        let summary = &naive.summaries[&naive.templates[at].0];
        let types = |(index, _)| {
            naive.sets.iter().filter(move |it| matches!(*it.0, Set::Own(owner, value) if owner == at && value.index() == index))
        };
        let sets = compared(summary)
            .map(|it| types(it).flat_map(|it| it.1).map(|it| it.show(program)).collect());
        let callees = |step| {
            naive
                .calls
                .iter()
                .filter(|it| (it.0, it.1) == (at, step))
                .filter_map(|it| name(it.2))
                .collect()
        };
        Some((name(at)?, sets.chain((0..summary.steps.len()).map(callees)).collect()))
    };
    (0..naive.templates.len()).filter_map(describe).collect()
}

/// The same of the real solver.
pub(super) fn read(program: &Program, graph: &CallGraph) -> Outcome {
    let solver = &graph.solver;
    let name = |id| Some(Template(solver.key(id)?).show(program));
    let describe = |id| {
        let summary = solver.summary(id);
        let sets = compared(summary).map(|it| {
            solver.type_numbers(id, it.0).map(|it| solver.ty(it).show(program)).collect()
        });
        let callees = (0..summary.steps.len())
            .map(|step| solver.callees(id, step).filter_map(name).collect());
        Some((name(id)?, sets.chain(callees).collect()))
    };
    solver.templates().filter_map(describe).collect()
}

fn compared(summary: &Summary) -> impl Iterator<Item = (usize, &Source)> {
    let is_own = |it: &Source| {
        matches!(it, Source::Local { .. } | Source::Boundary(Value::RETURNED | Value::THROWN))
    };
    summary.values.iter().enumerate().filter(move |it| is_own(it.1))
}

impl Naive<'_> {
    fn summary(&mut self, routine: Routine) -> Rc<Summary> {
        self.summaries
            .entry(routine)
            .or_insert_with(|| Rc::new(routine.summarize(self.world)))
            .clone()
    }

    fn set(&mut self, template: usize, value: Value) -> Set {
        let (routine, tuple) = self.templates[template].clone();
        let exact = (0..tuple.len()).find(|&it| Value::param(it) == value).and_then(|it| tuple[it]);
        match exact.map_or(self.summary(routine).values[value.index()], Source::Constant) {
            Source::Constant(ty) => Set::Constant(ty),
            Source::Global(global) => Set::Global(global),
            Source::Boundary(_) | Source::Local { .. } => Set::Own(template, value),
        }
    }

    fn types(&self, set: &Set, filter: Filter) -> Vec<Ty> {
        let given = match *set {
            Set::Own(..) => None,
            Set::Global(Global::PoolPart(class)) => {
                let members =
                    self.types(&Set::Global(Global::Pool), Filter::of_pool_part(self.world, class));
                return members.into_iter().filter(|&it| self.admits(filter, it)).collect();
            }
            Set::Constant(ty) => Some(ty),
            Set::Global(_) | Set::Cell(..) => Some(Ty::Null),
        };
        let all = self.sets.get(set).into_iter().flatten().copied().chain(given);
        all.filter(|&it| self.admits(filter, it)).collect()
    }

    fn admits(&self, filter: Filter, ty: Ty) -> bool {
        let standing = ty.standing(self.world);
        filter.evidently_admits(self.world, ty, &standing)
            || filter.doubt_needed(self.world).is_some_and(|it| it <= standing.doubt)
    }

    fn objects(&self, set: &Set, filter: Filter) -> Vec<Ty> {
        self.types(set, filter).into_iter().filter(|&it| it != Ty::Null).collect()
    }

    fn holds_pool(&self, set: &Set) -> bool {
        self.types(set, Filter::Any).contains(&Ty::Pooled)
    }

    /// What passes, and the pool, whose members are tested later.
    fn candidates(&self, set: &Set, filter: Filter) -> Vec<Ty> {
        let pool = self.holds_pool(set).then_some(Ty::Pooled);
        self.types(set, filter).into_iter().chain(pool).collect()
    }

    fn flow(&mut self, from: &Set, filter: Filter, to: Set) {
        let mut types = self.types(from, filter);
        if self.holds_pool(from) && !types.contains(&Ty::Pooled) {
            types.extend(self.types(&Set::Global(Global::Pool), filter));
        }
        for ty in types {
            self.changed |= self.sets.entry(to.clone()).or_default().insert(ty);
        }
    }

    fn run(&mut self, template: usize, step: usize) {
        let world = self.world;
        match self.summary(self.templates[template].0).steps[step] {
            Step::Flow { from, to, filter } => {
                let (from, to) = (self.set(template, from), self.set(template, to));
                self.flow(&from, filter, to);
            }
            Step::Load { base, part, to } => {
                let (base, to) = (self.set(template, base), self.set(template, to));
                for ty in self.objects(&base, part.bases(world)) {
                    let cell = match part.is_pooled(world, ty) {
                        true => Set::Constant(Ty::Pooled),
                        false => Set::Cell(ty.heap(&world), part),
                    };
                    self.flow(&cell, Filter::Any, to.clone());
                }
            }
            Step::Store { base, part, from } => {
                let (base, from) = (self.set(template, base), self.set(template, from));
                for ty in self.objects(&base, part.bases(world)) {
                    let cell = match part.is_pooled(world, ty) {
                        true => Set::Global(Global::Pool),
                        false => Set::Cell(ty.heap(&world), part),
                    };
                    self.flow(&from, part.contents(world, ty), cell);
                }
            }
            Step::Call(ref call) => {
                let Callee::Selected(selector) = call.callee else {
                    return self.call((template, step), call, call.callee.fixed().unwrap(), None);
                };
                let receivers = self.set(template, call.args[0]);
                let filter = Filter::Instance(selector.receiver_class(world));
                for ty in
                    self.candidates(&receivers, filter).into_iter().filter(|&it| it != Ty::Null)
                {
                    selector
                        .select(world, ty, ty.class(world))
                        .inspect(|&it| self.call((template, step), call, it, Some(ty)));
                }
            }
        }
    }

    fn call(
        &mut self,
        (caller, step): (usize, usize),
        call: &Call,
        routine: Routine,
        receiver: Option<Ty>,
    ) {
        let shape = self.summary(routine).shape.clone();
        let mut args: Vec<_> = call.args.iter().map(|&it| self.set(caller, it)).collect();
        let mut tuples = vec![Vec::new()];
        for (position, param) in shape.params.iter().enumerate().take(args.len()) {
            let is_constant = matches!(args[position], Set::Constant(_));
            if let (0, Some(ty)) = (position, receiver) {
                args[0] = Set::Constant(ty);
            }
            let kept = |ty: Ty| {
                Some(ty).filter(|it| param.split.keeps(it.standing(self.world).rank, is_constant))
            };
            let filter = if position == 0 && receiver.is_some() && !is_constant {
                Filter::Any
            } else {
                Filter::Instance(param.declared)
            };
            let types = match is_constant {
                true => self.types(&args[position], filter),
                false => self.candidates(&args[position], filter),
            };
            let mut choices: FxHashSet<_> = types.into_iter().map(kept).collect();
            choices
                .extend((choices.is_empty() && (is_constant || !param.split.sets)).then_some(None));
            tuples = tuples
                .iter()
                .flat_map(|tuple| choices.iter().map(move |&it| [tuple, &[it][..]].concat()))
                .collect();
        }
        for mut tuple in tuples {
            if tuple.iter().all(Option::is_none) {
                tuple.clear();
            }
            let key = (routine, tuple.clone());
            let callee = self.templates.iter().position(|it| *it == key).unwrap_or_else(|| {
                self.templates.push(key);
                self.templates.len() - 1
            });
            self.changed |= self.calls.insert((caller, step, callee));
            let result = call.result.map(|it| self.set(caller, it));
            for (position, (arg, param)) in args.iter().zip(&shape.params).enumerate() {
                let exact = tuple.get(position).copied().flatten().map(Set::Constant);
                if exact.is_none() && param.is_used {
                    let filter = if position == 0 && receiver.is_some() {
                        Filter::Any
                    } else {
                        Filter::Instance(param.declared)
                    };
                    let inside = self.set(callee, Value::param(position));
                    self.flow(arg, filter, inside);
                }
                result.clone().filter(|_| param.is_returned).inspect(|it| {
                    self.flow(exact.as_ref().unwrap_or(arg), Filter::Any, it.clone())
                });
            }
            result.inspect(|it| {
                self.flow(&Set::Own(callee, Value::RETURNED), Filter::Any, it.clone())
            });
            if shape.is_precise {
                let (from, to) = (self.set(callee, Value::THROWN), self.set(caller, call.thrown));
                self.flow(&from, Filter::Any, to);
            }
        }
    }
}
