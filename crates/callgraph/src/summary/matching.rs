//! Pairs an edited summary with the old one, so that only what differs is solved again.
//!
//! Any pairing of locals is sound, since a step is kept only if it is the same under the pairing.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::{Source, Summary, Value};

/// For each value and step of the new summary, its index in the old one.
pub(crate) struct Matching {
    pub(crate) values: Vec<Option<usize>>,
    pub(crate) steps: Vec<Option<usize>>,
}

impl Matching {
    pub(crate) fn new(old: &Summary, new: &Summary) -> Self {
        let without_offset = |source: &Source| match *source {
            Source::Local { tag, .. } => Source::Local { tag, offset: 0 },
            other => other,
        };
        let [before, after] = [old, new].map(|it| it.values.iter().map(without_offset));
        let mut values = vec![None; new.values.len()];
        // Unless the code has merely moved, offsets tell one like definition from another.
        if !before.clone().eq(after.clone()) {
            pair(old.values.iter(), new.values.iter(), &mut values);
        }
        pair(before, after, &mut values);

        let renamed = new.steps.iter().cloned().map(|mut step| {
            step.for_each_value(|it| *it = Value(values[it.index()].map_or(!0, |old| old as u32)));
            step
        });
        let mut steps = vec![None; new.steps.len()];
        pair(old.steps.iter().cloned(), renamed, &mut steps);
        Self { values, steps }
    }

    /// Whether both summaries do the same.
    pub(crate) fn is_total(&self, old: &Summary) -> bool {
        self.steps.len() == old.steps.len() && self.steps.iter().all(Option::is_some)
    }
}

/// Pairs equal items that have no partner yet, in order.
fn pair<T: Hash + Eq>(
    old: impl DoubleEndedIterator<Item = T> + ExactSizeIterator,
    new: impl Iterator<Item = T>,
    partners: &mut [Option<usize>],
) {
    let mut is_taken = vec![false; old.len()];
    partners.iter().flatten().for_each(|&index| is_taken[index] = true);
    let mut free: FxHashMap<T, smallvec::SmallVec<usize, 2>> = FxHashMap::default();
    for (index, item) in old.enumerate().rev().filter(|&(index, _)| !is_taken[index]) {
        free.entry(item).or_default().push(index);
    }
    for (item, partner) in new.zip(partners).filter(|(_, partner)| partner.is_none()) {
        *partner = free.get_mut(&item).and_then(|it| it.pop());
    }
}
