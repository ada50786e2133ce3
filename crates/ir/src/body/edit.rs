//! Edits that keep a body's edges, phi quads and layout consistent.

use cranelift_entity::EntityRef;

use crate::{BlockId, Body, Form, Op, Operand, Origin, Quad, QuadId, Reg};

impl Body {
    /// Adds a quad to `block` at `position`.
    pub fn insert(&mut self, block: BlockId, position: usize, quad: Quad) -> QuadId {
        if quad.ends_block() {
            self.graphs.take();
        }
        let id = self.add_quad(quad);
        self.blocks[block].quads.insert(position, id);
        id
    }

    /// Visits the operands of a quad, for change. Unlike indexing, it keeps the cached graphs.
    #[inline]
    pub fn edit_operands(&mut self, quad: QuadId, edit: impl FnMut(&mut Operand)) {
        self.quads[quad].op.for_each_operand_mut(edit);
    }

    /// Gives a quad another result register, keeping the cached graphs.
    #[inline]
    pub fn set_result(&mut self, quad: QuadId, result: Option<Reg>) {
        self.quads[quad].result = result;
    }

    /// Gives a quad another operation, keeping the cached graphs unless either one jumps.
    #[inline]
    pub fn set_op(&mut self, quad: QuadId, op: Op) {
        if op.is_terminator() || self.quads[quad].op.is_terminator() {
            self.graphs.take();
        }
        self.quads[quad].op = op;
    }

    /// Removes the quads that `keep` refuses, with their exception edges, and says whether there
    /// were any. In SSA form, follow with [`Self::remove_unreachable_blocks`].
    pub fn retain_quads(&mut self, mut keep: impl FnMut(QuadId, &Quad) -> bool) -> bool {
        let (mut removed, mut had_edges) = (false, false);
        for &block in &self.layout {
            self.blocks[block].quads.retain(|&id| {
                let is_kept = keep(id, &self.quads[id]);
                removed |= !is_kept;
                had_edges |= !is_kept && self.quads[id].ends_block();
                is_kept
            });
        }
        if had_edges {
            self.graphs.take();
        }
        removed
    }

    /// Sends each edge out of `block` where `map` says. Phi quads are left as they are.
    pub fn map_edges(&mut self, block: BlockId, mut map: impl FnMut(BlockId) -> BlockId) {
        self[block].next = self[block].next.map(&mut map);
        if let Some(last) = self.last_quad(block) {
            self[last].op.for_each_target_mut(|target| *target = map(*target));
            self[last].handlers.map_targets(map);
        }
    }

    /// Sends the edges from `block` to `old` to `new` instead. Phi quads are left as they are.
    pub fn redirect(&mut self, block: BlockId, old: BlockId, new: BlockId) {
        self.map_edges(block, |target| if target == old { new } else { target });
    }

    /// The phi quads at the start of `block`.
    pub fn phis(&self, block: BlockId) -> &[QuadId] {
        let quads = &self[block].quads;
        let count = quads.iter().take_while(|&&id| matches!(self[id].op, Op::Phi { .. })).count();
        &quads[..count]
    }

    /// Visits the inputs of each phi quad of `block`, for change.
    pub fn edit_phis(
        &mut self,
        block: BlockId,
        mut edit: impl FnMut(&mut Vec<(BlockId, Operand)>),
    ) {
        for &id in &self.blocks[block].quads {
            let Op::Phi { inputs } = &mut self.quads[id].op else { break };
            edit(inputs);
        }
    }

    /// Tells the phi quads of `block` that what came from `old` now comes from `new`.
    pub fn rename_predecessor(&mut self, block: BlockId, old: BlockId, new: BlockId) {
        self.edit_phis(block, |inputs| {
            inputs.iter_mut().filter(|input| input.0 == old).for_each(|input| input.0 = new);
        });
    }

    /// Puts a new empty block, at the end of the layout, on the edges from `from` to `to`, exception
    /// edges included. In canonical form, follow with [`Self::place_jumps`].
    pub fn split_edge(&mut self, from: BlockId, to: BlockId) -> BlockId {
        let middle = self.add_block();
        self[middle].next = Some(to);
        self.redirect(from, to, middle);
        self.rename_predecessor(to, from, middle);
        middle
    }

    /// Moves the quads of `block` from `position` on, and all its edges, to a new block that it
    /// falls into. The last quad must be among those moved if it [ends the block](Quad::ends_block).
    pub fn split_block(&mut self, block: BlockId, position: usize) -> BlockId {
        let rest = self.add_detached_block();
        let at = self.layout.iter().position(|&placed| placed == block);
        self.layout.insert(at.map_or(self.layout.len(), |at| at + 1), rest);
        self[rest].quads = self[block].quads.drain(position..).collect();
        self[rest].next = self[block].next.replace(rest);
        let mut successors = Vec::new();
        self.for_each_edge(rest, |edge| successors.push(edge.to));
        for successor in successors {
            self.rename_predecessor(successor, block, rest);
        }
        rest
    }

    /// Removes the blocks that no path reaches, and the phi inputs of edges that are gone. Says
    /// whether any block was removed.
    pub fn remove_unreachable_blocks(&mut self) -> bool {
        self.graphs();
        let graphs = self.graphs.take().expect("just computed");
        let cfg = &graphs.cfg;
        let before = self.layout.len();
        self.layout.retain(|&block| cfg.is_reachable(block));
        if self.form == Form::Ssa {
            let mut leads_to = vec![None; self.block_bound()];
            for &block in cfg.reverse_postorder() {
                for &source in cfg.predecessors(block) {
                    leads_to[source.index()] = cfg.is_reachable(source).then_some(block);
                }
                self.edit_phis(block, |inputs| {
                    inputs.retain(|(source, _)| leads_to[source.index()] == Some(block));
                });
            }
        }
        let removed = self.layout.len() != before;
        if !removed {
            self.graphs = graphs.into();
        }
        removed
    }

    /// Turns every goto into a fall-through, so that edits need not mind the layout.
    /// [`Self::place_jumps`] brings back those that are needed.
    pub fn drop_jumps(&mut self) {
        for index in 0..self.layout.len() {
            let block = self.layout[index];
            if let Some(last) = self.last_quad(block)
                && let Op::Goto { target } = self[last].op
            {
                self[block].quads.pop();
                self[block].next = Some(target);
            }
        }
    }

    /// Makes each block of a body without phi quads fall only into the one after it, with the fewest
    /// jumps that this layout allows: it drops needless gotos, turns branches round, and adds gotos.
    pub fn place_jumps(&mut self) {
        let old = std::mem::take(self.layout_mut());
        let mut origin = Origin::new(0, None);
        for (index, &block) in old.iter().enumerate() {
            self.layout.push(block);
            let following = old.get(index + 1).copied();
            let last = self.last_quad(block);
            origin = last.map_or(origin, |last| self[last].origin);
            if let Some(last) = last {
                self.prefer_falling(block, last, following);
            }
            let Some(target) = self[block].next.filter(|&next| Some(next) != following) else {
                continue;
            };
            let mut holder = block;
            if last.is_some_and(|last| self[last].ends_block()) {
                holder = self.add_block();
            }
            self[block].next = (holder != block).then_some(holder);
            self.push(holder, Quad::new(None, Op::Goto { target }, origin));
        }
    }

    fn prefer_falling(&mut self, block: BlockId, last: QuadId, following: Option<BlockId>) {
        match (&self[last].op, self[block].next) {
            (&Op::Goto { target }, _) if Some(target) == following => {
                self[block].quads.pop();
                self[block].next = following;
            }
            (&Op::Branch { cond, lhs, rhs, target }, Some(next))
                if Some(target) == following && next != target =>
            {
                let cond = cond.negated(self.kind(lhs));
                self[last].op = Op::Branch { cond, lhs, rhs, target: next };
                self[block].next = following;
            }
            _ => {}
        }
    }
}
