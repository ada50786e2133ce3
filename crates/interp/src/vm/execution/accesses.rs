//! Fields and elements, on the slow path.

use quadra_ir::{FieldId, Operand};

use super::quads::At;
use crate::code::Target;
use crate::exec::objects;
use crate::heap::element_address;
use crate::vm::{Res, Vm};
use crate::word::{Ref, Storage};

impl Vm<'_> {
    pub(in crate::vm) fn access_element(
        &mut self,
        at: At,
        array: Operand,
        index: Operand,
        stored: Option<Operand>,
    ) -> Res<()> {
        let (array, index) = (self.checked_object(at, array)?, self.operand::<u32>(at, index)?);
        let storage = self.heap.shape(array).element.ok_or_else(|| self.misused(at))?;
        if index >= self.heap.length(array) {
            return Err(self.unchecked(at));
        }
        let word = self.access(at, element_address(array, storage, index), storage, stored)?;
        self.observe_element(at, array, index, word);
        Ok(())
    }

    pub(in crate::vm) fn access_field(
        &mut self,
        at: At,
        object: Option<Operand>,
        stored: Option<Operand>,
    ) -> Res<()> {
        let Target::Field(field) = self.linked(at)? else { return Err(self.misused(at)) };
        let owner = self.program.field_class(field);
        let storage = Storage::from(self.program.field(field).ty);
        let base = match object {
            Some(object) => self.field_holder(at, object, field)?,
            None => self.initialize(owner).and_then(|()| self.statics(owner))?,
        };
        let offset = self.field_offset(field);
        let is_settled = !at.lowered.is_counted || self.settle_field(field, base)?;
        if is_settled && !at.lowered.interest.accesses {
            let link = match (object, stored) {
                (Some(_), None) => objects::link_get_field,
                (Some(_), Some(_)) => objects::link_put_field,
                (None, None) => objects::link_get_static,
                (None, Some(_)) => objects::link_put_static,
            };
            match object {
                Some(_) => at.patch(|instr| link(instr, storage, offset)),
                None => {
                    self.patch_initialized(at, owner, |instr| link(instr, storage, base.at(offset)))
                }
            }
        }
        let word = self.access(at, base.at(offset), storage, stored)?;
        self.observe_field(at, object.map(|_| base), field, word);
        Ok(())
    }

    fn field_holder(&mut self, at: At, object: Operand, field: FieldId) -> Res<Ref> {
        let object = self.checked_object(at, object)?;
        let has_field = self.is_instance(object, self.program.field_class(field))?;
        if has_field { Ok(object) } else { Err(self.misused(at)) }
    }

    /// Stores or loads, and gives what the cell then holds.
    fn access(
        &mut self,
        at: At,
        address: u32,
        storage: Storage,
        stored: Option<Operand>,
    ) -> Res<u64> {
        if let Some(value) = stored {
            let word = self.operand(at, value)?;
            self.heap.store(address, storage, word);
        }
        let word = self.heap.load(address, storage);
        at.result(word);
        Ok(word)
    }
}
