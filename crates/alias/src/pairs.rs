//! Counting may-alias pairs without comparing every two accesses.

use quadra_ir::Type;
use rustc_hash::FxHashMap;

use crate::register_types::RefTypes;
use crate::{Aliasing, Cell, Path};

/// All that an analysis looks at in a path.
#[derive(PartialEq, Eq, Hash)]
enum Likeness<'a> {
    Whole(&'a Path),
    Content(Result<Type, Cell>, RefTypes),
}

impl Aliasing<'_> {
    /// How many unordered pairs of these accesses [may alias](Self::may_alias).
    pub fn count_pairs<'a>(&self, paths: impl IntoIterator<Item = &'a Path>) -> u64 {
        // Paths in different families never alias, and those of one likeness answer alike.
        let mut families = FxHashMap::<_, FxHashMap<_, (&Path, u64)>>::default();
        for path in paths {
            let (family, likeness) = match (self.analysis().compares_fields(), path.cell) {
                (true, Cell::Field { name, .. }) => (Some(name), Likeness::Whole(path)),
                (true, Cell::Element(_)) => (None, Likeness::Whole(path)),
                (false, Cell::Field { ty, .. }) => {
                    (None, Likeness::Content(Ok(ty), path.content(self.program())))
                }
                (false, element) => {
                    (None, Likeness::Content(Err(element), path.content(self.program())))
                }
            };
            families.entry(family).or_default().entry(likeness).or_insert((path, 0)).1 += 1;
        }
        let mut pairs = 0;
        for family in families.into_values() {
            let groups: Vec<_> = family.into_values().collect();
            for (position, &(path, count)) in groups.iter().enumerate() {
                if count > 1 && self.may_alias(path, path) {
                    pairs += count * (count - 1) / 2;
                }
                let aliases =
                    groups[..position].iter().filter(|other| self.may_alias(path, other.0));
                pairs += count * aliases.map(|other| other.1).sum::<u64>();
            }
        }
        pairs
    }
}
