//! A table whose freed slots are used again, so that edits and their undoing take no more room.

use std::ops::{Index, IndexMut};

use quadra_ir::EntityRef;

pub(super) struct Arena<I, T> {
    slots: Vec<Option<T>>,
    free: Vec<I>,
}

impl<I, T> Default for Arena<I, T> {
    fn default() -> Self {
        Self { slots: Vec::new(), free: Vec::new() }
    }
}

impl<I: EntityRef, T> Arena<I, T> {
    #[inline]
    pub(super) fn insert(&mut self, item: T) -> I {
        let Some(id) = self.free.pop() else {
            self.slots.push(Some(item));
            return I::new(self.slots.len() - 1);
        };
        self.slots[id.index()] = Some(item);
        id
    }

    pub(super) fn remove(&mut self, id: I) -> T {
        self.free.push(id);
        self.slots[id.index()].take().expect("the slot is in use")
    }

    pub(super) fn contains(&self, id: I) -> bool {
        self.slots[id.index()].is_some()
    }

    pub(super) fn len(&self) -> usize {
        self.slots.len() - self.free.len()
    }

    pub(super) fn ids(&self) -> impl Iterator<Item = I> {
        (0..self.slots.len()).map(I::new).filter(|&id| self.contains(id))
    }
}

impl<I: EntityRef, T> Index<I> for Arena<I, T> {
    type Output = T;

    #[inline]
    fn index(&self, id: I) -> &T {
        self.slots[id.index()].as_ref().expect("the slot is in use")
    }
}

impl<I: EntityRef, T> IndexMut<I> for Arena<I, T> {
    #[inline]
    fn index_mut(&mut self, id: I) -> &mut T {
        self.slots[id.index()].as_mut().expect("the slot is in use")
    }
}
