//! Whether a store or a call may change a cell: by the alias analysis, and by what SSA values show.

use std::cell::OnceCell;

use quadra_alias::{Accesses, Exit, Path, Summary};
use quadra_ir::{BinaryOp, ClassId, Const, EntityRef, Op, Operand, QuadId};
use rustc_hash::FxHashMap;

use super::events::{Event, Events, Location, Part};
use crate::analysis::{Point, Points, Scope};
use crate::edit::Edits;

pub(super) struct Interference<'a> {
    events: &'a Events<'a>,
    accesses: Accesses<'a>,
    paths: FxHashMap<QuadId, Path>,
    summaries: FxHashMap<QuadId, Summary>,
    order: OnceCell<Order>,
    /// For each register, whether it is used other than to reach its own fields or elements.
    escapes: OnceCell<Vec<bool>>,
}

/// Where each quad is, and what it dominates.
struct Order {
    places: Vec<Option<(Point, Scope)>>,
    initializing: Vec<QuadId>,
}

impl<'a> Interference<'a> {
    pub(super) fn new(events: &'a Events<'a>) -> Self {
        let accesses = events.cx.aliasing().accesses(events.body);
        let (paths, summaries, order, escapes) = Default::default();
        Self { events, accesses, paths, summaries, order, escapes }
    }

    /// Whether a store to `stored`, which is not `cell` by name, may change the cell of `load`.
    pub(super) fn by_store(
        &mut self,
        store: QuadId,
        stored: Location,
        load: QuadId,
        cell: Location,
    ) -> bool {
        let aliasing = self.events.cx.aliasing();
        // The two analyses that compare contents alone get no help from the fields' names.
        if stored.part != cell.part && aliasing.analysis().compares_fields() {
            return false;
        }
        let is_apart = self.are_distinct(stored.holder, cell.holder)
            || matches!((stored.part, cell.part), (Part::Element(_), Part::Element(_)))
                && self.subscripts_differ(stored.index, cell.index);
        !is_apart && {
            [store, load].into_iter().for_each(|quad| self.find_path(quad));
            aliasing.may_alias(&self.paths[&store], &self.paths[&load])
        }
    }

    /// Whether the code that an event runs before it completes may change the cell of `load`.
    pub(super) fn by_code(
        &mut self,
        event: Event,
        load: QuadId,
        cell: Location,
        edits: &Edits,
    ) -> bool {
        if self.is_private(cell.holder) || self.is_settled(cell.part, event.quad) {
            return false;
        }
        let Op::Call { args, .. } = &self.events.body[event.quad].op else { return true };
        self.find_summary(event.quad);
        if !self.summaries[&event.quad].is_bounded() {
            return true;
        }
        self.find_path(load);
        let is_first_apart = args
            .first()
            .is_some_and(|&it| self.are_distinct(self.events.name(edits, it), cell.holder));
        self.summaries[&event.quad].writes().iter().any(|write| {
            !(write.is_on_first_argument && is_first_apart)
                && self.events.cx.aliasing().may_alias(&write.path, &self.paths[&load])
        })
    }

    /// Whether the cell is a field that only construction writes, and the quad is no part of that.
    fn is_settled(&self, part: Part, quad: QuadId) -> bool {
        let Events { body, cx, .. } = *self.events;
        let program = cx.program();
        let constructs = matches!(body[quad].op, Op::Call { method, .. }
            if program.method_ref_name(method).signature.name == program.well_known().init);
        matches!(part, Part::Field(field) if cx.field_facts(field).is_stable
            && (!constructs || program.field(field).flags.is_static()))
    }

    fn find_path(&mut self, quad: QuadId) {
        self.paths
            .entry(quad)
            .or_insert_with(|| self.accesses.path(quad).expect("a load or store"));
    }

    fn find_summary(&mut self, call: QuadId) {
        if !self.summaries.contains_key(&call) {
            let mut summary = self.accesses.summary(call, Exit::Normal);
            summary.assume_initialized(|class| self.is_initialized(class, call));
            self.summaries.insert(call, summary);
        }
    }

    fn is_initialized(&self, class: ClassId, at: QuadId) -> bool {
        let Events { body, cx, .. } = *self.events;
        let program = cx.program();
        let initializes = |&quad: &QuadId| {
            self.precedes(quad, at)
                && cx.linked(body, quad).is_some_and(|it| program.class_of(it) == class)
        };
        !self.events.may_initialize(body[at].origin.frame, class)
            || self.order().initializing.iter().any(initializes)
    }

    /// Whether two values, both alive at one point, are different objects.
    fn are_distinct(&self, a: Operand, b: Operand) -> bool {
        let is_newer = |new: Operand, old: Operand| {
            self.events.allocation(new).is_some_and(|(allocation, _)| {
                self.events.allocation(old).is_some()
                    || self.is_private(new)
                    || self
                        .events
                        .definitions
                        .quad(old)
                        .is_none_or(|it| self.precedes(it, allocation))
            })
        };
        a != b && (is_newer(a, b) || is_newer(b, a))
    }

    /// Whether `value` is a new object that no other name can reach.
    fn is_private(&self, value: Operand) -> bool {
        let body = self.events.body;
        let find = || {
            let mut escapes = vec![false; body.reg_bound()];
            let mut escape =
                |it: Operand| it.reg().into_iter().for_each(|it| escapes[it.index()] = true);
            for quad in body.quads() {
                match &body[quad].op {
                    Op::NullCheck { .. } | Op::BoundsCheck { .. } | Op::StoreCheck { .. } => {}
                    Op::ArrayLength { .. } | Op::Branch { .. } | Op::Return { .. } => {}
                    op => match op.heap_access() {
                        Some(access)
                            if op.link().is_none()
                                || self.events.cx.linked(body, quad).is_some() =>
                        {
                            access.stored.into_iter().for_each(&mut escape);
                        }
                        _ => op.for_each_operand(&mut escape),
                    },
                }
            }
            escapes
        };
        let is_new = self.events.allocation(value).is_some();
        value.reg().is_some_and(|reg| is_new && !self.escapes.get_or_init(find)[reg.index()])
    }

    /// Whether the two are one value plus different constants.
    fn subscripts_differ(&self, a: Operand, b: Operand) -> bool {
        let split = |mut value: Operand| {
            let mut offset = 0_i32;
            loop {
                (value, offset) = match (value, self.events.definitions.op(self.events.body, value))
                {
                    (Operand::Const(Const::Int(it)), _) => return (None, offset.wrapping_add(it)),
                    (_, Some(&Op::Binary { op, lhs, rhs: Operand::Const(Const::Int(it)) })) => {
                        match op {
                            BinaryOp::Add => (lhs, offset.wrapping_add(it)),
                            BinaryOp::Sub => (lhs, offset.wrapping_sub(it)),
                            _ => return (Some(value), offset),
                        }
                    }
                    _ => return (Some(value), offset),
                };
            }
        };
        let (a, b) = (split(a), split(b));
        a.0 == b.0 && a.1 != b.1
    }

    /// Whether `first` has completed on every path to `second`.
    fn precedes(&self, first: QuadId, second: QuadId) -> bool {
        let places = &self.order().places;
        places[first.index()].zip(places[second.index()]).is_some_and(|(a, b)| a.1.contains(b.0))
    }

    fn order(&self) -> &Order {
        self.order.get_or_init(|| {
            let (body, points) = (self.events.body, Points::new(self.events.body));
            let mut places = vec![None; body.quad_bound()];
            for (block, quad, point) in points.quads(body) {
                places[quad.index()] = Some((point, points.after(body, block, quad, point)));
            }
            let initializing =
                body.quads().filter(|&it| body[it].op.triggers_initialization()).collect();
            Order { places, initializing }
        })
    }
}
