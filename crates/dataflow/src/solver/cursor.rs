//! Facts at the points inside blocks, worked out again from those that the solver kept.

use quadra_ir::{BlockId, EntityRef, QuadId};

use super::{Analysis, Direction, Solution};

/// Gives the fact at any point. Moving within a block in the direction of the analysis costs only
/// the quads passed.
pub struct Cursor<'s, A: Analysis> {
    solution: &'s Solution<'s, A>,
    fact: A::Fact,
    carried: A::Fact,
    point: Option<(BlockId, usize)>,
    /// Each quad's block and position, once one is asked for.
    places: Vec<Option<(BlockId, usize)>>,
}

impl<'s, A: Analysis> Cursor<'s, A> {
    pub(super) fn new(solution: &'s Solution<'s, A>) -> Self {
        let fact = solution.analysis.initial(solution.body);
        Self { solution, carried: fact.clone(), fact, point: None, places: Vec::new() }
    }

    /// The fact just before `quad`.
    pub fn before(&mut self, quad: QuadId) -> &A::Fact {
        let (block, position) = self.place(quad);
        self.at(block, position)
    }

    /// The fact just after `quad` completes.
    pub fn after(&mut self, quad: QuadId) -> &A::Fact {
        let (block, position) = self.place(quad);
        self.at(block, position + 1)
    }

    /// The fact after the first `position` quads of `block`.
    pub fn at(&mut self, block: BlockId, position: usize) -> &A::Fact {
        let Self { solution, fact, carried, .. } = self;
        let is_forward = A::DIRECTION == Direction::Forward;
        let from = match self.point.replace((block, position)) {
            Some((last, at))
                if last == block && (at == position || (at < position) == is_forward) =>
            {
                at
            }
            _ => {
                solution.start(fact, carried, block);
                if is_forward { 0 } else { solution.body[block].quads.len() }
            }
        };
        (from..position).for_each(|at| solution.cross(fact, carried, block, at));
        (position..from).rev().for_each(|at| solution.cross(fact, carried, block, at));
        fact
    }

    /// The fact on leaving the quad at `position`. Going backward, that is by any way, its handlers
    /// included; going forward, it is after the quad completes.
    pub fn on_exit(&mut self, block: BlockId, position: usize) -> &A::Fact {
        self.at(block, position + 1);
        let Self { solution, fact, carried, point, .. } = self;
        if A::DIRECTION == Direction::Backward && position + 1 == solution.body[block].quads.len() {
            solution.body.for_each_edge(block, |edge| {
                if edge.kind.is_exception() {
                    solution.carry_back(carried, edge);
                    solution.analysis.join(fact, carried);
                    *point = None;
                }
            });
        }
        fact
    }

    fn place(&mut self, quad: QuadId) -> (BlockId, usize) {
        let body = self.solution.body;
        if self.places.is_empty() {
            self.places.resize(body.quad_bound(), None);
            for &block in body.layout() {
                for (position, id) in body[block].quads.iter().enumerate() {
                    self.places[id.index()] = Some((block, position));
                }
            }
        }
        self.places[quad.index()].expect("the quad is in the body")
    }
}
