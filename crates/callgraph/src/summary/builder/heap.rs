//! Loads and stores.

use super::Builder;
use crate::summary::{Global, Part, Step, Value, widening};
use crate::ty::Ty;

impl Builder<'_> {
    /// What a part holds, if it takes no object to tell.
    pub(in crate::summary) fn contents(&mut self, part: Part) -> Option<Value> {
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
        self.members(objects, part)
    }

    /// Those of `objects` that have the part, with the pool taken apart.
    pub(in crate::summary) fn members(&mut self, objects: Value, part: Part) -> Value {
        let filter = part.bases(self.world);
        self.members.get(&(objects, filter)).copied().unwrap_or_else(|| {
            let members = self.local();
            self.flow_through(objects, filter, members);
            self.members.insert((objects, filter), members);
            members
        })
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
}
