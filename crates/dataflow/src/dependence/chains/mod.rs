//! Use-def and def-use chains, in factored form.

mod build;

use quadra_ir::{Adjacency, BlockId, Body, PrimaryMap, QuadId, Reg, entity_impl};
use rustc_hash::FxHashSet;

use crate::Definition;

/// Names a [`Value`] of one [`Chains`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ValueId(u32);
entity_impl!(ValueId, "value");

/// What a register holds over some part of a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value {
    /// What this definition gave it.
    Defined(Definition),
    /// Any of several values, whose paths meet at this block.
    Merged(Reg, BlockId),
}

impl Value {
    /// The register that holds it.
    pub fn reg(self) -> Reg {
        match self {
            Self::Defined(Definition { reg, .. }) | Self::Merged(reg, _) => reg,
        }
    }
}

/// Links each use of a register in the reachable blocks with the definitions that reach it.
///
/// Listing all the pairs could take quadratic space. So each use reads one [`Value`], and
/// definitions that meet share a merged one, as in SSA form. The body is left as it is.
#[derive(Clone, Debug)]
pub struct Chains {
    values: PrimaryMap<ValueId, Value>,
    results: Adjacency<QuadId, ValueId>,
    reads: Adjacency<QuadId, ValueId>,
    readers: Adjacency<ValueId, QuadId>,
    inputs: Adjacency<ValueId>,
    merges: Adjacency<ValueId>,
}

impl Chains {
    /// The chains of `body`.
    pub fn new(body: &Body) -> Self {
        build::chains(body)
    }

    /// The use-def chain: the sorted definitions of `reg` that `quad` may read.
    pub fn definitions(&self, quad: QuadId, reg: Reg) -> Vec<Definition> {
        let read = self.reads(quad).iter().copied().filter(|&id| self.value(id).reg() == reg);
        let defined = |id| match self.value(id) {
            Value::Defined(definition) => Some(definition),
            Value::Merged(..) => None,
        };
        sorted(closure(read, &self.inputs).filter_map(defined))
    }

    /// The def-use chain: the sorted quads that may read what `definition` assigns.
    pub fn uses(&self, definition: Definition) -> Vec<QuadId> {
        let value = match definition.quad {
            Some(quad) => self.result(quad),
            None => self.values.keys().find(|&id| self.value(id) == Value::Defined(definition)),
        };
        sorted(closure(value, &self.merges).flat_map(|id| self.readers(id)).copied())
    }

    /// One more than the highest index of a value.
    pub fn value_bound(&self) -> usize {
        self.values.len()
    }

    /// What an id stands for.
    pub fn value(&self, id: ValueId) -> Value {
        self.values[id]
    }

    /// The value that `quad` defines.
    pub fn result(&self, quad: QuadId) -> Option<ValueId> {
        self.results.of(quad).first().copied()
    }

    /// The values that `quad` reads.
    pub fn reads(&self, quad: QuadId) -> &[ValueId] {
        self.reads.of(quad)
    }

    /// The quads that read `value` itself.
    pub fn readers(&self, value: ValueId) -> &[QuadId] {
        self.readers.of(value)
    }

    /// The values that `value` merges.
    pub fn inputs(&self, value: ValueId) -> &[ValueId] {
        self.inputs.of(value)
    }

    /// The values that merge `value`.
    pub fn merges(&self, value: ValueId) -> &[ValueId] {
        self.merges.of(value)
    }
}

/// `start`, and all that `links` lead to from there.
fn closure(
    start: impl IntoIterator<Item = ValueId>,
    links: &Adjacency<ValueId>,
) -> impl Iterator<Item = ValueId> {
    let (mut stack, mut seen) = (Vec::from_iter(start), FxHashSet::default());
    std::iter::from_fn(move || {
        let value = std::iter::from_fn(|| stack.pop()).find(|&it| seen.insert(it))?;
        stack.extend(links.of(value));
        Some(value)
    })
}

fn sorted<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut items = Vec::from_iter(items);
    items.sort_unstable();
    items.dedup();
    items
}
