//! The dependences of one body, and the slices that they give.

use quadra_alias::Aliasing;
use quadra_dataflow::{Chains, ControlDependence, Direction, FixedBitSet, Solution, solve};
use quadra_ir::{BlockId, Body, EntityRef, QuadId, Reg, Symbol};

use crate::closure::{Closure, Through};
use crate::heap::Heap;
use crate::points::{Passage, Points};
use crate::{Criterion, DirectlyRelevant};

/// Slices one body. Making it takes about linear time, and so does each slice through registers.
pub struct Slicer<'a> {
    pub(crate) body: &'a Body,
    pub(crate) points: Points<'a>,
    pub(crate) chains: Chains,
    pub(crate) control: ControlDependence,
    pub(crate) heap: Option<Heap<'a>>,
}

/// The quads of a slice.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Slice {
    pub(crate) quads: FixedBitSet,
    pub(crate) followed: FixedBitSet,
    pub(crate) blocks: FixedBitSet,
}

impl<'a> Slicer<'a> {
    /// A slicer that follows registers, branches and exceptions, for a body that keeps nothing in
    /// the heap.
    pub fn new(body: &'a Body) -> Self {
        let (chains, control) = (Chains::new(body), ControlDependence::new(body));
        Self { body, points: Points::new(body), chains, control, heap: None }
    }

    /// A slicer that also follows fields and array elements. A call reads and writes what its
    /// summary says.
    pub fn with_heap(body: &'a Body, aliasing: &'a Aliasing<'a>) -> Self {
        Self { heap: Some(Heap::new(body, aliasing)), ..Self::new(body) }
    }

    /// The criterion's statement, and all that can affect whether control arrives there and what
    /// its variables then hold.
    pub fn backward(&self, criterion: &Criterion) -> Slice {
        Closure::of(self, criterion, Direction::Backward, Through::DataAndControl)
    }

    /// The criterion's statement, and all that it can affect. With variables, that is all that
    /// depends on their values from there on, those that the statement gives them included.
    pub fn forward(&self, criterion: &Criterion) -> Slice {
        Closure::of(self, criterion, Direction::Forward, Through::DataAndControl)
    }

    /// At each point, the registers whose values flow into the criterion's variables by data alone.
    pub fn directly_relevant(&self, criterion: &Criterion) -> Solution<'a, DirectlyRelevant> {
        let feeding = Closure::of(self, criterion, Direction::Backward, Through::Data);
        solve(self.body, DirectlyRelevant::new(self.body, criterion, feeding.followed))
    }

    /// The sorted registers that a source variable's name means at the criterion. Variables of
    /// other scopes may share the name; the one assigned last is the one in scope.
    pub fn registers_named(&self, criterion: &Criterion, name: Symbol) -> Vec<Reg> {
        let body = self.body;
        let is_named = |reg: &Reg| body.reg_name(*reg) == Some(name);
        let own = criterion.quads.iter().filter_map(|&quad| body[quad].result);
        let mut regs = Vec::from_iter(own.chain(body.params().iter().copied()).filter(is_named));
        let (starts, mut seen) = (criterion.arrivals.clone(), self.points.none());
        self.points.walk(Direction::Backward, starts, &mut seen, |quad, passage| {
            let assigned =
                body[quad].result.filter(|it| passage == Passage::Completes && is_named(it));
            regs.extend(assigned);
            assigned.is_none()
        });
        regs.sort_unstable();
        regs.dedup();
        regs
    }
}

impl Slice {
    /// The quads, by ascending id.
    pub fn quads(&self) -> impl Iterator<Item = QuadId> {
        self.quads.ones().map(QuadId::new)
    }

    /// Whether `quad` is in the slice.
    pub fn contains(&self, quad: QuadId) -> bool {
        self.quads.contains(quad.index())
    }

    /// Whether `quad` is in the slice with all its dependences. Only a quad of the criterion can be
    /// there without them.
    pub fn follows(&self, quad: QuadId) -> bool {
        self.followed.contains(quad.index())
    }

    /// Whether it matters to a backward slice, or depends on a forward one, that `block` runs.
    pub fn covers(&self, block: BlockId) -> bool {
        self.blocks.contains(block.index())
    }
}
