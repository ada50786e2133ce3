//! Which types have a member of each name. Reflection, and a class with a missing supertype, can
//! meet nearly any selector; this tells a word of types at a time that it means nothing to them.

use quadra_ir::Symbol;
use rustc_hash::FxHashMap;

use super::types::Types;
use super::words::Word;
use crate::ty::Ty;
use crate::world::World;

#[derive(Default)]
pub(super) struct Members {
    /// For each word, the types that have been looked at, and the objects of known classes among them.
    indexed: FxHashMap<u32, (u64, u64)>,
    having: FxHashMap<(Symbol, u32), u64>,
}

impl Members {
    /// The objects in `word` whose classes have no member called `name`.
    pub(super) fn lacking(
        &mut self,
        world: World,
        types: &Types,
        word: Word,
        name: Symbol,
    ) -> Word {
        let (seen, objects) = self.indexed.entry(word.index).or_default();
        for ty in word.and(!*seen).types() {
            let (Ty::Object(_), Some(class)) = (types.ty(ty), types.standing(ty).class) else {
                continue;
            };
            *objects |= Word::of(ty).bits;
            for member in world.member_names(class) {
                *self.having.entry((member, word.index)).or_default() |= Word::of(ty).bits;
            }
        }
        *seen |= word.bits;
        word.and(*objects & !self.having.get(&(name, word.index)).copied().unwrap_or(0))
    }
}
