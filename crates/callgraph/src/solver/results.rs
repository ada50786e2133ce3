//! What a solver has found, for the graph to read.

use std::sync::Arc;

use quadra_ir::MethodId;

use super::templates::Handle;
use super::words::Word;
use super::{NodeId, Solver, Template, TemplateId, TemplateKey, TypeId};
use crate::summary::{Global, Routine, Summary};
use crate::ty::Ty;

impl Solver {
    /// The reachable methods, in no order.
    pub(crate) fn methods(&self) -> impl Iterator<Item = MethodId> {
        let reached = self.routines.all.values().filter(|it| !it.templates.is_empty());
        reached.filter_map(|it| it.routine.method())
    }

    /// Each routine that has a summary, reachable or not.
    pub(crate) fn summaries(&self) -> impl Iterator<Item = (Routine, &Arc<Summary>)> {
        self.routines.all.values().filter_map(|it| Some((it.routine, it.summary.as_ref()?)))
    }

    pub(crate) fn templates(&self) -> impl Iterator<Item = TemplateId> {
        self.templates.ids()
    }

    pub(crate) fn templates_of(&self, routine: Routine) -> &[TemplateId] {
        self.routines.find(routine).map_or(&[], |it| &self.routines.all[it].templates)
    }

    pub(crate) fn routine(&self, template: TemplateId) -> Routine {
        let Template { routine, method, .. } = self.templates[template];
        method.expand().map_or_else(|| self.routines.all[routine].routine, Routine::Method)
    }

    pub(crate) fn summary(&self, template: TemplateId) -> &Arc<Summary> {
        let summary = &self.routines.all[self.templates[template].routine].summary;
        summary.as_ref().expect("a template is made from a summary")
    }

    /// `None` for a model's template.
    pub(crate) fn key(&self, template: TemplateId) -> Option<TemplateKey> {
        let tuple = self.templates[template].tuple.iter();
        Some((
            self.routine(template).method()?,
            tuple.map(|it| it.map(|ty| self.types.ty(ty))).collect(),
        ))
    }

    /// The templates that one step of `template` calls.
    pub(crate) fn callees(
        &self,
        template: TemplateId,
        step: usize,
    ) -> impl Iterator<Item = TemplateId> {
        let links = match self.templates[template].handles[step] {
            Handle::Call(call) => &self.calls[call].links[..],
            _ => &[],
        };
        links.iter().map(|link| link.callee)
    }

    /// The templates that call `template`, once for each step that does.
    pub(crate) fn callers(&self, template: TemplateId) -> impl Iterator<Item = TemplateId> {
        self.templates[template].callers.iter().map(|&call| self.calls[call].owner)
    }

    /// The numbers of the types in one value of a template.
    pub(crate) fn type_numbers(
        &self,
        template: TemplateId,
        value: usize,
    ) -> impl Iterator<Item = usize> {
        self.templates[template].nodes[value].expand().into_iter().flat_map(|it| self.numbers(it))
    }

    /// Whether the value is a parameter that the template's key tells.
    pub(crate) fn is_exact(&self, template: TemplateId, value: usize) -> bool {
        self.templates[template].exact(value).is_some()
    }

    /// The numbers of the types in each global that has been used. Any other holds null, which is 0.
    pub(crate) fn globals(&self) -> impl Iterator<Item = (Global, Vec<usize>)> {
        self.globals.iter().map(|(&global, &node)| (global, self.numbers(node).collect()))
    }

    fn numbers(&self, node: NodeId) -> impl Iterator<Item = usize> + use<> {
        self.network.contents(node).into_iter().flat_map(Word::types).map(|it| it.0 as usize)
    }

    /// The types with their numbers.
    pub(crate) fn types(&self) -> impl Iterator<Item = (usize, Ty)> {
        self.types.all().map(|(id, ty)| (id.0 as usize, ty))
    }

    pub(crate) fn ty(&self, number: usize) -> Ty {
        self.types.ty(TypeId(number as u32))
    }
}
