//! The quads of each instruction.

use quadra_ir::{
    BinaryOp, CallKind, Cond, Const, DynamicSite, FieldAccess, Kind, Loadable, Op, Operand, Type,
};

use super::{Lifter, label_of};
use crate::bytecode::{Instruction, Position, words};
use crate::draft::Label;
use crate::dynamic;
use crate::error::{Parsed, malformed};

impl Lifter<'_> {
    #[inline(always)]
    pub(super) fn lift_instruction(&mut self, instruction: Instruction) -> Parsed<()> {
        let constants = self.subject.constants;
        let pushed = match instruction {
            Instruction::PushNull => Operand::NULL,
            Instruction::Push(Kind::Long, value) => i64::from(value).into(),
            Instruction::Push(Kind::Float, value) => f32::from(value).into(),
            Instruction::Push(Kind::Double, value) => f64::from(value).into(),
            Instruction::Push(_, value) => i32::from(value).into(),
            Instruction::LoadConstant { index, is_wide } => self.constant(index, is_wide)?,
            Instruction::Load(..) => self.variable().into(),
            Instruction::ArrayLoad(element) => {
                let (index, array) = (self.pop(Kind::Int)?, self.pop(Kind::Ref)?);
                self.draft.array_load(element, array, index)
            }
            Instruction::ArrayLength => {
                let array = self.pop_dereferenced()?;
                self.draft.define(Kind::Int, Op::ArrayLength { array })
            }
            Instruction::Unary(op, kind) => {
                let value = self.pop(kind)?;
                self.draft.define(op.result_kind(kind).unwrap_or(kind), Op::Unary { op, value })
            }
            Instruction::New(index) => self.new_object(index)?,
            Instruction::NewPrimitiveArray(letter) => {
                self.new_array(Type::from_letter(letter).unwrap_or(Type::Int))?
            }
            Instruction::NewArray(index) => self.new_array(Type::Object(
                constants.program.class_ref_name(constants.class_ref(index)?),
            ))?,
            Instruction::NewMultiArray { index, dimensions } => {
                self.new_multi_array(index, dimensions.into())?
            }
            Instruction::Cast(index) => {
                let value = self.pop(Kind::Ref)?;
                self.draft.cast(constants.class_ref(index)?, value)
            }
            Instruction::InstanceOf(index) => {
                let value = self.pop(Kind::Ref)?;
                self.draft.instance_of(constants.class_ref(index)?, value)
            }
            Instruction::Binary(op, kind) => return self.binary(op, kind),
            Instruction::Field(access, index) => return self.field(access, index),
            Instruction::Invoke(kind, index) => return self.invoke(kind, index),
            Instruction::InvokeDynamic(index) => return self.invoke_dynamic(index),
            Instruction::Store(kind, _) => return self.store(kind),
            Instruction::Increment { by, .. } => return self.increment(by),
            Instruction::Pop { words } => return self.discard(words),
            Instruction::Dup { words, under } => return self.duplicate(words, under),
            Instruction::Swap => return self.swap(),
            Instruction::ArrayStore(element) => {
                let (value, index, array) =
                    (self.pop(element.kind())?, self.pop(Kind::Int)?, self.pop(Kind::Ref)?);
                self.draft.array_store(element, array, index, value);
                return Ok(());
            }
            Instruction::If { cond, kind, with_zero, target } => {
                let rhs = if with_zero { Const::zero(kind).into() } else { self.pop(kind)? };
                return self.pop(kind).map(|lhs| {
                    self.draft.emit(Op::Branch { cond, lhs, rhs, target: self.label_at(target) })
                });
            }
            Instruction::Switch(index) => return self.switch(index),
            Instruction::Return(kind) => return self.leave_method(kind),
            Instruction::Throw => {
                return self
                    .pop_dereferenced()
                    .map(|exception| self.draft.emit(Op::Throw { exception }));
            }
            Instruction::MonitorEnter => {
                return self
                    .pop_dereferenced()
                    .map(|object| self.draft.emit(Op::MonitorEnter { object }));
            }
            Instruction::MonitorExit => {
                return self
                    .pop_dereferenced()
                    .map(|object| self.draft.emit(Op::MonitorExit { object }));
            }
            // A `goto` is only its block's successor, and subroutines are inlined by now.
            Instruction::Nop | Instruction::Goto(_) | Instruction::Jsr(_) | Instruction::Ret(_) => {
                return Ok(());
            }
        };
        self.stack.push(pushed);
        Ok(())
    }

    /// The instruction after the one being lifted, if that is in the same block.
    #[inline]
    fn following(&self) -> Option<Instruction> {
        (self.position < self.block_end).then(|| self.code.instructions[self.position as usize])
    }

    fn label_at(&self, position: Position) -> Label {
        label_of(self.flow.block_at(position))
    }

    fn pop_dereferenced(&mut self) -> Parsed<Operand> {
        self.pop(Kind::Ref).inspect(|&value| self.draft.null_check(value))
    }

    fn constant(&mut self, index: u16, is_wide: bool) -> Parsed<Operand> {
        let value = match self.subject.constants.loadable(index, &mut self.budget)? {
            Loadable::Value(value) => value.into(),
            constant => {
                let kind = if let Loadable::Dynamic(dynamic) = &constant {
                    dynamic.ty.kind()
                } else {
                    Kind::Ref
                };
                self.draft.define(kind, Op::LoadConstant { constant })
            }
        };
        if is_wide != (words(self.draft.kind(value)) == 2) {
            return Err(malformed!("constant {index} is of the wrong width for the instruction"));
        }
        Ok(value)
    }

    /// A comparison that only a branch reads becomes part of that branch.
    fn binary(&mut self, op: BinaryOp, kind: Kind) -> Parsed<()> {
        let (rhs, lhs) = (self.pop(if op.is_shift() { Kind::Int } else { kind })?, self.pop(kind)?);
        if op.is_comparison()
            && let Some(Instruction::If { cond, kind: Kind::Int, with_zero: true, target }) =
                self.following()
        {
            let holds_for_nan = kind.is_floating() && cond.holds(op.compare(f64::NAN, 0.0), 0);
            let cond: Cond =
                if holds_for_nan { cond.negated(Kind::Int).negated(kind) } else { cond };
            self.draft.emit(Op::Branch { cond, lhs, rhs, target: self.label_at(target) });
            self.position += 1;
        } else {
            self.stack.push(self.draft.binary(op, lhs, rhs));
        }
        Ok(())
    }

    fn switch(&mut self, index: u32) -> Parsed<()> {
        let (value, switch) = (self.pop(Kind::Int)?, &self.code.switches[index as usize]);
        let cases =
            switch.cases.iter().map(|&(key, target)| (key, self.label_at(target))).collect();
        self.draft.emit(Op::Switch { value, cases, default: self.label_at(switch.default) });
        Ok(())
    }

    fn leave_method(&mut self, kind: Option<Kind>) -> Parsed<()> {
        if kind != self.subject.prototype().result.map(Type::kind) {
            return Err(malformed!("the return instruction does not match the method's type"));
        }
        let value = kind.map(|kind| self.pop(kind)).transpose()?;
        self.draft.emit(Op::Return { value });
        Ok(())
    }

    fn new_object(&mut self, index: u16) -> Parsed<Operand> {
        let (class, program) = (self.subject.constants.class_ref(index)?, self.draft.program);
        if program.text(program.class_ref_name(class)).starts_with('[') {
            return Err(malformed!("`new` names an array class"));
        }
        Ok(self.draft.define(Kind::Ref, Op::New { class }))
    }

    fn new_array(&mut self, component: Type) -> Parsed<Operand> {
        let (length, program) = (self.pop(Kind::Int)?, self.draft.program);
        let name = program.array_name(component);
        if program.field_type(program.text(name)).is_none() {
            return Err(malformed!("the array has more dimensions than a JVM allows"));
        }
        Ok(self.draft.new_array(program.class_ref(self.subject.constants.loader, name), length))
    }

    fn new_multi_array(&mut self, index: u16, dimensions: usize) -> Parsed<Operand> {
        let (class, program) = (self.subject.constants.class_ref(index)?, self.draft.program);
        let available = program
            .text(program.class_ref_name(class))
            .bytes()
            .take_while(|&byte| byte == b'[')
            .count();
        if !(1..=available).contains(&dimensions) {
            return Err(malformed!(
                "the instruction allocates {dimensions} dimensions of a class that has {available}"
            ));
        }
        let lengths = self.pop_arguments(false, &vec![Type::Int; dimensions])?;
        lengths.iter().for_each(|&length| self.draft.size_check(length));
        Ok(self.draft.define(Kind::Ref, Op::NewMultiArray { class, lengths }))
    }

    fn field(&mut self, access: FieldAccess, index: u16) -> Parsed<()> {
        let field = self.subject.constants.field_ref(index)?;
        let kind = self.draft.program.field_ref_name(field).ty.kind();
        match access {
            FieldAccess::Get => self
                .pop(Kind::Ref)
                .map(|object| self.stack.push(self.draft.get_field(field, object)))?,
            FieldAccess::Put => {
                let (value, object) = (self.pop(kind)?, self.pop(Kind::Ref)?);
                self.draft.put_field(field, object, value);
            }
            FieldAccess::GetStatic => {
                self.stack.push(self.draft.define(kind, Op::GetStatic { field }))
            }
            FieldAccess::PutStatic => {
                self.pop(kind).map(|value| self.draft.emit(Op::PutStatic { field, value }))?
            }
        }
        Ok(())
    }

    fn invoke(&mut self, kind: CallKind, index: u16) -> Parsed<()> {
        let (method, program) = (self.subject.constants.method_ref(index)?, self.draft.program);
        let name = program.method_ref_name(method);
        let prototype = program.prototype(name.signature.ty);
        let is_allowed = match name.signature.name {
            called if called == program.well_known().init => {
                kind == CallKind::Special && prototype.result.is_none()
            }
            called => called != program.well_known().clinit,
        };
        if !is_allowed || kind.is_dispatched() && name.is_interface != (kind == CallKind::Interface)
        {
            return Err(malformed!(
                "constant {index} is not a method that this instruction can call"
            ));
        }
        let arguments = self.pop_arguments(kind.has_receiver(), &prototype.params)?;
        let result = self.draft.call(kind, method, arguments);
        self.push_result(result);
        Ok(())
    }

    fn invoke_dynamic(&mut self, index: u16) -> Parsed<()> {
        let Self { subject, draft, budget, .. } = self;
        let (site, program): (DynamicSite, _) =
            (subject.constants.call_site(index, budget)?, draft.program);
        let lambda_class = subject.lambdas.class_at(
            subject.constants,
            subject.class(),
            subject.index,
            draft.origin.offset,
        );
        let arguments = self.pop_arguments(false, &program.prototype(site.ty).params)?;
        let before = self.draft.length();
        let result = dynamic::lift_site(
            &mut self.draft,
            self.subject.class(),
            site,
            lambda_class,
            arguments,
        );
        self.push_result(result);
        self.budget.charge((self.draft.length() - before) as usize * 4)
    }

    #[inline]
    fn push_result(&mut self, result: Option<Operand>) {
        let Some(result) = result else { return };
        if matches!(self.following(), Some(Instruction::Pop { .. })) {
            self.draft.drop_result(result);
        }
        self.stack.push(result);
    }
}
