//! Edits that are collected while a body is analysed, and applied together.

use quadra_ir::{BlockId, Body, Const, EntityRef, Op, Operand, QuadId, Reg};

/// Edits to a body in SSA form. Collecting them leaves the body and its analyses as they are.
#[derive(Debug, Default)]
pub struct Edits {
    values: Vec<Option<Operand>>,
    removed: Vec<bool>,
    jumps: Vec<(BlockId, BlockId)>,
}

impl Edits {
    /// Removes a quad whose result is unused, with its exception edges.
    pub fn remove(&mut self, body: &Body, quad: QuadId) {
        self.removed.resize(body.quad_bound(), false);
        self.removed[quad.index()] = true;
    }

    /// Makes every use of `reg` read `value`.
    pub fn substitute(&mut self, body: &Body, reg: Reg, value: Operand) {
        self.values.resize(body.reg_bound(), None);
        self.values[reg.index()] = Some(value);
    }

    /// Removes a quad, and makes every use of its result read `value`.
    pub fn replace(&mut self, body: &Body, quad: QuadId, value: Operand) {
        body[quad].result.inspect(|&result| self.substitute(body, result, value));
        self.remove(body, quad);
    }

    /// Removes the branch or switch that ends `block`, which then falls into `target`.
    pub fn decide(&mut self, body: &Body, block: BlockId, target: BlockId) {
        self.remove(body, body.last_quad(block).expect("the block ends in a test"));
        self.jumps.push((block, target));
    }

    /// What `operand` will be once the edits so far are applied.
    #[inline]
    pub fn resolve(&self, mut operand: Operand) -> Operand {
        while let Some(value) = operand.reg().and_then(|reg| *self.values.get(reg.index())?) {
            operand = value;
        }
        operand
    }

    /// Whether the quad is to go.
    #[inline]
    pub fn is_removed(&self, quad: QuadId) -> bool {
        self.removed.get(quad.index()) == Some(&true)
    }

    /// Applies the edits, drops the blocks that they cut off, and says whether anything changed.
    pub fn apply(self, body: &mut Body) -> bool {
        let (mut changed, mut lost_edges) = (false, false);
        if !self.removed.is_empty() {
            changed = body.retain_quads(|id, quad| {
                lost_edges |= self.is_removed(id) && quad.ends_block();
                !self.is_removed(id)
            });
        }
        for &(block, target) in &self.jumps {
            body[block].next = Some(target);
        }
        if lost_edges {
            body.remove_unreachable_blocks();
        }
        for index in 0..if self.values.is_empty() { 0 } else { body.layout().len() } {
            let block = body.layout()[index];
            for position in 0..body[block].quads.len() {
                body.edit_operands(body[block].quads[position], |operand| {
                    let value = self.resolve(*operand);
                    changed |= value != *operand;
                    *operand = value;
                });
            }
        }
        changed
    }
}

/// The one block that the branch or switch at the end of `block` can go to, given the operands that
/// `constant` knows.
pub(crate) fn decided_successor(
    body: &Body,
    block: BlockId,
    constant: impl Fn(Operand) -> Option<Const>,
) -> Option<BlockId> {
    match body[body.last_quad(block)?].op {
        Op::Branch { target, .. } if body[block].next == Some(target) => Some(target),
        Op::Branch { cond, lhs, rhs, target } => match cond.fold(constant(lhs)?, constant(rhs)?)? {
            true => Some(target),
            false => body[block].next,
        },
        Op::Switch { value, ref cases, default } => match constant(value) {
            Some(Const::Int(key)) => {
                Some(cases.iter().find(|it| it.0 == key).map_or(default, |it| it.1))
            }
            _ => cases.iter().all(|case| case.1 == default).then_some(default),
        },
        _ => None,
    }
}
