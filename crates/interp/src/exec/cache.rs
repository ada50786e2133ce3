//! The tables that answer dispatch and subtype questions in a few machine instructions.

use crate::heap::ShapeId;

const ENTRIES: usize = 1 << 12;

/// A lossy map, two ways associative, from a selector and a shape to a word.
pub(crate) struct Cache(Box<[(u64, u64); ENTRIES]>);

impl Cache {
    /// What to add a shape to for a key. Selectors scatter, and no key is zero.
    #[inline(always)]
    pub(crate) fn selector(index: u32) -> u64 {
        (u64::from(index) + 1).wrapping_mul((1 << 32) + 0x9E37)
    }

    #[inline(always)]
    pub(crate) fn get(&self, selector: u64, shape: ShapeId) -> Option<u64> {
        let key = selector.wrapping_add(shape.into());
        let index = key as usize % ENTRIES;
        let (mut found, mut value) = self.0[index];
        if found != key {
            std::hint::cold_path();
            (found, value) = self.0[index ^ (ENTRIES / 2)];
            if found != key {
                return None;
            }
        }
        Some(value)
    }

    pub(crate) fn insert(&mut self, selector: u64, shape: ShapeId, value: u64) {
        let key = selector.wrapping_add(shape.into());
        let index = key as usize % ENTRIES;
        let old = std::mem::replace(&mut self.0[index], (key, value));
        if old.0 != 0 && old.0 != key {
            self.0[index ^ (ENTRIES / 2)] = old;
        }
    }
}

impl Default for Cache {
    fn default() -> Self {
        Self(vec![(0, 0); ENTRIES].try_into().expect("the length is right"))
    }
}
