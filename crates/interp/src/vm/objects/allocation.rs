//! Making objects, and finding the roots of a collection.
//!
//! What host code allocates or gets back from a call is a root until the slow path's step is over.

use quadra_ir::{ClassId, Type};

use crate::code::Content;
use crate::heap::{ELEMENTS, LENGTH, MARK, ShapeId, array_size, element_address};
use crate::threads::Wait;
use crate::vm::{Place, Res, Unwind, Vm};
use crate::word::{Ref, Storage, Word, args};

/// HotSpot's limit.
const MAX_ARRAY_LENGTH: u32 = i32::MAX as u32 - 2;

impl Vm<'_> {
    /// Keeps an object alive while host code runs.
    #[inline]
    pub(crate) fn root(&mut self, object: Ref) -> Ref {
        self.thread.locals.push(object);
        object
    }

    /// Keeps an object alive for good.
    pub(crate) fn pin(&mut self, object: Ref) -> Ref {
        self.pinned.push(object);
        object
    }

    #[inline]
    fn allocate(&mut self, shape: ShapeId, size: u64) -> Res<Ref> {
        let object = self.heap.bump(size).map_or_else(|| self.allocate_slowly(size), Ok)?;
        self.heap.write(object.0, shape);
        Ok(self.root(object))
    }

    fn allocate_slowly(&mut self, size: u64) -> Res<Ref> {
        let is_unlimited = self.thread.is_in_reserve;
        if (is_unlimited || !self.heap.is_collection_due(size))
            && let Some(object) = self.heap.allocate(size)
        {
            return Ok(object);
        }
        for clear_soft in [false, true] {
            self.collect(clear_soft);
            if self.heap.has_room(size)
                && let Some(object) = self.heap.allocate(size)
            {
                return Ok(object);
            }
        }
        Err(self.out_of_memory("Java heap space"))
    }

    pub(in crate::vm) fn new_object(&mut self, shape: ShapeId) -> Res<Ref> {
        self.allocate(shape, self.heap.shapes[shape as usize].size.into())
    }

    /// An object of an initialized class, on which no constructor has run.
    pub(crate) fn instantiate(&mut self, class: ClassId) -> Res<Ref> {
        let shape = self.shape(class);
        let object = self.new_object(shape)?;
        self.register_finalizer(class, object)
    }

    /// As reflection does it: the class may be anything, and is initialized.
    pub(crate) fn instantiate_checked(&mut self, class: ClassId) -> Res<Ref> {
        let flags = self.program.class(class).flags;
        if flags.is_abstract()
            || flags.is_interface()
            || self.program.class_symbol(class) == self.program.well_known().class
        {
            return Err(self.throw("java/lang/InstantiationException", &self.class_name(class)));
        }
        self.initialize(class)?;
        self.instantiate(class)
    }

    fn register_finalizer(&mut self, class: ClassId, object: Ref) -> Res<Ref> {
        if self.has_finalizer(class) {
            self.call_static::<()>("java/lang/ref/Finalizer", "register", args![object])?;
        }
        Ok(object)
    }

    /// An object on which no constructor has run.
    pub(crate) fn new_library_object(&mut self, class: &'static str) -> Res<Ref> {
        let class = self.library_class(class)?;
        self.initialize(class)?;
        self.instantiate(class)
    }

    pub(crate) fn new_array(&mut self, shape: ShapeId, length: u32) -> Res<Ref> {
        let Some(element) = self.heap.shapes[shape as usize].element else {
            return Err(self.ill_typed("an array is made of a class that is no array class"));
        };
        if length > MAX_ARRAY_LENGTH {
            return Err(self.out_of_memory("Requested array size exceeds VM limit"));
        }
        let array = self.allocate(shape, array_size(element, length))?;
        self.heap.write(array.at(LENGTH), length);
        Ok(array)
    }

    pub(crate) fn new_multi_array(&mut self, class: ClassId, lengths: &[u32]) -> Res<Ref> {
        let shape = self.shape(class);
        let array = self.new_array(shape, lengths.first().copied().unwrap_or(0))?;
        if let (Some(component), [length, inner @ ..]) = (self.component_class(class), lengths)
            && !inner.is_empty()
        {
            let locals = self.thread.locals.len();
            for index in 0..*length {
                let row = self.new_multi_array(component, inner)?;
                self.heap.write(element_address(array, Storage::Ref, index), row);
                self.thread.locals.truncate(locals);
            }
        }
        Ok(array)
    }

    /// An array of a primitive type or of one of the library's classes.
    pub(crate) fn array_of(&mut self, component: Type, elements: &[impl Word]) -> Res<Ref> {
        let (shape, storage) = (self.array_shape(component), Storage::from(component));
        let array = self.new_array(shape, elements.len() as u32)?;
        let bytes = self.heap.bytes_mut(array.at(ELEMENTS), elements.len() as u32 * storage.size());
        for (cell, element) in bytes.chunks_exact_mut(storage.size() as usize).zip(elements) {
            storage.encode(element.to_word(), cell);
        }
        Ok(array)
    }

    /// An array of the library's class `component`, with an element made of each item.
    pub(crate) fn object_array<T>(
        &mut self,
        component: &str,
        items: impl IntoIterator<Item = T>,
        mut make: impl FnMut(&mut Self, T) -> Res<Ref>,
    ) -> Res<Ref> {
        let elements = items.into_iter().map(|item| make(self, item)).collect::<Res<Vec<_>>>()?;
        self.array_of(Type::Object(self.program.symbol(component)), &elements)
    }

    pub(crate) fn byte_array(&mut self, bytes: &[u8]) -> Res<Ref> {
        let (shape, length) =
            (self.array_shape(Type::Byte), bytes.len().try_into().unwrap_or(u32::MAX));
        let array = self.new_array(shape, length)?;
        self.heap.bytes_mut(array.at(ELEMENTS), length).copy_from_slice(bytes);
        Ok(array)
    }

    pub(crate) fn clone_object(&mut self, object: Ref) -> Res<Ref> {
        let (class, size) = (self.class_of(object)?, self.heap.size(object));
        let copy = self.allocate(self.heap.shape_id(object), size)?;
        self.heap.copy(object.0, copy.0, size as u32);
        self.heap.write(copy.at(MARK), 0);
        self.register_finalizer(class, copy)
    }

    pub(crate) fn collect(&mut self, clear_soft: bool) {
        let mut roots = self.pinned.clone();
        roots.push(self.caught);
        roots.extend(self.monitors.objects());
        roots.extend(self.threads.objects());
        for thread in self.threads.suspended().chain([&self.thread]) {
            roots.extend(thread.locals.iter().chain([&thread.caught, &thread.scoped_values]));
            thread.frames().for_each(|place| add_frame_roots(place, &mut roots));
        }
        let marks = self.heap.collect(roots, clear_soft);
        self.strings.forget_dead(&marks);
        self.observation.forget_dead(&marks);
        if !self.heap.pending.is_null() {
            self.wake_all(Wait::References);
        }
    }

    #[cold]
    pub(crate) fn out_of_memory(&mut self, message: &str) -> Unwind {
        self.throw_in_reserve("java/lang/OutOfMemoryError", message)
    }
}

fn add_frame_roots(Place { frame, pc, point }: Place, roots: &mut Vec<Ref>) {
    let code = frame.code();
    match &code.content {
        Content::Native { references, .. } => {
            roots.extend(references.iter().map(|&it| frame.get::<Ref>(it)))
        }
        Content::Quads(lowered) => {
            lowered.for_each_live_reference(point, |it| roots.push(frame.get(it)))
        }
    }
    // Once locked, the receiver is held by its monitor.
    if code.locks_receiver && pc == code.start() {
        roots.push(frame.get(0_u32));
    }
}
