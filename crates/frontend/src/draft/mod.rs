//! A body under construction.
//!
//! Quads are written in any order of blocks, onto provisional registers that may still be renamed.
//! Finishing puts them in the order of the bytecode, and numbers registers, quads and blocks
//! densely in that order.

mod finish;
mod operations;

use std::mem::ManuallyDrop;
use std::ops::Range;

use quadra_ir::{
    BlockId, Cond, EntityRef, Kind, Op, Operand, Origin, PrimaryMap, Program, Reg, Symbol,
};

use self::finish::Outline;
pub(crate) use self::operations::{OBJECT, STRING, Wrapper};

/// Names a piece of a draft. Jumps hold these until the draft is finished.
pub(crate) type Label = BlockId;

/// Ranks a piece after all the blocks of the bytecode.
const LAST_RANK: u32 = u32::MAX;

pub(crate) struct Draft<'p> {
    pub(crate) program: &'p Program,
    /// The origin of the quads written from now on.
    pub(crate) origin: Origin,
    /// The list of handlers of those that may throw.
    pub(crate) handlers: Option<u32>,
    registers: &'p mut PrimaryMap<Reg, Register>,
    quads: &'p mut Vec<DraftQuad>,
    pieces: &'p mut PrimaryMap<Label, Piece>,
    /// The pieces, in the order that they were written. The last is the open one.
    written: &'p mut Vec<Label>,
    outline: &'p mut Outline,
}

/// The memory that a draft is written in, which the next can use again.
#[derive(Default)]
pub(crate) struct Paper {
    registers: PrimaryMap<Reg, Register>,
    quads: Vec<DraftQuad>,
    pieces: PrimaryMap<Label, Piece>,
    written: Vec<Label>,
    outline: Outline,
}

struct Register {
    kind: Kind,
    name: Option<Symbol>,
    role: Role,
    /// The register of the finished body.
    number: Option<Reg>,
}

/// What a register stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    /// A local variable or a parameter.
    Variable,
    /// The result of the quad at this index, and nothing else.
    Result(u32),
    /// A value that several paths assign.
    Merged,
    /// It has been replaced everywhere by another.
    Renamed(Reg),
}

struct DraftQuad {
    result: Option<Reg>,
    op: Op,
    origin: Origin,
    handlers: Option<u32>,
}

/// A run of quads that only its first is jumped to, and only its last jumps from.
#[derive(Clone)]
struct Piece {
    quads: Range<u32>,
    /// Where control goes after the last quad. It takes a `goto` unless that piece ends up next.
    next: Option<Label>,
    /// The origin of that `goto`.
    exit: Origin,
    /// Pieces are laid out by rank, and those of one rank as they were written.
    rank: u32,
    /// Whether it can run, whether anything jumps or throws to it, and its block in the finished
    /// body. Finishing finds these.
    is_reached: bool,
    is_target: bool,
    block: Option<BlockId>,
}

impl<'p> Draft<'p> {
    /// An empty draft. Its entry piece is open.
    pub(crate) fn new(program: &'p Program, paper: &'p mut Paper) -> Self {
        let Paper { registers, quads, pieces, written, outline } = paper;
        registers.clear();
        quads.clear();
        pieces.clear();
        written.clear();

        let origin = Origin::new(0, None);
        let mut draft =
            Draft { program, origin, handlers: None, registers, quads, pieces, written, outline };
        let entry = draft.label();
        draft.open(entry, 0);
        draft
    }

    #[inline]
    pub(crate) fn variable(&mut self, kind: Kind, name: Option<Symbol>) -> Reg {
        self.registers.push(Register { kind, name, role: Role::Variable, number: None })
    }

    /// A register for a value that several paths assign.
    pub(crate) fn merged(&mut self, kind: Kind) -> Reg {
        self.registers.push(Register { kind, name: None, role: Role::Merged, number: None })
    }

    #[inline]
    pub(crate) fn kind(&self, value: Operand) -> Kind {
        match value {
            Operand::Reg(reg) => self.registers[reg].kind,
            Operand::Const(constant) => constant.kind(),
        }
    }

    #[inline]
    pub(crate) fn role(&self, reg: Reg) -> Role {
        self.registers[reg].role
    }

    #[inline]
    pub(crate) fn set_role(&mut self, reg: Reg, role: Role) {
        self.registers[reg].role = role;
    }

    /// The register that `reg` has become. Only results are renamed, and never to results, so one
    /// step is enough.
    #[inline]
    pub(crate) fn current(&self, reg: Reg) -> Reg {
        if let Role::Renamed(new) = self.role(reg) { new } else { reg }
    }

    /// How many quads have been written.
    #[inline]
    pub(crate) fn length(&self) -> u32 {
        self.quads.len() as u32
    }

    /// Writes a quad with no result.
    #[inline(always)]
    pub(crate) fn emit(&mut self, op: Op) {
        self.push(None, op);
    }

    /// Writes a quad whose result is a new register.
    #[inline(always)]
    pub(crate) fn define(&mut self, kind: Kind, op: Op) -> Operand {
        let (result, role) = (self.registers.next_key(), Role::Result(self.length()));
        self.push(Some(result), op);
        self.registers.push(Register { kind, name: None, role, number: None }).into()
    }

    #[inline(always)]
    pub(crate) fn assign(&mut self, result: Reg, op: Op) {
        self.push(Some(result), op);
    }

    #[inline(always)]
    fn push(&mut self, result: Option<Reg>, op: Op) {
        // With nothing to drop if the list cannot grow, the quad is built in its place and not
        // copied there.
        let (op, origin) = (ManuallyDrop::new(op), self.origin);
        self.quads.extend(std::iter::once(op).map(|op| DraftQuad {
            result,
            op: ManuallyDrop::into_inner(op),
            origin,
            handlers: None,
        }));
        if self.handlers.is_some() {
            self.protect_last();
        }
    }

    #[inline(never)]
    fn protect_last(&mut self) {
        if let Some(quad) = self.quads.last_mut().filter(|quad| quad.op.may_throw()) {
            quad.handlers = self.handlers;
        }
    }

    /// Drops the result of the last quad, if that is a call and `value` its result.
    pub(crate) fn drop_result(&mut self, value: Operand) {
        if let Some(DraftQuad { result, op: Op::Call { .. } | Op::CallDynamic { .. }, .. }) =
            self.quads.last_mut()
        {
            result.take_if(|result| Operand::Reg(*result) == value);
        }
    }

    /// Whether any of these quads reads or writes `reg`, or could show it to a handler.
    pub(crate) fn observes(&self, quads: Range<u32>, reg: Reg) -> bool {
        self.quads[quads.start as usize..quads.end as usize].iter().any(|quad| {
            let mut is_seen = quad.handlers.is_some() && self.role(reg) == Role::Variable;
            quad.op.for_each_use(|used| is_seen |= self.current(used) == reg);
            is_seen || quad.result.is_some_and(|result| self.current(result) == reg)
        })
    }

    /// A label for a piece that is written later.
    #[inline]
    pub(crate) fn label(&mut self) -> Label {
        self.pieces.push(Piece {
            quads: 0..0,
            next: None,
            exit: self.origin,
            rank: 0,
            is_reached: false,
            is_target: false,
            block: None,
        })
    }

    /// Starts a piece, once the one before is closed.
    #[inline]
    pub(crate) fn open(&mut self, label: Label, rank: u32) {
        self.pieces[label].quads = self.length()..self.length();
        self.pieces[label].rank = rank;
        self.written.push(label);
    }

    /// Ends the open piece, from which control goes to `next` unless its last quad takes it
    /// elsewhere.
    #[inline]
    pub(crate) fn close(&mut self, next: Option<Label>) -> Label {
        let (label, end) = (self.written[self.written.len() - 1], self.length());
        let piece = &mut self.pieces[label];
        (piece.quads.end, piece.next, piece.exit) = (end, next, self.origin);
        label
    }

    /// Ends the open piece as [`Self::close`] does, and starts `label` right after it.
    pub(crate) fn close_and_open(&mut self, next: Option<Label>, label: Label) {
        let closed = self.close(next);
        self.open(label, self.pieces[closed].rank);
    }

    /// Jumps to `target` if the condition holds, and otherwise goes on in a new piece.
    pub(crate) fn branch(&mut self, cond: Cond, lhs: Operand, rhs: Operand, target: Label) {
        self.emit(Op::Branch { cond, lhs, rhs, target });
        let rest = self.label();
        self.close_and_open(Some(rest), rest);
    }

    /// Opens a piece on the edge from the closed piece `from` to `to`: on its jumps if `is_taken`,
    /// else on its `next`. Gives the number of jumps that it looked at.
    pub(crate) fn open_on_edge(&mut self, from: Label, to: Label, is_taken: bool) -> usize {
        self.origin = self.pieces[from].exit;
        let (middle, mut jumps) = (self.label(), 0);
        if is_taken {
            self.quads[self.pieces[from].quads.end as usize - 1].op.for_each_target_mut(|target| {
                jumps += 1;
                *target = if *target == to { middle } else { *target };
            });
        } else {
            self.pieces[from].next = Some(middle);
        }
        self.open(middle, if is_taken { LAST_RANK } else { self.pieces[from].rank });
        jumps
    }

    fn entry(&self) -> Label {
        Label::new(0)
    }
}
