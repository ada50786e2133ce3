//! The Java heap: one reserved range of 4 GiB that every 32-bit address falls into.
//!
//! Whatever a program computes, it can therefore reach only its own objects. An object starts with
//! its [`ShapeId`] and a word for its hash or monitor; an array goes on with its length.

mod allocator;
mod collector;
mod off_heap;

use std::io;
use std::ops::Range;
use std::ptr::NonNull;

use memmap2::{MmapMut, MmapOptions};
use quadra_ir::ClassId;

use self::allocator::Allocator;
pub(crate) use self::collector::{Marks, ReferenceFields};
pub(crate) use self::off_heap::{Block, Mapping, OffHeap};
use crate::word::{Ref, Storage, Word};

/// The offset of the word that holds an object's identity hash or monitor.
pub(crate) const MARK: u32 = 4;
/// The offset of an object's first field.
pub(crate) const FIELDS: u32 = 8;
/// The offset of an array's length.
pub(crate) const LENGTH: u32 = 8;
/// The offset of an array's first element.
pub(crate) const ELEMENTS: u32 = 16;
/// Objects start at, and fill, multiples of this.
pub(crate) const ALIGNMENT: u32 = 8;
/// Every address, and room for the widest access at the last one.
const RESERVED: usize = (1 << 32) + 8;

/// The index of a [`Shape`]. That of null is zero.
pub(crate) type ShapeId = u32;

/// What the objects of one class have in common.
#[derive(Debug, Default)]
pub(crate) struct Shape {
    /// `None` for the block that holds a class's static fields.
    pub class: Option<ClassId>,
    /// For an array, how it stores its elements.
    pub element: Option<Storage>,
    /// For an object, its size with the header.
    pub size: u32,
    /// For an object, where the fields start that Java code can see.
    pub first_field: u32,
    /// For an object, the offsets of its references, ascending.
    pub references: Box<[u32]>,
    /// For a `java.lang.ref.Reference`, how it holds its referent.
    pub strength: Option<Strength>,
    /// The `Class` object, once there is one.
    pub mirror: Ref,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Strength {
    Soft,
    Weak,
    Final,
    Phantom,
}

pub(crate) struct Heap {
    memory: MmapMut,
    allocator: Allocator,
    pub shapes: Vec<Shape>,
    pub reference_fields: ReferenceFields,
    /// The references that wait for the library to enqueue them, linked by `discovered`.
    pub pending: Ref,
}

impl Heap {
    pub(crate) fn new(max_size: u64) -> io::Result<Self> {
        let memory = MmapOptions::new().len(RESERVED).no_reserve_swap().map_anon()?;
        // Small programs stay within the first pages, and need not pay for clearing a huge one.
        #[cfg(target_os = "linux")]
        let _ = memory.advise_range(memmap2::Advice::HugePage, 1 << 20, RESERVED - (2 << 20));
        Ok(Self {
            memory,
            allocator: Allocator::new(max_size),
            shapes: vec![Shape::default()],
            reference_fields: ReferenceFields::default(),
            pending: Ref::NULL,
        })
    }

    /// The start of the reserved range.
    pub(crate) fn base(&mut self) -> NonNull<u8> {
        NonNull::from(&mut self.memory[..]).cast()
    }

    pub(crate) fn add_shape(&mut self, shape: Shape) -> ShapeId {
        self.shapes.push(shape);
        self.shapes.len() as ShapeId - 1
    }

    #[inline]
    pub(crate) fn shape_id(&self, object: Ref) -> ShapeId {
        self.read(object.0)
    }

    /// The shape of an object; of null, and of an address that is no object, the empty one.
    #[inline]
    pub(crate) fn shape(&self, object: Ref) -> &Shape {
        self.shapes.get(self.shape_id(object) as usize).unwrap_or(&self.shapes[0])
    }

    #[inline]
    pub(crate) fn length(&self, array: Ref) -> u32 {
        self.read(array.at(LENGTH))
    }

    /// The size of an object with its header.
    #[inline]
    pub(crate) fn size(&self, object: Ref) -> u64 {
        let shape = self.shape(object);
        shape.element.map_or(shape.size.into(), |it| array_size(it, self.length(object)))
    }

    /// Reads four bytes: an int, a float or a reference.
    #[inline]
    pub(crate) fn read<T: Word>(&self, address: u32) -> T {
        T::from_word(self.load(address, Storage::Single))
    }

    /// Writes four bytes: an int, a float or a reference.
    #[inline]
    pub(crate) fn write(&mut self, address: u32, value: impl Word) {
        self.store(address, Storage::Single, value.to_word());
    }

    #[inline]
    pub(crate) fn load(&self, address: u32, storage: Storage) -> u64 {
        storage.decode(&self.memory[address as usize..])
    }

    #[inline]
    pub(crate) fn store(&mut self, address: u32, storage: Storage, word: u64) {
        storage.encode(word, &mut self.memory[address as usize..]);
    }

    pub(crate) fn bytes(&self, address: u32, count: u32) -> &[u8] {
        &self.memory[span(address, count)]
    }

    pub(crate) fn bytes_mut(&mut self, address: u32, count: u32) -> &mut [u8] {
        &mut self.memory[span(address, count)]
    }

    /// Copies bytes; the two ranges may overlap.
    #[inline]
    pub(crate) fn copy(&mut self, from: u32, to: u32, count: u32) {
        let count = count.min(u32::MAX - from.max(to));
        self.memory.copy_within(span(from, count), to as usize);
    }
}

/// The size of an array with its header.
#[inline(always)]
pub(crate) fn array_size(element: Storage, length: u32) -> u64 {
    let size = u64::from(ELEMENTS) + u64::from(length) * u64::from(element.size());
    size.next_multiple_of(ALIGNMENT.into())
}

/// The address of an array's element.
#[inline(always)]
pub(crate) fn element_address(array: Ref, element: Storage, index: u32) -> u32 {
    array.at(ELEMENTS).wrapping_add(index.wrapping_mul(element.size()))
}

fn span(address: u32, count: u32) -> Range<usize> {
    address as usize..address.saturating_add(count) as usize
}
