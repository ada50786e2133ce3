//! Which instruction pushed each operand, as HotSpot works it out for its messages.

use quadra_ir::{Kind, MethodType, Type};
use rustc_hash::FxHashMap;

use crate::bytecode::{Bytecode, Instruction, Position, words};
use crate::classfile::Constants;
use crate::limits::Budget;

/// The instruction that pushed a stack word, unless paths differ.
type Source = Option<Position>;

/// The state before an instruction.
#[derive(Clone, Default)]
pub(super) struct Frame {
    /// The top is last.
    stack: Vec<Source>,
    /// A bit for each of the first 64 slots that has been stored to.
    written: u64,
}

impl Frame {
    /// The source of the word that is `depth` under the top.
    pub(super) fn source(&self, depth: usize) -> Source {
        *self.stack.iter().rev().nth(depth)?
    }

    /// Whether `slot` may no longer hold what the caller passed.
    pub(super) fn is_written(&self, slot: u16) -> bool {
        slot >= 64 || self.written >> slot & 1 == 1
    }
}

/// The frames known by the time that `goal` is reached. Like HotSpot, this goes through the code in
/// order and stops there, so a later jump back does not blur the answer.
pub(super) fn frames(
    constants: Constants<'_>,
    code: &Bytecode,
    goal: Position,
) -> Option<FxHashMap<Position, Frame>> {
    let caught = Frame { stack: vec![None], written: 0 };
    let mut frames: FxHashMap<_, _> =
        code.handlers().map(|handler| (handler, caught.clone())).collect();
    frames.insert(0, Frame::default());
    let mut budget = Budget::new();
    loop {
        let known = frames.len();
        for (&instruction, position) in code.instructions.iter().zip(0..) {
            budget.charge(1).ok()?;
            let Some(frame) = frames.get(&position) else { continue };
            if position == goal {
                return Some(frames);
            }
            let after = step(constants, instruction, position, frame.clone(), &mut budget)?;
            let mut successors = Vec::new();
            match instruction {
                Instruction::Jsr(subroutine) => successors.push(subroutine),
                _ if instruction.falls_through() => successors.push(position + 1),
                _ => {}
            }
            code.for_each_target(instruction, |target| successors.push(target));
            for successor in successors {
                budget.charge(after.stack.len()).ok()?;
                let frame = frames.entry(successor).or_insert_with(|| after.clone());
                frame.written |= after.written;
                frame
                    .stack
                    .iter_mut()
                    .zip(&after.stack)
                    .for_each(|(old, &new)| *old = old.filter(|_| *old == new));
            }
        }
        if frames.len() == known {
            return None;
        }
    }
}

fn step(
    constants: Constants<'_>,
    instruction: Instruction,
    position: Position,
    mut frame: Frame,
    budget: &mut Budget,
) -> Option<Frame> {
    let top = frame.stack.len();
    match instruction {
        Instruction::Dup { words, under } => {
            let place = top.checked_sub(usize::from(words + under))?;
            frame.stack.extend_from_within(top - usize::from(words)..);
            frame.stack[place..].rotate_right(words.into());
        }
        Instruction::Swap => frame.stack[top.checked_sub(2)?..].reverse(),
        Instruction::Store(kind, slot @ ..64) => frame.written |= ((1 << words(kind)) - 1) << slot,
        _ => {}
    }
    let (popped, pushed) = stack_effect(constants, instruction, budget)?;
    frame.stack.truncate(frame.stack.len().checked_sub(popped)?);
    frame.stack.extend(std::iter::repeat_n(Some(position), pushed));
    Some(frame)
}

/// How many words an instruction pops, and how many new ones it pushes. What a cast gives is not
/// new.
pub(super) fn stack_effect(
    constants: Constants<'_>,
    instruction: Instruction,
    budget: &mut Budget,
) -> Option<(usize, usize)> {
    use Instruction as I;
    let program = constants.program;
    let size = |kind: Kind| usize::from(words(kind));
    let of_call = |ty: MethodType, has_receiver: bool| {
        let (prototype, size) = (program.prototype(ty), |ty: &Type| size(ty.kind()));
        (
            usize::from(has_receiver) + prototype.params.iter().map(size).sum::<usize>(),
            prototype.result.as_ref().map_or(0, size),
        )
    };
    Some(match instruction {
        I::Nop
        | I::Increment { .. }
        | I::Dup { .. }
        | I::Swap
        | I::Goto(_)
        | I::Ret(_)
        | I::Return(_)
        | I::Cast(_) => (0, 0),
        I::PushNull | I::Jsr(_) | I::New(_) => (0, 1),
        I::Push(kind, _) | I::Load(kind, _) => (0, size(kind)),
        I::LoadConstant { is_wide, .. } => (0, 1 + usize::from(is_wide)),
        I::Store(kind, _) => (size(kind), 0),
        I::ArrayLoad(element) => (2, size(element.kind())),
        I::ArrayStore(element) => (2 + size(element.kind()), 0),
        I::Pop { words } => (words.into(), 0),
        I::Unary(op, kind) => (size(kind), size(op.result_kind(kind)?)),
        I::Binary(op, kind) => {
            let rhs = if op.is_shift() { Kind::Int } else { kind };
            (size(kind) + size(rhs), size(op.result_kind(kind, rhs)?))
        }
        I::If { with_zero, .. } => (2 - usize::from(with_zero), 0),
        I::Switch(_) | I::Throw | I::MonitorEnter | I::MonitorExit => (1, 0),
        I::Field(access, index) => {
            let (object, value) = (
                usize::from(!access.is_static()),
                size(program.field_ref_name(constants.field_ref(index).ok()?).ty.kind()),
            );
            if access.is_write() { (object + value, 0) } else { (object, value) }
        }
        I::Invoke(kind, index) => of_call(
            program.method_ref_name(constants.method_ref(index).ok()?).signature.ty,
            kind.has_receiver(),
        ),
        I::InvokeDynamic(index) => of_call(constants.call_site(index, budget).ok()?.ty, false),
        I::NewPrimitiveArray(_) | I::NewArray(_) | I::ArrayLength | I::InstanceOf(_) => (1, 1),
        I::NewMultiArray { dimensions, .. } => (dimensions.into(), 1),
    })
}
