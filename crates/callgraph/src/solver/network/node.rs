//! One set of types, with the edge that first brought each.

use cranelift_entity::packed_option::PackedOption;
use smallvec::SmallVec;

use super::Watcher;
use crate::solver::words::Word;
use crate::solver::{EdgeId, FilterId, NodeId};

/// A set with more arrivals than this also keeps a bit vector, unless that would be mostly empty.
const FEW_ARRIVALS: usize = 8;
/// Fewer than this are not worth joining.
const MANY_ARRIVALS: usize = 48;

#[derive(Default)]
pub(super) struct Node {
    /// The set: disjoint words, the unsettled ones last.
    pub(super) arrivals: SmallVec<Arrival, 1>,
    /// The same set as a bit vector, or empty.
    pub(super) dense: Box<[u64]>,
    pub(super) outlets: SmallVec<Outlet, 1>,
    pub(super) watchers: SmallVec<Watcher, 2>,
    pub(super) first_inlet: PackedOption<EdgeId>,
    /// How many arrivals have been passed on.
    pub(super) settled: u32,
    /// It holds one type for good, and so needs no outlets or watchers.
    pub(super) is_constant: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Arrival {
    pub(super) bits: u64,
    pub(super) index: u32,
    /// `None` for a type that is there by definition.
    pub(super) edge: PackedOption<EdgeId>,
}

#[derive(Clone, Copy)]
pub(super) struct Outlet {
    pub(super) to: NodeId,
    pub(super) filter: FilterId,
    pub(super) edge: EdgeId,
}

impl Node {
    #[inline]
    pub(super) fn bits(&self, index: u32) -> u64 {
        if self.dense.is_empty() {
            let here = self.arrivals.iter().filter(|it| it.index == index);
            return here.fold(0, |bits, it| bits | it.bits);
        }
        self.dense.get(index as usize).copied().unwrap_or(0)
    }

    /// Adds what is new of `word`.
    #[inline]
    pub(super) fn take(&mut self, word: Word, edge: EdgeId) {
        let new = word.and(!self.bits(word.index));
        if !new.is_empty() {
            self.arrive(new, Some(edge));
        }
    }

    pub(super) fn arrive(&mut self, word: Word, edge: Option<EdgeId>) {
        self.arrivals.push(Arrival { bits: word.bits, index: word.index, edge: edge.into() });
        let unrecorded = match self.dense.is_empty() {
            true if self.arrivals.len() <= FEW_ARRIVALS.max(word.index as usize / 8) => return,
            true => 0,
            false => self.arrivals.len() - 1,
        };
        for arrival in &self.arrivals[unrecorded..] {
            let index = arrival.index as usize;
            if index >= self.dense.len() {
                let mut dense = std::mem::take(&mut self.dense).into_vec();
                dense.resize((index + 1).next_multiple_of(16), 0);
                self.dense = dense.into();
            }
            self.dense[index] |= arrival.bits;
        }
    }

    /// Counts all arrivals as passed on. A large set's words come a few types at a time, mostly by
    /// the same edge, so those are joined before the list would have to grow.
    pub(super) fn settle(&mut self, last_of_word: &mut Vec<u32>) {
        let (length, fresh) = (self.arrivals.len(), self.arrivals.len() - self.settled as usize);
        if length > MANY_ARRIVALS && length + fresh > self.arrivals.capacity() {
            self.join_arrivals(last_of_word);
            self.arrivals.reserve(self.arrivals.len() / 4);
        }
        self.settled = self.arrivals.len() as u32;
    }

    fn join_arrivals(&mut self, last_of_word: &mut Vec<u32>) {
        last_of_word.clear();
        last_of_word.resize(self.dense.len(), u32::MAX);
        let (arrivals, mut kept) = (&mut self.arrivals[..], 0);
        for at in 0..arrivals.len() {
            let arrival = arrivals[at];
            let last = last_of_word.get_mut(arrival.index as usize);
            match last.as_ref().and_then(|it| arrivals.get_mut(**it as usize)) {
                Some(earlier) if earlier.edge == arrival.edge => earlier.bits |= arrival.bits,
                _ => {
                    last.into_iter().for_each(|it| *it = kept as u32);
                    arrivals[kept] = arrival;
                    kept += 1;
                }
            }
        }
        self.arrivals.truncate(kept);
    }
}

impl Arrival {
    #[inline]
    pub(super) fn word(&self) -> Word {
        Word { index: self.index, bits: self.bits }
    }
}
