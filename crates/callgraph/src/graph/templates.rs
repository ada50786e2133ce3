//! Questions about templates.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use quadra_ir::{MethodId, Program, Symbol, Type};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::CallGraph;
use crate::solver::{TemplateId, TemplateKey};
use crate::summary::{Routine, Source, Value};
use crate::ty::Ty;

/// A method, with one concrete class for each reference parameter that is not wide.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Template(pub(crate) TemplateKey);

impl Template {
    /// The method.
    pub fn method(&self) -> MethodId {
        self.0.0
    }

    /// The name of the class of the reference parameter at this position, the receiver being the
    /// first. `None` if it is wide or null.
    pub fn parameter_class(&self, program: &Program, position: usize) -> Option<Symbol> {
        self.0.1.get(position).copied().flatten()?.class_name(program)
    }

    /// `a.B.m(La/C;La/C;)V [a.B, null, *]`, where `*` is wide.
    pub fn show(&self, program: &Program) -> String {
        let Self((method, tuple)) = self;
        let has_receiver = program.try_method(*method).is_some_and(|it| !it.flags.is_static());
        let params = &program.prototype(program.signature(*method).ty).params;
        let count = params.iter().filter(|it| matches!(it, Type::Object(_))).count()
            + usize::from(has_receiver);
        let class =
            |at: usize| tuple.get(at).copied().flatten().map_or("*".into(), |ty| ty.show(program));
        let classes: Vec<_> = (0..count.max(tuple.len())).map(class).collect();
        format!("{} [{}]", program.show_method(*method), classes.join(", "))
    }
}

impl CallGraph {
    /// A method's templates, sorted as they print. Under CHA and RTA a reachable method has one.
    pub fn templates(&self, program: &Program, method: MethodId) -> Vec<Template> {
        self.sorted_templates(
            program,
            self.solver.templates_of(Routine::Method(method)).iter().copied(),
        )
    }

    /// The templates that `template` may call, sorted as they print.
    pub fn template_callees(&self, program: &Program, template: &Template) -> Vec<Template> {
        self.sorted_templates(program, self.called_templates(self.find(template)))
    }

    /// The templates that may call `template`, sorted as they print.
    pub fn template_callers(&self, program: &Program, template: &Template) -> Vec<Template> {
        self.sorted_templates(program, self.calling_templates(self.find(template)))
    }

    /// The offsets of the sites in `caller` that may run `callee`, ascending.
    pub fn template_sites_reaching(&self, caller: &Template, callee: &Template) -> Vec<u32> {
        let (Some(caller), Some(callee)) = (self.find(caller), self.find(callee)) else {
            return Vec::new();
        };
        let summary = self.solver.summary(caller);
        let sites = summary.sites.iter().filter(|site| {
            let called = summary.calls_at(site).flat_map(|step| self.solver.callees(caller, step));
            self.through_models(called.collect(), |it| self.direct_callees(it)).contains(&callee)
        });
        let mut offsets: Vec<_> = sites.map(|it| it.origin.offset).collect();
        offsets.dedup();
        offsets
    }

    /// The types that the template's own code returns, as they print, sorted. An argument that is
    /// returned as it came goes back to each caller alone, and is not among them.
    pub fn returned_types(&self, program: &Program, template: &Template) -> Vec<String> {
        self.types_of(program, template, Value::RETURNED)
    }

    /// The types that the template throws, as they print, sorted. Library code has one set in all.
    pub fn thrown_types(&self, program: &Program, template: &Template) -> Vec<String> {
        self.types_of(program, template, Value::THROWN)
    }

    /// For each template, as it prints, a hash of all its type sets and callees. Graphs with equal
    /// digests are the same throughout, even if they are of two copies of a program.
    pub fn digests(&self, program: &Program) -> BTreeMap<String, u64> {
        let solver = &self.solver;
        let mut types = Vec::new();
        for (number, ty) in solver.types() {
            types.resize(number, 0);
            types.push(hash(ty.show(program)));
        }
        let named =
            solver.templates().filter_map(|id| Some((id, Template(solver.key(id)?).show(program))));
        let names: FxHashMap<_, _> = named.collect();
        let of_set = |numbers: Vec<usize>| sum(numbers.into_iter().map(|it| types[it]));
        let globals: FxHashMap<_, _> =
            solver.globals().map(|(global, set)| (global, of_set(set))).collect();
        let digest = |id| {
            let summary = solver.summary(id);
            let sets = (0..summary.values.len()).map(|value| match summary.values[value] {
                Source::Constant(_) => 0,
                Source::Global(global) => globals.get(&global).copied().unwrap_or(types[0]),
                Source::Boundary(_) if solver.is_exact(id, value) => 0,
                _ => sum(solver.type_numbers(id, value).map(|it| types[it])),
            });
            let callees = (0..summary.steps.len())
                .map(|step| sum(solver.callees(id, step).map(|it| hash(names.get(&it)))));
            hash(sets.chain(callees).collect::<Vec<_>>())
        };
        names.par_iter().map(|(&id, name)| (name.clone(), digest(id))).collect()
    }

    fn types_of(&self, program: &Program, template: &Template, value: Value) -> Vec<String> {
        let numbers = self
            .find(template)
            .into_iter()
            .flat_map(|it| self.solver.type_numbers(it, value.index()));
        let types = numbers
            .map(|it| self.solver.ty(it))
            .filter(|&it| value != Value::THROWN || it != Ty::Null);
        let mut names: Vec<_> = types.map(|it| it.show(program)).collect();
        names.sort_unstable();
        names
    }

    fn find(&self, template: &Template) -> Option<TemplateId> {
        let candidates = self.solver.templates_of(Routine::Method(template.method()));
        candidates.iter().copied().find(|&it| self.solver.key(it).as_ref() == Some(&template.0))
    }

    fn sorted_templates(
        &self,
        program: &Program,
        ids: impl IntoIterator<Item = TemplateId>,
    ) -> Vec<Template> {
        let mut templates: Vec<_> =
            ids.into_iter().filter_map(|it| self.solver.key(it)).map(Template).collect();
        templates.sort_by_cached_key(|it| it.show(program));
        templates
    }

    pub(super) fn direct_callees(&self, template: TemplateId) -> impl Iterator<Item = TemplateId> {
        let steps = self.solver.summary(template).steps.len();
        (0..steps).flat_map(move |step| self.solver.callees(template, step))
    }

    pub(super) fn called_templates(
        &self,
        from: impl IntoIterator<Item = TemplateId>,
    ) -> FxHashSet<TemplateId> {
        let next = |it| self.direct_callees(it);
        self.through_models(from.into_iter().flat_map(next).collect(), next)
    }

    pub(super) fn calling_templates(
        &self,
        to: impl IntoIterator<Item = TemplateId>,
    ) -> FxHashSet<TemplateId> {
        let next = |it| self.solver.callers(it);
        self.through_models(to.into_iter().flat_map(next).collect(), next)
    }

    /// `pending`, and all that `next` leads to from the models among them.
    fn through_models<I: Iterator<Item = TemplateId>>(
        &self,
        mut pending: Vec<TemplateId>,
        next: impl Fn(TemplateId) -> I,
    ) -> FxHashSet<TemplateId> {
        let mut seen = FxHashSet::default();
        while let Some(template) = pending.pop() {
            if seen.insert(template) && self.solver.routine(template).method().is_none() {
                pending.extend(next(template));
            }
        }
        seen
    }
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// Does not depend on the order.
fn sum(hashes: impl Iterator<Item = u64>) -> u64 {
    hashes.fold(0, u64::wrapping_add)
}
