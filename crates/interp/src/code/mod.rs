//! A method as the interpreter runs it: instructions, and the way back from each to its quads.

mod flow;
mod liveness;
mod lower;
mod typing;

use std::cell::{Cell, OnceCell, RefCell};
use std::ops::Range;
use std::sync::Arc;

use quadra_ir::{BlockId, Body, CallKind, ClassId, FieldId, MethodId, Quad, QuadId, Reg};

use self::flow::Flow;
use self::liveness::Liveness;
pub(crate) use self::lower::lower;
pub(crate) use self::typing::{Misuse, find_misuses};
use crate::exec::{Instr, Pc, Slot};
use crate::natives::Native;
use crate::observer::Interest;
use crate::word::Ref;

/// The lowered form of one method.
#[repr(C)]
pub(crate) struct Code {
    /// How often it was entered.
    pub entries: Cell<u64>,
    /// The words that a frame needs, with the arguments of its calls.
    pub extent: u32,
    /// The fuel that a call costs.
    pub cost: u32,
    instrs: Box<[Cell<Instr>]>,
    pub method: MethodId,
    /// For a synchronized method, the slot that holds what it locked.
    pub lock: Option<Slot>,
    /// Whether its first instruction locks the first argument.
    pub locks_receiver: bool,
    pub content: Content,
}

pub(crate) enum Content {
    Quads(Box<Lowered>),
    /// Its one instruction calls the function, if there is one, on the frame's first slots.
    Native {
        function: Option<Native>,
        references: Box<[Slot]>,
    },
}

/// What the slow path knows about a body. A position is an index into its quads in layout order.
pub(crate) struct Lowered {
    pub body: Arc<Body>,
    /// Whether its quads count, which they do unless the library's start-up runs them.
    pub is_counted: bool,
    pub interest: Interest,
    /// The slot for the calling context that a profile counts in.
    pub context: Option<Slot>,
    /// The slot for the number that an observer knows the activation by.
    pub activation: Option<Slot>,
    /// The operands whose classes are tested as it runs, sorted by quad.
    pub doubts: Vec<Misuse>,
    quads: Vec<QuadId>,
    /// One for each instruction.
    spans: Vec<Span>,
    slots: Vec<Slot>,
    /// For each block, its first position.
    block_starts: Vec<u32>,
    /// For each position, the first instruction that serves it.
    first_instrs: Vec<u32>,
    /// Each jump's instruction, and the position that it leads to.
    jumps: Vec<(u32, u32)>,
    flow: RefCell<Flow>,
    liveness: OnceCell<Liveness>,
}

/// The quads that one instruction stands for: perhaps some checks, and the quad that they guard.
pub(crate) struct Span {
    pub positions: Range<u32>,
    pub role: Role,
    /// The slot whose word the next instruction may take for the latest result.
    pub latest: Option<Slot>,
    pub target: Cell<Target>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// It runs its quads.
    Quads,
    /// It prepares the next instruction, and never needs the slow path.
    Helper,
    /// It locks for a synchronized method.
    Lock,
    /// It unlocks for a synchronized method.
    Unlock,
    /// It tells the observer or the profile of a new activation.
    Enter,
    /// It tells the observer that the activation returns.
    Leave,
    /// It tells the observer of the next quad.
    Probe,
    /// It tests the next quad's [doubtful](Lowered::doubts) operands.
    Guard,
    /// Control has run off the end of the body.
    End,
}

/// What an instruction's last quad was linked to.
#[derive(Clone, Copy)]
pub(crate) enum Target {
    Unlinked,
    Class(ClassId),
    Field(FieldId),
    Method(MethodId),
    /// A method of the library's that stands in for the call, with any appendix as a last argument.
    Adapter {
        method: MethodId,
        appendix: Ref,
    },
    /// What the receiver, a method handle, enters.
    Handle,
    /// The method that the last argument names.
    Member(CallKind),
}

/// Where a frame is among its quads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Point {
    pub position: u32,
    pub phase: Phase,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Phase {
    /// The quad has not begun, and does not count yet.
    Before,
    /// The slow path runs the quad.
    During,
    /// The quad has called, and no longer needs its operands.
    Calling,
}

impl Code {
    pub(crate) fn native(
        method: MethodId,
        function: Option<Native>,
        parameters: usize,
        references: Box<[Slot]>,
    ) -> Self {
        Self {
            entries: Cell::new(0),
            extent: parameters as u32,
            cost: 1,
            instrs: Box::new([Cell::new(Instr::SLOW)]),
            method,
            lock: None,
            locks_receiver: false,
            content: Content::Native { function, references },
        }
    }

    #[inline(always)]
    pub(crate) fn start(&self) -> Pc {
        Pc::start(&self.instrs)
    }

    #[inline]
    pub(crate) fn index(&self, pc: Pc) -> usize {
        pc.index_in(&self.instrs)
    }

    /// Replaces the instruction at `pc` by what `change` makes of it.
    pub(crate) fn patch(&self, pc: Pc, change: impl FnOnce(Instr) -> Instr) {
        self.instrs[self.index(pc)].update(change);
    }

    #[inline]
    pub(crate) fn lowered(&self) -> Option<&Lowered> {
        match &self.content {
            Content::Quads(lowered) => Some(lowered),
            Content::Native { .. } => None,
        }
    }

    /// The point of a frame that is about to run the instruction at `pc`.
    pub(crate) fn point_before(&self, pc: Pc) -> Point {
        let position = self.lowered().map_or(0, |it| it.spans[self.index(pc)].positions.start);
        Point { position, phase: Phase::Before }
    }

    /// The point of a frame whose instruction at `pc` has called.
    #[inline]
    pub(crate) fn point_calling(&self, pc: Pc) -> Point {
        let position = self.lowered().map_or(0, |it| it.spans[self.index(pc)].positions.end - 1);
        Point { position, phase: Phase::Calling }
    }
}

impl Lowered {
    pub(crate) fn doubts_of(&self, quad: QuadId) -> &[Misuse] {
        let from = &self.doubts[self.doubts.partition_point(|it| it.quad < quad)..];
        &from[..from.partition_point(|it| it.quad == quad)]
    }

    #[inline]
    pub(crate) fn span(&self, index: usize) -> &Span {
        &self.spans[index]
    }

    /// The quad at a position; `None` past the end.
    #[inline]
    pub(crate) fn quad_id(&self, position: u32) -> Option<QuadId> {
        self.quads.get(position as usize).copied()
    }

    #[inline]
    pub(crate) fn quad(&self, position: u32) -> Option<&Quad> {
        self.quad_id(position).map(|id| &self.body[id])
    }

    fn block_start(&self, block: BlockId) -> u32 {
        self.block_starts[block.as_u32() as usize]
    }

    #[inline]
    pub(crate) fn slot(&self, reg: Reg) -> Slot {
        self.slots[reg.as_u32() as usize]
    }
}
