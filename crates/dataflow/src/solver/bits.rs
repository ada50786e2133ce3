//! The two lattices of bit vectors, for [`Analysis`](crate::Analysis) implementations.

use fixedbitset::FixedBitSet;

/// No members: the initial fact of an analysis of some path.
pub fn empty(length: usize) -> FixedBitSet {
    FixedBitSet::with_capacity(length)
}

/// All members: the initial fact of an analysis of every path.
pub fn full(length: usize) -> FixedBitSet {
    let mut set = empty(length);
    set.insert_range(..);
    set
}

/// The join for some path. Says whether `fact` grew.
#[inline]
pub fn union(fact: &mut FixedBitSet, other: &FixedBitSet) -> bool {
    let grows = !other.is_subset(fact);
    if grows {
        fact.union_with(other);
    }
    grows
}

/// The join for every path. Says whether `fact` shrank.
#[inline]
pub fn intersect(fact: &mut FixedBitSet, other: &FixedBitSet) -> bool {
    let shrinks = !fact.is_subset(other);
    if shrinks {
        fact.intersect_with(other);
    }
    shrinks
}
