//! Copy propagation, constant folding, algebraic identities and value numbering, in one walk down
//! the dominator tree.
//!
//! A computation, check or test that a dominating one has already made is not made again. Nothing
//! moves, and no path gains a quad. Uses of a cast's result read its operand, so that each object
//! has one name; the cast stays.

mod algebra;
mod numbering;

use quadra_ir::{BlockId, Body, Const, EntityRef, Linked, Op, Operand, QuadId, Type};

use self::algebra::{Simpler, simpler};
use self::numbering::Numbering;
use crate::analysis::{Definitions, Points};
use crate::edit::{Edits, decided_successor};
use crate::{Context, library};

pub(crate) fn run(body: &mut Body, cx: &Context) -> bool {
    let points = Points::new(body);
    let mut walk = Walk {
        cx,
        definitions: Definitions::new(body),
        numbering: Numbering::new(body),
        exits: vec![Exits::Unseen; body.block_bound()],
        phis: Vec::new(),
        edits: Edits::default(),
        changed: false,
        points: &points,
    };
    for &block in points.order() {
        walk.block(body, block);
    }
    // The inputs along back edges are only now known.
    while walk.settle_phis(body) {}
    walk.edits.apply(body) | walk.changed
}

/// The edges that can be taken out of a block.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Exits {
    Unseen,
    None,
    Only(BlockId),
    All,
}

struct Walk<'a> {
    cx: &'a Context<'a>,
    points: &'a Points,
    definitions: Definitions,
    numbering: Numbering,
    exits: Vec<Exits>,
    phis: Vec<(BlockId, QuadId)>,
    edits: Edits,
    changed: bool,
}

impl Walk<'_> {
    fn block(&mut self, body: &mut Body, block: BlockId) {
        let enters = |&from: &BlockId| {
            self.is_taken(from, block)
                && from != block
                && !self.points.strictly_dominates(block, from)
        };
        if block != body.entry() && !body.cfg().predecessors(block).iter().any(enters) {
            self.exits[block.index()] = Exits::None;
            return;
        }
        self.exits[block.index()] = Exits::All;
        for position in 0..body[block].quads.len() {
            let quad = body[block].quads[position];
            if matches!(body[quad].op, Op::Phi { .. }) {
                if !self.merge_phi(body, block, quad) {
                    self.phis.push((block, quad));
                }
                continue;
            }
            body.edit_operands(quad, |operand| {
                let value = self.edits.resolve(*operand);
                self.changed |= std::mem::replace(operand, value) != value;
            });
            self.quad(body, block, position, quad);
        }
    }

    fn quad(&mut self, body: &mut Body, block: BlockId, position: usize, quad: QuadId) {
        while let Some(simpler) = simpler(body, &self.definitions, &body[quad].op) {
            match simpler {
                Simpler::Value(value) => return self.edits.replace(body, quad, value),
                Simpler::Nothing => return self.edits.remove(body, quad),
                Simpler::Op(op) => body.set_op(quad, op),
            }
            self.changed = true;
        }
        let point = self.points.at(block, position);
        match body[quad].op {
            Op::Branch { .. } | Op::Switch { .. } => {
                let known = decided_successor(body, block, Operand::constant);
                if let Some(to) =
                    known.or_else(|| self.numbering.outcome(body, self.points, block, point))
                {
                    self.edits.decide(body, block, to);
                    self.exits[block.index()] = Exits::Only(to);
                }
            }
            Op::GetStatic { .. } => {
                if let Some(value) = self.constant_flag(body, quad) {
                    self.edits.replace(body, quad, value.into());
                }
            }
            _ => {
                let earlier =
                    self.numbering.earlier(body, self.cx, self.points, (block, quad, point));
                let value = match body[quad].op {
                    Op::Cast { value, .. } => Some(value),
                    _ => earlier.and_then(|earlier| body[earlier].result).map(Operand::from),
                };
                if let Some((result, value)) = body[quad].result.zip(value) {
                    self.edits.substitute(body, result, value);
                }
                if earlier.is_some() {
                    self.edits.remove(body, quad);
                }
            }
        }
    }

    fn constant_flag(&self, body: &Body, quad: QuadId) -> Option<Const> {
        let (program, Op::GetStatic { field }) = (self.cx.program(), &body[quad].op) else {
            return None;
        };
        let is_flag = program.field_ref_name(*field).ty == Type::Boolean;
        match is_flag.then(|| self.cx.linked(body, quad))?? {
            Linked::Field(field) => library::constant_flag(program, field),
            _ => None,
        }
    }

    fn is_taken(&self, from: BlockId, to: BlockId) -> bool {
        match self.exits[from.index()] {
            Exits::Unseen | Exits::All => true,
            Exits::Only(only) => only == to,
            Exits::None => false,
        }
    }

    /// Replaces a phi quad that can give only one value.
    fn merge_phi(&mut self, body: &Body, block: BlockId, quad: QuadId) -> bool {
        let Op::Phi { inputs } = &body[quad].op else { return false };
        let taken = inputs.iter().filter(|input| self.is_taken(input.0, block));
        // A cycle with two entries may have lost both. Its values would then be defined by themselves.
        let is_seen = |from: BlockId| from != block && self.exits[from.index()] != Exits::Unseen;
        if !taken.clone().any(|input| is_seen(input.0)) {
            return false;
        }
        let mut values =
            taken.map(|it| self.edits.resolve(it.1)).filter(|it| it.reg() != body[quad].result);
        let only = values.next().filter(|&first| values.all(|value| value == first));
        only.inspect(|&value| self.edits.replace(body, quad, value)).is_some()
    }

    /// Also merges the phi quads of one block that have the same inputs.
    fn settle_phis(&mut self, body: &Body) -> bool {
        const MOST_COMPARED: usize = 16;
        let all = std::mem::take(&mut self.phis);
        for &(block, quad) in &all {
            if self.merge_phi(body, block, quad) {
                continue;
            }
            let mut siblings =
                self.phis.iter().rev().take(MOST_COMPARED).take_while(|it| it.0 == block);
            match siblings
                .find(|it| self.are_twins(body, it.1, quad))
                .and_then(|it| body[it.1].result)
            {
                Some(twin) => self.edits.replace(body, quad, twin.into()),
                None => self.phis.push((block, quad)),
            }
        }
        self.phis.len() < all.len()
    }

    fn are_twins(&self, body: &Body, a: QuadId, b: QuadId) -> bool {
        let (Op::Phi { inputs: a }, Op::Phi { inputs: b }) = (&body[a].op, &body[b].op) else {
            return false;
        };
        a.iter()
            .zip(b)
            .all(|(a, b)| a.0 == b.0 && self.edits.resolve(a.1) == self.edits.resolve(b.1))
    }
}
