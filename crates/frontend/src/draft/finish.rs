//! Turns a draft into a body.

use quadra_ir::{
    Block, BlockId, Body, EntityRef, Handler, Handlers, MethodId, Op, Operand, PrimaryMap, Quad,
    QuadId, Reg,
};
use smallvec::{SmallVec, smallvec};

use super::{Draft, DraftQuad, Label, Register, Role};

/// Block ids or registers of the body, by those of the draft.
type Renumbering<Id> = SmallVec<[Option<Id>; 64]>;

impl Draft<'_> {
    /// The body of `method`, once every piece is closed. The first `parameters` registers are its
    /// parameters, and the targets in `handler_lists` are labels.
    pub(crate) fn finish(
        mut self,
        method: MethodId,
        parameters: usize,
        handler_lists: &[Vec<Handler>],
    ) -> Body {
        let (layout, is_target) = self.layout(handler_lists);
        let mut numbers: Renumbering<Reg> = smallvec![None; self.registers.len()];
        let mut blocks: Renumbering<BlockId> = smallvec![None; self.pieces.len()];
        let mut writer = Writer {
            body: Body::new(method),
            registers: Registers { provisional: &self.registers, numbers: &mut numbers },
            blocks: &mut blocks,
            block: BlockId::new(0),
            first_quad: 0,
            is_ended: false,
            protected: Vec::new(),
        };
        let gotos = layout
            .windows(2)
            .filter(|pair| self.pieces[pair[0]].next.is_some_and(|next| next != pair[1]))
            .count();
        writer.body.reserve(
            self.registers.len(),
            self.quads.len() + gotos + 1,
            layout.len().saturating_sub(2),
        );
        *writer.body.params_mut() = (0..parameters)
            .map(|index| writer.registers.number(Reg::new(index), &mut writer.body))
            .collect();
        for (index, &label) in layout.iter().enumerate() {
            let piece = &self.pieces[label];
            if is_target[label.index()] {
                writer.start_target(label);
            }
            self.quads[piece.quads.start as usize..piece.quads.end as usize]
                .iter_mut()
                .for_each(|quad| writer.push(quad));
            if let Some(target) = piece.next.filter(|next| layout.get(index + 1) != Some(next)) {
                writer.push(&mut DraftQuad {
                    result: None,
                    op: Op::Goto { target },
                    origin: piece.exit,
                    handlers: None,
                });
            }
        }
        writer.resolve_labels(handler_lists)
    }

    /// The pieces that can run, in order, and for each label whether anything jumps or throws to
    /// it. A handler cannot run if no quad in its range can throw.
    fn layout(&mut self, handler_lists: &[Vec<Handler>]) -> (Vec<Label>, SmallVec<[bool; 64]>) {
        let mut is_reached: SmallVec<[bool; 64]> = smallvec![false; self.pieces.len()];
        let mut is_target = is_reached.clone();
        let mut is_list_reached = vec![false; handler_lists.len()];
        let mut pending: SmallVec<[Label; 32]> = smallvec![self.entry()];
        while let Some(label) = pending.pop() {
            if std::mem::replace(&mut is_reached[label.index()], true) {
                continue;
            }
            let piece = &self.pieces[label];
            let quads = &mut self.quads[piece.quads.start as usize..piece.quads.end as usize];
            pending.extend(piece.next);
            let first_target = pending.len();
            quads
                .last_mut()
                .into_iter()
                .for_each(|last| last.op.for_each_target_mut(|target| pending.push(*target)));
            // All the quads of a piece that have handlers have the same.
            if !handler_lists.is_empty()
                && let Some(list) = quads.iter().find_map(|quad| quad.handlers)
                && !std::mem::replace(&mut is_list_reached[list as usize], true)
            {
                pending.extend(handler_lists[list as usize].iter().map(|handler| handler.target));
            }
            pending[first_target..].iter().for_each(|target| is_target[target.index()] = true);
        }
        let mut layout = std::mem::take(&mut self.written);
        layout.retain(|label| is_reached[label.index()]);
        layout.sort_by_key(|&label| self.pieces[label].rank);
        for (index, &label) in layout.iter().enumerate() {
            if let Some(next) =
                self.pieces[label].next.filter(|next| layout.get(index + 1) != Some(next))
            {
                is_target[next.index()] = true;
            }
        }
        (layout, is_target)
    }
}

/// Gives a draft's registers their final numbers, in the order that they first occur.
struct Registers<'d> {
    provisional: &'d PrimaryMap<Reg, Register>,
    numbers: &'d mut [Option<Reg>],
}

impl Registers<'_> {
    #[inline]
    fn number(&mut self, reg: Reg, body: &mut Body) -> Reg {
        self.numbers[reg.index()].unwrap_or_else(|| self.add(reg, body))
    }

    fn add(&mut self, reg: Reg, body: &mut Body) -> Reg {
        let number = match self.provisional[reg] {
            Register { role: Role::Renamed(new), .. } => self.number(new, body),
            Register { kind, name, .. } => body.add_reg(kind, name),
        };
        *self.numbers[reg.index()].insert(number)
    }
}

struct Writer<'d> {
    body: Body,
    registers: Registers<'d>,
    /// For each label that is a target, its block.
    blocks: &'d mut [Option<BlockId>],
    /// The last block of the body, which gets its quads when it is complete, and the first of
    /// those.
    block: BlockId,
    first_quad: usize,
    /// Whether its last quad ends it.
    is_ended: bool,
    /// The quads that still lack their lists of handlers.
    protected: Vec<(QuadId, u32)>,
}

impl Writer<'_> {
    fn start_target(&mut self, label: Label) {
        if self.block == self.body.entry() || self.body.quad_bound() > self.first_quad {
            self.start_block();
        }
        self.blocks[label.index()] = Some(self.block);
    }

    fn start_block(&mut self) {
        let next = self.body.add_block();
        self.complete_block(Some(next));
        (self.block, self.first_quad, self.is_ended) = (next, self.body.quad_bound(), false);
    }

    fn complete_block(&mut self, following: Option<BlockId>) {
        let quads = (self.first_quad..self.body.quad_bound()).map(QuadId::new);
        let falls_through =
            quads.clone().next_back().is_none_or(|last| self.body[last].op.falls_through());
        self.body[self.block] =
            Block { quads: quads.collect(), next: following.filter(|_| falls_through) };
    }

    /// Moves `quad` into the body.
    #[inline]
    fn push(&mut self, quad: &mut DraftQuad) {
        if self.is_ended {
            self.start_block();
        }
        quad.op.for_each_operand_mut(|operand| {
            if let Operand::Reg(reg) = operand {
                *reg = self.registers.number(*reg, &mut self.body);
            }
        });
        let result = quad.result.map(|reg| self.registers.number(reg, &mut self.body));
        self.is_ended = quad.op.is_terminator() || quad.handlers.is_some();
        let id = self.body.add_quad(Quad::new(
            result,
            std::mem::replace(&mut quad.op, Op::Catch),
            quad.origin,
        ));
        if let Some(list) = quad.handlers {
            self.protected.push((id, list));
        }
    }

    fn resolve_labels(mut self, handler_lists: &[Vec<Handler>]) -> Body {
        self.complete_block(None);
        let block = |label: Label| {
            self.blocks[label.index()].expect("the target of a reachable quad is laid out")
        };
        for index in 0..self.body.block_bound() {
            if let Some(last) = self.body.last_quad(BlockId::new(index)) {
                self.body[last].op.for_each_target_mut(|target| *target = block(*target));
            }
        }
        let mut shared: Vec<Option<Handlers>> = vec![None; handler_lists.len()];
        for &(id, list) in &self.protected {
            let resolve = || {
                handler_lists[list as usize]
                    .iter()
                    .map(|it| Handler { target: block(it.target), ..*it })
                    .collect()
            };
            self.body[id].handlers = shared[list as usize].get_or_insert_with(resolve).clone();
        }
        self.body
    }
}
