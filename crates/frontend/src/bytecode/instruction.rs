//! The instruction set, with the variants of each opcode folded into one.

use quadra_ir::{BinaryOp, CallKind, Cond, Element, FieldAccess, Kind, UnaryOp};

/// An index into a method's instructions. It is not a bytecode offset.
pub(crate) type Position = u32;

/// A method's instructions and exception table.
#[derive(Default)]
pub(crate) struct Bytecode {
    pub(crate) instructions: Vec<Instruction>,
    /// The bytecode offset of each instruction. Copies of a subroutine share theirs.
    pub(crate) offsets: Vec<u16>,
    /// The positions of the instructions that jump or leave the method, ascending.
    pub(super) exits: Vec<Position>,
    pub(crate) switches: Vec<Switch>,
    pub(super) protected: Vec<Protected>,
    pub(super) has_subroutines: bool,
}

/// One instruction. Each `index` is into the constant pool.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(8))]
pub(crate) enum Instruction {
    Nop,
    PushNull,
    /// Pushes a small whole number as this kind.
    Push(Kind, i16),
    LoadConstant {
        index: u16,
        is_wide: bool,
    },
    Load(Kind, u16),
    Store(Kind, u16),
    Increment {
        slot: u16,
        by: i16,
    },
    ArrayLoad(Element),
    ArrayStore(Element),
    Pop {
        words: u8,
    },
    /// Copies the top `words`, and puts the copy `under` more words.
    Dup {
        words: u8,
        under: u8,
    },
    Swap,
    Unary(UnaryOp, Kind),
    Binary(BinaryOp, Kind),
    /// Compares two values, or one with zero or null.
    If {
        cond: Cond,
        kind: Kind,
        with_zero: bool,
        target: Position,
    },
    Goto(Position),
    Jsr(Position),
    Ret(u16),
    /// Holds an index into [`Bytecode::switches`].
    Switch(u32),
    Return(Option<Kind>),
    Throw,
    Field(FieldAccess, u16),
    Invoke(CallKind, u16),
    InvokeDynamic(u16),
    New(u16),
    /// Holds the descriptor letter of the elements.
    NewPrimitiveArray(u8),
    NewArray(u16),
    NewMultiArray {
        index: u16,
        dimensions: u8,
    },
    ArrayLength,
    Cast(u16),
    InstanceOf(u16),
    MonitorEnter,
    MonitorExit,
}

/// The table of a `tableswitch` or `lookupswitch`. Its keys ascend.
#[derive(Clone)]
pub(crate) struct Switch {
    pub(crate) cases: Vec<(i32, Position)>,
    pub(crate) default: Position,
}

/// One row of the exception table.
#[derive(Clone, Copy)]
pub(super) struct Protected {
    pub(super) start: Position,
    pub(super) end: Position,
    pub(super) handler: Position,
    /// The pool index of the class caught, or 0 for all.
    pub(super) class: u16,
}

/// How many local slots or stack words a value takes.
#[inline]
pub(crate) fn words(kind: Kind) -> u8 {
    if matches!(kind, Kind::Long | Kind::Double) { 2 } else { 1 }
}

impl Instruction {
    /// Whether the next instruction can run after this one.
    #[inline]
    pub(crate) fn falls_through(self) -> bool {
        !matches!(
            self,
            Self::Goto(_) | Self::Ret(_) | Self::Switch(_) | Self::Return(_) | Self::Throw
        )
    }

    /// The local slot that it reads or writes, with the kind of the value there.
    #[inline]
    pub(super) fn local(self) -> Option<(u16, Kind)> {
        match self {
            Self::Load(kind, slot) | Self::Store(kind, slot) => Some((slot, kind)),
            Self::Increment { slot, .. } => Some((slot, Kind::Int)),
            _ => None,
        }
    }
}

impl Bytecode {
    /// Empties it, and makes room for this many instructions.
    pub(super) fn reset(&mut self, capacity: usize) {
        self.instructions.clear();
        self.instructions.reserve(capacity);
        self.offsets.clear();
        self.offsets.reserve(capacity);
        self.exits.clear();
        self.switches.clear();
        self.protected.clear();
        self.has_subroutines = false;
    }

    #[inline(always)]
    pub(super) fn push(&mut self, instruction: Instruction, offset: u16) {
        if !instruction.falls_through()
            || matches!(instruction, Instruction::If { .. } | Instruction::Jsr(_))
        {
            self.exits.push(self.end());
        }
        self.instructions.push(instruction);
        self.offsets.push(offset);
    }

    /// The position after the last instruction.
    #[inline]
    pub(crate) fn end(&self) -> Position {
        self.instructions.len() as Position
    }

    /// The handler of each row of the exception table.
    pub(crate) fn handlers(&self) -> impl Iterator<Item = Position> {
        self.protected.iter().map(|row| row.handler)
    }

    /// Visits the places that `instruction` jumps to. The subroutine of a `jsr` is not among them.
    #[inline]
    pub(crate) fn for_each_target(
        &self,
        instruction: Instruction,
        mut visit: impl FnMut(Position),
    ) {
        match instruction {
            Instruction::If { target, .. } | Instruction::Goto(target) => visit(target),
            Instruction::Switch(index) => {
                let switch = &self.switches[index as usize];
                visit(switch.default);
                switch.cases.iter().rev().for_each(|&(_, target)| visit(target));
            }
            _ => {}
        }
    }

    /// Visits every position that the instruction at `position` names, so that it can be replaced.
    #[inline]
    pub(super) fn for_each_target_mut(
        &mut self,
        position: usize,
        mut visit: impl FnMut(&mut Position),
    ) {
        match &mut self.instructions[position] {
            Instruction::If { target, .. }
            | Instruction::Goto(target)
            | Instruction::Jsr(target) => visit(target),
            Instruction::Switch(index) => {
                let switch = &mut self.switches[*index as usize];
                visit(&mut switch.default);
                switch.cases.iter_mut().for_each(|(_, target)| visit(target));
            }
            _ => {}
        }
    }
}
