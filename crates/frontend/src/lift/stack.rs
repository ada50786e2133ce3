//! The simulated operand stack, and stores from it into variables.

use std::ops::Range;

use quadra_ir::{BinaryOp, Kind, Op, Operand, Reg, Type};

use super::{Lifter, register_of};
use crate::bytecode::words;
use crate::draft::Role;
use crate::error::{Malformed, Parsed, malformed};

impl Lifter<'_> {
    #[inline]
    pub(super) fn pop(&mut self, expected: Kind) -> Parsed<Operand> {
        let value = self.stack.pop().ok_or_else(underflow)?;
        self.expect(value, expected).map(|()| value)
    }

    #[inline]
    fn expect(&self, value: Operand, expected: Kind) -> Parsed<()> {
        match self.draft.kind(value) {
            found if found == expected => Ok(()),
            found => Err(malformed!("the operand stack holds {found} where {expected} is needed")),
        }
    }

    /// Pops the arguments for `parameters`, and the receiver under them. The receiver comes first.
    #[inline]
    pub(super) fn pop_arguments(
        &mut self,
        has_receiver: bool,
        parameters: &[Type],
    ) -> Parsed<Vec<Operand>> {
        let start = self
            .stack
            .len()
            .checked_sub(parameters.len() + usize::from(has_receiver))
            .ok_or_else(underflow)?;
        let arguments = self.stack[start..].to_vec();
        self.stack.truncate(start);
        let (receiver, rest) = arguments.split_at(usize::from(has_receiver));
        receiver.iter().try_for_each(|&value| self.expect(value, Kind::Ref))?;
        rest.iter().zip(parameters).try_for_each(|(&value, ty)| self.expect(value, ty.kind()))?;
        Ok(arguments)
    }

    /// The index of the lowest value in the `count` words under index `top`.
    #[inline]
    fn below(&self, mut top: usize, mut count: u8) -> Parsed<usize> {
        while count > 0 {
            top = top.checked_sub(1).ok_or_else(underflow)?;
            let half = || {
                malformed!("the instruction takes half of a long or double from the operand stack")
            };
            count = count.checked_sub(words(self.draft.kind(self.stack[top]))).ok_or_else(half)?;
        }
        Ok(top)
    }

    pub(super) fn discard(&mut self, count: u8) -> Parsed<()> {
        self.stack.truncate(self.below(self.stack.len(), count)?);
        Ok(())
    }

    #[inline]
    pub(super) fn duplicate(&mut self, count: u8, under: u8) -> Parsed<()> {
        let top = self.stack.len();
        let copied = self.below(top, count)?;
        // Nearly all are a plain `dup`.
        if (count, under) == (1, 0) {
            self.stack.push(self.stack[copied]);
            return Ok(());
        }
        let place = self.below(copied, under)?;
        self.stack.extend_from_within(copied..);
        self.stack[place..].rotate_right(top - copied);
        Ok(())
    }

    pub(super) fn swap(&mut self) -> Parsed<()> {
        let lower = self.below(self.below(self.stack.len(), 1)?, 1)?;
        self.stack.swap(lower, lower + 1);
        Ok(())
    }

    /// The register of the variable that the instruction being lifted names.
    #[inline]
    pub(super) fn variable(&self) -> Reg {
        register_of(self.variables.at[self.position as usize - 1])
    }

    pub(super) fn store(&mut self, kind: Kind) -> Parsed<()> {
        let (value, variable) = (self.pop(kind)?, self.variable());
        if value == variable.into() {
            return Ok(());
        }
        self.save_old_value(variable)?;
        let is_only_assignment =
            self.variables.all[self.variables.at[self.position as usize - 1] as usize].assignments
                == 1;
        match value.reg() {
            // Nothing can read a variable before its only assignment, so that may as well happen
            // earlier.
            Some(result)
                if is_only_assignment && matches!(self.draft.role(result), Role::Result(_)) =>
            {
                self.rename(result, variable)
            }
            Some(result)
                if self.can_rename(
                    result,
                    variable,
                    self.straight_from..self.draft.length(),
                )? =>
            {
                self.rename(result, variable)
            }
            _ => self.draft.assign(variable, Op::Move { value }),
        }
        Ok(())
    }

    pub(super) fn increment(&mut self, by: i16) -> Parsed<()> {
        let variable = self.variable();
        self.save_old_value(variable)?;
        let (op, amount) =
            if by < 0 { (BinaryOp::Sub, -i32::from(by)) } else { (BinaryOp::Add, by.into()) };
        self.draft.assign(variable, Op::Binary { op, lhs: variable.into(), rhs: amount.into() });
        Ok(())
    }

    /// Before `variable` changes, copies its value if the stack still holds that, as in `a[i++]`.
    fn save_old_value(&mut self, variable: Reg) -> Parsed<()> {
        self.budget.charge(self.stack.len())?;
        if self.stack.contains(&variable.into()) {
            let copy = self
                .draft
                .define(self.draft.kind(variable.into()), Op::Move { value: variable.into() });
            self.replace_on_stack(variable, copy);
        }
        Ok(())
    }

    /// Whether the quad that computed `result` could have assigned `target`, which must hold it
    /// after `straight`.
    pub(super) fn can_rename(
        &mut self,
        result: Reg,
        target: Reg,
        straight: Range<u32>,
    ) -> Parsed<bool> {
        let Role::Result(definition) = self.draft.role(result) else { return Ok(false) };
        if !straight.contains(&definition) {
            return Ok(false);
        }
        self.budget.charge((straight.end - definition) as usize / 4)?;
        Ok(!self.draft.observes(definition + 1..straight.end, target))
    }

    fn rename(&mut self, result: Reg, variable: Reg) {
        self.draft.set_role(result, Role::Renamed(variable));
        self.replace_on_stack(result, variable.into());
    }

    fn replace_on_stack(&mut self, old: Reg, new: Operand) {
        self.stack.iter_mut().filter(|value| **value == old.into()).for_each(|value| *value = new);
    }
}

#[cold]
fn underflow() -> Malformed {
    malformed!("the instruction takes more than the operand stack holds")
}
