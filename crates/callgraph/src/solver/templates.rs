//! Making templates, and putting their flows, loads and stores in the network.

use std::sync::Arc;

use smallvec::SmallVec;

use super::network::{Carrier, Watcher};
use super::types::Types;
use super::words::Word;
use super::{
    AccessId, CallId, Context, EdgeId, FilterId, NodeId, RoutineId, Solver, Template, TemplateId,
    Tuple, TypeId,
};
use crate::summary::{Global, Part, Source, Split, Step, Summary, Value};
use crate::ty::Filter;

/// What one step of a template has become.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Handle {
    /// It is not in the network.
    Absent,
    Edge(EdgeId),
    Access(AccessId),
    Call(CallId),
}

/// A load or store: one edge for each class of the base.
pub(super) struct AccessRule {
    pub(super) base: NodeId,
    part: Part,
    value: NodeId,
    is_store: bool,
    bases: FilterId,
    pub(super) edges: SmallVec<(TypeId, EdgeId), 2>,
}

impl Solver {
    pub(super) fn set_summary(&mut self, cx: Context, routine: RoutineId, summary: Arc<Summary>) {
        let state = &mut self.routines.all[routine];
        let params = &summary.shape.params;
        let mut filter = |declared| self.types.filter(cx.world, Filter::Instance(declared));
        state.params = params.iter().map(|&it| (it, filter(it.declared))).collect();
        (state.returns, state.throws) = (summary.shape.returns, summary.shape.is_precise);
        state.splits = params.iter().any(|it| it.split != Split::default());
        self.methods_seen +=
            usize::from(state.summary.is_none() && state.routine.method().is_some());
        state.summary = Some(summary);
    }

    /// Finds or makes a template. It does nothing until it is [enlivened](Self::enliven).
    #[inline]
    pub(super) fn template(&mut self, routine: RoutineId, tuple: Tuple) -> TemplateId {
        let known = match tuple.is_empty() {
            true => self.routines.all[routine].wide,
            false => self.by_tuple.get(&(routine, tuple.clone())).copied(),
        };
        known.unwrap_or_else(|| self.add_template(routine, tuple))
    }

    fn add_template(&mut self, routine: RoutineId, tuple: Tuple) -> TemplateId {
        let state = &mut self.routines.all[routine];
        let summary = state.summary.as_ref().expect("callers wait for the summary");
        let id = self.templates.insert(Template {
            routine,
            method: state.routine.method().into(),
            tuple: tuple.clone(),
            nodes: vec![None.into(); summary.values.len()],
            handles: vec![Handle::Absent; summary.steps.len()],
            callers: SmallVec::new(),
            reason: None,
            is_live: false,
        });
        state.templates.push(id);
        match tuple.is_empty() {
            true => state.wide = Some(id),
            false => _ = self.by_tuple.insert((routine, tuple), id),
        }
        self.journal.iter_mut().for_each(|it| it.born.push(id));
        id
    }

    pub(super) fn enliven(&mut self, id: TemplateId, reason: Option<CallId>) {
        let template = &mut self.templates[id];
        if !template.is_live {
            (template.is_live, template.reason) = (true, reason);
            self.unfinished.push_back(id);
        }
    }

    /// Puts the template's absent steps in the network.
    pub(super) fn finish_template(&mut self, cx: Context, id: TemplateId) {
        if !self.templates[id].is_live {
            return;
        }
        let summary = self.summary(id).clone();
        for (index, step) in summary.steps.iter().enumerate() {
            if self.templates[id].handles[index] != Handle::Absent {
                continue;
            }
            self.templates[id].handles[index] = match *step {
                Step::Flow { from, to, filter } => {
                    let (from, to) = (self.node(cx, id, from), self.node(cx, id, to));
                    let filter = self.types.filter(cx.world, filter);
                    Handle::Edge(self.connect(from, to, filter))
                }
                Step::Load { base, part, to: value } | Step::Store { base, part, from: value } => {
                    let (base, value) = (self.node(cx, id, base), self.node(cx, id, value));
                    let is_store = matches!(step, Step::Store { .. });
                    let bases = self.types.filter(cx.world, part.bases(cx.world));
                    let edges = SmallVec::new();
                    let rule = self.accesses.insert(AccessRule {
                        base,
                        part,
                        value,
                        is_store,
                        bases,
                        edges,
                    });
                    self.network.watch(base, Watcher::Access(rule));
                    self.extend_access(cx, rule, &self.network.settled(base));
                    Handle::Access(rule)
                }
                Step::Call(ref call) => Handle::Call(self.add_call(cx, id, call)),
            };
        }
    }

    pub(super) fn connect(&mut self, from: NodeId, to: NodeId, filter: FilterId) -> EdgeId {
        self.network.connect(from, to, Carrier::Filter(filter), &self.types)
    }

    #[inline]
    pub(super) fn node(&mut self, cx: Context, template: TemplateId, value: Value) -> NodeId {
        self.templates[template].nodes[value.index()]
            .expand()
            .unwrap_or_else(|| self.add_node(cx, template, value))
    }

    fn add_node(&mut self, cx: Context, template: TemplateId, value: Value) -> NodeId {
        let exact = self.templates[template].exact(value.index());
        let node = match (exact, self.summary(template).values[value.index()]) {
            (Some(ty), _) => self.constant(ty),
            (_, Source::Constant(ty)) => {
                let ty = self.types.intern(cx.world, ty);
                self.constant(ty)
            }
            (_, Source::Global(global @ Global::PoolPart(class))) => {
                let filter = self.types.filter(cx.world, Filter::of_pool_part(cx.world, class));
                *self.globals.entry(global).or_insert(self.network.pool_part(filter, &self.types))
            }
            (_, Source::Global(global)) => *self
                .globals
                .entry(global)
                .or_insert_with(|| self.network.add_node_with(Types::NULL, false)),
            (_, Source::Boundary(_) | Source::Local { .. }) => self.network.add_node(),
        };
        self.templates[template].nodes[value.index()] = node.into();
        node
    }

    pub(super) fn constant(&mut self, ty: TypeId) -> NodeId {
        *self.types.info(ty).constant.get_or_insert_with(|| self.network.add_node_with(ty, true))
    }

    pub(super) fn extend_access(&mut self, cx: Context, id: AccessId, bases: &[Word]) {
        let AccessRule { part, value, is_store, bases: filter, .. } = self.accesses[id];
        for &word in bases {
            for ty in self.types.pass_objects(filter, word).types() {
                let base = self.types.ty(ty);
                let heap = match base.heap(&cx.world) {
                    same if same == base => ty,
                    other => self.types.intern(cx.world, other),
                };
                let cell = match part.is_pooled(cx.world, base) {
                    true if is_store => self.network.pool(),
                    true => self.constant(Types::POOLED),
                    false => *self
                        .cells
                        .entry((heap, part))
                        .or_insert_with(|| self.network.add_node_with(Types::NULL, false)),
                };
                let edge = if is_store {
                    let filter = self.types.filter(cx.world, part.contents(cx.world, base));
                    self.connect(value, cell, filter)
                } else {
                    self.connect(cell, value, Types::ANY)
                };
                self.accesses[id].edges.push((ty, edge));
            }
        }
    }
}
