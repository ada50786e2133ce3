//! Turns a draft into a body.

use quadra_ir::EntityRef;

use quadra_ir::{BlockId, Body, Handler, Handlers, MethodId, Op, Operand, Quad, QuadId, Reg};
use smallvec::{SmallVec, smallvec};

use super::{Draft, DraftQuad, Label};

/// Block ids or registers of the body, by those of the draft.
type Renumbering<Id> = SmallVec<[Option<Id>; 64]>;

impl Draft<'_> {
    /// The body of `method`, once every piece is closed. The first `parameters` registers are its parameters, and the
    /// targets in `handler_lists` are labels.
    pub(crate) fn finish(
        mut self,
        method: MethodId,
        parameters: usize,
        handler_lists: &[Vec<Handler>],
    ) -> Body {
        let (layout, is_target) = self.layout(handler_lists);
        let mut writer = Writer {
            body: Body::new(method),
            registers: smallvec![None; self.registers.len()],
            blocks: smallvec![None; self.pieces.len()],
            block: BlockId::new(0),
            is_ended: false,
            jumps: SmallVec::new(),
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
        *writer.body.params_mut() =
            (0..parameters).map(|index| writer.register(&self, Reg::new(index))).collect();
        let mut quads = std::mem::take(&mut self.quads);
        for (index, &label) in layout.iter().enumerate() {
            let piece = &self.pieces[label];
            if is_target[label.index()] {
                writer.start_target(label);
            }
            for quad in &mut quads[piece.quads.start as usize..piece.quads.end as usize] {
                writer.push(
                    &self,
                    DraftQuad { op: std::mem::replace(&mut quad.op, Op::Catch), ..*quad },
                );
            }
            if let Some(target) = piece.next.filter(|next| layout.get(index + 1) != Some(next)) {
                writer.push(
                    &self,
                    DraftQuad {
                        result: None,
                        op: Op::Goto { target },
                        origin: piece.exit,
                        handlers: None,
                    },
                );
            }
        }
        writer.resolve_labels(handler_lists)
    }

    /// The pieces that can run, in order, and for each label whether anything jumps or throws to it. A handler cannot
    /// run if no quad in its range can throw.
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

struct Writer {
    body: Body,
    registers: Renumbering<Reg>,
    blocks: Renumbering<BlockId>,
    /// The last block of the body.
    block: BlockId,
    /// Whether its last quad ends it.
    is_ended: bool,
    /// The quads that still hold labels.
    jumps: SmallVec<[QuadId; 32]>,
    /// The quads that still lack their lists of handlers.
    protected: Vec<(QuadId, u32)>,
}

impl Writer {
    fn start_target(&mut self, label: Label) {
        if self.block == self.body.entry() || self.body.last_quad(self.block).is_some() {
            self.start_block();
        }
        self.blocks[label.index()] = Some(self.block);
    }

    fn start_block(&mut self) {
        let previous = std::mem::replace(&mut self.block, self.body.add_block());
        if self.body.last_quad(previous).is_none_or(|last| self.body[last].op.falls_through()) {
            self.body[previous].next = Some(self.block);
        }
        self.is_ended = false;
    }

    #[inline]
    fn push(
        &mut self,
        draft: &Draft<'_>,
        DraftQuad { result, mut op, origin, handlers }: DraftQuad,
    ) {
        if self.is_ended {
            self.start_block();
        }
        op.for_each_operand_mut(|operand| {
            if let Operand::Reg(reg) = operand {
                *reg = self.register(draft, *reg);
            }
        });
        let result = result.map(|reg| self.register(draft, reg));
        let is_terminator = op.is_terminator();
        let id = self.body.push(self.block, Quad::new(result, op, origin));
        self.is_ended = is_terminator || handlers.is_some();
        if is_terminator {
            self.jumps.push(id);
        }
        if let Some(list) = handlers {
            self.protected.push((id, list));
        }
    }

    #[inline]
    fn register(&mut self, draft: &Draft<'_>, provisional: Reg) -> Reg {
        let provisional = draft.current(provisional);
        *self.registers[provisional.index()].get_or_insert_with(|| {
            let register = &draft.registers[provisional];
            self.body.add_reg(register.kind, register.name)
        })
    }

    fn resolve_labels(mut self, handler_lists: &[Vec<Handler>]) -> Body {
        let block = |label: Label| {
            self.blocks[label.index()].expect("the target of a reachable quad is laid out")
        };
        for &id in &self.jumps {
            self.body[id].op.for_each_target_mut(|target| *target = block(*target));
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
