//! Loop versioning, for the checks of invariant references that `peel` leaves: those that only some
//! iterations make, and those of a loop too large to peel.
//!
//! Tests ahead of the loop find that the references are not null, or are plain `Object[]` arrays,
//! which lets other passes remove the checks. If a test fails, a copy of the loop runs instead, with
//! all its checks. Each entry to the loop gains those tests, and no more.

use quadra_ir::{
    BlockId, Body, ClassId, Cond, EntityRef, Kind, LoaderId, Loop, LoopId, Op, Operand, Origin,
    Quad, Reg, Type,
};

use super::growth::{Budget, size};
use crate::Context;
use crate::analysis::{Definitions, Frequencies, Points, Types, awaits_catch, has_cycle};
use crate::edit::{Duplicate, gather_edges};

/// A reference that fewer of the iterations check may well be null on purpose.
const LEAST_SHARE: f32 = 0.15;
/// How many checks a test must be expected to spare.
const LEAST_GAIN: f32 = 3.0;
/// The most quads that are copied for each check spared in one run of the body.
const COPIED_IN_SMALL_APPLICATION: f32 = 10.0;
const COPIED_ELSEWHERE: f32 = 2.0;

struct Test {
    value: Reg,
    /// The exact class to test for; with `None`, any object passes.
    class: Option<ClassId>,
    /// How often the checks that it spares run.
    runs: f32,
    origin: Origin,
}

pub(crate) fn run(body: &mut Body, cx: &Context) -> bool {
    if !has_cycle(body) {
        return false;
    }
    let (definitions, points) = (Definitions::new(body), Points::new(body));
    let types = Types::new(body, cx, &definitions, &points);
    let frequencies = Frequencies::new(body);
    let search = Search {
        body,
        cx,
        definitions: &definitions,
        points: &points,
        types,
        frequencies,
        awaits_catch: awaits_catch(body),
    };
    let rate = match cx.is_in_small_application(body.method()) {
        true => COPIED_IN_SMALL_APPLICATION,
        false => COPIED_ELSEWHERE,
    };
    let candidate = |(id, it): (LoopId, &Loop)| {
        let tests = search.tests(id);
        let gain: f32 = tests.iter().map(|test| test.runs).sum();
        (size(body, &it.blocks) as f32 <= gain * rate).then_some((gain, id, tests))
    };
    let loops = body.loops();
    let mut candidates: Vec<_> = loops.iter().filter_map(candidate).collect();
    candidates.sort_by(|a, b| b.0.total_cmp(&a.0));

    let (mut budget, mut chosen) = (Budget::for_one_copy(body), Vec::<(LoopId, Loop, _)>::new());
    for (_, id, tests) in candidates {
        let overlaps = |(other, it, _): &(LoopId, Loop, _)| {
            loops.contains(*other, loops[id].header) || loops.contains(id, it.header)
        };
        if !chosen.iter().any(overlaps) && budget.spend(size(body, &loops[id].blocks)) {
            chosen.push((id, loops[id].clone(), tests));
        }
    }
    chosen.iter().for_each(|(_, it, tests)| split(body, cx, it, tests));
    if !chosen.is_empty() {
        Duplicate::settle(body);
    }
    !chosen.is_empty()
}

struct Search<'a> {
    body: &'a Body,
    cx: &'a Context<'a>,
    definitions: &'a Definitions,
    points: &'a Points,
    types: Types<'a>,
    frequencies: Frequencies,
    awaits_catch: Vec<bool>,
}

impl Search<'_> {
    /// The tests that are worth making ahead of a loop.
    fn tests(&self, id: LoopId) -> Vec<Test> {
        const MOST_TESTS: usize = 32;
        let Self { body, definitions, frequencies, .. } = self;
        let (loops, header) = (body.loops(), body.loops()[id].header);
        let mut tests = Vec::<Test>::new();
        if self.awaits_catch[header.index()] {
            return tests;
        }
        let is_invariant =
            |reg: Reg| definitions.place(reg).is_none_or(|it| !loops.contains(id, it.1));
        for &block in &loops[id].blocks {
            for &quad in &body[block].quads {
                let (value, class) = match body[quad].op {
                    Op::NullCheck { value: Operand::Reg(value) } if is_invariant(value) => {
                        (value, None)
                    }
                    Op::StoreCheck { array: Operand::Reg(array), .. }
                        if is_invariant(array)
                            && let Some(class) = self.plain_array(array, header) =>
                    {
                        (array, Some(class))
                    }
                    _ => continue,
                };
                let runs = frequencies.of(block);
                if let Some(test) = tests.iter_mut().find(|test| test.value == value) {
                    (test.class, test.runs) = (test.class.or(class), test.runs + runs);
                } else if tests.len() < MOST_TESTS {
                    tests.push(Test { value, class, runs, origin: body[quad].origin });
                }
            }
        }
        let iterations = frequencies.of(header);
        let entries = iterations / frequencies.trips(header);
        tests.retain(|test| {
            let cost = if test.class.is_some() { 2.0 } else { 1.0 };
            test.runs > (LEAST_SHARE * iterations).max(LEAST_GAIN * cost * entries)
        });
        tests
    }

    /// The class `Object[]`, unless the array is known to have a narrower one.
    fn plain_array(&self, array: Reg, header: BlockId) -> Option<ClassId> {
        let program = self.cx.program();
        let name = program.array_name(Type::Object(program.well_known().object));
        let class = self.cx.trusted_class(LoaderId::BOOT, name)?;
        let bounds = self.types.bounds(array.into(), self.points.at(header, 0))?;
        bounds.iter().all(|it| it.class == class && !it.is_exact).then_some(class)
    }
}

/// The original blocks become the loop for which the tests hold.
fn split(
    body: &mut Body,
    cx: &Context,
    Loop { header, blocks, latches, .. }: &Loop,
    tests: &[Test],
) {
    let mut sources = body.cfg().predecessors(*header).to_vec();
    sources.retain(|source| !latches.contains(source));
    let before = gather_edges(body, &sources, *header);
    let slow = Duplicate::new(body, blocks).of(*header);
    let failed = body.add_block();
    body[failed].next = Some(slow);
    body.rename_predecessor(slow, before, failed);
    let mut last = before;
    for &Test { value, class, origin, .. } in tests {
        let block = body.add_block();
        body[last].next = Some(block);
        let (mut lhs, mut rhs) = (value.into(), Operand::NULL);
        if let Some(class) = class {
            let passed = body.add_reg(Kind::Int, None);
            let test = Op::HasClass { class: cx.program().ref_to_class(class), value: lhs };
            body.push(block, Quad::new(Some(passed), test, origin));
            (lhs, rhs) = (passed.into(), 0.into());
        }
        let branch = Op::Branch { cond: Cond::Eq, lhs, rhs, target: failed };
        body.push(block, Quad::new(None, branch, origin));
        last = block;
    }
    body[last].next = Some(*header);
    body.rename_predecessor(*header, before, last);
}
