//! Numbers for the points of a body, such that what a quad or an edge dominates is a range.
//!
//! A fact about SSA values holds wherever its cause dominates. With its [`Scope`] beside it, it can
//! be asked about from any point, in any order, with nothing to undo.

use quadra_ir::{BlockId, Body, EntityRef, Op, QuadId};

/// Just before a quad, or on an edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Point(u32);

/// The points that only one quad's completion, or one edge, leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scope {
    start: u32,
    end: u32,
    edge: u32,
}

impl Scope {
    const NO_EDGE: u32 = u32::MAX;

    /// Whether every path to `point` passes the quad or the edge.
    #[inline]
    pub fn contains(self, point: Point) -> bool {
        self.start <= point.0 && point.0 < self.end || point.0 == self.edge
    }
}

/// After its quads, a block has a point for any exit, one for falling through and one for its jump.
const EXITS: u32 = 3;

/// The points of a body that has no unreachable block.
#[derive(Clone, Debug)]
pub struct Points {
    blocks: Vec<Span>,
    order: Vec<BlockId>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Span {
    start: u32,
    exit: u32,
    /// Past all that the block dominates.
    end: u32,
    /// The one predecessor that it does not dominate.
    sole_entry: Option<BlockId>,
}

impl Points {
    /// Numbers the points.
    pub fn new(body: &Body) -> Self {
        let (cfg, mut blocks) = (body.cfg(), vec![Span::default(); body.block_bound()]);
        let mut order = cfg.reverse_postorder().to_vec();
        let parent =
            |block| if block == body.entry() { None } else { body.dominators().parent(block) };
        // `end` first holds the size of each subtree, and `exit` the next free number inside it.
        for &block in order.iter().rev() {
            blocks[block.index()].end += body[block].quads.len() as u32 + EXITS;
            if let Some(parent) = parent(block) {
                blocks[parent.index()].end += blocks[block.index()].end;
            }
        }
        for &block in &order {
            let size = blocks[block.index()].end;
            let start = parent(block).map_or(0, |parent| {
                blocks[parent.index()].exit += size;
                blocks[parent.index()].exit - size
            });
            let exit = start + body[block].quads.len() as u32 + EXITS;
            blocks[block.index()] = Span { start, exit, end: start + size, sole_entry: None };
        }
        for &block in &order {
            let Span { start, end, .. } = blocks[block.index()];
            let is_outside = |from: &&BlockId| !(start..end).contains(&blocks[from.index()].start);
            let mut entries = cfg.predecessors(block).iter().filter(is_outside);
            let sole_entry = entries.next().copied().filter(|_| entries.next().is_none());
            let exit = start + body[block].quads.len() as u32;
            blocks[block.index()] = Span { start, exit, end, sole_entry };
        }
        order.sort_unstable_by_key(|block| blocks[block.index()].start);
        Self { blocks, order }
    }

    /// The blocks by their points: each is followed by those that it dominates, and comes after its
    /// predecessors except along a cycle.
    pub fn order(&self) -> &[BlockId] {
        &self.order
    }

    /// Each quad in [order](Self::order), with its block and the point before it.
    pub fn quads<'b>(&'b self, body: &'b Body) -> impl Iterator<Item = (BlockId, QuadId, Point)> {
        self.order.iter().flat_map(move |&block| {
            let points = (self.blocks[block.index()].start..).map(Point);
            body[block].quads.iter().zip(points).map(move |(&quad, point)| (block, quad, point))
        })
    }

    /// The point before the quad at `position`.
    #[inline]
    pub fn at(&self, block: BlockId, position: usize) -> Point {
        Point(self.blocks[block.index()].start + position as u32)
    }

    /// The point on the way from one block to another.
    pub fn on_edge(&self, body: &Body, from: BlockId, to: BlockId) -> Point {
        let falls = body[from].next == Some(to);
        let offset = match body.last_quad(from).map(|last| &body[last]) {
            Some(last) => match last.op {
                Op::Branch { target, .. } if target == to => 2 * u32::from(!falls),
                _ => u32::from(falls && last.handlers.iter().all(|it| it.target != to)),
            },
            None => 1,
        };
        Point(self.blocks[from.index()].exit + offset)
    }

    /// Whether `dominator` is another block, and on every path to `block`.
    #[inline]
    pub fn strictly_dominates(&self, dominator: BlockId, block: BlockId) -> bool {
        let Span { start, end, .. } = self.blocks[dominator.index()];
        (start + 1..end).contains(&self.blocks[block.index()].start)
    }

    /// Where the quad at `point` is known to have completed.
    #[inline]
    pub fn after(&self, body: &Body, block: BlockId, quad: QuadId, point: Point) -> Scope {
        match body[block].next {
            Some(next) if !body[quad].handlers.is_empty() => self.beyond(body, block, next),
            _ => Scope {
                start: point.0 + 1,
                end: self.blocks[block.index()].end,
                edge: Scope::NO_EDGE,
            },
        }
    }

    /// Where `from` is known to have fallen or branched to `to`. It is empty if other edges join the
    /// two.
    pub fn beyond(&self, body: &Body, from: BlockId, to: BlockId) -> Scope {
        let Point(edge) = self.on_edge(body, from, to);
        match edge == self.blocks[from.index()].exit {
            true => Scope { start: 0, end: 0, edge: Scope::NO_EDGE },
            false => Scope { edge, ..self.entered_from(from, to) },
        }
    }

    /// Where `to` is known to have been entered from `from`, by whichever edge.
    pub fn entered_from(&self, from: BlockId, to: BlockId) -> Scope {
        let Span { start, end, sole_entry, .. } = self.blocks[to.index()];
        Scope {
            start,
            end: if sole_entry == Some(from) { end } else { start },
            edge: Scope::NO_EDGE,
        }
    }
}
