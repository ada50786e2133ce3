//! Jump threading: where the way into a join decides the test that follows it, that way gets its own
//! copy of the quads between, without the test. No path gains a quad, and no loop gains an entry.

use quadra_ir::{BlockId, Body, Cond, Const, Kind, Op, Operand, QuadId};
use smallvec::SmallVec;

use super::growth::Budget;
use crate::Context;
use crate::analysis::{Definitions, Point, Points, Ranges, Types, is_never_null};
use crate::edit::{Duplicate, decided_successor};

/// The most quads that are copied to save one test.
const MOST_COPIED: usize = 16;
const LONGEST_PATH: usize = 3;
/// A join with more ways in than this is left alone.
const MOST_SOURCES: usize = 64;

/// Blocks that fall into one another, from the one with the test back to the earliest.
type Path = SmallVec<BlockId, LONGEST_PATH>;

/// The sources for which the test at the end of `path` has one outcome.
struct Thread {
    path: Path,
    sources: SmallVec<BlockId, 2>,
    /// Which of the test's edges is taken.
    edge: usize,
}

pub(crate) fn run(body: &mut Body, cx: &Context) -> bool {
    let has_test = |&block: &BlockId| {
        body.last_quad(block)
            .is_some_and(|it| matches!(body[it].op, Op::Branch { .. } | Op::Switch { .. }))
    };
    let tests: Vec<_> = body
        .layout()
        .iter()
        .copied()
        .filter(|it| has_test(it) && is_plain_join(body, *it))
        .collect();
    if tests.is_empty() {
        return false;
    }
    let (definitions, points) = (Definitions::new(body), Points::new(body));
    let (ranges, types) =
        (Ranges::new(body, cx, &definitions, &points), Types::new(body, cx, &definitions, &points));
    let search = Search { body, cx, definitions: &definitions, points: &points, ranges, types };
    let mut threads = Vec::new();
    tests.into_iter().for_each(|test| search.extend(SmallVec::from([test]), &mut threads));
    let mut budget = Budget::of(body);
    threads.retain(|thread| budget.spend(size(body, &thread.path)));
    threads.iter().for_each(|thread| copy_path(body, thread));
    if !threads.is_empty() {
        Duplicate::settle(body);
    }
    !threads.is_empty()
}

/// Whether several edges meet here, and none closes a loop.
fn is_plain_join(body: &Body, block: BlockId) -> bool {
    let (cfg, sources) = (body.cfg(), body.cfg().predecessors(block));
    (2..=MOST_SOURCES).contains(&sources.len())
        && size(body, &[block]) <= MOST_COPIED
        && sources.iter().all(|&source| cfg.rank(source) < cfg.rank(block))
}

fn size(body: &Body, path: &[BlockId]) -> usize {
    path.iter().map(|&block| body[block].quads.len() - body.phis(block).len()).sum()
}

fn edges(body: &Body, block: BlockId) -> SmallVec<BlockId, 2> {
    let mut targets = SmallVec::new();
    body.for_each_edge(block, |edge| targets.push(edge.to));
    targets
}

fn copy_path(body: &mut Body, Thread { path, sources, edge }: &Thread) {
    let duplicate = Duplicate::new(body, path);
    let (test, start) = (duplicate.of(path[0]), path[path.len() - 1]);
    // An earlier thread may have redirected the edge, so it is known by its place.
    body[test].next = Some(edges(body, path[0])[*edge]);
    body[test].quads.pop();
    sources.iter().for_each(|&source| body.redirect(source, start, duplicate.of(start)));
}

struct Search<'a> {
    body: &'a Body,
    cx: &'a Context<'a>,
    definitions: &'a Definitions,
    points: &'a Points,
    ranges: Ranges<'a>,
    types: Types<'a>,
}

impl Search<'_> {
    fn extend(&self, path: Path, threads: &mut Vec<Thread>) {
        let body = self.body;
        for &source in body.cfg().predecessors(path[path.len() - 1]) {
            let outcome = self.outcome(&path, source);
            if let Some(edge) =
                outcome.and_then(|to| edges(body, path[0]).iter().position(|&it| it == to))
            {
                let mut alike = threads.iter_mut().rev().take_while(|it| it.path[0] == path[0]);
                match alike.find(|it| it.path == path && it.edge == edge) {
                    Some(thread) => thread.sources.push(source),
                    None => threads.push(Thread {
                        path: path.clone(),
                        sources: SmallVec::from([source]),
                        edge,
                    }),
                }
            } else if path.len() < LONGEST_PATH
                && body.last_quad(source).is_none_or(|last| !body[last].ends_block())
                && is_plain_join(body, source)
                && size(body, &path) + size(body, &[source]) <= MOST_COPIED
            {
                self.extend(path.iter().copied().chain([source]).collect(), threads);
            }
        }
    }

    /// What `value`, at the test, was at the end of `source`; `None` if the path computes it.
    fn translate(&self, mut value: Operand, path: &[BlockId], source: BlockId) -> Option<Operand> {
        for (index, &block) in path.iter().enumerate() {
            if let Some((quad, _)) = self.definitions.place(value).filter(|place| place.1 == block)
            {
                let Op::Phi { inputs } = &self.body[quad].op else { return None };
                let from = path.get(index + 1).copied().unwrap_or(source);
                value = inputs.iter().find(|input| input.0 == from)?.1;
            }
        }
        Some(value)
    }

    fn outcome(&self, path: &[BlockId], source: BlockId) -> Option<BlockId> {
        let (body, test) = (self.body, path[0]);
        let translate = |value| self.translate(value, path, source);
        if let Some(only) = decided_successor(body, test, |value| translate(value)?.constant()) {
            return Some(only);
        }
        let Op::Branch { cond, lhs, rhs, target } = body[body.last_quad(test)?].op else {
            return None;
        };
        let point = self.points.on_edge(body, source, path[path.len() - 1]);
        let jumps = match (translate(lhs), translate(rhs)?) {
            (Some(value), Operand::NULL) => {
                self.is_object(value, source, point).then_some(cond == Cond::Ne)?
            }
            (Some(lhs), rhs)
                if body.kind(lhs) == Kind::Int && self.ranges.has_facts(lhs, point) =>
            {
                self.ranges.decide(lhs, cond, rhs, point)?
            }
            (None, Operand::Const(Const::Int(0))) => {
                let (test, ..) = self.definitions.type_test(body, test)?;
                let (Op::InstanceOf { value, .. } | Op::HasClass { value, .. }) = body[test].op
                else {
                    return None;
                };
                let value = translate(value)?;
                let passes = self.types.passes(test, value, point)? && value != Operand::NULL;
                (!passes || self.is_object(value, source, point))
                    .then_some(passes == (cond == Cond::Ne))?
            }
            _ => return None,
        };
        if jumps { Some(target) } else { body[test].next }
    }

    /// Whether `value` is new, or one of the nearest branches above `source` found it not null.
    fn is_object(&self, value: Operand, source: BlockId, point: Point) -> bool {
        const FARTHEST: usize = 8;
        let body = self.body;
        let proves = |block: BlockId| {
            let is_checked = |&quad: &QuadId| {
                body[quad].op == Op::NullCheck { value } && body[quad].handlers.is_empty()
            };
            let passed = match body.last_quad(block).map(|last| &body[last].op) {
                Some(&Op::Branch { cond, lhs, rhs: Operand::NULL, target }) if lhs == value => {
                    if cond == Cond::Ne {
                        Some(target)
                    } else {
                        body[block].next
                    }
                }
                _ => None,
            };
            passed.is_some_and(|to| self.points.beyond(body, block, to).contains(point))
                || body[block].quads.iter().any(is_checked)
        };
        value.reg().is_some_and(|reg| is_never_null(body, self.cx, reg, self.definitions.quad(reg)))
            || std::iter::successors(Some(source), |&it| body.dominators().parent(it))
                .take(FARTHEST)
                .any(proves)
    }
}
