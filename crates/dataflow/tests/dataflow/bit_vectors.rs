//! The bit-vector analyses, each against a search of paths by its definition.

use std::collections::BTreeSet;

use quadra_dataflow::{
    Analysis, AvailableExpressions, CheckedRegisters, Definition, Direction, ExposedUses, Faint,
    FixedBitSet, Liveness, ReachingDefinitions, Use, redundant_null_checks, solve,
};
use quadra_ir::{Body, EntityRef, Op, QuadId, Reg};

use crate::paths::{self, Point, after, assigns, entry, quad_at, reach, reachable, reads};
use crate::random::for_each_body;

const BODIES: u64 = 2000;

/// Bit `i` must be set at exactly the points in `expected[i]`. Going forward, only reachable points
/// have facts.
fn assert_bits<A: Analysis<Fact = FixedBitSet>>(
    body: &Body,
    analysis: A,
    expected: impl Iterator<Item = BTreeSet<Point>>,
) {
    let (expected, reachable) = (Vec::from_iter(expected), reachable(body));
    let solution = solve(body, analysis);
    let mut cursor = solution.cursor();
    let mut points = Vec::from_iter(paths::points(body));
    points.retain(|it| A::DIRECTION == Direction::Backward || reachable.contains(it));
    // The cursor must be right in any order.
    fastrand::Rng::with_seed(points.len() as u64).shuffle(&mut points);
    for point in points {
        let bits: Vec<_> =
            (0..expected.len()).filter(|&it| expected[it].contains(&point)).collect();
        assert_eq!(Vec::from_iter(cursor.at(point.0, point.1).ones()), bits, "at {point:?}");
    }
}

/// The points from which some path comes to a quad that `picks`, with `reg` not assigned.
fn exposing(body: &Body, reg: Reg, picks: impl Fn(QuadId) -> bool) -> BTreeSet<Point> {
    let points = Vec::from_iter(paths::points(body));
    let mut found = BTreeSet::from_iter(
        points.iter().copied().filter(|&point| quad_at(body, point).is_some_and(&picks)),
    );
    // Lengthen the paths at their front until no more points are found.
    loop {
        let known = found.len();
        for &point in points.iter().rev() {
            let mut steps = paths::steps(body, point).into_iter();
            let keeps = |quad: Option<QuadId>| quad.is_none_or(|it| !assigns(body, it, reg));
            if steps.any(|step| keeps(step.completes) && found.contains(&step.to)) {
                found.insert(point);
            }
        }
        if found.len() == known {
            return found;
        }
    }
}

/// The points where, on every path, a quad that `makes` has come since the last that `spoils`.
fn on_every_path(
    body: &Body,
    makes: impl Fn(QuadId) -> bool,
    spoils: impl Fn(QuadId) -> bool,
) -> BTreeSet<Point> {
    let starts = after(body, spoils).into_iter().chain([entry(body)]);
    &reachable(body) - &reach(body, starts, makes)
}

pub(crate) fn reached_by(body: &Body, Definition { reg, quad }: Definition) -> BTreeSet<Point> {
    let start = quad.map_or(vec![entry(body)], |quad| after(body, |it| it == quad));
    reach(body, start, |it| assigns(body, it, reg))
}

#[test]
fn reaching_definitions() {
    for_each_body(BODIES, |_, body| {
        let analysis = ReachingDefinitions::new(body);
        let definitions = analysis.definitions().to_vec();
        let assignments = body.quads().filter(|&it| body[it].result.is_some()).count();
        assert_eq!(BTreeSet::from_iter(&definitions).len(), body.params().len() + assignments);
        assert_bits(body, analysis, definitions.into_iter().map(|it| reached_by(body, it)));
    });
}

#[test]
fn liveness() {
    for_each_body(BODIES, |_, body| {
        let live = |reg| exposing(body, reg, |quad| reads(body, quad, reg));
        assert_bits(body, Liveness, body.regs().map(live));
    });
}

#[test]
fn exposed_uses() {
    for_each_body(BODIES, |_, body| {
        let analysis = ExposedUses::new(body);
        let uses = analysis.uses().to_vec();
        let pairs = body.regs().flat_map(|reg| body.quads().map(move |quad| Use { quad, reg }));
        let is_use = |it: &Use| reads(body, it.quad, it.reg) && !body[it.quad].op.is_check();
        assert_eq!(uses, Vec::from_iter(pairs.filter(is_use)));
        let exposed = |it: Use| exposing(body, it.reg, |quad| quad == it.quad);
        assert_bits(body, analysis, uses.into_iter().map(exposed));
    });
}

#[test]
fn available_expressions() {
    for_each_body(BODIES, |_, body| {
        let analysis = AvailableExpressions::new(body);
        let expressions = analysis.expressions().to_vec();
        for quad in body.quads() {
            let same = expressions.iter().filter(|&&it| body[it].op == body[quad].op);
            assert_eq!(same.count(), usize::from(matches!(body[quad].op, Op::Binary { .. })));
        }
        let available = |first: QuadId| {
            let spoils =
                |quad: QuadId| body[quad].result.is_some_and(|reg| reads(body, first, reg));
            on_every_path(body, |quad| body[quad].op == body[first].op && !spoils(quad), spoils)
        };
        assert_bits(body, analysis, expressions.into_iter().map(available));
    });
}

#[test]
fn null_checks() {
    for_each_body(BODIES, |_, body| {
        let checks = |quad: QuadId, reg: Reg| body[quad].op == Op::NullCheck { value: reg.into() };
        let checked = |reg| on_every_path(body, |it| checks(it, reg), |it| assigns(body, it, reg));
        assert_bits(body, CheckedRegisters, body.regs().map(checked));
        let redundant = body.regs().flat_map(|reg| {
            let quads = checked(reg).into_iter().filter_map(|point| quad_at(body, point));
            quads.filter(move |&quad| checks(quad, reg))
        });
        assert_eq!(redundant_null_checks(body), Vec::from_iter(BTreeSet::from_iter(redundant)));
    });
}

/// A register is faint unless some path takes its value, from result to result, to a quad that
/// does more than assign.
#[test]
fn faint_variables() {
    for_each_body(BODIES, |program, body| {
        if body.quad_count() > 60 {
            return;
        }
        let follow = |(point, reg): (Point, Reg)| {
            let mut next = Vec::new();
            for step in paths::steps(body, point) {
                let result = step.completes.and_then(|quad| body[quad].result);
                let is_read = step.completes.is_some_and(|quad| reads(body, quad, reg));
                next.extend((result != Some(reg)).then_some((step.to, reg)));
                next.extend(result.filter(|_| is_read).map(|result| (step.to, result)));
            }
            next
        };
        let matters = |&(point, reg): &(Point, Reg)| {
            quad_at(body, point).is_some_and(|quad| {
                reads(body, quad, reg)
                    && !matches!(body[quad].op, Op::Move { .. } | Op::Binary { .. })
            })
        };
        let faint = |reg: Reg| {
            let is_faint =
                |&point: &Point| !paths::search([(point, reg)], follow).iter().any(matters);
            paths::points(body).filter(is_faint).collect()
        };
        assert_bits(
            body,
            Faint::new(program, body),
            (0..body.reg_bound()).map(Reg::new).map(faint),
        );
    });
}
