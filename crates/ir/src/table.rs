//! An interning table that many threads fill at once and read without locks.

use std::borrow::Borrow;
use std::hash::{BuildHasher, Hash};
use std::marker::PhantomData;

use cranelift_entity::EntityRef;
use hashbrown::HashTable;
use parking_lot::Mutex;
use rustc_hash::FxBuildHasher;

const SHARDS: usize = 64;

/// Gives each distinct key a dense id `I`, and a value beside it.
pub(crate) struct Table<I, K, V = ()> {
    entries: boxcar::Vec<(K, V)>,
    shards: Box<[Shard]>,
    id: PhantomData<I>,
}

/// Aligned so that two threads on different shards share no cache line.
#[derive(Default)]
#[repr(align(64))]
struct Shard(Mutex<HashTable<Slot>>);

/// Holds its hash so that growing a shard reads no keys.
struct Slot {
    hash: u32,
    index: u32,
}

impl<I: EntityRef, K, V> Table<I, K, V> {
    pub(crate) fn new() -> Self {
        let shards = (0..SHARDS).map(|_| Shard::default()).collect();
        Self { entries: boxcar::Vec::new(), shards, id: PhantomData }
    }

    /// The id of `key`, adding the entry that `make` gives if it is new.
    pub(crate) fn intern_with<Q>(&self, key: &Q, make: impl FnOnce() -> (K, V)) -> I
    where
        K: Borrow<Q>,
        Q: Hash + Eq + ?Sized,
    {
        let (shard, hash) = self.locate(key);
        let mut slots = shard.0.lock();
        self.search(&slots, hash, key).unwrap_or_else(|| {
            let index = self.entries.push(make());
            let slot = Slot { hash, index: index as u32 };
            slots.insert_unique(widen(hash), slot, |slot| widen(slot.hash));
            I::new(index)
        })
    }

    pub(crate) fn intern(&self, key: K) -> I
    where
        K: Hash + Eq + Copy,
        V: Default,
    {
        self.intern_with(&key, || (key, V::default()))
    }

    pub(crate) fn find<Q>(&self, key: &Q) -> Option<I>
    where
        K: Borrow<Q>,
        Q: Hash + Eq + ?Sized,
    {
        let (shard, hash) = self.locate(key);
        self.search(&shard.0.lock(), hash, key)
    }

    #[inline]
    pub(crate) fn key(&self, id: I) -> &K {
        &self.entries[id.index()].0
    }

    #[inline]
    pub(crate) fn value(&self, id: I) -> &V {
        &self.entries[id.index()].1
    }

    pub(crate) fn value_mut(&mut self, id: I) -> &mut V {
        &mut self.entries.get_mut(id.index()).expect("the id is of this program").1
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&K, &V)> {
        self.entries.iter().map(|(_, (key, value))| (key, value))
    }

    pub(crate) fn ids(&self) -> impl Iterator<Item = I> + use<I, K, V> {
        (0..self.entries.count()).map(I::new)
    }

    fn locate<Q: Hash + ?Sized>(&self, key: &Q) -> (&Shard, u32) {
        let hash = FxBuildHasher.hash_one(key);
        (&self.shards[(hash >> 58) as usize % SHARDS], hash as u32)
    }

    fn search<Q: Eq + ?Sized>(&self, slots: &HashTable<Slot>, hash: u32, key: &Q) -> Option<I>
    where
        K: Borrow<Q>,
    {
        let matches =
            |slot: &Slot| slot.hash == hash && self.entries[slot.index as usize].0.borrow() == key;
        slots.find(widen(hash), matches).map(|slot| I::new(slot.index as usize))
    }
}

/// The hash table takes its bucket from the low bits and its tag from the high ones.
fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}
