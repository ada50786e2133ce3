//! An interning table that many threads fill at once and read without locks.

use std::borrow::Borrow;
use std::hash::{BuildHasher, Hash};
use std::marker::PhantomData;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};

use cranelift_entity::EntityRef;
use parking_lot::Mutex;
use rustc_hash::FxBuildHasher;

const SHARDS: usize = 8;

/// A shard's first array has this many slots, and each later one twice as many as the last.
const FIRST_SIZE: usize = 64;
const GENERATIONS: usize = 24;

/// Gives each distinct key a dense id `I`, and a value beside it.
pub(crate) struct Table<I, K, V = ()> {
    entries: boxcar::Vec<(K, V)>,
    shards: OwnLine<Box<[Shard; SHARDS]>>,
    id: PhantomData<I>,
}

/// A hash table with linear probing, from hashes to ids. Only adding a key takes its lock.
#[derive(Default)]
struct Shard {
    /// Outgrown arrays stay, since a reader may still be in one.
    arrays: [OnceLock<Box<[Slot]>>; GENERATIONS],
    newest: AtomicUsize,
    count: OwnLine<Mutex<usize>>,
}

/// Aligned so that a thread that adds a key writes no cache line that readers need.
#[derive(Default)]
#[repr(align(64))]
struct OwnLine<T>(T);

/// Zero, or a hash above an id plus one. With the hash here, growing a shard reads no keys.
type Slot = AtomicU64;

impl Shard {
    #[inline]
    fn slots(&self) -> &[Slot] {
        self.arrays[self.newest.load(Ordering::Acquire)].get().map_or(&[], |slots| slots)
    }

    /// Adds the `count`th slot, keeping a quarter of them empty. The caller holds the lock.
    fn insert(&self, slot: u64, count: usize) {
        let old = self.slots();
        if count * 4 > old.len() * 3 {
            let generation = self.newest.load(Ordering::Relaxed) + usize::from(!old.is_empty());
            self.arrays[generation].get_or_init(|| {
                let new: Box<[Slot]> =
                    (0..FIRST_SIZE << generation).map(|_| Slot::new(0)).collect();
                let filled =
                    old.iter().map(|slot| slot.load(Ordering::Relaxed)).filter(|&slot| slot != 0);
                filled.for_each(|slot| place(&new, slot));
                new
            });
            self.newest.store(generation, Ordering::Release);
        }
        place(self.slots(), slot);
    }
}

/// The slots where `hash` may be, in order.
#[inline]
fn probe(slots: &[Slot], hash: u32) -> impl Iterator<Item = &Slot> {
    (0..slots.len()).map(move |step| &slots[(hash as usize).wrapping_add(step) & (slots.len() - 1)])
}

fn place(slots: &[Slot], slot: u64) {
    let free = probe(slots, (slot >> 32) as u32).find(|it| it.load(Ordering::Relaxed) == 0);
    free.expect("a quarter of the slots are empty").store(slot, Ordering::Release);
}

impl<I: EntityRef, K, V> Table<I, K, V> {
    pub(crate) fn new() -> Self {
        Self { entries: boxcar::Vec::new(), shards: OwnLine::default(), id: PhantomData }
    }

    /// The id of `key`, adding the entry that `make` gives if it is new.
    pub(crate) fn intern_with<Q>(&self, key: &Q, make: impl FnOnce() -> (K, V)) -> I
    where
        K: Borrow<Q>,
        Q: Hash + Eq + ?Sized,
    {
        let (shard, hash) = self.locate(key);
        self.search(shard, hash, key).unwrap_or_else(|| {
            let mut count = shard.count.0.lock();
            // Another thread may have added it since.
            self.search(shard, hash, key).unwrap_or_else(|| {
                let index = self.entries.push(make());
                *count += 1;
                shard.insert(u64::from(hash) << 32 | (index as u64 + 1), *count);
                I::new(index)
            })
        })
    }

    pub(crate) fn intern(&self, key: K) -> I
    where
        K: Hash + Eq + Copy,
        V: Default,
    {
        self.intern_with(&key, || (key, V::default()))
    }

    /// Reads the slots of keys that are about to be interned. Most of a lookup is the wait for its
    /// slot's cache line, and here the waits overlap.
    pub(crate) fn prefetch<Q: Hash>(&self, keys: impl Iterator<Item = Q>) {
        let first_slot = |key| {
            let (shard, hash) = self.locate(&key);
            Some(probe(shard.slots(), hash).next()?.load(Ordering::Relaxed))
        };
        std::hint::black_box(keys.filter_map(first_slot).fold(0, u64::wrapping_add));
    }

    pub(crate) fn find<Q>(&self, key: &Q) -> Option<I>
    where
        K: Borrow<Q>,
        Q: Hash + Eq + ?Sized,
    {
        let (shard, hash) = self.locate(key);
        self.search(shard, hash, key)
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
        (&self.shards.0[(hash >> 58) as usize % SHARDS], hash as u32)
    }

    #[inline(always)]
    fn search<Q: Eq + ?Sized>(&self, shard: &Shard, hash: u32, key: &Q) -> Option<I>
    where
        K: Borrow<Q>,
    {
        for slot in probe(shard.slots(), hash).map(|slot| slot.load(Ordering::Acquire)) {
            let index = (slot as u32).checked_sub(1)? as usize;
            if (slot >> 32) as u32 == hash && self.entries[index].0.borrow() == key {
                return Some(I::new(index));
            }
        }
        None
    }
}
