//! Paths through a body, one quad at a time, found by plain search.

use std::collections::BTreeSet;

use quadra_ir::{BlockId, Body, QuadId, Reg};

/// A block, and how many of its quads have run.
pub(crate) type Point = (BlockId, usize);

/// One step of a path, with the quad that completes on it.
pub(crate) struct Step {
    pub(crate) to: Point,
    pub(crate) completes: Option<QuadId>,
}

pub(crate) fn entry(body: &Body) -> Point {
    (body.entry(), 0)
}

pub(crate) fn points(body: &Body) -> impl Iterator<Item = Point> {
    body.layout().iter().flat_map(|&block| (0..=body[block].quads.len()).map(move |at| (block, at)))
}

pub(crate) fn quad_at(body: &Body, (block, position): Point) -> Option<QuadId> {
    body[block].quads.get(position).copied()
}

pub(crate) fn steps(body: &Body, point: Point) -> Vec<Step> {
    let mut steps = Vec::new();
    let mut leave = |to| steps.push(Step { to: (to, 0), completes: None });
    if let Some(quad) = quad_at(body, point) {
        body[quad].handlers.iter().for_each(|handler| leave(handler.target));
        steps.push(Step { to: (point.0, point.1 + 1), completes: Some(quad) });
    } else {
        body[point.0].next.into_iter().for_each(&mut leave);
        if let Some(last) = body.last_quad(point.0) {
            body[last].op.clone().for_each_target_mut(|target| leave(*target));
        }
    }
    steps
}

/// The points that paths from `start` reach without completing a quad that `blocks`.
pub(crate) fn reach(
    body: &Body,
    start: impl IntoIterator<Item = Point>,
    blocks: impl Fn(QuadId) -> bool,
) -> BTreeSet<Point> {
    search(start, |point| {
        let open = steps(body, point).into_iter().filter(|it| !it.completes.is_some_and(&blocks));
        open.map(|it| it.to).collect()
    })
}

pub(crate) fn search<T: Ord + Copy>(
    start: impl IntoIterator<Item = T>,
    next: impl Fn(T) -> Vec<T>,
) -> BTreeSet<T> {
    let (mut pending, mut seen) = (Vec::from_iter(start), BTreeSet::new());
    while let Some(item) = pending.pop() {
        if seen.insert(item) {
            pending.extend(next(item));
        }
    }
    seen
}

pub(crate) fn reachable(body: &Body) -> BTreeSet<Point> {
    reach(body, [entry(body)], |_| false)
}

/// The points just after the reachable quads that `picks`.
pub(crate) fn after(body: &Body, picks: impl Fn(QuadId) -> bool) -> Vec<Point> {
    let picked = reachable(body).into_iter().filter(|&it| quad_at(body, it).is_some_and(&picks));
    picked.map(|(block, position)| (block, position + 1)).collect()
}

pub(crate) fn assigns(body: &Body, quad: QuadId, reg: Reg) -> bool {
    body[quad].result == Some(reg)
}

pub(crate) fn reads(body: &Body, quad: QuadId, reg: Reg) -> bool {
    let mut found = false;
    body[quad].op.for_each_use(|used| found |= used == reg);
    found
}
