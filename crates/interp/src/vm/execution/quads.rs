//! The slow path: the whole meaning of each quad that can fail, link, allocate or wait. It patches
//! the instruction so that the handlers can do the next time alone.

use quadra_ir::{ClassId, Link, Linked, MethodId, Op, Operand, Quad, QuadId};

use super::driver::Next;
use crate::code::{Lowered, Phase, Point, Span, Target};
use crate::exec::{Frame, Instr, Pc, Source, arithmetic, control, objects};
use crate::vm::{Res, Unwind, Vm};
use crate::word::{Ref, Word};

/// The quad that the slow path runs.
#[derive(Clone, Copy)]
pub(in crate::vm) struct At<'c> {
    pub frame: Frame,
    pub pc: Pc,
    pub lowered: &'c Lowered,
    pub span: &'c Span,
    pub id: QuadId,
    pub quad: &'c Quad,
}

impl At<'_> {
    /// The method that the quad was lifted from.
    pub(in crate::vm) fn method(self) -> MethodId {
        self.lowered.body.origin_method(self.id)
    }

    pub(in crate::vm) fn patch(self, change: impl FnOnce(Instr) -> Instr) {
        self.frame.code().patch(self.pc, change);
    }

    pub(in crate::vm) fn result(self, value: impl Word) {
        if let Some(reg) = self.quad.result {
            self.frame.set(self.lowered.slot(reg), value);
        }
    }
}

impl Vm<'_> {
    pub(in crate::vm) fn run_quads(&mut self, lowered: &Lowered, span: &Span) -> Res<Next> {
        let crate::vm::Place { frame, pc, .. } = *self.place();
        for position in span.positions.clone() {
            self.place().point = Point { position, phase: Phase::During };
            let id = lowered.quad_id(position).expect("a span holds quads");
            let at = At { frame, pc, lowered, span, id, quad: &lowered.body[id] };
            match &at.quad.op {
                Op::Call { args, .. } | Op::CallDynamic { args, .. } => {
                    return self.run_call(at, args);
                }
                op if op.is_check() => self.run_check(at)?,
                _ => self.run_quad(at)?,
            }
        }
        self.cpu.latest = span.latest.map_or(0, |slot| frame.get(slot));
        Ok((frame, pc.plus(1)))
    }

    fn run_quad(&mut self, at: At) -> Res<()> {
        match at.quad.op {
            Op::LoadConstant { ref constant } => {
                let word = self.load_constant(constant, at.method())?;
                at.patch(|instr| arithmetic::copy(instr.a, Source::Word(word)));
                at.result(word);
            }
            Op::Cast { value, .. } | Op::InstanceOf { value, .. } => self.test_type(at, value)?,
            Op::HasClass { value, .. } => {
                let class = self.linked_class(at)?;
                let (shape, object) = (self.shape(class), self.operand(at, value)?);
                at.patch(|instr| objects::link_has_class(instr, shape));
                at.result(self.heap.shape_id(object) == shape);
            }
            Op::New { .. } => self.run_new(at)?,
            Op::NewArray { length, .. } => {
                let class = self.linked_class(at)?;
                let (shape, length) = (self.shape(class), self.checked_size(at, length)?);
                let element = self.heap.shapes[shape as usize].element;
                let element = element.ok_or_else(|| self.misused(at))?;
                at.patch(|instr| objects::link_new_array(instr, shape, element));
                at.result(self.new_array(shape, length)?);
            }
            Op::NewMultiArray { ref lengths, .. } => {
                let class = self.linked_class(at)?;
                let lengths = lengths.iter().map(|&length| self.checked_size(at, length));
                let lengths = lengths.collect::<Res<Vec<_>>>()?;
                at.result(self.new_multi_array(class, &lengths)?);
            }
            Op::ArrayLoad { array, index, .. } => self.access_element(at, array, index, None)?,
            Op::ArrayStore { array, index, value, .. } => {
                self.access_element(at, array, index, Some(value))?;
            }
            Op::GetField { object, .. } => self.access_field(at, Some(object), None)?,
            Op::PutField { object, value, .. } => {
                self.access_field(at, Some(object), Some(value))?
            }
            Op::GetStatic { .. } => self.access_field(at, None, None)?,
            Op::PutStatic { value, .. } => self.access_field(at, None, Some(value))?,
            Op::InitClass { .. } => {
                let class = self.linked_class(at)?;
                self.initialize(class)?;
                self.patch_initialized(at, class, |_| control::nothing());
            }
            Op::MonitorEnter { object } => {
                let object = self.checked_object(at, object)?;
                self.lock(object)?;
            }
            Op::MonitorExit { object } => {
                self.checked_object(at, object)?;
                return Err(self.not_owner());
            }
            Op::Throw { exception } => {
                let exception = self.checked_object(at, exception)?;
                return Err(self.rethrow(exception));
            }
            // The handlers leave the others only where a check is missing.
            _ => return Err(self.unchecked(at)),
        }
        Ok(())
    }

    fn test_type(&mut self, at: At, value: Operand) -> Res<()> {
        let (object, is_cast) =
            (self.operand::<Ref>(at, value)?, matches!(at.quad.op, Op::Cast { .. }));
        let mut is_instance = false;
        // Null passes without the class being resolved.
        if !object.is_null() || self.is_loaded_quietly(at) {
            let class = self.linked_class(at)?;
            let shape = self.shape(class);
            let link = if is_cast { objects::link_cast } else { objects::link_instance_of };
            at.patch(|instr| link(instr, shape));
            is_instance = self.is_instance(object, class)?;
            if is_cast && !is_instance && !object.is_null() {
                return Err(self.failed_cast(object, class));
            }
        }
        at.result(if is_cast { object.to_word() } else { is_instance.to_word() });
        Ok(())
    }

    /// Whether the quad links without running code or failing.
    fn is_loaded_quietly(&self, at: At) -> bool {
        self.program.linked(&at.lowered.body, at.id).is_some()
    }

    fn run_new(&mut self, at: At) -> Res<()> {
        let class = self.linked_class(at)?;
        self.initialize(class)?;
        let object = self.instantiate(class)?;
        if !self.has_finalizer(class) {
            let (shape, size) = (self.heap.shape_id(object), self.heap.shape(object).size);
            self.patch_initialized(at, class, |instr| objects::link_new(instr, shape, size));
        }
        at.result(object);
        Ok(())
    }

    pub(in crate::vm) fn linked(&mut self, at: At) -> Res<Target> {
        if let Target::Unlinked = at.span.target.get() {
            if let Op::NewArray { class, .. } = at.quad.op {
                self.link_component(class, at.method())?;
            }
            let target = match (&at.quad.op, at.quad.op.link()) {
                (Op::CallDynamic { site, .. }, _) => self.link_call_site(site, at)?,
                (_, Some(link)) => match (self.link(link, at.method())?, link) {
                    (Linked::Method(method), Link::Method(_, named))
                        if self.program.is_signature_polymorphic(method) =>
                    {
                        self.link_polymorphic(method, named, at.method())?
                    }
                    (Linked::Method(method), _) => Target::Method(method),
                    (Linked::Field(field), _) => Target::Field(field),
                    (Linked::Class(class), _) => Target::Class(class),
                },
                (_, None) => return Err(self.misused(at)),
            };
            at.span.target.set(target);
        }
        Ok(at.span.target.get())
    }

    fn linked_class(&mut self, at: At) -> Res<ClassId> {
        let Target::Class(class) = self.linked(at)? else { return Err(self.misused(at)) };
        Ok(class)
    }

    pub(in crate::vm) fn operand<T: Word>(&mut self, at: At, operand: Operand) -> Res<T> {
        match operand {
            Operand::Reg(reg) => Ok(at.frame.get(at.lowered.slot(reg))),
            Operand::Const(value) => self.constant(value).map(T::from_word),
        }
    }

    /// An operand that a null check should have passed.
    pub(in crate::vm) fn checked_object(&mut self, at: At, operand: Operand) -> Res<Ref> {
        self.operand::<Ref>(at, operand)?.non_null().ok_or_else(|| self.unchecked(at))
    }

    /// An operand that a size check should have passed.
    fn checked_size(&mut self, at: At, operand: Operand) -> Res<u32> {
        u32::try_from(self.operand::<i32>(at, operand)?).map_err(|_| self.unchecked(at))
    }

    #[cold]
    pub(in crate::vm) fn unchecked(&mut self, at: At) -> Unwind {
        self.blame(&at.lowered.body, at.id, "lacks a check that would have failed")
    }

    #[cold]
    pub(in crate::vm) fn misused(&mut self, at: At) -> Unwind {
        self.blame(&at.lowered.body, at.id, "got a value of the wrong type")
    }
}
