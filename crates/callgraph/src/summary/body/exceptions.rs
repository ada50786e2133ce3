//! Throws and handlers.
//!
//! The application's exceptions travel from template to template. Those of the JVM and the
//! libraries are one set, which every handler sees.

use quadra_ir::{BlockId, EntityRef, Handlers, Op, Operand, QuadId};

use super::Translation;
use crate::summary::{Definition, Global, Value};
use crate::ty::{Filter, Ty};

impl<'a> Translation<'a> {
    /// Sends exceptions to each handler that may take them, and the rest on to the caller.
    pub(super) fn exceptions_of(&mut self, handlers: &'a Handlers) -> Value {
        if handlers.is_empty() || !self.out.follows_values {
            return Value::THROWN;
        }
        if let Some(&known) = self.protected.get(handlers) {
            return known;
        }
        let raised = self.out.local();
        self.protected.insert(handlers, raised);
        let mut uncaught = raised;
        for (position, handler) in handlers.iter().enumerate() {
            let class = handler.class.map(|it| self.world.class_ref_name(it));
            if let Some(catch) = self.catch_quad(handler.target) {
                let (filter, caught) =
                    (class.map_or(Filter::Any, Filter::Instance), self.caught(catch));
                self.out.flow_through(uncaught, filter, caught);
                if !self.catches.contains(&(catch, filter)) {
                    self.catches.push((catch, filter));
                }
            }
            let Some(class) = class else { break };
            let is_last = position + 1 == handlers.len();
            let rest = if is_last { Value::THROWN } else { self.out.local() };
            self.out.flow_through(uncaught, Filter::Except(class), rest);
            uncaught = rest;
        }
        raised
    }

    pub(super) fn throw(&mut self, id: QuadId, exception: Operand) {
        if !self.out.follows_values {
            return;
        }
        let filter = Filter::Instance(self.world.well_known().throwable);
        for definition in self.definitions(id, exception) {
            let from = match definition {
                // The next handler sees the libraries' exceptions without being passed them.
                Definition::Quad(it) if self.body[it].op == Op::Catch => Some(self.caught(it)),
                other => self.defined(other),
            };
            from.inspect(|&it| self.out.flow_through(it, filter, self.out.thrown));
        }
    }

    /// Fills the results of the `catch` quads that are used for more than throwing again.
    pub(super) fn fill_catches(&mut self) {
        for (catch, filter) in std::mem::take(&mut self.catches) {
            if let Some(result) = self.results[catch.index()] {
                let others = match self.world.setting.budget.pools(self.world, self.class) {
                    true => self.out.constant(Ty::Pooled),
                    false => self.out.global(Global::LibraryExceptions),
                };
                let sources = [self.caught(catch), others];
                sources.into_iter().for_each(|it| self.out.flow_through(it, filter, result));
            }
        }
    }

    fn caught(&mut self, catch: QuadId) -> Value {
        *self.caught.entry(catch).or_insert_with(|| self.out.local())
    }

    fn catch_quad(&self, handler: BlockId) -> Option<QuadId> {
        let body = self.body;
        let follow = |&block: &BlockId| match body.last_quad(block).map(|it| &body[it].op) {
            Some(&Op::Goto { target }) => Some(target),
            _ => body[block].next,
        };
        let blocks = std::iter::successors(Some(handler), follow).take(body.block_bound());
        let mut quads = blocks.flat_map(|block| body[block].quads.iter().copied());
        let first = quads.find(|&it| body[it].op == Op::Catch || body[it].op.may_throw())?;
        (body[first].op == Op::Catch).then_some(first)
    }
}
