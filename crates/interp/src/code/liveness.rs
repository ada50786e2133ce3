//! Which slots of a frame hold references that it may still use. Only the collector asks, so this
//! is computed for few methods, and no frame needs clearing on entry.

use std::cell::RefCell;

use fixedbitset::FixedBitSet;
use quadra_ir::{BlockId, Kind, Quad};
use rustc_hash::FxHashMap;

use super::{Lowered, Phase, Point};
use crate::exec::Slot;

pub(super) struct Liveness {
    /// For each block, the slots that are live on entry.
    entries: Vec<FixedBitSet>,
    known: RefCell<FxHashMap<Point, Box<[Slot]>>>,
}

impl Lowered {
    /// Visits the slots that hold a live reference at `point`.
    pub(crate) fn for_each_live_reference(&self, point: Point, visit: impl FnMut(Slot)) {
        let liveness = self.liveness.get_or_init(|| self.solve_liveness());
        let mut known = liveness.known.borrow_mut();
        let slots = known.entry(point).or_insert_with(|| {
            let layout = self.body.layout();
            let after = layout.partition_point(|&it| self.block_start(it) <= point.position);
            let live = self.live_from(&liveness.entries, layout[after - 1], point);
            live.ones().map(|slot| slot as Slot).collect()
        });
        slots.iter().copied().for_each(visit);
    }

    fn solve_liveness(&self) -> Liveness {
        let mut entries = vec![FixedBitSet::new(); self.body.block_bound()];
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for &block in self.body.cfg().reverse_postorder().iter().rev() {
                let start = Point { position: self.block_start(block), phase: Phase::Before };
                let live = self.live_from(&entries, block, start);
                let entry = &mut entries[block.as_u32() as usize];
                changed |= !live.is_subset(entry);
                *entry = live;
            }
        }
        Liveness { entries, known: RefCell::default() }
    }

    fn live_from(&self, entries: &[FixedBitSet], block: BlockId, point: Point) -> FixedBitSet {
        let entry = |block: BlockId| &entries[block.as_u32() as usize];
        let mut live = FixedBitSet::new();
        self.body.for_each_edge(block, |edge| {
            if !edge.kind.is_exception() {
                live.union_with(entry(edge.to));
            }
        });
        let skipped = (point.position - self.block_start(block)) as usize;
        for (index, &quad) in self.body[block].quads.iter().enumerate().skip(skipped).rev() {
            let Quad { result, op, handlers, .. } = &self.body[quad];
            let result = result.map(|reg| usize::from(self.slot(reg)));
            if let Some(slot) = result.filter(|&slot| slot < live.len()) {
                live.remove(slot);
            }
            handlers.iter().for_each(|handler| live.union_with(entry(handler.target)));
            if index > skipped || point.phase != Phase::Calling {
                op.for_each_use(|reg| {
                    if self.body.kind(reg) == Kind::Ref {
                        live.grow_and_insert(self.slot(reg).into());
                    }
                });
            }
        }
        live
    }
}
