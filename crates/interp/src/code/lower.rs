//! From quads to instructions. Nothing is linked here: what needs a class starts as an instruction
//! for the slow path, which patches it.

use std::cell::{Cell, OnceCell, RefCell};
use std::ops::Range;
use std::sync::Arc;

use quadra_ir::{BinaryOp, BlockId, Body, Cond, Const, Element, Flags, Form, Op, Operand, Quad};

use super::{Code, Content, Lowered, Role, Span, Target};
use crate::error::Cause;
use crate::exec::calls::COPIED_ARGUMENTS;
use crate::exec::objects::Store;
use crate::exec::{HEADER, Instr, Slot, Source, arithmetic, calls, control, objects};
use crate::observer::Interest;
use crate::vm::{Res, Vm};
use crate::word::Word;

/// The most fuel that a call or a backward jump costs, so that long methods, of which little may
/// run, do not make the clock race.
const MAX_COST: u32 = 32;
/// Leaves room in a slot's 16 bits for a header and 255 arguments.
const MAX_SLOTS: usize = Slot::MAX as usize - 512;
const NO_SLOT: Slot = Slot::MAX;

/// Lowers a body. One that `is_counted` also serves the observer and the profile.
pub(crate) fn lower(vm: &mut Vm, body: Arc<Body>, is_counted: bool) -> Res<Code> {
    let interest = if is_counted { vm.interest(&body) } else { Interest::default() };
    let flags = vm.program.method(body.method()).flags;
    let (slots, mut size) = assign_slots(&body);
    let mut reserve = |count| {
        size += count;
        (count > 0).then_some((size - count) as Slot)
    };
    let scratch = reserve(2).unwrap_or_default();
    let lock = reserve(flags.contains(Flags::SYNCHRONIZED).into());
    let context = reserve((is_counted && vm.options.profile_stacks).into());
    let activation = reserve((interest != Interest::default()).into());
    let lowered = Lowered {
        body: body.clone(),
        is_counted,
        interest,
        context,
        activation,
        quads: body.quads().collect(),
        spans: Vec::new(),
        slots,
        block_starts: block_starts(&body),
        first_instrs: Vec::new(),
        jumps: Vec::new(),
        flow: RefCell::default(),
        liveness: OnceCell::new(),
    };
    let mut lowering = Lowering {
        vm,
        body: &body,
        instrs: Vec::with_capacity(lowered.quads.len() + 1),
        out: lowered,
        positions: 0..0,
        scratch,
        lock,
        size: size as u32,
        extent: size as u32,
    };
    if size > MAX_SLOTS {
        return lowering.refuse(&format!("it has more than {MAX_SLOTS} registers"));
    }
    lowering.prologue(flags)?;
    lowering.quads()?;
    Ok(lowering.finish(flags))
}

/// Numbers the registers that are used, the parameters first.
fn assign_slots(body: &Body) -> (Vec<Slot>, usize) {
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

/// A block that is not in the layout starts where control runs off the end.
fn block_starts(body: &Body) -> Vec<u32> {
    let mut starts = vec![body.quad_count() as u32; body.block_bound()];
    let mut position = 0;
    for &block in body.layout() {
        starts[block.as_u32() as usize] = position;
        position += body[block].quads.len() as u32;
    }
    starts
}

/// Whether the instruction for `op` fails over to the slow path wherever `check` would fail.
fn covers(op: &Op, check: &Op) -> bool {
    match *check {
        Op::NullCheck { value: Operand::Const(Const::String(_)) }
        | Op::SizeCheck { value: Operand::Const(Const::Int(0..)) } => true,
        Op::NullCheck { value } => match op {
            Op::GetField { object, .. }
            | Op::PutField { object, .. }
            | Op::MonitorEnter { object }
            | Op::MonitorExit { object }
            | Op::Throw { exception: object }
            | Op::ArrayLength { array: object }
            | Op::ArrayLoad { array: object, .. }
            | Op::ArrayStore { array: object, .. }
            | Op::BoundsCheck { array: object, .. }
            | Op::StoreCheck { array: object, .. } => *object == value,
            Op::Call { kind, args, .. } => kind.has_receiver() && args.first() == Some(&value),
            _ => false,
        },
        Op::BoundsCheck { array: checked, index: at } => matches!(*op,
            Op::ArrayLoad { array, index, .. } | Op::ArrayStore { array, index, .. }
                if (array, index) == (checked, at)),
        Op::StoreCheck { array: checked, value: stored } => matches!(*op,
            Op::ArrayStore { element: Element::Ref, array, value, .. }
                if (array, value) == (checked, stored)),
        Op::ZeroCheck { value } => matches!(*op,
            Op::Binary { op: BinaryOp::Div | BinaryOp::Rem, rhs, .. } if rhs == value),
        Op::SizeCheck { value } => matches!(*op, Op::NewArray { length, .. } if length == value),
        _ => false,
    }
}

struct Lowering<'l, 'p> {
    vm: &'l mut Vm<'p>,
    body: &'l Body,
    out: Lowered,
    instrs: Vec<Instr>,
    /// The quads that are being lowered.
    positions: Range<u32>,
    /// Two slots for constants that must be in one. The first also takes unused results.
    scratch: Slot,
    lock: Option<Slot>,
    size: u32,
    extent: u32,
}

impl<'l> Lowering<'l, '_> {
    fn prologue(&mut self, flags: Flags) -> Res<()> {
        if let Some(lock) = self.lock {
            let class = self.vm.program.method_class(self.body.method());
            let object = match flags.is_static() {
                true => Source::Word(self.vm.class_lock(class)?.to_word()),
                false => Source::Slot(0),
            };
            self.emit(Role::Lock, objects::monitor_enter(lock, object));
        }
        if self.out.context.or(self.out.activation).is_some() {
            self.emit(Role::Enter, Instr::SLOW);
        }
        Ok(())
    }

    fn quads(&mut self) -> Res<()> {
        let layout = self.body.layout();
        let falls_astray = |(index, &block): (usize, &BlockId)| {
            self.body[block].next.is_some_and(|next| layout.get(index + 1) != Some(&next))
        };
        if self.body.form() != Form::Canonical || layout.iter().enumerate().any(falls_astray) {
            return self.refuse("it is not in canonical form");
        }
        let count = self.out.quads.len() as u32;
        let mut first = 0;
        for (position, is_covered) in (0..).zip(self.covered_checks()) {
            self.out.first_instrs.push(self.instrs.len() as u32);
            if !is_covered {
                self.positions = first..position + 1;
                first = position + 1;
                self.probes(self.quad(position));
                self.instruction(self.quad(position))?;
            }
        }
        self.out.first_instrs.push(self.instrs.len() as u32);
        self.positions = count..count;
        self.emit(Role::End, Instr::SLOW);
        Ok(())
    }

    /// For each position, whether it has a check that a later quad's instruction stands for.
    fn covered_checks(&self) -> Vec<bool> {
        let count = self.out.quads.len();
        let mut covered = vec![false; count];
        if self.out.interest.quads || self.out.context.is_some() {
            return covered;
        }
        let mut is_target = vec![false; count + 1];
        for &block in self.body.layout() {
            self.body.for_each_edge(block, |edge| {
                is_target[self.position(edge.to) as usize] |=
                    edge.kind != quadra_ir::EdgeKind::Next;
            });
        }
        let mut guarded = None;
        for position in (0..count).rev() {
            let op = &self.quad(position as u32).op;
            covered[position] =
                !is_target[position + 1] && guarded.is_some_and(|it| covers(it, op));
            if !covered[position] {
                guarded = Some(op);
            }
        }
        covered
    }

    fn probes(&mut self, quad: &Quad) {
        if let Some(context) = self.out.context {
            self.emit(Role::Helper, control::tick(context, quad.origin.frame.as_u32()));
        }
        if self.out.interest.quads {
            self.emit(Role::Probe, Instr::SLOW);
        }
    }

    fn instruction(&mut self, quad: &Quad) -> Res<()> {
        let result = quad.result.map_or(self.scratch, |reg| self.out.slot(reg));
        let none = Source::Slot(0);
        let is_observed = self.out.interest.accesses;
        let instr = match quad.op {
            Op::Move { value } => arithmetic::copy(result, self.source(value)?),
            Op::Unary { op, value } => {
                let kind = self.body.kind(value);
                self.require(op.result_kind(kind).is_some())?;
                arithmetic::unary(op, kind, result, self.slot(value, 0)?)
            }
            Op::Binary { op, lhs, rhs } => {
                let kind = self.body.kind(lhs);
                self.require(op.result_kind(kind, self.body.kind(rhs)).is_some())?;
                let lhs = match rhs {
                    Operand::Const(_) => Source::Slot(self.slot(lhs, 0)?),
                    Operand::Reg(_) => self.source(lhs)?,
                };
                arithmetic::binary(op, kind, result, lhs, self.source(rhs)?)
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
            | Op::GetField { object, .. } => objects::unlinked(result, self.slot(object, 0)?, none),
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
            | Op::Throw { .. } => objects::unlinked(result, 0, none),
            Op::ArrayLength { array } => objects::array_length(result, self.slot(array, 0)?),
            Op::ArrayLoad { .. } | Op::ArrayStore { .. } if is_observed => Instr::SLOW,
            Op::ArrayLoad { element, array, index } => objects::array_load(
                element.into(),
                result,
                self.slot(array, 0)?,
                self.source(index)?,
            ),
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
        let (cond, lhs, rhs) = match lhs {
            Operand::Const(_) => (cond.swapped(), rhs, lhs),
            Operand::Reg(_) => (cond, lhs, rhs),
        };
        let rhs = match self.source(rhs)? {
            Source::Word(word) if control::fits_branch(kind, word) => Source::Word(word),
            _ => Source::Slot(self.slot(rhs, 1)?),
        };
        Ok(control::branch(cond, kind, self.slot(lhs, 0)?, rhs))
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
        self.out.jumps.push((self.instrs.len() as u32, self.position(target)));
        self.emit(Role::Quads, instr);
        Ok(())
    }

    fn finish(mut self, flags: Flags) -> Code {
        for &(index, target) in &self.out.jumps {
            let distance = self.out.first_instrs[target as usize] as i32 - index as i32;
            let repeated = self.out.spans[index as usize].positions.end.saturating_sub(target);
            let jump = &mut self.instrs[index as usize];
            *jump = control::aim(*jump, distance, repeated.min(MAX_COST));
        }
        Code {
            entries: Cell::new(0),
            extent: self.extent,
            cost: (self.out.quads.len() as u32).clamp(1, MAX_COST),
            instrs: self.instrs.into_iter().map(Cell::new).collect(),
            method: self.body.method(),
            lock: self.lock,
            locks_receiver: self.lock.is_some() && !flags.is_static(),
            content: Content::Quads(Box::new(self.out)),
        }
    }

    fn emit(&mut self, role: Role, instr: Instr) {
        self.instrs.push(instr);
        let (positions, target) = (self.positions.clone(), Cell::new(Target::Unlinked));
        self.out.spans.push(Span { positions, role, target });
    }

    fn source(&mut self, operand: Operand) -> Res<Source> {
        Ok(match operand {
            Operand::Reg(reg) => Source::Slot(self.out.slot(reg)),
            Operand::Const(value) => Source::Word(self.vm.constant(value)?),
        })
    }

    /// A slot with the operand; for a constant, the scratch slot with this index.
    fn slot(&mut self, operand: Operand, scratch: Slot) -> Res<Slot> {
        Ok(match self.source(operand)? {
            Source::Slot(slot) => slot,
            constant => {
                self.emit(Role::Helper, arithmetic::copy(self.scratch + scratch, constant));
                self.scratch + scratch
            }
        })
    }

    fn quad(&self, position: u32) -> &'l Quad {
        &self.body[self.out.quads[position as usize]]
    }

    fn position(&self, block: BlockId) -> u32 {
        self.out.block_starts[block.as_u32() as usize]
    }

    fn require(&mut self, is_well_formed: bool) -> Res<()> {
        if is_well_formed {
            return Ok(());
        }
        let quad = self.out.quads[self.positions.end as usize - 1];
        self.refuse(&format!("the operands of {quad} do not suit it"))
    }

    fn refuse<T>(&mut self, reason: &str) -> Res<T> {
        let method = self.vm.program.show_method(self.body.method());
        Err(self.vm.stop(Cause::IllTyped(format!("{method}: {reason}"))))
    }
}
