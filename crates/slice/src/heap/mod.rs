//! Dependences through fields and array elements: a write feeds each read that may touch its cell,
//! along any path with no store that is sure to replace it.

mod footprint;

use quadra_alias::Aliasing;
use quadra_dataflow::{Direction, FixedBitSet};
use quadra_ir::{Body, Operand, Place, QuadId, Reg};

use self::footprint::{Footprint, Footprints};
use crate::Criterion;
use crate::points::{Passage, Point, Points};

pub(crate) struct Heap<'a> {
    body: &'a Body,
    footprints: Footprints<'a>,
}

/// A search for the other ends of the dependences of one read, or of one write.
struct Search<'f> {
    direction: Direction,
    footprint: &'f Footprint,
    /// The very cell, in terms of the registers at the start.
    place: Option<Place>,
}

impl<'a> Heap<'a> {
    pub(crate) fn new(body: &'a Body, aliasing: &'a Aliasing<'a>) -> Self {
        Self { body, footprints: Footprints::new(body, aliasing) }
    }

    /// The wanted writes that feed `quad` or, going forward, the reads that it feeds. Quads that may
    /// touch any cell all find the same, so they share the points in `searched`.
    pub(crate) fn partners(
        &self,
        points: &Points,
        quad: QuadId,
        direction: Direction,
        searched: &mut FixedBitSet,
        is_wanted: impl Fn(QuadId) -> bool,
    ) -> Vec<QuadId> {
        let footprint = match direction {
            Direction::Backward => self.footprints.reads(quad),
            Direction::Forward => self.footprints.writes(quad),
        };
        let place = self.body[quad].op.heap_access().map(|access| access.place);
        let (place, seen) = match footprint {
            Footprint::Nothing => return Vec::new(),
            Footprint::Anything { constructs: false } => (None, searched),
            _ => (place, &mut points.none()),
        };
        let search = Search { direction, footprint, place };
        self.search(points, &search, points.beyond(quad, direction), seen, is_wanted)
    }

    /// Finds the writes that give the cell of `access` its value at the criterion or, going forward,
    /// the criterion's own writes to it and the reads of that value.
    pub(crate) fn at_criterion(
        &self,
        points: &Points,
        criterion: &Criterion,
        access: QuadId,
        direction: Direction,
        mut found: impl FnMut(QuadId),
    ) {
        let footprint = &self.footprints.cell(access);
        if direction == Direction::Forward {
            let writes =
                |&quad: &QuadId| self.footprints.meet(self.footprints.writes(quad), footprint);
            criterion.quads.iter().copied().filter(writes).for_each(&mut found);
        }
        // Registers may name another cell here than at the access, unless there are none, or only
        // a parameter that keeps its value.
        let is_fixed = |place: &Place| {
            let mut assigned = self.body.quads().filter_map(|quad| self.body[quad].result);
            !assigned.any(|reg| depends_on(*place, reg))
        };
        let place = self.body[access].op.heap_access().map(|it| it.place).filter(is_fixed);
        let (search, starts) = (Search { direction, footprint, place }, criterion.arrivals.clone());
        self.search(points, &search, starts, &mut points.none(), |_| true)
            .into_iter()
            .for_each(found);
    }

    fn search(
        &self,
        points: &Points,
        search: &Search,
        starts: Vec<Point>,
        seen: &mut FixedBitSet,
        is_wanted: impl Fn(QuadId) -> bool,
    ) -> Vec<QuadId> {
        let (footprints, mut partners) = (&self.footprints, Vec::new());
        let mut meet = |quad| {
            let meets = || match search.direction {
                Direction::Backward => footprints.meet(footprints.writes(quad), search.footprint),
                Direction::Forward => footprints.meet(search.footprint, footprints.reads(quad)),
            };
            partners.extend((is_wanted(quad) && meets()).then_some(quad));
        };
        // Past an assignment to its object or index, the same words no longer mean the same cell.
        let mut renamed = Vec::new();
        points.walk(search.direction, starts, seen, |id, passage| {
            meet(id);
            let (Some(place), Passage::Completes) = (search.place, passage) else { return true };
            let quad = &self.body[id];
            if quad.result.is_some_and(|reg| depends_on(place, reg)) {
                renamed.extend(points.beyond(id, search.direction));
                return false;
            }
            !quad.op.heap_access().is_some_and(|it| it.stored.is_some() && it.place == place)
        });
        points.walk(search.direction, renamed, &mut points.none(), |quad, _| {
            meet(quad);
            true
        });
        partners
    }
}

fn depends_on(place: Place, reg: Reg) -> bool {
    let reg = Operand::Reg(reg);
    match place {
        Place::Field { object, .. } => object == reg,
        Place::Element { array, index, .. } => array == reg || index == reg,
        Place::Static { .. } => false,
    }
}
