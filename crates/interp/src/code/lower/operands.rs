//! Where instructions find their operands.

use quadra_ir::{Body, Operand};

use super::Lowering;
use crate::code::Role;
use crate::exec::{Slot, Source, arithmetic};
use crate::vm::Res;

const NO_SLOT: Slot = Slot::MAX;

/// Numbers the registers that are used, the parameters first.
pub(super) fn assign_slots(body: &Body) -> (Vec<Slot>, usize) {
    let mut slots = vec![NO_SLOT; body.reg_bound()];
    let mut count = body.params().len();
    for (slot, reg) in body.params().iter().enumerate() {
        slots[reg.as_u32() as usize] = slot as Slot;
    }
    let mut assign = |reg: quadra_ir::Reg| {
        let slot = &mut slots[reg.as_u32() as usize];
        if *slot == NO_SLOT {
            *slot = count as Slot;
            count += 1;
        }
    };
    for quad in body.quads() {
        body[quad].op.for_each_use(&mut assign);
        body[quad].result.into_iter().for_each(&mut assign);
    }
    (slots, count)
}

impl Lowering<'_, '_> {
    pub(super) fn source(&mut self, operand: Operand) -> Res<Source> {
        Ok(match operand {
            Operand::Reg(reg) => Source::Slot(self.out.slot(reg)),
            Operand::Const(value) => Source::Word(self.vm.constant(value)?),
        })
    }

    /// A slot with the operand; for a constant, the scratch slot with this index.
    pub(super) fn slot(&mut self, operand: Operand, scratch: Slot) -> Res<Slot> {
        Ok(match self.source(operand)? {
            Source::Slot(slot) => slot,
            constant => {
                self.emit(Role::Helper, arithmetic::copy(self.scratch + scratch, constant));
                self.scratch + scratch
            }
        })
    }

    /// The quickest way to a slot's word. No helper may be emitted between this and its use.
    pub(super) fn quickest(&self, slot: Slot) -> Source {
        if self.latest == Some(slot) { Source::Latest } else { Source::Slot(slot) }
    }

    /// An instruction's one operand, which it cannot take as a constant.
    pub(super) fn only(&mut self, operand: Operand) -> Res<Source> {
        self.slot(operand, 0).map(|slot| self.quickest(slot))
    }

    /// Two operands, of which the first is no constant, and one at most is the latest result.
    pub(super) fn pair(&mut self, first: Operand, second: Operand) -> Res<(Source, Source)> {
        Ok(match (self.only(first)?, self.source(second)?) {
            (first @ Source::Slot(_), Source::Slot(second)) => (first, self.quickest(second)),
            pair => pair,
        })
    }
}
