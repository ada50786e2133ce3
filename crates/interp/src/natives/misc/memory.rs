//! The checks under `Unsafe`: an access must stay within one object or one allocated block, and may
//! treat as a reference exactly what is one. What it stores there must have the right type.

use quadra_ir::FieldId;

use crate::error::Cause;
use crate::heap::ELEMENTS;
use crate::vm::{Res, Unwind, Vm};
use crate::word::{Ref, Storage};

impl Vm<'_> {
    /// The offset that `Unsafe` knows a field by.
    pub(crate) fn unsafe_offset(&mut self, field: FieldId) -> Res<u64> {
        if self.program.field(field).flags.is_static() {
            self.statics(self.program.field_class(field))?;
        }
        Ok(self.field_offset(field).into())
    }

    /// The heap address of `count` bytes of an object that are all references, or none.
    #[inline]
    fn heap_address(&self, base: Ref, offset: u64, count: u64, is_reference: bool) -> Option<u32> {
        let shape = self.heap.shape(base);
        let end = offset.checked_add(count).filter(|&end| end <= self.heap.size(base))? as u32;
        let start = offset as u32;
        let is_allowed = match shape.element {
            Some(Storage::Ref) => {
                is_reference
                    && start >= ELEMENTS
                    && start.is_multiple_of(4)
                    && (start - ELEMENTS) / 4 < self.heap.length(base)
            }
            Some(_) => !is_reference && start >= ELEMENTS,
            None if is_reference => shape.references.contains(&start),
            None => {
                start >= shape.first_field
                    && !shape.references.iter().any(|&it| it < end && start < it + 4)
            }
        };
        is_allowed.then(|| base.at(start))
    }

    /// Primitive bytes of the object `base` or, if that is null, at the address `offset`.
    #[inline]
    pub(crate) fn memory(&mut self, base: Ref, offset: u64, count: u64) -> Res<&[u8]> {
        match base.non_null().map(|it| self.heap_address(it, offset, count, false)) {
            _ if count == 0 => Ok(&[]),
            Some(Some(address)) => Ok(self.heap.bytes(address, count as u32)),
            None if self.off_heap.bytes(offset, count).is_some() => {
                Ok(self.off_heap.bytes(offset, count).unwrap_or_default())
            }
            _ => Err(self.wild(base, offset, count)),
        }
    }

    #[inline]
    pub(crate) fn memory_mut(&mut self, base: Ref, offset: u64, count: u64) -> Res<&mut [u8]> {
        match base.non_null().map(|it| self.heap_address(it, offset, count, false)) {
            _ if count == 0 => Ok(&mut []),
            Some(Some(address)) => Ok(self.heap.bytes_mut(address, count as u32)),
            None if self.off_heap.bytes_mut(offset, count).is_some() => {
                Ok(self.off_heap.bytes_mut(offset, count).unwrap_or_default())
            }
            _ => Err(self.wild(base, offset, count)),
        }
    }

    #[inline]
    pub(super) fn unsafe_load(&mut self, base: Ref, offset: u64, storage: Storage) -> Res<u64> {
        match storage {
            Storage::Ref => {
                self.reference_address(base, offset).map(|it| self.heap.load(it, storage))
            }
            _ => {
                self.memory(base, offset, storage.size().into()).map(|bytes| storage.decode(bytes))
            }
        }
    }

    #[inline]
    pub(super) fn unsafe_store(
        &mut self,
        base: Ref,
        offset: u64,
        storage: Storage,
        word: u64,
    ) -> Res<()> {
        match storage {
            Storage::Ref => {
                let address = self.reference_address(base, offset)?;
                if !self.can_store_at(base, offset as u32, Ref(word as u32))? {
                    return Err(self.wild(base, offset, 4));
                }
                self.heap.store(address, storage, word);
                Ok(())
            }
            _ => self
                .memory_mut(base, offset, storage.size().into())
                .map(|bytes| storage.encode(word, bytes)),
        }
    }

    #[inline]
    fn reference_address(&mut self, base: Ref, offset: u64) -> Res<u32> {
        self.heap_address(base, offset, 4, true).ok_or_else(|| self.wild(base, offset, 4))
    }

    #[cold]
    pub(super) fn wild(&mut self, base: Ref, offset: u64, count: u64) -> Unwind {
        let place = match self.heap.shape(base).class {
            Some(class) => {
                format!("offset {} of a {}", offset as i64, self.program.show_class(class))
            }
            None if base.is_null() => format!("address {offset:#x}"),
            None => format!("offset {} of a class's static fields", offset as i64),
        };
        self.stop(Cause::WildAccess(format!("{count} bytes at {place}")))
    }
}
