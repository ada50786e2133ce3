//! Numbers for types, and filters as masks over those numbers.

use std::ops::Range;

use quadra_ir::{EntityRef, PrimaryMap, Symbol};
use rustc_hash::FxHashMap;

use super::words::Word;
use super::{FilterId, NodeId, TypeId};
use crate::ty::{Doubt, Family, Filter, Rank, Standing, Ty};
use crate::world::World;

/// Testing so many words is quicker than searching among them.
const FEW_WORDS: usize = 8;

pub(super) struct Types {
    /// The last word of each family has room to spare.
    infos: Vec<Option<Info>>,
    /// The next number in that word.
    next_of_family: FxHashMap<Family, u32>,
    ids: FxHashMap<Ty, TypeId>,
    sieves: PrimaryMap<FilterId, Sieve>,
    filters: FxHashMap<Filter, FilterId>,
    by_supertype: FxHashMap<Symbol, Vec<TypeId>>,
    /// The pool and `AnyArray`, which pass filters of classes that they do not extend.
    irregular: Vec<TypeId>,
    /// For each [`Doubt`] but none, the types that have at least that much.
    doubtful: [Mask; 3],
    /// The types that get templates of their own when an argument's set is split.
    splittable: Mask,
}

pub(super) struct Info {
    ty: Ty,
    standing: Standing,
    /// The node that holds this type alone.
    pub(super) constant: Option<NodeId>,
}

/// What a filter passes. Where a jar lacks its dependencies most of its classes are doubtful, so
/// the filters share those.
#[derive(Default)]
struct Sieve {
    evident: Mask,
    doubt_needed: Option<Doubt>,
    /// It passes what is not in the mask.
    is_negated: bool,
}

/// A set of types that starts at its first word, since most filters pass a few neighbours.
#[derive(Default)]
struct Mask {
    first: u32,
    words: Vec<u64>,
}

impl Sieve {
    fn judge(&mut self, ty: TypeId, passes: bool) {
        self.evident.set(ty, passes != self.is_negated);
    }
}

impl Mask {
    #[inline]
    fn word(&self, index: u32) -> u64 {
        self.words.get(index.wrapping_sub(self.first) as usize).copied().unwrap_or(0)
    }

    #[inline]
    fn span(&self) -> Range<u32> {
        self.first..self.first + self.words.len() as u32
    }

    fn set(&mut self, ty: TypeId, is_member: bool) {
        let Word { index, bits } = Word::of(ty);
        if (self.word(index) & bits != 0) == is_member {
            return;
        }
        if self.words.is_empty() {
            self.first = index;
        }
        let missing = self.first.saturating_sub(index);
        self.words.splice(..0, std::iter::repeat_n(0, missing as usize));
        self.first -= missing;
        let at = (index - self.first) as usize;
        self.words.resize(self.words.len().max(at + 1), 0);
        self.words[at] ^= bits;
    }
}

impl Default for Types {
    fn default() -> Self {
        Self {
            infos: Vec::new(),
            next_of_family: FxHashMap::default(),
            ids: FxHashMap::default(),
            sieves: PrimaryMap::from_iter([Sieve::default()]),
            filters: FxHashMap::default(),
            by_supertype: FxHashMap::default(),
            irregular: Vec::new(),
            doubtful: Default::default(),
            splittable: Mask::default(),
        }
    }
}

impl Types {
    /// It passes every filter, and so is in no mask.
    pub(super) const NULL: TypeId = TypeId(0);
    pub(super) const POOLED: TypeId = TypeId(1);
    pub(super) const ANY: FilterId = FilterId(0);

    pub(super) fn intern(&mut self, world: World, ty: Ty) -> TypeId {
        if let Some(&known) = self.ids.get(&ty) {
            return known;
        }
        let standing = ty.standing(world);
        let next = self.next_of_family.entry(ty.family(world, &standing)).or_default();
        if next.is_multiple_of(64) {
            *next = self.infos.len() as u32;
            self.infos.resize_with(self.infos.len() + 64, || None);
        }
        let id = TypeId(*next);
        *next += 1;
        self.infos[id.index()] = Some(Info { ty, standing, constant: None });
        self.ids.insert(ty, id);
        self.enter(world, id, false);
        id
    }

    /// Moves a type that no set holds to another place in the hierarchy.
    pub(super) fn restate(&mut self, world: World, id: TypeId, standing: Standing) {
        self.info(id).standing = standing;
        self.enter(world, id, true);
    }

    /// The lists only name candidates, so a restated type may stay in those of its past.
    fn enter(&mut self, world: World, id: TypeId, is_restated: bool) {
        let Info { ty, ref standing, .. } = *known(&self.infos, id);
        self.splittable.set(id, matches!(standing.rank, Rank::Null | Rank::Application));
        standing
            .supertypes
            .iter()
            .for_each(|&it| self.by_supertype.entry(it).or_default().push(id));
        for (level, mask) in (1..).zip(&mut self.doubtful) {
            mask.set(id, standing.doubt as usize >= level);
        }
        let is_irregular = matches!(ty, Ty::AnyArray | Ty::Pooled);
        self.irregular.extend(is_irregular.then_some(id));
        let mut test = |filter: Filter, sieve| {
            self.sieves[sieve].judge(id, filter.evidently_admits(world, ty, standing));
        };
        if is_irregular || is_restated {
            self.filters.iter().for_each(|(&filter, &mask)| test(filter, mask));
        } else {
            let of_class = |&it| {
                [Filter::Instance, Filter::Members, Filter::Evident, Filter::Except]
                    .map(|of| of(it))
            };
            for filter in standing.supertypes.iter().flat_map(of_class) {
                self.filters.get(&filter).inspect(|&&mask| test(filter, mask));
            }
        }
    }

    pub(super) fn filter(&mut self, world: World, filter: Filter) -> FilterId {
        let Some(class) = filter.class() else { return Self::ANY };
        if let Some(&known) = self.filters.get(&filter) {
            return known;
        }
        let (doubt_needed, is_negated) =
            (filter.doubt_needed(world), filter == Filter::Except(class));
        let mut sieve = Sieve { evident: Mask::default(), doubt_needed, is_negated };
        for &id in self.by_supertype.get(&class).into_iter().flatten().chain(&self.irregular) {
            let Info { ty, standing, .. } = known(&self.infos, id);
            sieve.judge(id, filter.evidently_admits(world, *ty, standing));
        }
        let id = self.sieves.push(sieve);
        self.filters.insert(filter, id);
        id
    }

    /// Follows an edit of the filters' own classes. Gives the types that some now judge otherwise.
    pub(super) fn rejudge(&mut self, world: World) -> Vec<TypeId> {
        let mut changed = Vec::new();
        for (filter, id) in self.filters.clone() {
            let needed = filter.doubt_needed(world);
            if needed != self.sieves[id].doubt_needed {
                let passed = |types: &Self| {
                    let all = (0..types.infos.len().div_ceil(64) as u32).map(Word::full);
                    all.map(|word| types.pass(id, word)).collect::<Vec<_>>()
                };
                let before = passed(self);
                self.sieves[id].doubt_needed = needed;
                for (old, new) in before.into_iter().zip(passed(self)) {
                    changed.extend(Word { bits: old.bits ^ new.bits, ..old }.types());
                }
            }
        }
        changed
    }

    #[inline]
    fn doubtful_for(&self, sieve: &Sieve) -> Option<&Mask> {
        Some(&self.doubtful[sieve.doubt_needed? as usize - 1]).filter(|it| !it.words.is_empty())
    }

    /// The part of `word` that passes.
    #[inline]
    pub(super) fn pass(&self, filter: FilterId, word: Word) -> Word {
        if filter == Self::ANY {
            return word;
        }
        let sieve = &self.sieves[filter];
        let doubtful = self.doubtful_for(sieve).map_or(0, |it| it.word(word.index));
        let evident = sieve.evident.word(word.index) ^ if sieve.is_negated { !0 } else { 0 };
        word.and(evident | doubtful | u64::from(word.index == 0))
    }

    /// The indices of the words that may pass, apart from null's.
    #[inline]
    fn range(&self, filter: FilterId) -> Range<u32> {
        let sieve = &self.sieves[filter];
        if filter == Self::ANY || sieve.is_negated {
            return 0..u32::MAX;
        }
        let own = sieve.evident.span();
        match self.doubtful_for(sieve).map(Mask::span) {
            Some(shared) => own.start.min(shared.start)..own.end.max(shared.end),
            None => own,
        }
    }

    /// The indices below `limit` of the words that may pass, ascending.
    #[inline]
    pub(super) fn span(&self, filter: FilterId, limit: usize) -> impl Iterator<Item = u32> + use<> {
        let (range, limit) = (self.range(filter), limit as u32);
        (0..limit.min(1)).chain(range.start.max(1)..range.end.min(limit))
    }

    /// Visits what passes of some ascending words.
    #[inline]
    pub(super) fn for_each_passed(
        &self,
        filter: FilterId,
        words: &[Word],
        mut visit: impl FnMut(Word),
    ) {
        let mut test = |&word: &Word| {
            let passed = self.pass(filter, word);
            if !passed.is_empty() {
                visit(passed);
            }
        };
        if filter == Self::ANY || words.len() <= FEW_WORDS {
            return words.iter().for_each(test);
        }
        let (range, rest) = (self.range(filter), &words[1..]);
        test(&words[0]);
        let inside = rest[rest.partition_point(|it| it.index < range.start)..].iter();
        inside.take_while(|it| it.index < range.end).for_each(test);
    }

    /// The part of `word` that passes and is not null.
    #[inline]
    pub(super) fn pass_objects(&self, filter: FilterId, word: Word) -> Word {
        self.pass(filter, word).and(!u64::from(word.index == 0))
    }

    /// `passed`, and the pool if `word` has it: what that holds is tested later.
    #[inline]
    pub(super) fn or_pooled(passed: Word, word: Word) -> Word {
        let pooled = if word.index == 0 { Word::of(Self::POOLED).bits } else { 0 };
        word.and(passed.bits | pooled)
    }

    /// The types of `word` with a missing supertype.
    #[inline]
    pub(super) fn doubtful(&self, word: Word) -> Word {
        word.and(self.doubtful[0].word(word.index))
    }

    /// The null and application classes of `word`, and the rest.
    #[inline]
    pub(super) fn split(&self, word: Word) -> (Word, Word) {
        let splittable = self.splittable.word(word.index);
        (word.and(splittable), word.and(!splittable))
    }

    pub(super) fn ty(&self, id: TypeId) -> Ty {
        known(&self.infos, id).ty
    }

    pub(super) fn standing(&self, id: TypeId) -> &Standing {
        &known(&self.infos, id).standing
    }

    pub(super) fn info(&mut self, id: TypeId) -> &mut Info {
        self.infos[id.index()].as_mut().expect("the number is in use")
    }

    pub(super) fn all(&self) -> impl Iterator<Item = (TypeId, Ty)> {
        (0..).zip(&self.infos).filter_map(|(id, info)| Some((TypeId(id), info.as_ref()?.ty)))
    }
}

#[inline]
fn known(infos: &[Option<Info>], id: TypeId) -> &Info {
    infos[id.index()].as_ref().expect("the number is in use")
}
