//! The instruction for each kind of quad.

use quadra_ir::{BlockId, Cond, Element, Op, Operand, Quad};

use super::Lowering;
use crate::code::Role;
use crate::exec::calls::COPIED_ARGUMENTS;
use crate::exec::objects::Store;
use crate::exec::{HEADER, Instr, Slot, Source, arithmetic, calls, control, objects};
use crate::vm::Res;

impl Lowering<'_, '_> {
    pub(super) fn instruction(&mut self, quad: &Quad) -> Res<()> {
        let result = quad.result.map_or(self.scratch, |reg| self.out.slot(reg));

        let is_observed = self.out.interest.accesses;
        let instr = match quad.op {
            Op::Move { value } => arithmetic::copy(result, self.source(value)?),
            Op::Unary { op, value } => {
                let kind = self.body.kind(value);
                self.require(op.result_kind(kind).is_some())?;
                arithmetic::unary(op, kind, result, self.only(value)?)
            }
            Op::Binary { op, lhs, rhs } => {
                let kind = self.body.kind(lhs);
                self.require(op.result_kind(kind, self.body.kind(rhs)).is_some())?;
                let (lhs, rhs) = match (lhs, rhs) {
                    (Operand::Const(_), Operand::Reg(_)) => (self.source(lhs)?, self.source(rhs)?),
                    _ => self.pair(lhs, rhs)?,
                };
                arithmetic::binary(op, kind, result, lhs, rhs)
            }
            Op::Phi { .. } => return self.refuse("it has a phi quad"),
            Op::NullCheck { value } | Op::ZeroCheck { value } => {
                control::check_nonzero(self.slot(value, 0)?)
            }
            Op::SizeCheck { value } => control::check_size(self.slot(value, 0)?),
            Op::BoundsCheck { array, index } => {
                objects::check_bounds(self.slot(array, 0)?, self.source(index)?)
            }
            Op::StoreCheck { array, value } => {
                objects::check_store(self.slot(array, 0)?, self.slot(value, 1)?)
            }
            Op::Cast { value: object, .. }
            | Op::InstanceOf { value: object, .. }
            | Op::HasClass { value: object, .. }
            | Op::GetField { object, .. } => objects::inspecting(result, self.only(object)?),
            Op::PutField { object, value, .. } => {
                objects::unlinked(result, self.slot(object, 0)?, self.source(value)?)
            }
            Op::NewArray { length: value, .. } | Op::PutStatic { value, .. } => {
                objects::unlinked(result, 0, self.source(value)?)
            }
            Op::LoadConstant { .. }
            | Op::New { .. }
            | Op::NewMultiArray { .. }
            | Op::GetStatic { .. }
            | Op::InitClass { .. }
            | Op::Throw { .. } => objects::unlinked(result, 0, Source::Slot(0)),
            Op::ArrayLength { array } => objects::array_length(result, self.only(array)?),
            Op::ArrayLoad { .. } | Op::ArrayStore { .. } if is_observed => Instr::SLOW,
            Op::ArrayLoad { element, array, index } => {
                let (array, index) = self.pair(array, index)?;
                objects::array_load(element.into(), result, array, index)
            }
            Op::ArrayStore { element, array, index, value } => {
                let (store, array) = (self.store(element), self.slot(array, 0)?);
                objects::array_store(store, array, self.source(index)?, self.source(value)?)
            }
            Op::Call { ref args, .. } | Op::CallDynamic { ref args, .. } => {
                self.call(result, args)?
            }
            Op::MonitorEnter { object } => {
                objects::monitor_enter(self.scratch, self.source(object)?)
            }
            Op::MonitorExit { object } => objects::monitor_exit(self.slot(object, 0)?),
            Op::Catch => control::catch(result),
            Op::Goto { target } => return self.jump(control::goto(), target),
            Op::Branch { cond, lhs, rhs, target } => {
                let branch = self.branch(cond, lhs, rhs)?;
                return self.jump(branch, target);
            }
            Op::Switch { value, ref cases, default } => return self.switch(value, cases, default),
            Op::Return { value } => self.epilogue(value)?,
        };
        self.latest = match quad.op {
            _ if quad.result.is_some() => Some(result),
            Op::NullCheck { .. }
            | Op::BoundsCheck { .. }
            | Op::PutField { .. }
            | Op::ArrayStore { .. } => self.latest,
            _ => None,
        };
        self.emit(Role::Quads, instr);
        Ok(())
    }

    fn store(&mut self, element: Element) -> Store {
        let has_check = |position| matches!(self.quad(position).op, Op::StoreCheck { .. });
        match element {
            _ if self.positions.clone().any(has_check) => Store::Checked,
            Element::Byte => Store::ByteOrBoolean(self.vm.array_shape(quadra_ir::Type::Boolean)),
            _ => Store::Plain(element.into()),
        }
    }

    fn call(&mut self, result: Slot, args: &[Operand]) -> Res<Instr> {
        self.require(args.len() <= usize::from(u8::MAX))?;
        let distance = self.size + HEADER;
        // One more for an appendix.
        self.extent = self.extent.max(distance + args.len() as u32 + 1);
        let mut copied = [0; COPIED_ARGUMENTS];
        for (index, &arg) in args.iter().enumerate() {
            let place = distance as Slot + index as Slot;
            match (self.source(arg)?, copied.get_mut(index)) {
                (Source::Slot(slot), Some(copied)) => *copied = slot,
                (source, copied) => {
                    copied.into_iter().for_each(|copied| *copied = place);
                    self.emit(Role::Helper, arithmetic::copy(place, source));
                }
            }
        }
        Ok(calls::unlinked(result, copied, distance))
    }

    fn epilogue(&mut self, value: Option<Operand>) -> Res<Instr> {
        if let Some(lock) = self.lock {
            self.emit(Role::Unlock, objects::monitor_exit(lock));
        }
        if self.out.interest.activations {
            self.emit(Role::Leave, Instr::SLOW);
        }
        Ok(match value {
            Some(value) => calls::return_value(self.source(value)?),
            None => calls::return_void(),
        })
    }

    fn branch(&mut self, cond: Cond, lhs: Operand, rhs: Operand) -> Res<Instr> {
        let kind = self.body.kind(lhs);
        self.require(cond.applies_to(kind) && kind == self.body.kind(rhs))?;
        let is_latest = matches!(rhs, Operand::Reg(reg) if self.latest == Some(self.out.slot(reg)));
        let swaps = is_latest || matches!(lhs, Operand::Const(_));
        let (cond, lhs, rhs) = if swaps { (cond.swapped(), rhs, lhs) } else { (cond, lhs, rhs) };
        let rhs = match self.source(rhs)? {
            Source::Word(word) if control::fits_branch(kind, word) => Source::Word(word),
            _ => Source::Slot(self.slot(rhs, 1)?),
        };
        Ok(control::branch(cond, kind, self.only(lhs)?, rhs))
    }

    fn switch(&mut self, value: Operand, cases: &[(i32, BlockId)], default: BlockId) -> Res<()> {
        let value = self.slot(value, 0)?;
        self.require(cases.is_sorted_by(|a, b| a.0 < b.0))?;
        let keys = cases
            .first()
            .zip(cases.last())
            .map_or(0..0, |(first, last)| i64::from(first.0)..i64::from(last.0) + 1);
        if keys.end - keys.start <= 3 * cases.len() as i64 + 4 {
            let count = (keys.end - keys.start) as u32;
            self.emit(Role::Quads, control::table_switch(value, keys.start as i32, count));
            let mut cases = cases.iter().peekable();
            for key in keys {
                let case = cases.next_if(|case| i64::from(case.0) == key);
                self.jump(control::goto(), case.map_or(default, |case| case.1))?;
            }
        } else {
            self.emit(Role::Quads, control::lookup_switch(value, cases.len() as u32));
            for &(key, target) in cases {
                self.jump(control::case(key), target)?;
            }
        }
        self.jump(control::goto(), default)
    }

    fn jump(&mut self, instr: Instr, target: BlockId) -> Res<()> {
        self.out.jumps.push((self.instrs.len() as u32, self.out.block_start(target)));
        self.emit(Role::Quads, instr);
        Ok(())
    }
}
