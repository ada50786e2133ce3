//! Fields and elements of the library's objects, for host code. Null throws `NullPointerException`.

use quadra_ir::ClassId;

use crate::error::Cause;
use crate::heap::{ELEMENTS, element_address};
use crate::vm::{Res, Vm};
use crate::word::{Ref, Storage, Word};

impl Vm<'_> {
    #[inline]
    pub(crate) fn get<T: Word>(&mut self, object: Ref, name: &'static str) -> Res<T> {
        let (offset, storage) = self.named_field(object, name)?;
        Ok(T::from_word(self.heap.load(object.at(offset), storage)))
    }

    #[inline]
    pub(crate) fn set(&mut self, object: Ref, name: &'static str, value: impl Word) -> Res<()> {
        let (offset, storage) = self.named_field(object, name)?;
        self.heap.store(object.at(offset), storage, value.to_word());
        Ok(())
    }

    /// Sets a field that only some JDKs have.
    pub(crate) fn set_if_present(
        &mut self,
        object: Ref,
        name: &'static str,
        value: impl Word,
    ) -> Res<()> {
        if self.has_field(object, name)? { self.set(object, name, value) } else { Ok(()) }
    }

    pub(crate) fn has_field(&mut self, object: Ref, name: &'static str) -> Res<bool> {
        Ok(self.find_named_field(object, name)?.0 != 0)
    }

    pub(in crate::vm) fn offset_of(&mut self, object: Ref, name: &'static str) -> Res<u32> {
        self.named_field(object, name).map(|(offset, _)| offset)
    }

    #[inline]
    fn named_field(&mut self, object: Ref, name: &'static str) -> Res<(u32, Storage)> {
        match self.find_named_field(object, name)? {
            (0, _) => Err(self
                .class_of(object)
                .map_or_else(|it| it, |class| self.lacks_field(class, name))),
            field => Ok(field),
        }
    }

    /// The offset is zero if there is no such field.
    #[inline]
    fn find_named_field(&mut self, object: Ref, name: &'static str) -> Res<(u32, Storage)> {
        let key = (self.heap.shape_id(object), name.as_ptr().addr(), name.len());
        if let Some(&known) = self.classes.named_fields.get(&key) {
            return Ok(known);
        }
        // From `Object` down, since a user's subclass may hide the field.
        let program = self.program;
        let chain = program.ancestry(self.class_of(object)?).chain.iter().rev();
        let mut declared = chain
            .filter(|&&it| program.class(it).module.is_some())
            .filter_map(|&it| self.declared_field(it, name));
        let field = declared.find(|&it| !program.field(it).flags.is_static());
        let found = field
            .map_or((0, Storage::Ref), |it| (self.field_offset(it), program.field(it).ty.into()));
        self.classes.named_fields.insert(key, found);
        Ok(found)
    }

    pub(crate) fn get_static<T: Word>(&mut self, class: &'static str, name: &str) -> Res<T> {
        let (address, storage) = self.static_field(class, name)?;
        Ok(T::from_word(self.heap.load(address, storage)))
    }

    pub(crate) fn set_static(
        &mut self,
        class: &'static str,
        name: &str,
        value: impl Word,
    ) -> Res<()> {
        let (address, storage) = self.static_field(class, name)?;
        self.heap.store(address, storage, value.to_word());
        Ok(())
    }

    fn static_field(&mut self, class: &'static str, name: &str) -> Res<(u32, Storage)> {
        let class = self.library_class(class)?;
        let field =
            self.declared_field(class, name).ok_or_else(|| self.lacks_field(class, name))?;
        Ok((self.statics(class)?.at(self.field_offset(field)), self.program.field(field).ty.into()))
    }

    #[cold]
    fn lacks_field(&mut self, class: ClassId, name: &str) -> crate::vm::Unwind {
        self.stop(Cause::Library(format!("{} has no field {name}", self.program.show_class(class))))
    }

    /// How an array stores its elements, and how many it has.
    pub(crate) fn array_info(&mut self, array: Ref) -> Res<(Storage, u32)> {
        let element = self.require(array).map(|it| self.heap.shape(it).element)?;
        let element = element.ok_or_else(|| self.ill_typed("an object is used as an array"))?;
        Ok((element, self.heap.length(array)))
    }

    pub(crate) fn elements<T: Word>(&mut self, array: Ref) -> Res<Vec<T>> {
        let (storage, length) = self.array_info(array)?;
        let load = |index| self.heap.load(element_address(array, storage, index), storage);
        Ok((0..length).map(load).map(T::from_word).collect())
    }

    pub(crate) fn element<T: Word>(&mut self, array: Ref, index: i32) -> Res<T> {
        let (address, storage) = self.check_index(array, index)?;
        Ok(T::from_word(self.heap.load(address, storage)))
    }

    pub(crate) fn set_element(&mut self, array: Ref, index: i32, value: impl Word) -> Res<()> {
        let (address, storage) = self.check_index(array, index)?;
        self.heap.store(address, storage, value.to_word());
        Ok(())
    }

    /// The address of an element that exists, and how it is stored.
    pub(crate) fn check_index(&mut self, array: Ref, index: i32) -> Res<(u32, Storage)> {
        let (storage, length) = self.array_info(array)?;
        if index as u32 >= length {
            let message = format!("Index {index} out of bounds for length {length}");
            return Err(self.throw("java/lang/ArrayIndexOutOfBoundsException", &message));
        }
        Ok((element_address(array, storage, index as u32), storage))
    }

    pub(crate) fn check_size(&mut self, size: i32) -> Res<u32> {
        u32::try_from(size)
            .map_err(|_| self.throw("java/lang/NegativeArraySizeException", &size.to_string()))
    }

    /// The address and the length of a part of a byte array.
    pub(crate) fn byte_range(&mut self, array: Ref, offset: i32, count: i32) -> Res<(u32, u32)> {
        let (_, length) = self.array_info(array)?;
        if offset < 0 || count < 0 || offset as u32 + count as u32 > length {
            return Err(self.throw("java/lang/IndexOutOfBoundsException", ""));
        }
        Ok((array.at(ELEMENTS + offset as u32), count as u32))
    }

    pub(crate) fn bytes(&mut self, array: Ref) -> Res<&[u8]> {
        let (_, length) = self.array_info(array)?;
        Ok(self.heap.bytes(array.at(ELEMENTS), length))
    }

    /// `System.arraycopy`, if it is sure to succeed without a look at any element.
    #[inline(never)]
    pub(crate) fn try_copy_array(
        &mut self,
        from: Ref,
        from_index: u32,
        to: Ref,
        to_index: u32,
        count: u32,
    ) -> bool {
        let (heap, (source, target)) =
            (&self.heap, (self.heap.shape_id(from), self.heap.shape_id(to)));
        let Some(storage) = heap.shape(from).element else { return false };
        let fits = |array, index| u64::from(index) + u64::from(count) <= heap.length(array).into();
        let is_assignable =
            || self.subtypes.get(crate::exec::Cache::selector(target), source) == Some(1);
        let is_safe = (source == target || heap.shape(to).element.is_some() && is_assignable())
            && fits(from, from_index)
            && fits(to, to_index);
        if is_safe {
            let (from, to) = (
                element_address(from, storage, from_index),
                element_address(to, storage, to_index),
            );
            self.heap.copy(from, to, count.wrapping_mul(storage.size()));
        }
        is_safe
    }
}
