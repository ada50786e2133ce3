//! The quad behind each register.

use quadra_ir::{BlockId, Body, Cond, Const, EntityRef, Op, Operand, QuadId};

/// The one quad that assigns each register of a body in SSA form.
#[derive(Clone, Debug)]
pub struct Definitions(Vec<Option<(QuadId, BlockId)>>);

impl Definitions {
    /// Finds them.
    pub fn new(body: &Body) -> Self {
        let mut places = vec![None; body.reg_bound()];
        for &block in body.layout() {
            for &quad in &body[block].quads {
                if let Some(result) = body[quad].result {
                    places[result.index()] = Some((quad, block));
                }
            }
        }
        Self(places)
    }

    /// The quad and its block; `None` for a constant, a parameter or a newer register.
    #[inline]
    pub fn place(&self, value: impl Into<Operand>) -> Option<(QuadId, BlockId)> {
        *self.0.get(value.into().reg()?.index())?
    }

    /// The quad that gives `value`.
    #[inline]
    pub fn quad(&self, value: impl Into<Operand>) -> Option<QuadId> {
        self.place(value).map(|place| place.0)
    }

    /// The operation that gives `value`.
    #[inline]
    pub fn op<'b>(&self, body: &'b Body, value: impl Into<Operand>) -> Option<&'b Op> {
        self.quad(value).map(|quad| &body[quad].op)
    }

    /// `value`, followed back through moves and casts.
    #[inline]
    pub fn source(&self, body: &Body, mut value: Operand) -> Operand {
        while let Some(Op::Move { value: from } | Op::Cast { value: from, .. }) =
            self.op(body, value)
        {
            value = *from;
        }
        value
    }

    /// If `block` branches on an `instanceof` or `has_class` quad: that quad, the successor where it
    /// holds, and the one where it fails.
    pub fn type_test(&self, body: &Body, block: BlockId) -> Option<(QuadId, BlockId, BlockId)> {
        let Op::Branch { cond, lhs, rhs: Operand::Const(Const::Int(0)), target } =
            body[body.last_quad(block)?].op
        else {
            return None;
        };
        let (test, next) = (self.quad(self.source(body, lhs))?, body[block].next?);
        let is_test = matches!(body[test].op, Op::InstanceOf { .. } | Op::HasClass { .. });
        match cond {
            Cond::Ne if is_test && target != next => Some((test, target, next)),
            Cond::Eq if is_test && target != next => Some((test, next, target)),
            _ => None,
        }
    }
}
