//! Sets of types as sparse bit vectors.

use smallvec::SmallVec;

use super::TypeId;

/// Some of 64 consecutive types.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Word {
    pub(super) index: u32,
    pub(super) bits: u64,
}

/// No word is empty, and their indices ascend.
pub(super) type Words = SmallVec<Word, 4>;

impl Word {
    pub(super) fn of(ty: TypeId) -> Self {
        Self { index: ty.0 / 64, bits: 1 << (ty.0 % 64) }
    }

    pub(super) fn full(index: u32) -> Self {
        Self { index, bits: !0 }
    }

    #[inline]
    pub(super) fn and(self, bits: u64) -> Self {
        Self { index: self.index, bits: self.bits & bits }
    }

    #[inline]
    pub(super) fn is_empty(self) -> bool {
        self.bits == 0
    }

    #[inline]
    pub(super) fn types(self) -> impl Iterator<Item = TypeId> {
        let rests = std::iter::successors(Some(self.bits), |&it| Some(it & it.wrapping_sub(1)));
        rests.take_while(|&it| it != 0).map(move |it| TypeId(self.index * 64 + it.trailing_zeros()))
    }
}

pub(super) fn bits_at(words: &[Word], index: u32) -> u64 {
    words.binary_search_by_key(&index, |it| it.index).map_or(0, |at| words[at].bits)
}

pub(super) fn contains(words: &[Word], ty: TypeId) -> bool {
    let word = Word::of(ty);
    bits_at(words, word.index) & word.bits != 0
}

/// Sorts and merges, and gives the length that is left.
pub(super) fn normalize(words: &mut [Word]) -> usize {
    words.sort_unstable_by_key(|it| it.index);
    let mut length = 0;
    for at in 0..words.len() {
        if length > 0 && words[length - 1].index == words[at].index {
            words[length - 1].bits |= words[at].bits;
        } else {
            words[length] = words[at];
            length += 1;
        }
    }
    length
}

pub(super) fn normalized(mut words: Words) -> Words {
    let length = normalize(&mut words);
    words.truncate(length);
    words
}
