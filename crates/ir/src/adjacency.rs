//! Many lists in one allocation.

use std::marker::PhantomData;
use std::ops::Range;

use cranelift_entity::EntityRef;

use crate::BlockId;

/// A list of items for each id below a bound.
#[derive(Clone, Debug)]
pub struct Adjacency<K = BlockId, V = K> {
    starts: Vec<u32>,
    items: Vec<V>,
    key: PhantomData<K>,
}

impl<K: EntityRef, V: Copy> Adjacency<K, V> {
    /// Groups `pairs` by their id, keeping their order.
    pub fn new(bound: usize, pairs: impl DoubleEndedIterator<Item = (K, V)> + Clone) -> Self {
        let mut starts = vec![0; bound + 1];
        pairs.clone().for_each(|(key, _)| starts[key.index()] += 1);
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        let mut items = pairs.clone().next().map_or(Vec::new(), |it| vec![it.1; total as usize]);
        for (key, item) in pairs.rev() {
            starts[key.index()] -= 1;
            items[starts[key.index()] as usize] = item;
        }
        Self { starts, items, key: PhantomData }
    }

    /// The list of `key`.
    #[inline]
    pub fn of(&self, key: K) -> &[V] {
        &self.items[self.range(key)]
    }

    /// All the lists, end to end, in the order of their ids.
    #[inline]
    pub fn items(&self) -> &[V] {
        &self.items
    }

    /// Where the list of `key` lies in [`Self::items`].
    #[inline]
    pub fn range(&self, key: K) -> Range<usize> {
        self.starts[key.index()] as usize..self.starts[key.index() + 1] as usize
    }
}
