//! The worklist solver.

pub mod bits;
mod cursor;

use fixedbitset::FixedBitSet;
use quadra_ir::{BlockId, Body, Edge, EntityRef, QuadId};

pub use self::cursor::Cursor;

/// The way that facts flow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// From the entry, along the edges.
    Forward,
    /// From each return and throw, against the edges.
    Backward,
}

/// A lattice of finite height and monotone effects on it. Each effect changes a fact in place, in
/// the direction of the analysis.
pub trait Analysis {
    /// What is known at one point.
    type Fact: Clone;

    /// The way that facts flow.
    const DIRECTION: Direction;

    /// The fact for no path at all, which joins with any other to give that other.
    fn initial(&self, body: &Body) -> Self::Fact;

    /// The fact on entry to the method or, going backward, after a return or throw.
    fn boundary(&self, body: &Body) -> Self::Fact;

    /// Merges another path's fact into `fact`, and says whether that changed it.
    fn join(&self, fact: &mut Self::Fact, other: &Self::Fact) -> bool;

    /// The effect of a quad that completes.
    fn quad(&self, fact: &mut Self::Fact, body: &Body, quad: QuadId);

    /// The effect of a quad that throws to a handler, in place of [`Self::quad`]. By default it has
    /// none: it assigns nothing and proves nothing.
    fn thrown(&self, _fact: &mut Self::Fact, _body: &Body, _quad: QuadId) {}

    /// The effect of taking an edge.
    fn edge(&self, _fact: &mut Self::Fact, _body: &Body, _edge: Edge) {}
}

/// The least fixed point of an analysis on one body.
pub struct Solution<'b, A: Analysis> {
    body: &'b Body,
    analysis: A,
    on_entry: Vec<A::Fact>,
}

/// Runs an analysis to its fixed point. Going forward, an unreachable block keeps the initial
/// fact. Going backward, every block is solved, even one that no exit follows.
pub fn solve<A: Analysis>(body: &Body, analysis: A) -> Solution<'_, A> {
    let initial = analysis.initial(body);
    let mut solution = Solution { body, analysis, on_entry: vec![initial; body.block_bound()] };
    match A::DIRECTION {
        Direction::Forward => solution.solve_forward(),
        Direction::Backward => solution.solve_backward(),
    }
    solution
}

impl<'b, A: Analysis> Solution<'b, A> {
    /// The body that was analysed.
    pub fn body(&self) -> &'b Body {
        self.body
    }

    /// The analysis that was run.
    pub fn analysis(&self) -> &A {
        &self.analysis
    }

    /// The fact before the first quad of `block`.
    pub fn on_entry(&self, block: BlockId) -> &A::Fact {
        &self.on_entry[block.index()]
    }

    /// A cursor for the points inside blocks.
    pub fn cursor(&self) -> Cursor<'_, A> {
        Cursor::new(self)
    }

    /// Visits each quad of the reachable blocks with the fact that flows into it: the one before
    /// it or, going backward, the one after it completes.
    pub fn for_each_quad(&self, mut visit: impl FnMut(QuadId, &A::Fact)) {
        let mut cursor = self.cursor();
        for &block in self.body.cfg().reverse_postorder() {
            let quads = self.body[block].quads.iter().enumerate();
            match A::DIRECTION {
                Direction::Forward => quads.for_each(|(at, &id)| visit(id, cursor.at(block, at))),
                Direction::Backward => {
                    quads.rev().for_each(|(at, &id)| visit(id, cursor.at(block, at + 1)));
                }
            }
        }
    }

    fn solve_forward(&mut self) {
        let Self { body, analysis, on_entry } = self;
        let mut fact = analysis.boundary(body);
        let mut carried = fact.clone();
        on_entry[body.entry().index()].clone_from(&fact);
        let mut worklist = Worklist::new(body, body.cfg().reverse_postorder().to_vec());
        while let Some(block) = worklist.pop() {
            fact.clone_from(&on_entry[block.index()]);
            let mut leave = |fact: &A::Fact, thrower: Option<QuadId>| {
                body.for_each_edge(block, |edge| {
                    if edge.kind.is_exception() == thrower.is_some() {
                        carried.clone_from(fact);
                        thrower.inspect(|&quad| analysis.thrown(&mut carried, body, quad));
                        analysis.edge(&mut carried, body, edge);
                        if analysis.join(&mut on_entry[edge.to.index()], &carried) {
                            worklist.push(edge.to);
                        }
                    }
                });
            };
            for &quad in &body[block].quads {
                if !body[quad].handlers.is_empty() {
                    leave(&fact, Some(quad));
                }
                analysis.quad(&mut fact, body, quad);
            }
            leave(&fact, None);
        }
    }

    fn solve_backward(&mut self) {
        let (body, cfg) = (self.body, self.body.cfg());
        let unreachable = body.layout().iter().filter(|&&block| !cfg.is_reachable(block));
        let order = unreachable.chain(cfg.reverse_postorder()).rev().copied().collect();
        let mut worklist = Worklist::new(body, order);
        let mut fact = self.analysis.initial(body);
        let mut carried = fact.clone();
        while let Some(block) = worklist.pop() {
            self.start(&mut fact, &mut carried, block);
            for position in (0..body[block].quads.len()).rev() {
                self.cross(&mut fact, &mut carried, block, position);
            }
            if self.analysis.join(&mut self.on_entry[block.index()], &fact) {
                cfg.predecessors(block).iter().for_each(|&source| worklist.push(source));
            }
        }
    }

    /// Sets `fact` to the one at the end of `block` where the flow comes in. Here and below,
    /// `carried` is scratch space.
    fn start(&self, fact: &mut A::Fact, carried: &mut A::Fact, block: BlockId) {
        if A::DIRECTION == Direction::Forward {
            return fact.clone_from(self.on_entry(block));
        }
        let mut is_first = true;
        self.body.for_each_edge(block, |edge| {
            if edge.kind.is_exception() {
                return;
            }
            if std::mem::take(&mut is_first) {
                self.carry_back(fact, edge);
            } else {
                self.carry_back(carried, edge);
                self.analysis.join(fact, carried);
            }
        });
        if is_first {
            *fact = self.analysis.boundary(self.body);
        }
    }

    /// Takes `fact` across the quad at `position`.
    fn cross(&self, fact: &mut A::Fact, carried: &mut A::Fact, block: BlockId, position: usize) {
        let quad = self.body[block].quads[position];
        self.analysis.quad(fact, self.body, quad);
        if A::DIRECTION == Direction::Backward && !self.body[quad].handlers.is_empty() {
            self.body.for_each_edge(block, |edge| {
                if edge.kind.is_exception() {
                    self.carry_back(carried, edge);
                    self.analysis.thrown(carried, self.body, quad);
                    self.analysis.join(fact, carried);
                }
            });
        }
    }

    fn carry_back(&self, fact: &mut A::Fact, edge: Edge) {
        fact.clone_from(self.on_entry(edge.to));
        self.analysis.edge(fact, self.body, edge);
    }
}

/// Sweeps a fixed order of blocks again and again, stopping only at those that wait. For a
/// bit-vector analysis that takes about as many sweeps as loops nest.
struct Worklist {
    order: Vec<BlockId>,
    positions: Vec<u32>,
    waiting: FixedBitSet,
    next: usize,
}

impl Worklist {
    fn new(body: &Body, order: Vec<BlockId>) -> Self {
        let mut positions = vec![0; body.block_bound()];
        order.iter().zip(0..).for_each(|(block, position)| positions[block.index()] = position);
        Self { waiting: bits::full(order.len()), order, positions, next: 0 }
    }

    fn push(&mut self, block: BlockId) {
        self.waiting.insert(self.positions[block.index()] as usize);
    }

    fn pop(&mut self) -> Option<BlockId> {
        let ahead = (self.next..self.order.len()).find(|&it| self.waiting.contains(it));
        let position = ahead.or_else(|| self.waiting.minimum())?;
        self.waiting.remove(position);
        self.next = position + 1;
        Some(self.order[position])
    }
}
