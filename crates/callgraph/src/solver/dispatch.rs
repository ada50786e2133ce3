//! What each selector picks for each type, remembered a word of types at a time.

use quadra_ir::PrimaryMap;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::members::Members;
use super::types::Types;
use super::words::Word;
use super::{FilterId, RoutineId, Routines, SelectorId, TypeId};
use crate::summary::Selector;
use crate::ty::Filter;
use crate::world::World;

#[derive(Default)]
pub(super) struct Dispatcher {
    tables: PrimaryMap<SelectorId, Table>,
    ids: FxHashMap<Selector, SelectorId>,
    members: Members,
}

struct Table {
    selector: Selector,
    receivers: FilterId,
    /// Sorted by index.
    rows: SmallVec<Row, 1>,
}

struct Row {
    /// The types that have been looked up.
    known: Word,
    targets: SmallVec<(RoutineId, u64), 1>,
}

/// Each target with the receivers that select it.
pub(super) type Selection = SmallVec<(RoutineId, Word), 8>;

impl Dispatcher {
    pub(super) fn id(&mut self, world: World, types: &mut Types, selector: Selector) -> SelectorId {
        *self.ids.entry(selector).or_insert_with(|| {
            let receivers = types.filter(world, Filter::Instance(selector.receiver_class(world)));
            self.tables.push(Table { selector, receivers, rows: SmallVec::new() })
        })
    }

    /// Only what passes this selects anything, and the pool.
    pub(super) fn receivers(&self, id: SelectorId) -> FilterId {
        self.tables[id].receivers
    }

    /// Adds what `word`'s types select to `found`.
    #[inline]
    pub(super) fn select(
        &mut self,
        (world, types, routines): (World, &Types, &mut Routines),
        id: SelectorId,
        word: Word,
        found: &mut Selection,
    ) {
        let Table { selector, receivers, rows } = &mut self.tables[id];
        let word = Types::or_pooled(types.pass_objects(*receivers, word), word);
        if word.is_empty() {
            return;
        }
        let at = rows.binary_search_by_key(&word.index, |it| it.known.index).unwrap_or_else(|at| {
            rows.insert(at, Row { known: word.and(0), targets: SmallVec::new() });
            at
        });
        let row = &mut rows[at];
        let new = word.and(!row.known.bits);
        let likely = if let Selector::Virtual(_) = selector { types.doubtful(new) } else { new };
        let name = if likely.is_empty() { None } else { selector.member_name(world) };
        let alike = name.map_or(new.and(0), |it| self.members.lacking(world, types, likely, it));
        for group in new.and(!alike.bits).types().map(Word::of).chain([alike]) {
            let Some(ty) = group.types().next() else { continue };
            let selected = selector.select(world, types.ty(ty), types.standing(ty).class);
            let Some(routine) = selected.map(|it| routines.id(it)) else { continue };
            match row.targets.iter_mut().find(|it| it.0 == routine) {
                Some(target) => target.1 |= group.bits,
                None => row.targets.push((routine, group.bits)),
            }
        }
        row.known.bits |= word.bits;
        let selected = row.targets.iter().map(|&(routine, bits)| (routine, word.and(bits)));
        found.extend(selected.filter(|it| !it.1.is_empty()));
    }

    /// Forgets each choice for a suspect type that an edit has changed, and lists them.
    pub(super) fn forget_changed(
        &mut self,
        (world, types, routines): (World, &Types, &Routines),
        is_suspect: impl Fn(Selector, TypeId) -> bool,
    ) -> FxHashMap<SelectorId, Vec<TypeId>> {
        self.members = Members::default();
        let mut changed: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (id, Table { selector, rows, .. }) in &mut self.tables {
            for row in rows {
                for ty in row.known.types().filter(|&ty| is_suspect(*selector, ty)) {
                    let bit = Word::of(ty).bits;
                    let old = row.targets.iter().find(|it| it.1 & bit != 0);
                    let new = selector.select(world, types.ty(ty), types.ty(ty).class(world));
                    if old.map(|it| routines.all[it.0].routine) != new {
                        row.known.bits &= !bit;
                        row.targets.iter_mut().for_each(|it| it.1 &= !bit);
                        changed.entry(id).or_default().push(ty);
                    }
                }
            }
        }
        changed
    }
}
