//! Bump allocation through the holes that the last collection left.

use std::collections::BTreeSet;

use super::Heap;
use crate::word::Ref;

/// Below this lies what null points to.
pub(super) const FIRST_ADDRESS: u32 = 4096;
const END_ADDRESS: u32 = u32::MAX - 4095;
/// How much is cleared at a time: little enough to be still in the cache when it is used.
const CHUNK: u32 = 16 << 10;
/// Smaller holes are not worth a visit.
pub(super) const SMALL_OBJECT: u32 = 128;
/// Larger objects do not start a chunk, but get a hole of their own.
const LARGE_OBJECT: u32 = 2 << 10;
/// The least that is allocated between two collections, unless the heap is nearly full.
const MIN_BUDGET: u64 = 16 << 20;
/// The least that is allocated between two collections.
const LAST_BUDGET: u64 = 256 << 10;

pub(super) struct Allocator {
    /// The next free address of the current chunk, which is already cleared.
    cursor: u32,
    limit: u32,
    /// Holes for small objects only, by size and address, the lowest address last.
    small_holes: Vec<(u32, u32)>,
    /// The other holes, by size and address.
    large_holes: BTreeSet<(u32, u32)>,
    /// No address from here on was ever used.
    pub high_water: u32,
    /// What was alive at the last collection, and all that was handed out since.
    used: u64,
    next_collection: u64,
    max_size: u64,
}

impl Allocator {
    pub(super) fn new(max_size: u64) -> Self {
        let mut allocator = Self {
            cursor: 0,
            limit: 0,
            small_holes: Vec::new(),
            large_holes: BTreeSet::new(),
            high_water: FIRST_ADDRESS,
            used: 0,
            next_collection: 0,
            max_size,
        };
        allocator.reset(0, Vec::new(), FIRST_ADDRESS);
        allocator
    }

    /// Starts afresh with `live` bytes in use below `top`, between `holes` of ascending address.
    pub(super) fn reset(&mut self, live: u64, mut holes: Vec<(u32, u32)>, top: u32) {
        let large = holes.extract_if(.., |&mut (size, _)| size >= LARGE_OBJECT);
        self.large_holes = large.chain([(END_ADDRESS.saturating_sub(top), top)]).collect();
        holes.reverse();
        self.small_holes = holes;
        (self.cursor, self.limit, self.used) = (0, 0, live);
        let planned = live + MIN_BUDGET.max(live * 3 / 2);
        self.next_collection = planned.min(self.max_size).max(live + LAST_BUDGET);
    }

    /// Between `least` and `most` bytes from the smallest large hole that has them.
    fn carve(&mut self, least: u32, most: u32) -> Option<(u32, u32)> {
        let (size, start) = *self.large_holes.range((least, 0)..).next()?;
        self.large_holes.remove(&(size, start));
        let taken = size.min(most);
        if size - taken >= SMALL_OBJECT {
            self.large_holes.insert((size - taken, start + taken));
        }
        Some((taken, start))
    }
}

impl Heap {
    /// Cleared memory from the current chunk, if that has enough.
    #[inline(always)]
    pub(crate) fn bump(&mut self, size: u64) -> Option<Ref> {
        let allocator = &mut self.allocator;
        let (start, end) = (allocator.cursor, u64::from(allocator.cursor) + size);
        (end <= allocator.limit.into()).then(|| {
            allocator.cursor = end as u32;
            Ref(start)
        })
    }

    /// Cleared memory from a new chunk or a hole; `None` if no hole is large enough.
    pub(crate) fn allocate(&mut self, size: u64) -> Option<Ref> {
        let size = u32::try_from(size).ok()?;
        let allocator = &mut self.allocator;
        let starts_chunk =
            size <= LARGE_OBJECT && allocator.limit - allocator.cursor < 4 * SMALL_OBJECT;
        let small_hole = allocator.small_holes.pop_if(|_| size <= SMALL_OBJECT);
        let most = if starts_chunk { CHUNK } else { size };
        let (taken, start) = small_hole.or_else(|| allocator.carve(size, most))?;
        if starts_chunk {
            (allocator.cursor, allocator.limit) = (start + size, start + taken);
        }
        allocator.used += u64::from(taken);
        let dirty = taken.min(allocator.high_water.saturating_sub(start));
        allocator.high_water = allocator.high_water.max(start + taken);
        self.bytes_mut(start, dirty).fill(0);
        Some(Ref(start))
    }

    /// Whether a collection should come before `size` more bytes are allocated.
    pub(crate) fn is_collection_due(&self, size: u64) -> bool {
        self.allocator.used + size > self.allocator.next_collection
    }

    /// Whether `size` more bytes stay within the heap's limit.
    pub(crate) fn has_room(&self, size: u64) -> bool {
        self.allocator.used + size <= self.allocator.max_size
    }

    /// The bytes in use, garbage included.
    pub(crate) fn used(&self) -> u64 {
        self.allocator.used - u64::from(self.allocator.limit - self.allocator.cursor)
    }

    /// The bytes that may be in use before the next collection.
    pub(crate) fn capacity(&self) -> u64 {
        self.allocator.next_collection.max(self.allocator.used)
    }
}
