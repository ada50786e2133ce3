//! A table whose freed slots are used again, so that edits and their undoing take no more room.

use std::ops::{Index, IndexMut};

use quadra_ir::EntityRef;

/// It grows a chunk at a time: doubling would copy hundreds of megabytes into fresh pages.
const CHUNK: usize = 1024;

pub(super) struct Arena<I, T> {
    chunks: Vec<Box<[Option<T>; CHUNK]>>,
    /// How many slots have ever been used.
    bound: usize,
    free: Vec<I>,
}

impl<I, T> Default for Arena<I, T> {
    fn default() -> Self {
        Self { chunks: Vec::new(), bound: 0, free: Vec::new() }
    }
}

impl<I: EntityRef, T> Arena<I, T> {
    #[inline]
    pub(super) fn insert(&mut self, item: T) -> I {
        let id = self.free.pop().unwrap_or_else(|| {
            if self.bound == self.chunks.len() * CHUNK {
                self.grow();
            }
            self.bound += 1;
            I::new(self.bound - 1)
        });
        *self.slot_mut(id) = Some(item);
        id
    }

    #[cold]
    fn grow(&mut self) {
        let slots: Box<[_]> = (0..CHUNK).map(|_| None).collect();
        self.chunks.extend(slots.try_into());
    }

    pub(super) fn remove(&mut self, id: I) -> T {
        self.free.push(id);
        self.slot_mut(id).take().expect("the slot is in use")
    }

    pub(super) fn contains(&self, id: I) -> bool {
        self.slot(id).is_some()
    }

    pub(super) fn len(&self) -> usize {
        self.bound - self.free.len()
    }

    pub(super) fn ids(&self) -> impl Iterator<Item = I> {
        (0..self.bound).map(I::new).filter(|&id| self.contains(id))
    }

    pub(super) fn values(&self) -> impl Iterator<Item = &T> {
        self.chunks.iter().flat_map(|it| it.iter().flatten())
    }

    #[inline]
    fn slot(&self, id: I) -> &Option<T> {
        &self.chunks[id.index() / CHUNK][id.index() % CHUNK]
    }

    #[inline]
    fn slot_mut(&mut self, id: I) -> &mut Option<T> {
        &mut self.chunks[id.index() / CHUNK][id.index() % CHUNK]
    }
}

impl<I: EntityRef, T> Index<I> for Arena<I, T> {
    type Output = T;

    #[inline]
    fn index(&self, id: I) -> &T {
        self.slot(id).as_ref().expect("the slot is in use")
    }
}

impl<I: EntityRef, T> IndexMut<I> for Arena<I, T> {
    #[inline]
    fn index_mut(&mut self, id: I) -> &mut T {
        self.slot_mut(id).as_mut().expect("the slot is in use")
    }
}
