//! Method bodies: registers, quads, blocks and their layout.

mod cfg;
mod dominators;
mod edit;
mod loops;

use std::ops::{Index, IndexMut};
use std::sync::OnceLock;

use cranelift_entity::PrimaryMap;
use smallvec::SmallVec;

pub use self::cfg::{Cfg, Edge, EdgeKind};
pub use self::dominators::Dominators;
pub use self::loops::{Loop, Loops};
use crate::{BlockId, FrameId, Kind, MethodId, Operand, Origin, Quad, QuadId, Reg, Symbol};

/// The code of one method. Index it by [`QuadId`] or [`BlockId`].
///
/// Tables only grow: a quad is removed by taking it out of its block, and a block by taking it out
/// of the layout. Any mutable access drops the cached graphs, so they cannot go stale.
#[derive(Clone, Debug)]
pub struct Body {
    form: Form,
    params: Vec<Reg>,
    regs: PrimaryMap<Reg, Register>,
    quads: PrimaryMap<QuadId, Quad>,
    blocks: PrimaryMap<BlockId, Block>,
    layout: Vec<BlockId>,
    frames: PrimaryMap<FrameId, Frame>,
    graphs: OnceLock<Box<Graphs>>,
}

/// The rules that a body follows, beyond those that hold for all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Form {
    /// No phi quads, and a block falls only into the one after it in the layout. Only this form
    /// runs.
    Canonical,
    /// Each register has one definition. The layout is free: a block may fall into any other.
    Ssa,
}

/// A straight run of quads.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Block {
    /// The quads, in order. There may be none.
    pub quads: SmallVec<QuadId, 4>,
    /// Where control falls after the last quad; `None` after a goto, switch, return or throw.
    pub next: Option<BlockId>,
}

/// One activation whose code is in a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Frame {
    /// The method that the code was lifted from.
    pub method: MethodId,
    /// The call that was inlined; `None` for the body's own method.
    pub call: Option<Origin>,
}

#[derive(Clone, Copy, Debug)]
struct Register {
    kind: Kind,
    name: Option<Symbol>,
}

#[derive(Clone, Debug)]
struct Graphs {
    cfg: Cfg,
    dominators: OnceLock<Dominators>,
    loops: OnceLock<Loops>,
}

impl Body {
    /// A canonical body with an empty entry block.
    pub fn new(method: MethodId) -> Self {
        Self::with_quads(method, Vec::new(), 0, 4)
    }

    /// [`Self::new`], with these quads, which are not yet in any block, and with room for this many
    /// registers and blocks.
    pub fn with_quads(method: MethodId, quads: Vec<Quad>, regs: usize, blocks: usize) -> Self {
        let mut body = Self {
            form: Form::Canonical,
            params: Vec::new(),
            regs: PrimaryMap::with_capacity(regs),
            quads: quads.into(),
            blocks: PrimaryMap::with_capacity(blocks),
            layout: Vec::with_capacity(blocks),
            frames: vec![Frame { method, call: None }].into(),
            graphs: OnceLock::new(),
        };
        body.add_block();
        body
    }

    /// Makes room for this many more registers, quads and blocks.
    pub fn reserve(&mut self, regs: usize, quads: usize, blocks: usize) {
        self.regs.reserve(regs);
        self.quads.reserve(quads);
        self.blocks.reserve(blocks);
        self.layout.reserve(blocks);
    }

    /// The method that this is the body of.
    #[inline]
    pub fn method(&self) -> MethodId {
        self.frames[FrameId::ROOT].method
    }

    /// The form that the body claims, and the verifier checks.
    pub fn form(&self) -> Form {
        self.form
    }

    /// Claims another form. It converts nothing.
    pub fn set_form(&mut self, form: Form) {
        self.form = form;
    }

    /// The registers that hold the arguments on entry, any receiver first.
    #[inline]
    pub fn params(&self) -> &[Reg] {
        &self.params
    }

    /// The parameter registers, for change.
    pub fn params_mut(&mut self) -> &mut Vec<Reg> {
        &mut self.params
    }

    /// Adds a register, with its source name if it has one.
    #[inline]
    pub fn add_reg(&mut self, kind: Kind, name: Option<Symbol>) -> Reg {
        self.regs.push(Register { kind, name })
    }

    /// Adds a register as the next parameter.
    pub fn add_param(&mut self, kind: Kind, name: Option<Symbol>) -> Reg {
        let reg = self.add_reg(kind, name);
        self.params.push(reg);
        reg
    }

    /// Every register, used or not.
    pub fn regs(&self) -> impl ExactSizeIterator<Item = Reg> + use<> {
        self.regs.keys()
    }

    /// One more than the highest register index.
    #[inline]
    pub fn reg_bound(&self) -> usize {
        self.regs.len()
    }

    /// The kind of a register or other operand.
    #[inline]
    pub fn kind(&self, operand: impl Into<Operand>) -> Kind {
        match operand.into() {
            Operand::Reg(reg) => self.regs[reg].kind,
            Operand::Const(value) => value.kind(),
        }
    }

    /// The source variable that a register stands for. Names need not be unique.
    #[inline]
    pub fn reg_name(&self, reg: Reg) -> Option<Symbol> {
        self.regs[reg].name
    }

    /// Gives a register another name.
    pub fn set_reg_name(&mut self, reg: Reg, name: Option<Symbol>) {
        self.regs[reg].name = name;
    }

    pub(crate) fn set_kind(&mut self, reg: Reg, kind: Kind) {
        self.regs[reg].kind = kind;
    }

    /// The block where execution starts. No edge leads to it.
    #[inline]
    pub fn entry(&self) -> BlockId {
        self.layout[0]
    }

    /// The body's blocks, in order, the entry first.
    #[inline]
    pub fn layout(&self) -> &[BlockId] {
        &self.layout
    }

    /// The layout, for reordering or removing blocks. Follow with [`Self::place_jumps`].
    pub fn layout_mut(&mut self) -> &mut Vec<BlockId> {
        self.graphs.take();
        &mut self.layout
    }

    /// Adds an empty block at the end of the layout.
    #[inline]
    pub fn add_block(&mut self) -> BlockId {
        let block = self.add_detached_block();
        self.layout.push(block);
        block
    }

    /// Adds an empty block that is not yet in the layout.
    #[inline]
    pub fn add_detached_block(&mut self) -> BlockId {
        self.graphs.take();
        self.blocks.push(Block::default())
    }

    /// One more than the highest block index.
    #[inline]
    pub fn block_bound(&self) -> usize {
        self.blocks.len()
    }

    /// Adds a quad that is not yet in any block.
    #[inline]
    pub fn add_quad(&mut self, quad: Quad) -> QuadId {
        self.quads.push(quad)
    }

    /// Adds a quad at the very end of `block`.
    #[inline]
    pub fn push(&mut self, block: BlockId, quad: Quad) -> QuadId {
        let id = self.add_quad(quad);
        self[block].quads.push(id);
        id
    }

    /// The body's quads, in layout order.
    pub fn quads(&self) -> impl DoubleEndedIterator<Item = QuadId> + Clone + '_ {
        self.layout.iter().flat_map(|&block| self[block].quads.iter().copied())
    }

    /// How many quads the body has.
    pub fn quad_count(&self) -> usize {
        self.layout.iter().map(|&block| self[block].quads.len()).sum()
    }

    /// One more than the highest quad index, removed quads included.
    #[inline]
    pub fn quad_bound(&self) -> usize {
        self.quads.len()
    }

    /// The last quad of a block: the only one that can jump or have handlers.
    #[inline]
    pub fn last_quad(&self, block: BlockId) -> Option<QuadId> {
        self[block].quads.last().copied()
    }

    /// The body's own activation, or an inlined one.
    #[inline]
    pub fn frame(&self, frame: FrameId) -> Frame {
        self.frames[frame]
    }

    /// Every frame, each after the one that calls it.
    pub fn frames(&self) -> impl ExactSizeIterator<Item = FrameId> + use<> {
        self.frames.keys()
    }

    /// Adds the activation of `method` inlined at `call`.
    pub fn add_frame(&mut self, method: MethodId, call: Origin) -> FrameId {
        self.frames.push(Frame { method, call: Some(call) })
    }

    /// The method that a quad was lifted from.
    #[inline]
    pub fn origin_method(&self, quad: QuadId) -> MethodId {
        self.frames[self[quad].origin.frame].method
    }

    /// The activations at `origin`, innermost first, as a stack trace lists them.
    pub fn call_stack(&self, origin: Origin) -> impl Iterator<Item = (MethodId, Origin)> + '_ {
        std::iter::successors(Some(origin), |origin| self.frames[origin.frame].call)
            .map(|origin| (self.frames[origin.frame].method, origin))
    }

    /// The control flow graph, exception edges included.
    pub fn cfg(&self) -> &Cfg {
        &self.graphs().cfg
    }

    /// The dominator tree of the reachable blocks.
    pub fn dominators(&self) -> &Dominators {
        let Graphs { cfg, dominators, .. } = self.graphs();
        dominators.get_or_init(|| {
            let successors = |block| cfg.successors(block);
            let predecessors = |block| cfg.predecessors(block);
            Dominators::new(self.block_bound(), self.entry(), successors, predecessors)
        })
    }

    /// The natural loops.
    pub fn loops(&self) -> &Loops {
        self.graphs().loops.get_or_init(|| Loops::new(self))
    }

    fn graphs(&self) -> &Graphs {
        self.graphs.get_or_init(|| {
            let cfg = Cfg::new(self);
            Box::new(Graphs { cfg, dominators: OnceLock::new(), loops: OnceLock::new() })
        })
    }
}

macro_rules! index_by {
    ($id:ty, $table:ident, $item:ty) => {
        impl Index<$id> for Body {
            type Output = $item;

            #[inline]
            fn index(&self, id: $id) -> &$item {
                &self.$table[id]
            }
        }

        impl IndexMut<$id> for Body {
            #[inline]
            fn index_mut(&mut self, id: $id) -> &mut $item {
                self.graphs.take();
                &mut self.$table[id]
            }
        }
    };
}

index_by!(QuadId, quads, Quad);
index_by!(BlockId, blocks, Block);
