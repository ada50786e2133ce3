//! The points between quads, and walks along the paths through them.

use quadra_dataflow::{Direction, FixedBitSet};
use quadra_ir::{BlockId, Body, EntityRef, QuadId};

/// A place in a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Point {
    /// The block.
    pub block: BlockId,
    /// How many of its quads have run.
    pub position: usize,
}

impl Point {
    pub(crate) fn start(block: BlockId) -> Self {
        Self { block, position: 0 }
    }

    pub(crate) fn next(self) -> Self {
        Self { position: self.position + 1, ..self }
    }

    /// The quad that runs next in the block.
    pub(crate) fn quad(self, body: &Body) -> Option<QuadId> {
        body[self.block].quads.get(self.position).copied()
    }
}

/// A path's way through a quad.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Passage {
    Completes,
    Throws,
}

/// Numbers the points of a body.
pub(crate) struct Points<'b> {
    body: &'b Body,
    before: Vec<Point>,
    first_of_block: Vec<usize>,
    count: usize,
}

impl<'b> Points<'b> {
    pub(crate) fn new(body: &'b Body) -> Self {
        let mut before = vec![Point::start(body.entry()); body.quad_bound()];
        let (mut first_of_block, mut count) = (vec![0; body.block_bound()], 0);
        for &block in body.layout() {
            first_of_block[block.index()] = count;
            count += body[block].quads.len() + 1;
            for (position, quad) in body[block].quads.iter().enumerate() {
                before[quad.index()] = Point { block, position };
            }
        }
        Self { body, before, first_of_block, count }
    }

    pub(crate) fn before(&self, quad: QuadId) -> Point {
        self.before[quad.index()]
    }

    /// The points where the paths that leave `quad` in this direction start.
    pub(crate) fn beyond(&self, quad: QuadId, direction: Direction) -> Vec<Point> {
        match direction {
            Direction::Backward => vec![self.before(quad)],
            Direction::Forward => self.handlers(quad).chain([self.before(quad).next()]).collect(),
        }
    }

    pub(crate) fn handlers(&self, quad: QuadId) -> impl Iterator<Item = Point> {
        self.body[quad].handlers.iter().map(|handler| Point::start(handler.target))
    }

    /// An empty set of points.
    pub(crate) fn none(&self) -> FixedBitSet {
        FixedBitSet::with_capacity(self.count)
    }

    /// Follows every path from `starts` through the quads that `passes` lets by, leaving out the
    /// points in `seen` and adding the rest.
    pub(crate) fn walk(
        &self,
        direction: Direction,
        mut starts: Vec<Point>,
        seen: &mut FixedBitSet,
        mut passes: impl FnMut(QuadId, Passage) -> bool,
    ) {
        while let Some(point) = starts.pop() {
            if !seen.put(self.first_of_block[point.block.index()] + point.position) {
                match direction {
                    Direction::Forward => self.step_forward(point, &mut passes, &mut starts),
                    Direction::Backward => self.step_back(point, &mut passes, &mut starts),
                }
            }
        }
    }

    fn step_forward(
        &self,
        point: Point,
        passes: &mut impl FnMut(QuadId, Passage) -> bool,
        next: &mut Vec<Point>,
    ) {
        let Some(quad) = point.quad(self.body) else {
            return self.body.for_each_edge(point.block, |edge| {
                next.extend((!edge.kind.is_exception()).then_some(Point::start(edge.to)));
            });
        };
        if !self.body[quad].handlers.is_empty() && passes(quad, Passage::Throws) {
            next.extend(self.handlers(quad));
        }
        next.extend(passes(quad, Passage::Completes).then_some(point.next()));
    }

    fn step_back(
        &self,
        Point { block, position }: Point,
        passes: &mut impl FnMut(QuadId, Passage) -> bool,
        next: &mut Vec<Point>,
    ) {
        let (body, cfg) = (self.body, self.body.cfg());
        if let Some(position) = position.checked_sub(1) {
            let is_passed = passes(body[block].quads[position], Passage::Completes);
            return next.extend(is_passed.then_some(Point { block, position }));
        }
        for &source in cfg.predecessors(block).iter().filter(|&&it| cfg.is_reachable(it)) {
            let end = Point { block: source, position: body[source].quads.len() };
            let Some(last) = body.last_quad(source).filter(|&it| !body[it].handlers.is_empty())
            else {
                next.push(end);
                continue;
            };
            next.extend((body[source].next == Some(block)).then_some(end));
            if self.handlers(last).any(|it| it.block == block) && passes(last, Passage::Throws) {
                next.push(self.before(last));
            }
        }
    }
}
