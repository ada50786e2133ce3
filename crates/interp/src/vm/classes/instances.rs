//! Which classes an object belongs to, and where it may be stored.

use quadra_ir::ClassId;

use crate::exec::Cache;
use crate::heap::ShapeId;
use crate::vm::{Res, Vm};
use crate::word::Ref;

impl Vm<'_> {
    /// Throws `NullPointerException` for null.
    #[inline]
    pub(crate) fn class_of(&mut self, object: Ref) -> Res<ClassId> {
        match self.heap.shape(object).class {
            Some(class) => Ok(class),
            // `Unsafe` hands out the blocks of static fields as plain objects.
            None => self.require(object).and_then(|_| self.library_class("java/lang/Object")),
        }
    }

    /// Null is no instance.
    pub(crate) fn is_instance(&mut self, object: Ref, class: ClassId) -> Res<bool> {
        let (selector, shape) = (Cache::selector(self.shape(class)), self.heap.shape_id(object));
        if object.is_null() {
            return Ok(false);
        }
        if let Some(known) = self.subtypes.get(selector, shape) {
            return Ok(known != 0);
        }
        let answer = self.program.is_subtype(self.class_of(object)?, class);
        self.subtypes.insert(selector, shape, answer.into());
        Ok(answer)
    }

    pub(crate) fn is_library_instance(&mut self, object: Ref, class: &'static str) -> Res<bool> {
        let class = self.library_class(class)?;
        self.is_instance(object, class)
    }

    /// Whether the reference at `offset` of an object or array can hold `value`.
    pub(crate) fn can_store_at(&mut self, base: Ref, offset: u32, value: Ref) -> Res<bool> {
        if value.is_null() || self.heap.shape(base).element.is_some() {
            return self.can_store(base, value);
        }
        let key = (self.heap.shape_id(base), offset);
        let class = self.classes.field_classes.get(&key).copied().unwrap_or_else(|| {
            let class = self.field_class_at(key.0, offset);
            *self.classes.field_classes.entry(key).or_insert(class)
        });
        class.map_or(Ok(true), |class| self.is_instance(value, class))
    }

    /// As in verification, anything passes for an interface or a class that is not at hand.
    #[cold]
    fn field_class_at(&self, shape: ShapeId, offset: u32) -> Option<ClassId> {
        let (program, owner) = (self.program, self.classes.static_owners.get(&shape));
        let classes = match owner {
            Some(owner) => std::slice::from_ref(owner),
            None => &program.ancestry(self.heap.shapes[shape as usize].class?).chain[..],
        };
        let field = *classes.iter().flat_map(|&it| program.fields(it)).find(|&&it| {
            program.field(it).flags.is_static() == owner.is_some()
                && self.classes.offsets[&it] == offset
        })?;
        let class =
            self.class_at_hand(program.field_class(field), program.field(field).ty.class_name()?)?;
        (!program.class(class).flags.is_interface()).then_some(class)
    }

    /// Whether an array of references can hold `value`.
    pub(crate) fn can_store(&mut self, array: Ref, value: Ref) -> Res<bool> {
        let (selector, shape) =
            (Cache::selector(self.heap.shape_id(array)), self.heap.shape_id(value));
        if value.is_null() || self.stores.get(selector, shape).is_some() {
            return Ok(true);
        }
        let Some(component) = self.program.component_class(self.class_of(array)?) else {
            return Err(self
                .ill_typed("a reference is stored into something that is no array of references"));
        };
        let fits = self.is_instance(value, component)?;
        if fits {
            self.stores.insert(selector, shape, 1);
        }
        Ok(fits)
    }
}
