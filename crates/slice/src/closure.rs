//! Following dependences from a criterion until nothing new turns up.

use quadra_dataflow::{Direction, FixedBitSet, Value, ValueId, bits};
use quadra_ir::{BlockId, EntityRef, Op, QuadId, Reg};

use crate::points::Passage;
use crate::{Criterion, Slice, Slicer, Variable};

/// The dependences to follow.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Through {
    /// Data, and the branches that pick a value inside one instruction of the source.
    Data,
    DataAndControl,
}

#[derive(Clone, Copy)]
enum Node {
    Quad(QuadId),
    Value(ValueId),
    /// Whether the block runs.
    Block(BlockId),
}

pub(crate) struct Closure<'s> {
    slicer: &'s Slicer<'s>,
    direction: Direction,
    through: Through,
    pending: Vec<Node>,
    /// The points already searched from quads that may touch any cell.
    searched: FixedBitSet,
}

impl<'s> Closure<'s> {
    pub(crate) fn of(
        slicer: &'s Slicer<'s>,
        criterion: &Criterion,
        direction: Direction,
        through: Through,
    ) -> Slice {
        let searched = slicer.points.none();
        let mut closure = Self { slicer, direction, through, pending: Vec::new(), searched };
        closure.start(criterion);

        let mut followed = bits::empty(slicer.body.quad_bound());
        let mut blocks = bits::empty(slicer.body.block_bound());
        let mut values = bits::empty(slicer.chains.value_bound());
        while let Some(node) = closure.pending.pop() {
            match node {
                Node::Quad(quad) if !followed.put(quad.index()) => closure.quad(quad, &followed),
                Node::Value(value) if !values.put(value.index()) => closure.value(value),
                Node::Block(block) if !blocks.put(block.index()) => closure.block(block),
                _ => {}
            }
        }
        let mut quads = followed.clone();
        quads.extend(criterion.quads.iter().map(|quad| quad.index()));
        Slice { quads, followed, blocks }
    }

    fn start(&mut self, criterion: &Criterion) {
        if self.direction == Direction::Backward && self.through == Through::DataAndControl {
            self.pending.extend(criterion.arrivals.iter().map(|point| Node::Block(point.block)));
        }
        let Some(variables) = &criterion.variables else {
            return self.pending.extend(criterion.quads.iter().copied().map(Node::Quad));
        };
        for &variable in variables {
            match (variable, &self.slicer.heap) {
                (Variable::Register(reg), _) => self.start_at_register(criterion, reg),
                (Variable::Cell(access), Some(heap)) => {
                    let found = |quad| self.pending.push(Node::Quad(quad));
                    heap.at_criterion(
                        &self.slicer.points,
                        criterion,
                        access,
                        self.direction,
                        found,
                    );
                }
                (Variable::Cell(_), None) => {}
            }
        }
    }

    fn start_at_register(&mut self, criterion: &Criterion, reg: Reg) {
        let (Slicer { body, points, .. }, pending) = (self.slicer, &mut self.pending);
        let is_forward = self.direction == Direction::Forward;
        if is_forward {
            let assigning = criterion.quads.iter().filter(|&&it| body[it].result == Some(reg));
            pending.extend(assigning.copied().map(Node::Quad));
        }
        let starts = criterion.arrivals.clone();
        points.walk(self.direction, starts, &mut points.none(), |quad, passage| {
            let assigns = passage == Passage::Completes && body[quad].result == Some(reg);
            let mut is_found = assigns && !is_forward;
            if is_forward {
                body[quad].op.for_each_use(|used| is_found |= used == reg);
            }
            pending.extend(is_found.then_some(Node::Quad(quad)));
            !assigns
        });
    }

    fn quad(&mut self, quad: QuadId, followed: &FixedBitSet) {
        match self.direction {
            Direction::Backward => self.causes(quad),
            Direction::Forward => self.effects(quad),
        }
        if let Some(heap) = &self.slicer.heap {
            let is_wanted = |other: QuadId| !followed.contains(other.index());
            let (points, searched) = (&self.slicer.points, &mut self.searched);
            let partners = heap.partners(points, quad, self.direction, searched, is_wanted);
            self.pending.extend(partners.into_iter().map(Node::Quad));
        }
    }

    fn causes(&mut self, quad: QuadId) {
        let (Slicer { body, points, chains, control, .. }, pending) =
            (self.slicer, &mut self.pending);
        let point = points.before(quad);
        pending.extend(chains.reads(quad).iter().copied().map(Node::Value));
        match self.through {
            Through::DataAndControl => pending.push(Node::Block(point.block)),
            Through::Data => {
                let deciders =
                    control.controllers(point.block).iter().filter_map(|&it| body.last_quad(it));
                pending.extend(
                    deciders.filter(|&it| body[it].origin == body[quad].origin).map(Node::Quad),
                );
            }
        }
        match &body[quad].op {
            Op::Catch => {
                points.walk(
                    Direction::Backward,
                    vec![point],
                    &mut points.none(),
                    |other, passage| {
                        pending.extend((passage == Passage::Throws).then_some(Node::Quad(other)));
                        passage == Passage::Completes
                    },
                );
            }
            // An input is assigned on its edge.
            Op::Phi { inputs } if self.through == Through::DataAndControl => {
                for &(source, _) in inputs {
                    let chooses = body.cfg().successors(source).len() > 1;
                    let branch = body.last_quad(source).filter(|_| chooses);
                    pending.push(branch.map_or(Node::Block(source), Node::Quad));
                }
            }
            _ => {}
        }
    }

    fn effects(&mut self, quad: QuadId) {
        let (Slicer { body, points, chains, control, .. }, pending) =
            (self.slicer, &mut self.pending);
        let block = points.before(quad).block;
        pending.extend(chains.result(quad).map(Node::Value));
        if body.last_quad(block) != Some(quad) {
            return;
        }
        pending.extend(control.dependents(block).iter().copied().map(Node::Block));
        if body.cfg().successors(block).len() > 1 {
            self.phis_after(block);
        }
        if !body[quad].handlers.is_empty() {
            let starts = points.handlers(quad).collect();
            points.walk(Direction::Forward, starts, &mut points.none(), |other, _| {
                self.pending.extend((body[other].op == Op::Catch).then_some(Node::Quad(other)));
                !body[other].op.may_throw()
            });
        }
    }

    fn value(&mut self, value: ValueId) {
        let (chains, pending) = (&self.slicer.chains, &mut self.pending);
        match (self.direction, chains.value(value)) {
            (Direction::Backward, Value::Defined(it)) => pending.extend(it.quad.map(Node::Quad)),
            (Direction::Backward, Value::Merged(..)) => {
                pending.extend(chains.inputs(value).iter().copied().map(Node::Value));
            }
            (Direction::Forward, _) => {
                pending.extend(chains.readers(value).iter().copied().map(Node::Quad));
                pending.extend(chains.merges(value).iter().copied().map(Node::Value));
            }
        }
    }

    fn block(&mut self, block: BlockId) {
        let Slicer { body, control, .. } = self.slicer;
        match self.direction {
            Direction::Backward => {
                let deciders =
                    control.controllers(block).iter().filter_map(|&it| body.last_quad(it));
                self.pending.extend(deciders.map(Node::Quad));
            }
            Direction::Forward => {
                self.pending.extend(body[block].quads.iter().copied().map(Node::Quad));
                self.phis_after(block);
            }
        }
    }

    fn phis_after(&mut self, block: BlockId) {
        let body = self.slicer.body;
        let phis = body.cfg().successors(block).iter().flat_map(|&next| body.phis(next));
        self.pending.extend(phis.copied().map(Node::Quad));
    }
}
