//! Turns a draft into a body.

use std::ops::Range;

use quadra_ir::{
    Block, BlockId, Body, EntityRef, Handler, Handlers, Kind, MethodId, Op, Operand, PrimaryMap,
    Quad, QuadId, Reg, Symbol,
};
use smallvec::SmallVec;

use super::{Draft, Label, Register, Role};

/// What finishing finds out before there is a body to put it in.
#[derive(Default)]
pub(super) struct Outline {
    /// The kind and name of each final register.
    registers: Vec<(Kind, Option<Symbol>)>,
    /// The first quad of each block but the entry.
    block_starts: Vec<usize>,
    /// The quads that have handlers, and their lists.
    protected: Vec<(QuadId, u32)>,
}

impl Draft<'_> {
    /// The body of `method`, once every piece is closed. The first `parameters` registers are its
    /// parameters, and the targets in `handler_lists` are labels.
    pub(crate) fn finish(
        mut self,
        method: MethodId,
        parameters: usize,
        handler_lists: &[Vec<Handler>],
    ) -> Body {
        self.outline.registers.clear();
        self.outline.block_starts.clear();
        self.outline.protected.clear();
        self.mark_reached(handler_lists);
        let length = self.lay_out();
        let params = (0..parameters).map(|it| self.outline.number(Reg::new(it), self.registers));
        let params = params.collect();
        let quads = self.move_quads(length);
        let Outline { registers, block_starts, .. } = &*self.outline;
        let mut body = Body::with_quads(method, quads, registers.len(), block_starts.len() + 1);
        registers.iter().for_each(|&(kind, name)| _ = body.add_reg(kind, name));
        *body.params_mut() = params;
        self.add_blocks(&mut body);
        self.add_handlers(&mut body, handler_lists);
        body
    }

    /// Marks the pieces that can run, and those that anything jumps or throws to. A handler cannot
    /// run if no quad in its range can throw.
    fn mark_reached(&mut self, handler_lists: &[Vec<Handler>]) {
        let mut is_list_reached = vec![false; handler_lists.len()];
        let mut pending: SmallVec<Label, 32> = SmallVec::new();
        pending.push(self.entry());
        while let Some(label) = pending.pop() {
            let piece = &mut self.pieces[label];
            if std::mem::replace(&mut piece.is_reached, true) {
                continue;
            }
            let quads = &mut self.quads[piece.quads.start as usize..piece.quads.end as usize];
            if let Some(next) = piece.next {
                pending.push(next);
            }
            let first_target = pending.len();
            if let Some(last) = quads.last_mut() {
                last.op.for_each_target_mut(|target| pending.push(*target));
            }
            // All the quads of a piece that have handlers have the same.
            if !handler_lists.is_empty()
                && let Some(list) = quads.iter().find_map(|quad| quad.handlers)
                && !std::mem::replace(&mut is_list_reached[list as usize], true)
            {
                pending.extend(handler_lists[list as usize].iter().map(|handler| handler.target));
            }
            pending[first_target..].iter().for_each(|&target| self.pieces[target].is_target = true);
        }
    }

    /// Leaves in `written` the pieces that can run, in their final order, and in each `next` only a
    /// target that takes a `goto`. Gives the number of quads.
    fn lay_out(&mut self) -> usize {
        let Self { written: layout, pieces, .. } = self;
        layout.retain(|&label| pieces[label].is_reached);
        layout.sort_by_key(|&label| pieces[label].rank);
        let mut length = 0;
        for (index, &label) in layout.iter().enumerate() {
            let piece = &mut pieces[label];
            piece.next.take_if(|next| layout.get(index + 1) == Some(next));
            length += piece.quads.len();
            if let Some(next) = piece.next {
                pieces[next].is_target = true;
                length += 1;
            }
        }
        length
    }

    /// Takes out the quads in their final order and with their final registers, and outlines the
    /// blocks.
    fn move_quads(&mut self, length: usize) -> Vec<Quad> {
        let Self { registers, quads, pieces, written: layout, outline, .. } = self;
        let mut moved = Vec::with_capacity(length);
        // Whether the last quad ends its block.
        let mut is_ended = false;
        for &label in &**layout {
            let piece = &mut pieces[label];
            if piece.is_target {
                if outline.block_starts.last() != Some(&moved.len()) {
                    outline.block_starts.push(moved.len());
                }
                (piece.block, is_ended) = (Some(BlockId::new(outline.block_starts.len())), false);
            }
            let quads = &mut quads[piece.quads.start as usize..piece.quads.end as usize];
            for (quad, index) in quads.iter_mut().zip(moved.len()..) {
                if is_ended {
                    outline.block_starts.push(index);
                }
                quad.op.for_each_operand_mut(|operand| {
                    if let Operand::Reg(reg) = operand {
                        *reg = outline.number(*reg, registers);
                    }
                });
                if let Some(reg) = &mut quad.result {
                    *reg = outline.number(*reg, registers);
                }
                is_ended = quad.handlers.is_some();
                if let Some(list) = quad.handlers {
                    outline.protected.push((QuadId::new(index), list));
                }
            }
            is_ended |= quads.last().is_some_and(|last| last.op.is_terminator());
            moved.extend(quads.iter_mut().map(|quad| {
                Quad::new(quad.result, std::mem::replace(&mut quad.op, Op::Catch), quad.origin)
            }));
            if let Some(target) = piece.next {
                if std::mem::replace(&mut is_ended, true) {
                    outline.block_starts.push(moved.len());
                }
                moved.push(Quad::new(None, Op::Goto { target }, piece.exit));
            }
        }
        moved
    }

    /// Also turns the labels in jumps into blocks.
    fn add_blocks(&self, body: &mut Body) {
        let (mut block, mut start) = (body.entry(), 0);
        for following in self.outline.block_starts.iter().copied().map(Some).chain([None]) {
            let end = following.unwrap_or(body.quad_bound());
            let mut next = following.map(|_| body.add_block());
            let later = next.unwrap_or(block);
            if start < end {
                let last = &mut body[QuadId::new(end - 1)].op;
                last.for_each_target_mut(|target| *target = self.block_of(*target));
                next = next.filter(|_| last.falls_through());
            }
            body[block] = Block { quads: quad_ids(start..end), next };
            (block, start) = (later, end);
        }
    }

    fn add_handlers(&self, body: &mut Body, handler_lists: &[Vec<Handler>]) {
        let mut shared: Vec<Option<Handlers>> = vec![None; handler_lists.len()];
        for &(id, list) in &self.outline.protected {
            let handlers = handler_lists[list as usize].iter();
            let resolved = handlers.map(|it| Handler { target: self.block_of(it.target), ..*it });
            body[id].handlers =
                shared[list as usize].get_or_insert_with(|| resolved.collect()).clone();
        }
    }

    fn block_of(&self, label: Label) -> BlockId {
        self.pieces[label].block.expect("the target of a reachable quad is laid out")
    }
}

impl Outline {
    /// A draft's registers get their final numbers in the order that they first occur.
    #[inline]
    fn number(&mut self, reg: Reg, provisional: &mut PrimaryMap<Reg, Register>) -> Reg {
        provisional[reg].number.unwrap_or_else(|| self.add(reg, provisional))
    }

    fn add(&mut self, reg: Reg, provisional: &mut PrimaryMap<Reg, Register>) -> Reg {
        let number = match provisional[reg] {
            Register { role: Role::Renamed(new), .. } => self.number(new, provisional),
            Register { kind, name, .. } => {
                self.registers.push((kind, name));
                Reg::new(self.registers.len() - 1)
            }
        };
        *provisional[reg].number.insert(number)
    }
}

/// `SmallVec` collects several times slower than this.
#[inline]
fn quad_ids(range: Range<usize>) -> SmallVec<QuadId, 4> {
    let first_four = std::array::from_fn(|index| QuadId::new(range.start + index));
    match range.len() {
        length @ ..=4 => SmallVec::inline_with_length(first_four, length),
        _ => range.map(QuadId::new).collect(),
    }
}
